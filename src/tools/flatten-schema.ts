// Flattens the references and combinations at a schema's root into one object that has all their
// properties.
import { isSameJson, type Json, type JsonObject } from "../core/json.js";
import { asList, asObject, filterKeywords } from "../output/schema/keywords.js";
import { requireRefTarget } from "../output/schema/refs.js";

export interface FlatSchema {
  readonly properties: ReadonlyMap<string, Json>;
  readonly required: readonly Json[];
  /** Other keywords that hold for the whole object, such as its description. */
  readonly keywords: JsonObject;
  /** Schemas that the object must match too, and that its properties do not express. */
  readonly rules: readonly JsonObject[];
}

/** The keywords of each group make one rule together. */
const RULE_KEYWORDS = [["not"], ["enum"], ["const"], ["if", "then", "else"]];
const UNION_KEYWORDS = ["anyOf", "oneOf"];
const CLOSING_KEYWORDS = ["additionalProperties", "unevaluatedProperties"];
const NOT_COPIED = [
  ...["type", "properties", "required", "$ref", "allOf", "anyOf", "oneOf", "discriminator"],
  ...["$defs", "definitions", "$id", "$anchor", "components"],
  ...RULE_KEYWORDS.flat(),
];
/**
 * Rules repeat their members, so a chain of definitions that each use the next one twice would
 * double at every step. Past this many, a reference stays a reference.
 */
const MAX_EXPANSIONS = 500;

const distinct = (values: readonly Json[]): Json[] => [
  ...new Map(values.map((value) => [JSON.stringify(value), value])).values(),
];

/** The properties themselves are left as they are; only the root is flattened. */
export function flattenSchema(root: JsonObject): FlatSchema {
  let expansions = 0;
  function follow($ref: string): FlatSchema {
    if (++expansions > MAX_EXPANSIONS) return { ...ownPart({}), rules: [{ $ref }] };
    return visit(requireRefTarget(root, $ref));
  }
  function visit(given: Json): FlatSchema {
    const schema = asObject(given);
    const parts = [ownPart(schema), ...asList(schema.allOf).map(visit)];
    if (typeof schema.$ref === "string") parts.push(follow(schema.$ref));
    const unions = UNION_KEYWORDS.filter((keyword) => asList(schema[keyword]).length > 0).map(
      (keyword) => union(keyword, asList(schema[keyword]).map(visit), intersection(parts)),
    );
    return intersection([...parts, ...unions]);
  }
  return visit(root);
}

/** What a schema says apart from its references and combinations. */
function ownPart(schema: JsonObject): FlatSchema {
  const rules = RULE_KEYWORDS.map((group) =>
    filterKeywords(schema, (keyword) => group.includes(keyword)),
  );
  return {
    properties: new Map(Object.entries(asObject(schema.properties))),
    required: asList(schema.required),
    keywords: filterKeywords(schema, (keyword) => !NOT_COPIED.includes(keyword)),
    rules: rules.filter((rule) => Object.keys(rule).length > 0),
  };
}

/** Each property of any part, with the schemas that the parts give it combined. */
function mergeProperties(
  parts: readonly FlatSchema[],
  combine: (schemas: Json[]) => Json,
): Map<string, Json> {
  const byName = new Map<string, Json[]>();
  for (const { properties } of parts)
    for (const [name, schema] of properties)
      byName.set(name, [...(byName.get(name) ?? []), schema]);
  const merged = new Map<string, Json>();
  for (const [name, schemas] of byName) {
    const different = distinct(schemas);
    merged.set(name, different.length === 1 ? (different[0] as Json) : combine(different));
  }
  return merged;
}

/**
 * A schema that asks for all of these. Local servers ignore a property's `allOf`, so keywords that
 * do not clash are put side by side.
 */
function mergeSchemas(schemas: Json[]): Json {
  const merged: JsonObject = Object.fromEntries(
    schemas.flatMap((schema) => Object.entries(asObject(schema))),
  );
  const agrees = (schema: Json): boolean =>
    schema !== false &&
    Object.entries(asObject(schema)).every(
      ([key, value]) => key === "description" || isSameJson(merged[key], value),
    );
  return schemas.every(agrees) ? merged : { ...asObject(schemas[0]), allOf: schemas.slice(1) };
}

function intersection(parts: readonly FlatSchema[]): FlatSchema {
  return {
    properties: mergeProperties(parts, mergeSchemas),
    required: distinct(parts.flatMap(({ required }) => required)),
    // The outer description wins over that of a part.
    keywords: Object.fromEntries(
      parts.toReversed().flatMap(({ keywords }) => Object.entries(keywords)),
    ),
    rules: parts.flatMap(({ rules }) => rules),
  };
}

/** `base` is what the schema says beside the union. */
function union(keyword: string, members: readonly FlatSchema[], base: FlatSchema): FlatSchema {
  const [first, ...others] = members as [FlatSchema, ...FlatSchema[]];
  if (others.length === 0) return first;
  const properties = mergeProperties(members, (schemas) => ({ anyOf: schemas }));
  // What one member says of a property of the base does not hold for the others.
  for (const name of base.properties.keys()) properties.delete(name);
  const isClosedBy = (closing: string): boolean =>
    members.every(({ keywords }) => keywords[closing] === false && !keywords.patternProperties);
  return {
    properties,
    required: first.required.filter((name) =>
      others.every(({ required }) => required.includes(name)),
    ),
    keywords: Object.fromEntries(
      CLOSING_KEYWORDS.filter(isClosedBy).map((closing) => [closing, false]),
    ),
    rules: [{ [keyword]: members.map((member) => memberRule(member, properties)) }],
  };
}

/** A union's member, with `{}` for each property whose schema the root already gives. */
function memberRule(member: FlatSchema, given: ReadonlyMap<string, Json>): JsonObject {
  const { keywords, required, rules } = member;
  const properties = [...member.properties].map(([name, schema]) => [
    name,
    isSameJson(schema, given.get(name)) ? {} : schema,
  ]);
  return {
    ...keywords,
    ...(properties.length > 0 && { properties: Object.fromEntries(properties) }),
    ...(required.length > 0 && { required: [...required] }),
    ...(rules.length > 0 && { allOf: [...rules] }),
  };
}
