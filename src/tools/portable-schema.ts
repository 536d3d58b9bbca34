// Rewrites a tool's JSON Schema in a form that every provider takes. Calls are still checked
// against the original.
import { isRecord, type Json, type JsonObject } from "../core/json.js";
import { modernize } from "../output/schema/dialects.js";
import { withDiscriminatorTags } from "../output/schema/discriminators.js";
import { asObject } from "../output/schema/keywords.js";
import { findPointerTarget } from "../output/schema/refs.js";
import { allSubschemas, mapSubschemas } from "../output/schema/subschemas.js";
import { type FlatSchema, flattenSchema } from "./flatten-schema.js";

export interface PortableSchema {
  /** Its root has `type: "object"` and `properties`, and no reference or combination. */
  readonly parameters: JsonObject;
  /** What such a root cannot say. These schemas go in the tool's description. */
  readonly rules: readonly JsonObject[];
}

const REFUSED_AT_ROOT = ["$ref", "allOf", "anyOf", "oneOf", "not", "enum", "const"];
const DEFINITION_KEYWORDS = ["$defs", "definitions"];

export function toPortableSchema(given: JsonObject): PortableSchema {
  const { $schema: _version, ...schema } = withPortableLists(modernize(given));
  if (!REFUSED_AT_ROOT.some((keyword) => keyword in schema)) {
    const parameters = { ...schema, type: "object", properties: asObject(schema.properties) };
    return { parameters, rules: [] };
  }
  const root = withRootAsDefinition(withDiscriminatorTags(schema));
  const flat = flattenSchema(root);
  const parameters = toObjectSchema(flat);
  return {
    parameters: { ...parameters, ...definitionsUsedBy([parameters, ...flat.rules], root) },
    rules: flat.rules,
  };
}

/** OpenAI refuses a list without `items`. It and Claude also refuse draft-07's tuples. */
function withPortableLists(schema: JsonObject): JsonObject {
  const node = mapSubschemas(schema, withPortableLists);
  if (typeof node.$ref === "string")
    node.$ref = node.$ref.replace(/\/items\/(\d+)(?=\/|$)/g, "/prefixItems/$1");
  if (Array.isArray(node.items)) {
    const { items, additionalItems, ...others } = node;
    const length = additionalItems === false && { maxItems: items.length };
    return { ...length, ...others, prefixItems: items, items: asObject(additionalItems) };
  }
  const isList = [node.type].flat().includes("array");
  return isList && node.items === undefined ? { ...node, items: {} } : node;
}

/** The root is about to change, so a reference such as `#` or `#/anyOf/0` gets a copy of it. */
function withRootAsDefinition(root: JsonObject): JsonObject {
  let name = "Arguments";
  while (name in asObject(root.$defs)) name += "_";
  function redirect(schema: JsonObject): JsonObject {
    const node = mapSubschemas(schema, redirect);
    const { $ref } = node;
    const isIntoRoot =
      typeof $ref === "string" && /^#(?:$|\/(?!\$defs\/|definitions\/))/.test($ref);
    return isIntoRoot ? { ...node, $ref: `#/$defs/${name}${$ref.slice(1)}` } : node;
  }
  const redirected = redirect(root);
  const { $defs, definitions: _definitions, $id: _id, ...copy } = redirected;
  return { ...redirected, $defs: { ...asObject($defs), [name]: copy } };
}

function toObjectSchema({ keywords, properties, required }: FlatSchema): JsonObject {
  return {
    ...keywords,
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required: [...required] }),
  };
}

/** Drops unused definitions. One that was only the root's target would be sent twice. */
function definitionsUsedBy(schemas: readonly JsonObject[], root: JsonObject): JsonObject {
  const used = new Set<Json>(schemas);
  const all = DEFINITION_KEYWORDS.flatMap((keyword) => Object.values(asObject(root[keyword])));
  for (const schema of used) {
    for (const { $ref } of allSubschemas(asObject(schema))) {
      if (typeof $ref !== "string") continue;
      // An anchor or an id may be in any of them.
      const holders = $ref.startsWith("#/")
        ? [findPointerTarget(root, $ref.split("/", 3).join("/"))]
        : all;
      for (const holder of holders.filter(isRecord)) used.add(holder as JsonObject);
    }
  }
  const kept = DEFINITION_KEYWORDS.flatMap((keyword) => {
    const entries = Object.entries(asObject(root[keyword])).filter(
      ([, schema]) => !isRecord(schema) || used.has(schema),
    );
    return entries.length > 0 ? [[keyword, Object.fromEntries(entries)]] : [];
  });
  return Object.fromEntries(kept);
}
