// Walks an answer together with its shape, to find where it has room for more: the fields that are
// missing, and the lists and maps that it ends in.
import { getOwn, isRecord, type Json, type JsonObject } from "../../core/json.js";
import { ANY, alternatives, looseName, type ObjectShape, type Shape } from "../shape/shape.js";
import { memberShape } from "./member-shape.js";

/** A part of the answer, with its shape. */
export interface AnswerPart {
  readonly shape: Shape;
  readonly value: Json;
}

/** The objects of a shape that a value could be, going by the choices that it holds. */
function variantsOf(shape: Shape, value: JsonObject): ObjectShape[] {
  const allows = ([name, field]: [string, Shape]): boolean => {
    const given = getOwn(value, name);
    return (
      field.kind !== "enum" ||
      given === undefined ||
      field.values.some((choice) => choice === given)
    );
  };
  const objects = alternatives(shape).filter((option) => option.kind === "object");
  return objects.length < 2 ? objects : objects.filter(({ fields }) => [...fields].every(allows));
}

/** A field that the answer does not have. */
export interface MissingField {
  readonly name: string;
  readonly shape: Shape;
}

/** The fields that these parts could have, and do not, by their loose names. */
export function missingFields(parts: Iterable<AnswerPart>): Map<string, MissingField> {
  const missing = new Map<string, MissingField>();
  for (const { shape, value } of parts) {
    if (!isRecord(value)) continue;
    for (const { fields } of variantsOf(shape, value))
      for (const [name, field] of fields)
        if (!Object.hasOwn(value, name)) missing.set(looseName(name), { name, shape: field });
  }
  return missing;
}

/** The member of a part under a key or an index. */
export function partAt({ shape, value }: AnswerPart, key: string | number): AnswerPart | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  const member = getOwn(value as JsonObject, String(key));
  if (member === undefined) return undefined;
  const own = isRecord(value)
    ? variantsOf(shape, value).find(({ fields }) => fields.has(String(key)))
    : undefined;
  return { shape: own?.fields.get(String(key)) ?? memberShape(shape, key) ?? ANY, value: member };
}

function keysOf({ value }: AnswerPart): (string | number)[] {
  if (Array.isArray(value)) return [...value.keys()];
  return isRecord(value) ? Object.keys(value) : [];
}

export function membersOfPart(part: AnswerPart): [string | number, AnswerPart][] {
  return keysOf(part).map((key) => [key, partAt(part, key) as AnswerPart]);
}

/**
 * A part, its last member, that member's last member, and so on. A closing mark that came too early
 * could have cut any of them short.
 */
export function lastParts(part: AnswerPart | undefined): AnswerPart[] {
  if (!part) return [];
  const last = Array.isArray(part.value) ? part.value.length - 1 : keysOf(part).at(-1);
  return [part, ...(last === undefined ? [] : lastParts(partAt(part, last)))];
}

/** A part and all its members, at any depth. */
export function allParts(root: AnswerPart): AnswerPart[] {
  const parts = [root];
  for (const part of parts) for (const [, member] of membersOfPart(part)) parts.push(member);
  return parts;
}

/** Whether a part is an object that could have keys of any name. */
export function takesMoreKeys({ shape, value }: AnswerPart): boolean {
  const isOpen = (option: Shape): boolean =>
    option.kind === "object"
      ? option.rest !== undefined
      : option.kind === "map" || option.kind === "any";
  return isRecord(value) && alternatives(shape).some(isOpen);
}
