// Writes a value as JSON, and lists its members in the order that every format writes them in.
import { isRecord, type Json, type JsonObject } from "../../core/json.js";
import { memberShape } from "../parse/member-shape.js";
import { ANY, alternatives, type Shape } from "../shape/shape.js";

export interface OrderedMember {
  readonly name: string;
  readonly shape: Shape;
  readonly value: Json;
}

/** An object's members in the order in which the instructions list them; other keys follow. */
export function orderedMembers(shape: Shape, object: JsonObject): OrderedMember[] {
  const keys = Object.keys(object);
  const objects = alternatives(shape).filter((option) => option.kind === "object");
  const variant = objects.find(({ fields }) => keys.every((key) => fields.has(key))) ?? objects[0];
  const listed = [...(variant?.fields.keys() ?? [])].filter((name) => Object.hasOwn(object, name));
  return [...new Set([...listed, ...keys])].map((name) => ({
    name,
    shape: variant?.fields.get(name) ?? memberShape(shape, name) ?? ANY,
    value: object[name] as Json,
  }));
}

export const itemShape = (list: Shape, index: number): Shape => memberShape(list, index) ?? ANY;

/** A value as JSON on one line, spaced as models write it. */
export function writeJsonReply(shape: Shape, value: Json): string {
  if (Array.isArray(value)) {
    const items = value.map((item, index) => writeJsonReply(itemShape(shape, index), item));
    return `[${items.join(", ")}]`;
  }
  if (!isRecord(value)) return JSON.stringify(value);
  const members = orderedMembers(shape, value).map(
    (member) => `${JSON.stringify(member.name)}: ${writeJsonReply(member.shape, member.value)}`,
  );
  return `{${members.join(", ")}}`;
}
