// In OpenAPI a union's members often type their tag as any string, and only `discriminator` tells them apart.
import { getOwn, isRecord, type Json, type JsonObject } from "../../core/json.js";
import { mapSubschemas } from "./dialects.js";
import { requireRefTarget } from "./refs.js";

const isSchema = (node: Json | undefined): node is JsonObject => isRecord(node);

const lastStep = (reference: string): string => reference.slice(reference.lastIndexOf("/") + 1);

/** The lists of values that a schema, and all that it is combined from, allow for a property. */
function choicesFor(tag: string, member: JsonObject, root: JsonObject): Json[][] {
  const partsOf = (schema: Json | undefined): JsonObject[] => {
    const parts = new Set([schema].filter(isSchema));
    for (const { $ref, allOf } of parts) {
      const inner = [typeof $ref === "string" ? requireRefTarget(root, $ref) : null, allOf].flat();
      for (const part of inner.filter(isSchema)) parts.add(part);
    }
    return [...parts];
  };
  const declared = partsOf(member).flatMap(({ properties }) =>
    isRecord(properties) ? partsOf(getOwn(properties, tag)) : [],
  );
  return declared.flatMap((part) =>
    part.const === undefined ? (Array.isArray(part.enum) ? [part.enum] : []) : [[part.const]],
  );
}

function tagged(member: Json, { propertyName: tag, mapping }: JsonObject, root: JsonObject): Json {
  if (!isRecord(member) || typeof member.$ref !== "string" || typeof tag !== "string")
    return member;
  const name = lastStep(member.$ref);
  const choices = choicesFor(tag, member, root);
  const entries = Object.entries(isRecord(mapping) ? mapping : {});
  const mapped = entries
    .filter(([, target]) => lastStep(String(target)) === name)
    .map(([value]) => value);
  // Without a mapping, a member's value is the name of its schema.
  const values = mapped.length > 0 ? mapped : [name];
  const isOpen = choices.every(
    (list) => list.length > values.length && values.every((value) => list.includes(value)),
  );
  return isOpen
    ? { allOf: [member, { properties: { [tag]: { enum: values } }, required: [tag] }] }
    : member;
}

/** The schema with each member of a discriminated union held to its own values of the tag. */
export function withDiscriminatorTags(root: JsonObject): JsonObject {
  function visit(schema: JsonObject): JsonObject {
    const node = mapSubschemas(schema, visit);
    const { discriminator } = node;
    const keyword = node.oneOf ? "oneOf" : "anyOf";
    const members = node[keyword];
    if (!isRecord(discriminator) || !Array.isArray(members)) return node;
    return { ...node, [keyword]: members.map((member) => tagged(member, discriminator, root)) };
  }
  return visit(root);
}
