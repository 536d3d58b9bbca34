// Finds the changes of an output that would break the code that reads it.
import { childPath } from "../../core/json.js";
import { alternatives, type DereferencedShape, type Shape } from "../../output/shape/shape.js";

const TYPE_NAMES = {
  any: "any",
  string: "str",
  integer: "int",
  number: "float",
  boolean: "bool",
  null: "null",
  list: "list",
  map: "dict",
  object: "object",
  union: "union",
  enum: "Literal",
};

const typeName = (shape: Shape): string =>
  [...new Set(alternatives(shape).map(({ kind }) => TYPE_NAMES[kind]))].join(" | ");
const choicesOf = (options: readonly DereferencedShape[]): string[] =>
  options.flatMap((option) =>
    option.kind === "enum" ? option.values.map((value) => JSON.stringify(value)) : [],
  );

const isQuoted = (options: readonly DereferencedShape[]): boolean =>
  options.some((option) => option.kind === "string" && option.isQuote);

/** Whether code that handles `old` can handle any value of `now`, as far as this level goes. */
function covers(old: DereferencedShape, now: DereferencedShape): boolean {
  if (old.kind === "any" || old.kind === now.kind) return true;
  if (old.kind === "number" && now.kind === "integer") return true;
  if (now.kind !== "enum") return false;
  return now.values.every((value) =>
    old.kind === "integer" ? Number.isInteger(value) : typeof value === old.kind,
  );
}

/** A field that promises less than it did: it may now be absent, or empty. */
function weakenedPromise(old: Shape, now: Shape, name: string): string[] {
  if (old.ensure && !now.ensure) return [`${name} is now optional`];
  if (old.ensure === "not_null" && now.ensure !== "not_null") return [`${name} may now be empty`];
  return [];
}

/**
 * The changes that would break code written for the old result, as sentences. A new field breaks
 * nothing. A shape is absent where the result is text.
 */
export function breakingChanges(before: Shape | undefined, after: Shape | undefined): string[] {
  if (!before) return after ? ["the result was text, and is now data"] : [];
  if (!after) return ["the result was data, and is now text"];
  /** The pairs that were compared already, since a shape may contain itself. */
  const seen = new Map<Shape, Set<Shape>>();

  function compare(old: Shape, now: Shape, path: string): string[] {
    const olds = alternatives(old);
    const nows = alternatives(now);
    const name = path || "the result";
    if (!nows.every((option) => olds.some((known) => covers(known, option))))
      return [`${name} was ${typeName(old)}, and is now ${typeName(now)}`];
    const oldChoices = choicesOf(olds);
    const newChoices = choicesOf(nows);
    const added =
      oldChoices.length > 0 ? newChoices.filter((choice) => !oldChoices.includes(choice)) : [];
    const removed = oldChoices.filter((choice) => !newChoices.includes(choice));
    // Each new alternative is compared with the old one of its kind that it breaks least.
    const nested = nows.flatMap((option) => {
      const attempts = olds
        .filter(({ kind }) => kind === option.kind)
        .map((known) => compareMembers(known, option, path));
      return attempts.sort((a, b) => a.length - b.length)[0] ?? [];
    });
    return [
      ...(added.length > 0 ? [`${name} may now be ${added.join(", ")}`] : []),
      ...(removed.length > 0 ? [`${name} can no longer be ${removed.join(", ")}`] : []),
      ...(isQuoted(olds) && !isQuoted(nows) ? [`${name} need no longer be a quotation`] : []),
      ...nested,
    ];
  }

  function compareMembers(old: DereferencedShape, now: DereferencedShape, path: string): string[] {
    if (seen.get(old)?.has(now)) return [];
    seen.set(old, (seen.get(old) ?? new Set<Shape>()).add(now));
    if (old.kind === "map" && now.kind === "map")
      return compare(old.value, now.value, `${path}[*]`);
    if (old.kind === "list" && now.kind === "list") {
      return [
        ...compare(old.item, now.item, `${path}[*]`),
        ...(old.prefix ?? []).flatMap((item, index) =>
          compare(item, now.prefix?.[index] ?? now.item, childPath(path, index)),
        ),
      ];
    }
    if (old.kind !== "object" || now.kind !== "object") return [];
    return [...old.fields].flatMap(([key, field]) => {
      const kept = now.fields.get(key);
      const name = childPath(path, key);
      if (!kept) return [`${name} was removed`];
      return [...weakenedPromise(field, kept, name), ...compare(field, kept, name)];
    });
  }

  return compare(before, after, "");
}
