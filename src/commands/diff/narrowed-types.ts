// Finds the changes of `.types` that refuse values which callers of the old version may pass.
import { childPath, isSameJson, type Json } from "../../core/json.js";
import { isOfKind } from "../../output/shape/mismatch.js";
import {
  ANY,
  alternatives,
  type DereferencedShape,
  type ObjectShape,
  type Shape,
} from "../../output/shape/shape.js";
import { writeToken } from "../../output/shape/type-tokens.js";
import { argumentsOf, needsInput } from "../../project/arguments.js";
import type { ProjectPrompt } from "../../project/project.js";
import { declaredTypes } from "../../slots/declared-types.js";
import { data } from "../../value/value.js";

/** Splits choices and booleans into single values, each of which any new option may accept. */
function singleOptions(shape: Shape): DereferencedShape[] {
  return alternatives(shape).flatMap((option): DereferencedShape[] => {
    if (option.kind !== "enum" && option.kind !== "boolean") return [option];
    const values = option.kind === "enum" ? option.values : [true, false];
    return values.map((value) => ({ ...option, kind: "enum", values: [value] }));
  });
}

/** Whether `now` takes every value of `old`, whatever their items or fields are. */
function takesKind(now: DereferencedShape, old: DereferencedShape): boolean {
  if (old.kind === "enum") return old.values.every((value) => isOfKind(data(value), now));
  if (old.kind === "null") return isOfKind(data(null), now);
  if (old.kind === "map" || old.kind === "object")
    return ["any", "map", "object"].includes(now.kind);
  if (old.kind === "integer" && now.kind === "number") return true;
  return now.kind === "any" || now.kind === old.kind;
}

/** Whether a JSON Schema keyword allows all that it did. A changed pattern counts as stricter. */
function isAsLoose(keyword: string, old: Json | undefined, now: Json): boolean {
  if (typeof old !== "number" || typeof now !== "number") return isSameJson(old, now);
  if (keyword === "multipleOf") return old % now === 0;
  return /min/i.test(keyword) ? now <= old : now >= old;
}

function addedRules(old: Shape, now: Shape, path: string): string[] {
  const keywords = Object.entries(now.constraints ?? {})
    .filter(([keyword, limit]) => !isAsLoose(keyword, old.constraints?.[keyword], limit))
    .map(([keyword, limit]) => `${keyword} ${JSON.stringify(limit)}`);
  const conditions = (now.conditions ?? []).filter((rule) => !old.conditions?.includes(rule));
  return [...keywords, ...conditions].map((rule) => `${path} has a stricter rule: ${rule}`);
}

/** Compares two types. A type may contain itself, so each pair is compared only once. */
class Comparison {
  readonly #seen = new Map<Shape, Set<Shape>>();

  narrowings(old: Shape, now: Shape, path: string): string[] {
    const olds = singleOptions(old);
    const takers = (option: DereferencedShape): DereferencedShape[] =>
      alternatives(now).filter((candidate) => takesKind(candidate, option));
    if (olds.some((option) => takers(option).length === 0))
      return [`${path} was ${writeToken(old)}, and is now ${writeToken(now)}`];
    const inside = olds.flatMap((option) => {
      const attempts = takers(option).map((taker) => this.#inMembers(option, taker, path));
      return attempts.sort((a, b) => a.length - b.length)[0] ?? [];
    });
    const mustBeFilled = now.ensure === "not_null" && old.ensure !== "not_null";
    const ofUnion = now.kind === "union" || now.kind === "ref" ? addedRules(old, now, path) : [];
    return [...(mustBeFilled ? [`${path} may no longer be empty`] : []), ...ofUnion, ...inside];
  }

  #inMembers(old: DereferencedShape, now: DereferencedShape, path: string): string[] {
    const seen = this.#seen.get(old) ?? new Set<Shape>();
    if (seen.has(now)) return [];
    this.#seen.set(old, seen.add(now));
    return [...addedRules(old, now, path), ...this.#inContainers(old, now, path)];
  }

  #inContainers(old: DereferencedShape, now: DereferencedShape, path: string): string[] {
    if (old.kind === "list" && now.kind === "list") {
      const inPrefix = (now.prefix ?? []).flatMap((item, index) =>
        this.narrowings(old.prefix?.[index] ?? old.item, item, childPath(path, index)),
      );
      return [...inPrefix, ...this.narrowings(old.item, now.item, `${path}[*]`)];
    }
    if (now.kind === "object") return this.#inFields(old, now, path);
    if (now.kind !== "map") return [];
    if (old.kind === "map") return this.narrowings(old.value, now.value, `${path}[*]`);
    return [...(old.kind === "object" ? old.fields : [])].flatMap(([name, field]) =>
      this.narrowings(field, now.value, childPath(path, name)),
    );
  }

  /** A new optional field breaks nothing, since no caller had a reason to pass it. */
  #inFields(old: DereferencedShape, now: ObjectShape, path: string): string[] {
    return [...now.fields].flatMap(([name, field]) => {
      const place = childPath(path, name);
      const known = old.kind === "object" ? old.fields.get(name) : undefined;
      if (field.ensure && !known?.ensure) return [`${place} is now required`];
      const was = old.kind === "map" ? old.value : known;
      return was ? this.narrowings(was, field, place) : [];
    });
  }
}

/** A sentence for each type that has become narrower. A value without a type had the type `any`. */
export function narrowedTypes(before: ProjectPrompt, after: ProjectPrompt): string[] {
  const old = declaredTypes(before.draft.layers);
  const now = declaredTypes(after.draft.layers);
  const sentences: string[] = [];
  const compare = (was: Shape | undefined, is: Shape, path: string): void => {
    sentences.push(...new Comparison().narrowings(was ?? ANY, is, path));
  };
  if (needsInput(after.draft) && !needsInput(before.draft))
    sentences.push("the input is now required");
  if (now.input) compare(old.input?.shape, now.input.shape, "the input");
  const known = now.args && argumentsOf(before);
  for (const [name, { shape }] of now.args ?? []) {
    if (known?.members.has(name) || known?.isOpen)
      compare(old.args?.get(name)?.shape, shape, `the argument ${name}`);
  }
  return sentences;
}
