// The references and combinations at a schema's root, as one object with all their properties.
import { type Json, type JsonObject, sameJson } from "../core/json.js";
import { requireRefTarget } from "../output/schema/refs.js";
import { asList, asObject } from "../output/schema/schema-parts.js";

export interface FlatSchema {
  readonly properties: ReadonlyMap<string, Json>;
  readonly required: readonly Json[];
  /** Other keywords that hold for the whole object, such as its description. */
  readonly keywords: JsonObject;
  /** Schemas that the object must match too, and that its properties do not express. */
  readonly rules: readonly JsonObject[];
}

/** The keywords of each group make one rule together. */
const RULES = [["not"], ["enum"], ["const"], ["if", "then", "else"]];
const UNIONS = ["anyOf", "oneOf"];
const CLOSERS = ["additionalProperties", "unevaluatedProperties"];
const NOT_COPIED = [
  ...["type", "properties", "required", "$ref", "allOf", "anyOf", "oneOf", "discriminator"],
  ...["$defs", "definitions", "$id", "$anchor", "components"],
  ...RULES.flat(),
];
/** Rules repeat their members, so definitions that each use the next one twice would double at every step. */
const MOST_EXPANSIONS = 500;

const pick = (schema: JsonObject, isKept: (keyword: string) => boolean): JsonObject =>
  Object.fromEntries(Object.entries(schema).filter(([keyword]) => isKept(keyword)));

const distinct = (values: readonly Json[]): Json[] => [
  ...new Map(values.map((value) => [JSON.stringify(value), value])).values(),
];

export function flattenSchema(root: JsonObject): FlatSchema {
  let expansions = 0;
  function follow($ref: string): FlatSchema {
    if (++expansions > MOST_EXPANSIONS) return { ...ownPart({}), rules: [{ $ref }] };
    return visit(requireRefTarget(root, $ref));
  }
  function visit(given: Json): FlatSchema {
    const schema = asObject(given);
    const parts = [ownPart(schema), ...asList(schema.allOf).map(visit)];
    if (typeof schema.$ref === "string") parts.push(follow(schema.$ref));
    const unions = UNIONS.filter((keyword) => asList(schema[keyword]).length > 0).map((keyword) =>
      union(keyword, asList(schema[keyword]).map(visit), intersection(parts)),
    );
    return intersection([...parts, ...unions]);
  }
  return visit(root);
}

function ownPart(schema: JsonObject): FlatSchema {
  const rules = RULES.map((group) => pick(schema, (keyword) => group.includes(keyword)));
  return {
    properties: new Map(Object.entries(asObject(schema.properties))),
    required: asList(schema.required),
    keywords: pick(schema, (keyword) => !NOT_COPIED.includes(keyword)),
    rules: rules.filter((rule) => Object.keys(rule).length > 0),
  };
}

/** Each property of any part, with the schemas that the parts give it combined. */
function mergedProperties(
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

/** Local servers read a property's own keywords only, so those that do not clash go side by side. */
function allOf(schemas: Json[]): Json {
  const merged: JsonObject = Object.fromEntries(
    schemas.flatMap((schema) => Object.entries(asObject(schema))),
  );
  const agrees = (schema: Json): boolean =>
    schema !== false &&
    Object.entries(asObject(schema)).every(
      ([key, value]) => key === "description" || sameJson(merged[key], value),
    );
  return schemas.every(agrees) ? merged : { ...asObject(schemas[0]), allOf: schemas.slice(1) };
}

function intersection(parts: readonly FlatSchema[]): FlatSchema {
  return {
    properties: mergedProperties(parts, allOf),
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
  const properties = mergedProperties(members, (schemas) => ({ anyOf: schemas }));
  // What one member says of a property of the base does not hold for the others.
  for (const name of base.properties.keys()) properties.delete(name);
  const isClosedBy = (closer: string): boolean =>
    members.every(({ keywords }) => keywords[closer] === false && !keywords.patternProperties);
  return {
    properties,
    required: first.required.filter((name) =>
      others.every(({ required }) => required.includes(name)),
    ),
    keywords: Object.fromEntries(CLOSERS.filter(isClosedBy).map((closer) => [closer, false])),
    rules: [{ [keyword]: members.map((member) => outlineOf(member, properties)) }],
  };
}

/** A union's member, with `{}` for each property whose schema the root already gives. */
function outlineOf(member: FlatSchema, given: ReadonlyMap<string, Json>): JsonObject {
  const { keywords, required, rules } = member;
  const properties = [...member.properties].map(([name, schema]) => [
    name,
    sameJson(schema, given.get(name)) ? {} : schema,
  ]);
  return {
    ...keywords,
    ...(properties.length > 0 && { properties: Object.fromEntries(properties) }),
    ...(required.length > 0 && { required: [...required] }),
    ...(rules.length > 0 && { allOf: [...rules] }),
  };
}
