// `run --inputs`: a batch's progress and summary.
import { type BatchOptions, runBatch } from "../../commands/batch/index.js";
import { MAX_CONSECUTIVE_FAILURES } from "../../commands/eval/run/worker-pool.js";
import type { Project } from "../../project/project.js";
import { sayNote } from "../shared/problems.js";
import { counted, printableLine, say } from "../shared/terminal.js";
import { Progress } from "./progress.js";

export async function batch(
  project: Project,
  file: string,
  options: Omit<BatchOptions, "note" | "onProgress">,
): Promise<void> {
  const progress = new Progress();
  const { total, finished, failed, earlier, trimmed, firstFailure, hasExpectations } =
    await runBatch(project, file, {
      ...options,
      note: sayNote,
      onProgress: (counts) =>
        progress.show(counts.finished, counts.total, `rows, ${counts.failed} failed`),
    }).finally(() => progress.clear());
  if (firstFailure)
    say(`Row ${firstFailure.row} failed: ${printableLine(firstFailure.error?.message ?? "")}`);
  const resumed = earlier > 0 ? ` (${earlier} from an earlier run)` : "";
  say(
    `${counted(total, "row")}${resumed}: ${finished - failed} succeeded, ${failed} failed. The results are in ${printableLine(options.out)}.`,
  );
  if (trimmed > 0)
    say(
      `The budget cut the request of ${counted(trimmed, "row")}; "trimmed" in each result says what was left out.`,
    );
  if (hasExpectations)
    say(
      "The rows say what they expect, which run does not check. To score them, use slotwise eval.",
    );
  if (finished < total)
    say(
      `Stopped with ${counted(total - finished, "row")} to go, after ${MAX_CONSECUTIVE_FAILURES} in a row could not reach the model.`,
    );
  if (failed === 0) return;
  say("Add --retry-failed to run the failed rows again.");
  process.exitCode = 1;
}
