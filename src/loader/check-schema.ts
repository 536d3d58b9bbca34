// Checks a prompt file against the editor's schema, and says in words what is wrong.
import type { ErrorObject } from "ajv";
import { PromptError, type Report } from "../core/errors.js";
import { childPath, excerpt } from "../core/json.js";
import { loadPromptValidator } from "../core/lazy-parsers.cjs";
import { suggest } from "../core/suggest.js";
import { child, toJson, type Value } from "../value/value.js";

const TYPE_WORDS: Readonly<Record<string, string>> = {
  object: "a map",
  array: "a list",
  string: "text",
  integer: "a whole number",
  number: "a number",
  boolean: "true or false",
};

/** A parent is checked for each of its children, and `diff` loads one document twice. */
const passed = new WeakSet<Value>();

/** Checks a prompt against `schemas/prompt.schema.json`. Shapes are left to their own reader, which says more. */
export function checkSchema(prompt: Value, report: Report): void {
  if (passed.has(prompt)) return;
  const validate = loadPromptValidator();
  if (validate(toJson(prompt))) passed.add(prompt);
  for (const error of validate.errors ?? [])
    if (error.keyword !== "if") report(explain(error, prompt));
}

function explain(
  { instancePath, keyword, params, message, parentSchema }: ErrorObject,
  prompt: Value,
): PromptError {
  const steps = instancePath
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  const node = steps.reduce<Value | undefined>(child, prompt);
  const where =
    steps.reduce<string>(
      (path, step) =>
        /^\d+$/.test(step) ? childPath(path, Number(step)) : [path, step].filter(Boolean).join("."),
      "",
    ) || "a prompt file";
  const origin = node?.origin;
  if (keyword === "additionalProperties") {
    const name = String(params.additionalProperty);
    const known = Object.keys(parentSchema?.properties ?? {}).filter(
      (key) => key.startsWith(".") === name.startsWith("."),
    );
    const key = node?.kind === "dict" ? node.entries.get(name)?.key : undefined;
    return new PromptError({
      code: "unknown-key",
      problem: `"${name}" is not a key of ${where}.`,
      fix: suggest(name, known),
      origin: key?.origin ?? origin,
    });
  }
  if (keyword === "required")
    return new PromptError({
      code: "invalid-value",
      problem: `${where} has no "${params.missingProperty}".`,
      fix: "Add it.",
      origin,
    });
  const found = node && toJson(node);
  const types =
    keyword === "type" ? [params.type].flat().flatMap((type) => TYPE_WORDS[type] ?? []) : [];
  const fix =
    keyword === "enum"
      ? suggest(String(found), params.allowedValues)
      : types.length > 0
        ? `Write ${types.join(" or ")}.`
        : `It ${message}.`;
  return new PromptError({
    code: "invalid-value",
    problem: `${where} cannot be ${excerpt(found)}.`,
    fix,
    origin,
  });
}
