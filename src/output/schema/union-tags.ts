// A union's tag is needed to tell its members apart, even where a default keeps it out of `required`.
import { isRecord, type JsonObject } from "../../core/json.js";
import { alternatives, type Shape } from "../shape/shape.js";

function isConstant(field: Shape | undefined): boolean {
  const [only, ...others] = field ? alternatives(field) : [];
  return only?.kind === "enum" && only.values.length === 1 && others.length === 0;
}

function tagOf({ discriminator, oneOf }: JsonObject, union: Shape): string | undefined {
  if (isRecord(discriminator) && typeof discriminator.propertyName === "string")
    return discriminator.propertyName;
  const members = alternatives(union).filter((member) => member.kind === "object");
  if (!oneOf || members.length < 2) return undefined;
  const names = [...(members[0]?.fields.keys() ?? [])];
  return names.find((name) => members.every(({ fields }) => isConstant(fields.get(name))));
}

/** Changes the members in place, so call it once every reference of the schema has its target. */
export function requireTag(node: JsonObject, union: Shape): void {
  const tag = tagOf(node, union);
  if (tag === undefined) return;
  for (const member of alternatives(union)) {
    const field = member.kind === "object" ? member.fields.get(tag) : undefined;
    if (field && member.kind === "object")
      (member.fields as Map<string, Shape>).set(tag, { ...field, ensure: true });
  }
}
