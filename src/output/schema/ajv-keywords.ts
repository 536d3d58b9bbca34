// Keywords that replace ajv's own, where a reply could make those throw or take too long.

import type { ErrorObject, FuncKeywordDefinition, ValidateFunction } from "ajv";
import type Ajv from "ajv/dist/core.js";
import type { DataValidateFunction } from "ajv/dist/types/index.js";
import { isRecord, isSameJson, type Json, type JsonObject } from "../../core/json.js";
import { EQUALITY_MESSAGES } from "../instructions/validation-messages.js";

/** JSON with sorted keys, so that equal values give equal text. */
const canonicalJson = (value: unknown): string =>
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
    validate: (expected: Json, value: Json) => isSameJson(expected, value),
    error: { message: ({ schema }) => EQUALITY_MESSAGES.const(schema) },
  },
  {
    keyword: "enum",
    errors: false,
    validate: (choices: Json[], value: Json) => choices.some((choice) => isSameJson(choice, value)),
    error: { message: ({ schema }) => EQUALITY_MESSAGES.enum(schema) },
  },
  {
    keyword: "uniqueItems",
    type: "array",
    errors: false,
    validate: (isOn: boolean, items: Json[]) =>
      !isOn || new Set(items.map(canonicalJson)).size === items.length,
    error: { message: EQUALITY_MESSAGES.uniqueItems },
  },
];

/** Whether a schema, given as JSON text, gains from `compileWithCachedRefs` and is safe with it. */
export function needsCachedRefs(text: string): boolean {
  const mayBeRecursiveUnion = /"(?:anyOf|oneOf)":/.test(text) && text.includes('"$ref":"#');
  // The replacement of `$ref` follows only plain pointers, and does not track evaluated keys.
  const needsAjvsRefs = /"(?:unevaluated\w+|\$dynamicRef|\$ref(?=":"[^#]))":/.test(text);
  return mayBeRecursiveUnion && !needsAjvsRefs && !hasNestedId(text);
}

const hasNestedId = (text: string): boolean => /.\{[^{}]*"\$id":/.test(text);

/**
 * Compiles a schema so that each `$ref` checks a value only once. Otherwise each option of a
 * recursive union checks the same subtree again, which doubles the work at every level.
 */
export function compileWithCachedRefs(ajv: Ajv.default, schema: JsonObject): ValidateFunction {
  const checks = new Map<string, DataValidateFunction>();
  function createCheck(pointer: string): DataValidateFunction {
    const errorsByValue = new WeakMap<object, ErrorObject[]>();
    const check: DataValidateFunction = (value, context) => {
      const isContainer = typeof value === "object" && value !== null;
      let errors = isContainer ? errorsByValue.get(value) : undefined;
      if (!errors) {
        const target = ajv.getSchema(`root${pointer}`) as ValidateFunction;
        errors = target(value, context) ? [] : [...new Set(target.errors)];
        if (isContainer) errorsByValue.set(value, errors);
      }
      check.errors = [...errors];
      return errors.length === 0;
    };
    checks.set(pointer, check);
    return check;
  }
  ajv.removeKeyword("$ref").addKeyword({
    keyword: "$ref",
    compile: (pointer) => checks.get(pointer) ?? createCheck(pointer),
  });
  return ajv.addSchema(schema, "root").getSchema("root") as ValidateFunction;
}
