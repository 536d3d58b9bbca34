// Tagged unions, whose members are told apart by one property: the tag.
import { getOwn, isRecord, type Json, type JsonObject } from "../../core/json.js";
import { alternatives, type Shape } from "../shape/shape.js";
import { asObject } from "./keywords.js";
import { requireRefTarget } from "./refs.js";
import { mapSubschemas } from "./subschemas.js";

/**
 * The schema with each member of a discriminated union held to its own values of the tag. OpenAPI
 * schemas often type the tag as any string, so that only `discriminator` tells the members apart.
 */
export function withDiscriminatorTags(root: JsonObject): JsonObject {
  function visit(schema: JsonObject): JsonObject {
    const node = mapSubschemas(schema, visit);
    const { discriminator } = node;
    const keyword = node.oneOf ? "oneOf" : "anyOf";
    const members = node[keyword];
    if (!isRecord(discriminator) || !Array.isArray(members)) return node;
    return { ...node, [keyword]: members.map((member) => withTag(member, discriminator, root)) };
  }
  return visit(root);
}

function withTag(member: Json, discriminator: JsonObject, root: JsonObject): Json {
  const { propertyName: tag, mapping } = discriminator;
  if (!isRecord(member) || typeof member.$ref !== "string" || typeof tag !== "string")
    return member;
  const name = schemaName(member.$ref);
  const mapped = Object.entries(asObject(mapping))
    .filter(([, target]) => schemaName(String(target)) === name)
    .map(([value]) => value);
  // Without a mapping, a member's value is the name of its schema.
  const values = mapped.length > 0 ? mapped : [name];
  const allowsOtherValues = declaredChoices(tag, member, root).every(
    (choices) => choices.length > values.length && values.every((value) => choices.includes(value)),
  );
  if (!allowsOtherValues) return member;
  return { allOf: [member, { properties: { [tag]: { enum: values } }, required: [tag] }] };
}

const schemaName = (reference: string): string => reference.slice(reference.lastIndexOf("/") + 1);

/** Each list of values to which a member, or a schema that it is combined from, holds the tag. */
function declaredChoices(tag: string, member: JsonObject, root: JsonObject): Json[][] {
  const tagSchemas = combinedParts(member, root).flatMap(({ properties }) =>
    combinedParts(getOwn(asObject(properties), tag), root),
  );
  return tagSchemas.flatMap((schema) => {
    if (schema.const !== undefined) return [[schema.const]];
    return Array.isArray(schema.enum) ? [schema.enum] : [];
  });
}

const isSchema = (node: Json | undefined): node is JsonObject => isRecord(node);

/** A schema, and all that it takes in through `$ref` and `allOf`. */
function combinedParts(schema: Json | undefined, root: JsonObject): JsonObject[] {
  const parts = new Set([schema].filter(isSchema));
  for (const { $ref, allOf } of parts) {
    const target = typeof $ref === "string" ? requireRefTarget(root, $ref) : null;
    for (const part of [target, allOf].flat().filter(isSchema)) parts.add(part);
  }
  return [...parts];
}

/**
 * Makes the tag a required field of each member, even where a default keeps it out of `required`.
 * It changes the members in place, so call it once every reference of the schema has its target.
 */
export function requireTag(node: JsonObject, union: Shape): void {
  const tag = findTag(node, union);
  if (tag === undefined) return;
  for (const member of alternatives(union)) {
    if (member.kind !== "object") continue;
    const field = member.fields.get(tag);
    if (field) (member.fields as Map<string, Shape>).set(tag, { ...field, ensure: true });
  }
}

/** The declared discriminator, or else a field that is constant in every member of a `oneOf`. */
function findTag({ discriminator, oneOf }: JsonObject, union: Shape): string | undefined {
  if (isRecord(discriminator) && typeof discriminator.propertyName === "string")
    return discriminator.propertyName;
  const members = alternatives(union).filter((member) => member.kind === "object");
  if (!oneOf || members.length < 2) return undefined;
  const names = [...(members[0]?.fields.keys() ?? [])];
  return names.find((name) => members.every(({ fields }) => isConstant(fields.get(name))));
}

function isConstant(field: Shape | undefined): boolean {
  const [only, ...others] = field ? alternatives(field) : [];
  return only?.kind === "enum" && only.values.length === 1 && others.length === 0;
}
