// What the parts of scoring have in common.
import { excerpt, type Json, type JsonObject, type Scalar } from "../../../core/json.js";
import type { ToolCall } from "../../../core/messages.js";
import { alternatives, type Shape } from "../../../output/shape/shape.js";

/** A judge's answer about one value and one criterion. */
export interface Judgement {
  readonly pass: boolean;
  readonly reason: string;
}

export type MadeCall = Pick<ToolCall, "name" | "input">;

/** What is known of a run, besides its data. */
export interface Evidence {
  readonly toolCalls: readonly MadeCall[];
  /** Whether the run ended at calls that nothing answers, and so has no data. */
  readonly endedAtCalls: boolean;
  /** `undefined` until the judge has been asked. */
  judgementOf(criterion: string, value: Json): Judgement | undefined;
}

/** For comparing values outside a run. No `$judge` passes with it. */
export const NO_EVIDENCE: Evidence = {
  toolCalls: [],
  endedAtCalls: false,
  judgementOf: () => undefined,
};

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
  /** Of an `$all_of`: what must all pass, with any inner `$all_of` flattened. */
  readonly parts?: readonly Expectation[];
  /** Whether several options of a union can hold it. `fields` are then those of the first. */
  readonly hasOptions?: boolean;
  /** Whether it is a `$calls`. */
  readonly isAboutCalls?: boolean;
  /** The criteria of every `$judge` in it. */
  readonly judged?: readonly string[];
  /** What reports call it, such as `has at most 80 words`. A plain value has none. */
  readonly criterion?: string;
  /** What reports call its `$not`, where plain words can say that. */
  readonly negatedCriterion?: string;
  /** From 0 to 1. */
  score(got: Json | undefined, evidence: Evidence): number;
  /** Why a value failed. By default, the reason quotes the expected value and the given one. */
  explain?(got: Json, evidence: Evidence): string;
  /** Why a value passed, which is why its `$not` failed. */
  explainPass?(got: Json): string;
}

/** What a key such as `$contains` compiles to. */
export type Matcher = Omit<Expectation, "value" | "isLiteral">;

export type Compile = (shape: Shape, value: Json, place: ExpectLocation) => Expectation;

/** What a matcher is compiled from. */
export interface MatcherContext {
  readonly shape: Shape;
  /** The value under the matcher's key. */
  readonly operand: Json;
  readonly matcher: JsonObject;
  readonly place: ExpectLocation;
  readonly compile: Compile;
  refuse(problem: string, fix: string): never;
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
  /** What the shape describes, if that is not the output. */
  readonly owner?: string;
  /** The shape of each tool's arguments. Present only where a `$calls` may stand. */
  readonly tools?: () => ReadonlyMap<string, Shape>;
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

export const mayBe = (shape: Shape, ...kinds: string[]): boolean =>
  alternatives(shape).some(({ kind }) => kind === "any" || kinds.includes(kind));

export const describeValue = (value: Json | undefined): string =>
  isNullish(value) ? "no value" : excerpt(value);

export const criterionOf = ({ criterion, value }: Expectation): string =>
  criterion ?? `is ${JSON.stringify(value)}`;

/** The criteria of every `$judge` in these. */
export const judgedIn = (expectations: Iterable<Pick<Expectation, "judged">>): string[] =>
  [...expectations].flatMap(({ judged = [] }) => judged);

const MOST_LISTED = 5;

/** The first few values, for a reason. */
export function listSome(values: readonly Json[], describe: (value: Json) => string): string {
  const listed = values.slice(0, MOST_LISTED).map(describe).join(", ");
  return values.length > MOST_LISTED ? `${listed} and ${values.length - MOST_LISTED} more` : listed;
}

/** Text in one Unicode normal form, with a plain space for each no-break or other special one. */
export const normalizeText = (text: string): string =>
  text.normalize("NFC").replace(/\p{Zs}/gu, " ");

/** Text as it is compared: trimmed, in lower case and normalized. */
export const foldText = (text: string): string => normalizeText(text.trim().toLowerCase());
