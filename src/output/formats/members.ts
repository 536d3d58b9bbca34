// The members of a value that is being written, each with its shape.
import type { Json, JsonObject } from "../../core/json.js";
import { memberShape } from "../parse/member-shape.js";
import { ANY, alternatives, type Shape } from "../shape/shape.js";

export interface Member {
  readonly name: string;
  readonly shape: Shape;
  readonly value: Json;
}

/** An object's members in the order in which the instructions list them; other keys follow. */
export function membersOf(shape: Shape, object: JsonObject): Member[] {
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
