// A `${name}` in a template's own text, which Nunjucks sends as it is written.
import { PromptError } from "../../core/errors.js";
import { getOwn, type JsonObject, pathSteps } from "../../core/json.js";
import type { Origin } from "../../core/source.js";
import { compileText } from "../../value/parse-placeholders.js";
import type { Placeholder } from "../../value/value.js";

/** Comments, raw blocks, tags and expressions. One that is not closed runs to the end. */
const NOT_OWN_TEXT =
  /\{#.*?(?:#\}|$)|\{%-?\s*(raw|verbatim)\b.*?(?:\{%-?\s*end\1|$)|\{%.*?(?:%\}|$)|\{\{.*?(?:\}\}|$)/gs;

export function findTemplatePlaceholders(template: string, origin: Origin): Placeholder[] {
  // Blanked rather than removed, so that places stay right.
  const ownText = template.replace(NOT_OWN_TEXT, (match) => "\n".repeat(match.length));
  return compileText(ownText, origin).parts.filter(
    (part): part is Placeholder => part.kind === "variable",
  );
}

function hasValue(name: string, variables: JsonObject): boolean {
  const member = (holder: unknown, step: string): unknown =>
    typeof holder === "object" && holder !== null ? getOwn(holder as JsonObject, step) : undefined;
  return (
    Object.hasOwn(variables, name) ||
    pathSteps(name).reduce<unknown>(member, variables) !== undefined
  );
}

/** The error for the first placeholder that has a value and is still in the rendered text. */
export function unfilledError(
  placeholders: readonly Placeholder[],
  variables: JsonObject,
  rendered: string,
): PromptError | undefined {
  const unfilled = placeholders.find(
    ({ name, text }) => hasValue(name, variables) && rendered.includes(text),
  );
  if (!unfilled) return undefined;
  return new PromptError({
    code: "template-failed",
    problem: `${unfilled.text} has a value, but a template does not fill it.`,
    fix: `Write {{ ${unfilled.name} }}. To send it as written, put it between {% raw %} and {% endraw %}.`,
    origin: unfilled.origin,
  });
}
