// A case as it was read from a file or from code, and the error that names one.
import { PromptError } from "../../../core/errors.js";
import type { Json } from "../../../core/json.js";
import { locate, type SourceLocation } from "../../../core/source.js";
import type { RequestValues } from "../../../loader/request-values.js";
import type { Draft } from "../../../render/draft.js";
import { EXPECT_SLOT } from "../../../slots/definitions/expect.js";
import { mergedValue } from "../../../slots/layer.js";
import { toJson } from "../../../value/value.js";
import type { Sheet } from "../score/common.js";

/** A case as it was read, before it is checked against a prompt. */
export interface ParsedCase extends RequestValues {
  readonly id: string | number;
  readonly expect?: Json;
  /** What is expected of every case, besides its own `expect`. */
  readonly commonExpect?: CommonExpect;
  readonly at?: SourceLocation;
  /** Present where the texts in `expect` are a spreadsheet's cells. */
  readonly sheet?: Sheet;
  /** How many of a spreadsheet row's expected cells are empty, and so are not scored. */
  readonly emptyCells?: number;
}

export interface CommonExpect {
  readonly value: Json;
  readonly at?: SourceLocation;
}

/** The `.expect` of the prompt's file. */
export function commonExpectOf({ layers }: Draft): CommonExpect | undefined {
  const expect = mergedValue(layers, EXPECT_SLOT);
  return expect && { value: toJson(expect), at: locate(expect.origin) };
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

/** `earlierLine` is the line of the case that has the same id, if that comes from a file. */
export function repeatedIdError(one: ParsedCase, earlierLine: number | undefined): PromptError {
  const other = earlierLine === undefined ? "An earlier case" : `The case on line ${earlierLine}`;
  return caseError(one, `${other} has the same id.`, "Give each case its own.");
}
