// An error as the terminal shows it.
import type { PromptError } from "../../core/errors.js";
import { describeProblem, problemOf } from "../../project/problems.js";
import { messageColors } from "./terminal.js";

export const describeError = (error: PromptError): string =>
  describeProblem(problemOf(error), messageColors);
