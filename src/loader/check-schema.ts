// Checks a prompt file against the editor's schema, and says in words what is wrong.

import type { ErrorObject } from "ajv";
import { type ErrorHandler, PromptError } from "../core/errors.js";
import { childPath, excerpt } from "../core/json.js";
import { loadPromptValidator } from "../core/lazy-parsers.cjs";
import { suggestName } from "../core/suggest.js";
import { child, toJson, type Value } from "../value/value.js";
import { acceptedKeys } from "./schema/spellings.js";

const TYPE_WORDS: Readonly<Record<string, string>> = {
  object: "a map",
  array: "a list",
  string: "text",
  integer: "a whole number",
  number: "a number",
  boolean: "true or false",
};

/**
 * Checks a prompt against `schemas/prompt.schema.json`. Shapes are left to their own parser, whose
 * errors say more.
 */
export function checkSchema(prompt: Value, report: ErrorHandler): void {
  const validate = loadPromptValidator();
  if (validate(toJson(prompt))) return;
  reportSchemaErrors(validate.errors ?? [], { root: prompt, name: "a prompt file" }, report);
}

/** The file that was validated. */
interface Subject {
  readonly root: Value;
  /** What a message calls the whole of it. */
  readonly name: string;
  /** If so, no message quotes a value. */
  readonly mayHoldSecrets?: boolean;
}

/** Reports each error of a verbose Ajv validator, in words and with its place. */
export function reportSchemaErrors(
  errors: readonly ErrorObject[],
  subject: Subject,
  report: ErrorHandler,
): void {
  // An `if` error only repeats that its `then` or `else` failed.
  for (const error of errors) if (error.keyword !== "if") report(toPromptError(error, subject));
}

/** The keys that lead from the root to the value that an error is about. */
export function stepsTo({ instancePath }: ErrorObject): string[] {
  return instancePath
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

function toPromptError(error: ErrorObject, subject: Subject): PromptError {
  const steps = stepsTo(error);
  const node = steps.reduce<Value | undefined>(child, subject.root);
  const where = steps.reduce(appendStep, "") || subject.name;
  const origin = node?.origin;
  switch (error.keyword) {
    case "additionalProperties": {
      const name = String(error.params.additionalProperty);
      const known = acceptedKeys(error.parentSchema ?? {}).filter(
        (key) => key.startsWith(".") === name.startsWith("."),
      );
      const key = node?.kind === "dict" ? node.entries.get(name)?.key : undefined;
      return new PromptError({
        code: "unknown-key",
        problem: `"${name}" is not a key of ${where}.`,
        fix: suggestName(name, known),
        origin: key?.origin ?? origin,
      });
    }
    case "required": {
      const problem = `${where} has no "${error.params.missingProperty}".`;
      return new PromptError({ code: "invalid-value", problem, fix: "Add it.", origin });
    }
    default: {
      const found = node && toJson(node);
      const shown = subject.mayHoldSecrets ? "this value" : excerpt(found);
      const problem = `${where} cannot be ${shown}.`;
      return new PromptError({ code: "invalid-value", problem, fix: fixFor(error, found), origin });
    }
  }
}

/** Builds a path such as `tools[0].name`. */
function appendStep(path: string, step: string): string {
  if (/^\d+$/.test(step)) return childPath(path, Number(step));
  return [path, step].filter(Boolean).join(".");
}

function fixFor({ keyword, params, message }: ErrorObject, found: unknown): string {
  if (keyword === "enum") return suggestName(String(found), params.allowedValues);
  const types =
    keyword === "type" ? [params.type].flat().flatMap((type) => TYPE_WORDS[type] ?? []) : [];
  return types.length > 0 ? `Write ${types.join(" or ")}.` : `It ${message}.`;
}
