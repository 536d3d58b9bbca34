// Builds conditional values, which `$if` and `when()` make, and works on all of their branches.
import { fail } from "../core/errors.js";
import { excerpt, type Scalar } from "../core/json.js";
import type { Origin } from "../core/source.js";
import {
  type ArgumentTest,
  type Conditional,
  data,
  dictOf,
  eachDynamic,
  itemsOf,
  type Join,
  list,
  stringOf,
  type Text,
  text,
  toJson,
  type Value,
} from "./value.js";

/** A name or a path, as a placeholder may have it: `city`, `customer.plan` or `pages[0]`. */
const ARGUMENT_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}\p{M}_.\-[\] ]{0,200}(?<! )$/u;
/** A name may have spaces, but `not vip` and `city and street` are meant as expressions. */
const OPERATOR_WORD = /(?:^| )(?:not|and|or|is|in) /i;

function checkName(name: string, origin: Origin | undefined): string {
  if (ARGUMENT_NAME.test(name) && !OPERATOR_WORD.test(name)) return name;
  const bareName = /^(?:\$?\{|\$<) *([^{}<>]+?) *[}>]$/.exec(name)?.[1];
  const fix = bareName
    ? `Write the name alone: ${bareName}.`
    : "There are no expressions: write a name, such as city, or a map, such as { mode: fast }.";
  return fail("invalid-value", `${excerpt(name)} is not the name of an argument.`, fix, origin);
}

function readChoices(name: string, given: Value): Scalar[] {
  const items = given.kind === "list" ? given.items : [given];
  if (items.length > 0 && items.every((item) => item.kind === "data"))
    return items.map(({ value }) => value);
  return fail(
    "invalid-value",
    `The condition compares ${name} with ${excerpt(toJson(given))}.`,
    "Give a text, a number, a boolean or null, or a list of one or more of them. " +
      `For a member of a map, write its path, such as ${name}.id.`,
    given.origin,
  );
}

/** Reads a condition from its data: an argument's name, or a map of names to values. */
export function readTests(condition: Value): ArgumentTest[] {
  const { origin } = condition;
  const name = stringOf(condition);
  if (name !== undefined) return [{ name: checkName(name, origin), origin }];
  if (condition.kind !== "dict" || condition.entries.size === 0)
    fail(
      "invalid-value",
      `${excerpt(toJson(condition))} is not a condition.`,
      "Write an argument's name, such as city, or a map, such as { mode: fast }.",
      origin,
    );
  return [...condition.entries].map(([argument, { key, value }]) => ({
    name: checkName(argument, key.origin),
    choices: readChoices(argument, value),
    origin: key.origin,
  }));
}

/** The reverse of `readTests`. */
export function testsAsData(tests: readonly ArgumentTest[]): Value {
  const [first] = tests;
  if (first && !first.choices) return data(first.name);
  return dictOf(
    tests.map(({ name, choices = [] }) => {
      const items = choices.map((choice) => data(choice));
      return [name, items.length === 1 ? items[0] : list(items)];
    }),
  );
}

/** A condition in words: `city`, or `mode is "fast" or "brief"`. */
export function describeTests(tests: readonly ArgumentTest[]): string {
  const describe = ({ name, choices }: ArgumentTest): string =>
    choices ? `${name} is ${choices.map((choice) => JSON.stringify(choice)).join(" or ")}` : name;
  return tests.map(describe).join(" and ");
}

export function conditional(
  tests: readonly ArgumentTest[],
  whenTrue: Value | undefined,
  whenFalse: Value | undefined,
  origin?: Origin,
): Conditional {
  return { kind: "conditional", tests, whenTrue, whenFalse, dynamic: true, origin };
}

/** The same condition with other branches. */
export const withBranches = (
  { tests, origin }: Conditional,
  whenTrue: Value | undefined,
  whenFalse: Value | undefined,
): Conditional => conditional(tests, whenTrue, whenFalse, origin);

/** Joins texts into one. While any of the pieces is conditional, they stay apart. */
export function joinPiecesOfText(pieces: readonly Value[], origin?: Origin): Text | Join {
  if (!pieces.every((piece) => piece.kind === "text"))
    return { kind: "join", pieces, dynamic: true, origin };
  const parts = pieces.flatMap((piece) => piece.parts);
  return text(parts, origin);
}

/** Converts each value that `value` can turn out to be: every branch, or else the value itself. */
export function mapBranches(value: Value, convert: (branch: Value) => Value): Value {
  if (value.kind !== "conditional") return convert(value);
  const { whenTrue, whenFalse } = value;
  return withBranches(
    value,
    whenTrue && mapBranches(whenTrue, convert),
    whenFalse && mapBranches(whenFalse, convert),
  );
}

/** Each value that `value` can turn out to be. `undefined` stands for a branch that is missing. */
export function branchesOf(value: Value | undefined): (Value | undefined)[] {
  if (value?.kind !== "conditional") return [value];
  return [...branchesOf(value.whenTrue), ...branchesOf(value.whenFalse)];
}

/** Every item that a value may have as a list, whichever branches are taken. */
export function possibleItems(value: Value | undefined): Value[] {
  return branchesOf(value)
    .flatMap(itemsOf)
    .flatMap((item) => (item.kind === "conditional" ? possibleItems(item) : item));
}

/** Converts each of a value's `possibleItems`, and keeps its lists and conditions. */
export function mapItems(value: Value, convert: (item: Value) => Value): Value {
  return mapBranches(value, (branch) => {
    if (branch.kind !== "list") return convert(branch);
    const items = branch.items.map((item) =>
      item.kind === "conditional" ? mapItems(item, convert) : convert(item),
    );
    return list(items, branch.origin);
  });
}

/** A value's items, where a condition around a list becomes the same condition around each item. */
export function spreadConditional(value: Value | undefined): readonly Value[] {
  if (value?.kind !== "conditional") return itemsOf(value);
  const itemsIn = (branch: Value | undefined): readonly Value[] =>
    branch?.kind === "list" ? branch.items.flatMap(spreadItem) : spreadConditional(branch);
  const ifTrue = itemsIn(value.whenTrue);
  const ifFalse = itemsIn(value.whenFalse);
  const length = Math.max(ifTrue.length, ifFalse.length);
  return Array.from({ length }, (_, index) => withBranches(value, ifTrue[index], ifFalse[index]));
}

/** The items that one item of a list stands for, where lists do not nest, as among messages. */
export const spreadItem = (item: Value): readonly Value[] =>
  item.kind === "conditional" ? spreadConditional(item) : [item];

/** The tests of all conditions in a value, in every branch. */
export function testsIn(value: Value | undefined): ArgumentTest[] {
  const tests: ArgumentTest[] = [];
  if (!value) return tests;
  eachDynamic(value, (node) => {
    if (node.kind === "conditional") for (const test of node.tests) tests.push(test);
  });
  return tests;
}
