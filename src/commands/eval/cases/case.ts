// A case as it was read from a file or from code, and the error that names one.
import { PromptError } from "../../../core/errors.js";
import type { Json } from "../../../core/json.js";
import type { SourceLocation } from "../../../core/source.js";
import type { Value } from "../../../value/value.js";
import type { Sheet } from "../score/common.js";

/** What a case, or a row of a batch, adds to the request. */
export interface RowValues {
  readonly input?: Value;
  readonly args?: Value;
}

/** A case as it was read, before it is checked against a prompt. */
export interface ParsedCase extends RowValues {
  readonly id: string | number;
  readonly expect?: Json;
  readonly at?: SourceLocation;
  /** Present where the texts in `expect` are a spreadsheet's cells. */
  readonly sheet?: Sheet;
  /** How many of a spreadsheet row's expected cells are empty, and so are not scored. */
  readonly emptyCells?: number;
}

export function caseError(
  { id, at }: Pick<ParsedCase, "id" | "at">,
  problem: string,
  fix: string,
): PromptError {
  return new PromptError({
    code: "invalid-case",
    problem: `Case ${JSON.stringify(id)}: ${problem}`,
    fix,
    at,
  });
}
