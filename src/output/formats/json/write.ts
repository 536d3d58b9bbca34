// A value as JSON on one line, spaced as models write it.
import { isRecord, type Json } from "../../../core/json.js";
import type { Shape } from "../../shape/shape.js";
import { itemShape, membersOf } from "../members.js";

export function writeJson(shape: Shape, value: Json): string {
  if (Array.isArray(value)) {
    const items = value.map((item, index) => writeJson(itemShape(shape, index), item));
    return `[${items.join(", ")}]`;
  }
  if (!isRecord(value)) return JSON.stringify(value);
  const members = membersOf(shape, value).map(
    (member) => `${JSON.stringify(member.name)}: ${writeJson(member.shape, member.value)}`,
  );
  return `{${members.join(", ")}}`;
}
