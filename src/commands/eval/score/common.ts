// What the parts of scoring have in common.
import type { Json, Scalar } from "../../../core/json.js";

/** An expected value that has been checked against its shape. */
export interface Expectation {
  /** As the shape spells it: a label in its own letter case, a number as a number. */
  readonly value: Json;
  /** Whether `value` has no matcher, such as `$regex`, anywhere in it. */
  readonly isLiteral: boolean;
  /** Of an object: the fields that are expected. */
  readonly fields?: ReadonlyMap<string, Expectation>;
  /** Of a list: the items that are expected. */
  readonly items?: readonly Expectation[];
  /** Of a choice: all that could have been chosen. */
  readonly choices?: readonly Scalar[];
  /** From 0 to 1. */
  score(got: Json | undefined): number;
}

/** How the spreadsheet that a value comes from is written. */
export interface Sheet {
  readonly delimiter: string;
}

/** Where in a case a value is. */
export interface ExpectLocation {
  readonly path: string;
  /** Present where text is a cell, which may stand for a value of any type. */
  readonly sheet?: Sheet;
}

/**
 * An expected value that no result could have. The caller turns it into a `PromptError` that names
 * the case.
 */
export class ExpectationError extends Error {
  readonly fix: string;

  constructor({ path }: ExpectLocation, problem: string, fix: string) {
    super(`${path} ${problem}.`);
    this.fix = fix;
  }
}

export const isNullish = (got: Json | undefined): got is null | undefined =>
  got === undefined || got === null;

/** Text in one Unicode normal form, with a plain space for each no-break or other special one. */
export const normalizeText = (text: string): string =>
  text.normalize("NFC").replace(/\p{Zs}/gu, " ");

/** Text as it is compared: trimmed, in lower case and normalized. */
export const foldText = (text: string): string => normalizeText(text.trim().toLowerCase());
