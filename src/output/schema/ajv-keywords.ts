// Keywords that replace ajv's own, where a reply could make those throw or take too long.
import type { ErrorObject, FuncKeywordDefinition, ValidateFunction } from "ajv";
import type Ajv from "ajv/dist/core.js";
import type { DataValidateFunction } from "ajv/dist/types/index.js";
import { isRecord, type Json, type JsonObject, sameJson } from "../../core/json.js";

const canonical = (value: unknown): string =>
  JSON.stringify(value, (_, item) =>
    isRecord(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );

/** ajv's equality calls a reply's `valueOf` key as a function, and compares every pair of items. */
export const EQUALITY_KEYWORDS: readonly (FuncKeywordDefinition & { keyword: string })[] = [
  {
    keyword: "const",
    errors: false,
    validate: (expected: Json, value: Json) => sameJson(expected, value),
    error: { message: ({ schema }) => `must be ${JSON.stringify(schema)}` },
  },
  {
    keyword: "enum",
    errors: false,
    validate: (choices: Json[], value: Json) => choices.some((choice) => sameJson(choice, value)),
    error: { message: ({ schema }) => `must be one of ${JSON.stringify(schema).slice(1, -1)}` },
  },
  {
    keyword: "uniqueItems",
    type: "array",
    errors: false,
    validate: (isOn: boolean, items: Json[]) =>
      !isOn || new Set(items.map(canonical)).size === items.length,
    error: { message: "must not repeat an item" },
  },
];

/** Whether a schema's text has unions and references, and nothing that `withRememberedRefs` would change the meaning of. */
export const needsCachedRefs = (text: string): boolean =>
  /"(?:anyOf|oneOf)":/.test(text) &&
  text.includes('"$ref":"#') &&
  !/"(?:unevaluated\w+|\$dynamicRef|\$ref(?=":"[^#]))":/.test(text) &&
  !/.\{[^{}]*"\$id":/.test(text);

/** Each option of a recursive union checks the same subtree again, which doubles the work at every level. */
export function compileWithCachedRefs(ajv: Ajv.default, schema: JsonObject): ValidateFunction {
  const checks = new Map<string, DataValidateFunction>();
  function checkFor(pointer: string): DataValidateFunction {
    const verdicts = new WeakMap<object, ErrorObject[]>();
    const check: DataValidateFunction = (value, context) => {
      const isNode = typeof value === "object" && value !== null;
      let errors = isNode ? verdicts.get(value) : undefined;
      if (!errors) {
        const target = ajv.getSchema(`root${pointer}`) as ValidateFunction;
        errors = target(value, context) ? [] : [...new Set(target.errors)];
        if (isNode) verdicts.set(value, errors);
      }
      check.errors = [...errors];
      return errors.length === 0;
    };
    checks.set(pointer, check);
    return check;
  }
  ajv.removeKeyword("$ref").addKeyword({
    keyword: "$ref",
    compile: (pointer) => checks.get(pointer) ?? checkFor(pointer),
  });
  return ajv.addSchema(schema, "root").getSchema("root") as ValidateFunction;
}
