// Turns cases into worked examples, and lists the features of each one's output.
import { getOwn, isRecord, type Json, type JsonObject, setOwn } from "../../core/json.js";
import { type Contract, parseReply } from "../../output/parse/parser.js";
import { writeReply } from "../../output/parse/write-reply.js";
import { alternatives, type Shape } from "../../output/shape/shape.js";
import { withValues } from "../../project/project.js";
import type { Draft } from "../../render/draft.js";
import { contractOf } from "../../render/output.js";
import { Resolver } from "../../render/resolver.js";
import type { Value } from "../../value/value.js";
import type { CheckedCase } from "../eval/cases/check.js";
import type { ScoredResult } from "../eval/run/run-case.js";
import type { Expectation } from "../eval/score/common.js";
import { matchItems } from "../eval/score/lists.js";

export interface WorkedExample {
  /** The case that it was made from. */
  readonly source: CheckedCase;
  readonly input: Value;
  readonly output: Json;
  /** What its output demonstrates, such as `.intent=refund` or `.city is absent`. */
  readonly features: readonly string[];
  /** Its first choice outside a list, if the output has one. */
  readonly label: string | undefined;
}

const contractFor = (draft: Draft, one: CheckedCase): Contract =>
  contractOf(new Resolver(withValues(draft, one)));

/**
 * Makes an example from a case's expected values. `passing` is a reply that passed the case, and
 * supplies the fields that the case leaves out. Without it, a case that lacks a required field
 * gives no example, because a model omits what its examples omit.
 */
export function makeExample(
  one: CheckedCase,
  input: Value,
  draft: Draft,
  passing?: ScoredResult,
): WorkedExample | undefined {
  const { expectation } = one;
  // An example cannot show the calls that led to a reply.
  if (passing?.toolCalls?.length) return undefined;
  const contract = contractFor(draft, one);
  const labels = expectation?.isLiteral ? expectation.value : undefined;
  const completed = passing && expectation && completeFromReply(expectation, passing.got);
  const output = passing ? (completed ?? passing.got) : labels;
  const fitting = output === undefined ? undefined : asReply(output, contract);
  if (fitting === undefined) return undefined;
  const { shape } = contract;
  return {
    source: one,
    input,
    output: fitting,
    features: featuresOf(shape, fitting),
    label: labelOf(shape, fitting),
  };
}

/**
 * For each feature, the share of these runs that should have had it and did not, minus the share
 * that had it wrongly.
 */
export function featureDeficits(
  runs: ReadonlyMap<CheckedCase, ScoredResult>,
  draft: Draft,
): Map<string, number> {
  const shares = new Map<string, number>();
  for (const [one, { outcome, got }] of runs) {
    if (outcome !== "wrong" || !one.expectation?.isLiteral) continue;
    const { shape } = contractFor(draft, one);
    addToCounts(shares, featuresOf(shape, completeFromReply(one.expectation, got)), 1 / runs.size);
    addToCounts(shares, featuresOf(shape, got), -1 / runs.size);
  }
  return shares;
}

export function addToCounts(
  amounts: Map<string, number>,
  features: readonly string[],
  amount: number,
): void {
  for (const feature of features) amounts.set(feature, (amounts.get(feature) ?? 0) + amount);
}

/** The example as this draft's format can write it, if it can. */
export function adaptToFormat(draft: Draft, example: WorkedExample): WorkedExample | undefined {
  const output = asReply(example.output, contractFor(draft, example.source));
  return output === undefined ? undefined : { ...example, output };
}

/** The labels keep their own spelling and order, and the reply gives the rest. */
function completeFromReply(expectation: Expectation, reply: Json): Json {
  const { value, isLiteral, fields, items, judged } = expectation;
  if (fields && isRecord(reply)) {
    const merged: JsonObject = { ...reply };
    for (const [name, field] of fields)
      setOwn(merged, name, completeFromReply(field, getOwn(reply, name) ?? null));
    return merged;
  }
  // Only the judge could pair such items with the reply's.
  if (judged?.length) return reply;
  if (items?.some((item) => typeof item.value === "object") && Array.isArray(reply)) {
    const partners = new Map(matchItems(items, reply).map((item, index) => [item, reply[index]]));
    return items.map((item) => completeFromReply(item, partners.get(item) ?? null));
  }
  return isLiteral ? value : reply;
}

/**
 * The value as a reply could give it: in the shape's order, and without its nulls if the format
 * cannot write them.
 */
function asReply(value: Json, contract: Contract): Json | undefined {
  const ordered = inShapeOrder(contract.shape, value);
  if (writeReply(ordered, contract).problem === undefined) return ordered;
  const { coerced } = parseReply(JSON.stringify(ordered), contract);
  if (!contract.format || coerced === undefined) return undefined;
  return writeReply(coerced, contract).problem === undefined ? coerced : undefined;
}

function fieldsOf(shape: Shape): ReadonlyMap<string, Shape> {
  const [only, other] = alternatives(shape).filter((option) => option.kind === "object");
  return only && !other ? only.fields : new Map();
}

function inShapeOrder(shape: Shape, value: Json): Json {
  if (!isRecord(value)) return value;
  const names = new Set([...fieldsOf(shape).keys(), ...Object.keys(value)]);
  return Object.fromEntries(
    [...names]
      .filter((name) => Object.hasOwn(value, name))
      .map((name) => [name, value[name] as Json]),
  );
}

/** The fields of the output that none of these examples has. */
export function missingExampleFields(examples: readonly WorkedExample[], draft: Draft): string[] {
  const [first] = examples;
  const names = first ? [...fieldsOf(contractFor(draft, first.source).shape).keys()] : [];
  return names.filter(
    (name) => !examples.some(({ output }) => isRecord(output) && Object.hasOwn(output, name)),
  );
}

const featuresOf = (shape: Shape, output: Json): string[] => [
  ...new Set(collectFeatures(shape, output, "")),
];

function collectFeatures(shape: Shape, value: Json | undefined, path: string): string[] {
  if (value === undefined || value === null) return [`${path} is absent`];
  if (Array.isArray(value)) {
    const list = alternatives(shape).find((option) => option.kind === "list");
    const items = list
      ? value.flatMap((item) => collectFeatures(list.item, item, `${path}[]`))
      : [];
    return [`${path} has ${Math.min(value.length, 3)}`, ...items];
  }
  if (isRecord(value))
    return [...fieldsOf(shape)].flatMap(([name, field]) =>
      collectFeatures(field, getOwn(value, name), `${path}.${name}`),
    );
  return [isChoice(shape, value) ? `${path}=${value}` : `${path} is given`];
}

function labelOf(shape: Shape, value: Json): string | undefined {
  if (!isRecord(value)) return isChoice(shape, value) ? JSON.stringify(value) : undefined;
  const labels = [...fieldsOf(shape)].map(([name, field]) =>
    labelOf(field, getOwn(value, name) ?? null),
  );
  return labels.find((label) => label !== undefined);
}

const isChoice = (shape: Shape, value: Json): boolean =>
  typeof value === "boolean" || alternatives(shape).some(({ kind }) => kind === "enum");
