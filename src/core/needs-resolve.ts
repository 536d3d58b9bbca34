// The error of a preview that would have to wait.
import { fail } from "./errors.js";

export function needsResolve(reason: string): never {
  return fail(
    "needs-resolve",
    `${reason}, so it is not here yet.`,
    "Call await execution.resolve(), and use the execution that it returns.",
  );
}
