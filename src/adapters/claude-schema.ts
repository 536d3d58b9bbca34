// Reduces a native schema to what Claude can compile. What is left out is still in the
// instructions, and is still checked.
import { fail } from "../core/errors.js";
import type { Json, JsonObject } from "../core/json.js";
import { memoizeByIdentity } from "../core/memo.js";
import { asList, asObject, filterKeywords } from "../output/schema/keywords.js";
import { findPointerTarget } from "../output/schema/refs.js";
import { allSubschemas, mapSubschemas } from "../output/schema/subschemas.js";
import { isOptionalField } from "../output/schema/to-json-schema.js";

const MAX_UNIONS = 16;
const MAX_OPTIONAL_FIELDS = 24;
const UNSUPPORTED_BOUNDS = [
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
  ...["minLength", "maxLength", "maxItems"],
];
const LOOKAROUND = /\(\?<?[=!]/;

const isUnion = ({ anyOf, type }: JsonObject): boolean =>
  anyOf !== undefined || Array.isArray(type);

function isSupported(keyword: string, value: Json, schema: JsonObject): boolean {
  if (keyword === "minItems") return Number(value) <= 1;
  if (keyword === "pattern") return !LOOKAROUND.test(String(value));
  if (keyword === "type") return !(Array.isArray(value) && schema.enum);
  return !UNSUPPORTED_BOUNDS.includes(keyword);
}

function dropUnsupported(schema: JsonObject): JsonObject {
  const node = mapSubschemas(schema, dropUnsupported);
  return filterKeywords(node, (keyword, value) => isSupported(keyword, value, schema));
}

/**
 * A strict schema writes an optional field as a union with null. This makes `excess` such fields
 * plainly optional instead, to stay within the limit on unions.
 */
function withFewerUnions(root: JsonObject, excess: number): JsonObject {
  let left = excess;
  function reduce(schema: JsonObject): JsonObject {
    const names = Object.entries(asObject(schema.properties)).flatMap(([name, field]) =>
      isOptionalField(Object(field)) ? name : [],
    );
    const madeOptional = new Set(names.slice(0, left));
    left -= madeOptional.size;
    const copy = mapSubschemas(schema, reduce);
    if (madeOptional.size === 0) return copy;
    const fields = Object.entries(asObject(copy.properties)).map(([name, field]) => [
      name,
      madeOptional.has(name) ? Object(field).anyOf[0] : field,
    ]);
    const required = asList(copy.required).filter((name) => !madeOptional.has(String(name)));
    return { ...copy, properties: Object.fromEntries(fields), required };
  }
  return reduce(root);
}

const countUnions = (schema: JsonObject): number => allSubschemas(schema).filter(isUnion).length;

/** The schema without the keywords that Claude refuses, and with fewer unions if need be. */
export const toClaudeSchema = memoizeByIdentity((schema: JsonObject): JsonObject => {
  const excess = countUnions(dropUnsupported(schema)) - MAX_UNIONS;
  return dropUnsupported(excess > 0 ? withFewerUnions(schema, excess) : schema);
});

function refuse(problem: string): never {
  return fail(
    "native-unsupported",
    `Anthropic's Messages API ${problem}.`,
    "Turn native off; the reply is checked either way.",
  );
}

/** Gives the schema back, unless the Messages API would refuse it. */
export function checkClaudeSchema(root: JsonObject): JsonObject {
  checkRecursion(root);
  const optional = allSubschemas(root).flatMap((schema) =>
    Object.keys(asObject(schema.properties)).filter(
      (name) => !asList(schema.required).includes(name),
    ),
  );
  if (countUnions(root) > MAX_UNIONS || optional.length > MAX_OPTIONAL_FIELDS)
    refuse(
      `takes at most ${MAX_UNIONS} unions and ${MAX_OPTIONAL_FIELDS} more optional fields in a schema, and this one has more`,
    );
  return root;
}

function checkRecursion(root: JsonObject): void {
  const checked = new Set<JsonObject>();
  function visit(schema: JsonObject, open: readonly JsonObject[]): void {
    const { $defs: _unused, ...own } = schema;
    for (const { $ref } of allSubschemas(own)) {
      const target = findPointerTarget(root, $ref);
      if (!target || checked.has(target)) continue;
      if (open.includes(target))
        refuse(`takes no recursive schema, and "${String($ref).split("/").at(-1)}" holds itself`);
      visit(target, [...open, target]);
      checked.add(target);
    }
  }
  visit(root, [root]);
}
