// A native schema within what Claude can compile. What is left out is still told and checked.
import { fail } from "../core/errors.js";
import { isRecord, type Json, type JsonObject } from "../core/json.js";
import { memoByIdentity } from "../core/memo.js";
import { mapSubschemas } from "../output/schema/dialects.js";
import { isOptionalField } from "../output/schema/to-json-schema.js";
import { allSubschemas, targetOf } from "../tools/subschemas.js";

const MOST_UNIONS = 16;
const MOST_OPTIONAL_FIELDS = 24;
const BOUNDS = [
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
  ...["minLength", "maxLength", "maxItems"],
];
const LOOKAROUND = /\(\?<?[=!]/;

const isUnion = ({ anyOf, type }: JsonObject): boolean =>
  anyOf !== undefined || Array.isArray(type);
const fieldsOf = ({ properties }: JsonObject): JsonObject =>
  isRecord(properties) ? properties : {};
const requiredOf = ({ required }: JsonObject): Json[] => (Array.isArray(required) ? required : []);

function isSupported(keyword: string, value: Json, schema: JsonObject): boolean {
  if (keyword === "minItems") return Number(value) <= 1;
  if (keyword === "pattern") return !LOOKAROUND.test(String(value));
  if (keyword === "type") return !(Array.isArray(value) && schema.enum);
  return !BOUNDS.includes(keyword);
}

function supportedOnly(schema: JsonObject): JsonObject {
  const entries = Object.entries(mapSubschemas(schema, supportedOnly));
  return Object.fromEntries(
    entries.filter(([keyword, value]) => isSupported(keyword, value, schema)),
  );
}

/** A strict schema writes an optional field as a union with null. Past the limit on unions, it is plainly optional. */
function withFewerUnions(root: JsonObject, excess: number): JsonObject {
  let left = excess;
  function reduce(schema: JsonObject): JsonObject {
    const names = Object.entries(fieldsOf(schema)).flatMap(([name, field]) =>
      isOptionalField(Object(field)) ? name : [],
    );
    const loosened = new Set(names.slice(0, left));
    left -= loosened.size;
    const copy = mapSubschemas(schema, reduce);
    if (loosened.size === 0) return copy;
    const fields = Object.entries(fieldsOf(copy)).map(([name, field]) => [
      name,
      loosened.has(name) ? Object(field).anyOf[0] : field,
    ]);
    const required = requiredOf(copy).filter((name) => !loosened.has(String(name)));
    return { ...copy, properties: Object.fromEntries(fields), required };
  }
  return reduce(root);
}

const countUnions = (schema: JsonObject): number => allSubschemas(schema).filter(isUnion).length;

export const claudeSchema = memoByIdentity((schema: JsonObject): JsonObject => {
  const excess = countUnions(supportedOnly(schema)) - MOST_UNIONS;
  return supportedOnly(excess > 0 ? withFewerUnions(schema, excess) : schema);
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
    Object.keys(fieldsOf(schema)).filter((name) => !requiredOf(schema).includes(name)),
  );
  if (countUnions(root) > MOST_UNIONS || optional.length > MOST_OPTIONAL_FIELDS)
    refuse(
      `takes at most ${MOST_UNIONS} unions and ${MOST_OPTIONAL_FIELDS} more optional fields in a schema, and this one has more`,
    );
  return root;
}

function checkRecursion(root: JsonObject): void {
  const cleared = new Set<JsonObject>();
  function visit(schema: JsonObject, open: readonly JsonObject[]): void {
    const { $defs: _unused, ...own } = schema;
    for (const { $ref } of allSubschemas(own)) {
      const target = targetOf(root, $ref);
      if (!target || cleared.has(target)) continue;
      if (open.includes(target))
        refuse(`takes no recursive schema, and "${String($ref).split("/").at(-1)}" holds itself`);
      visit(target, [...open, target]);
      cleared.add(target);
    }
  }
  visit(root, [root]);
}
