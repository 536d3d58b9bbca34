// Warns of placeholders and template syntax in a prompt's text that will not do what they seem to.
import { advanceOrigin } from "../../../core/source.js";
import type { Diagnostic } from "../../../project/diagnostics.js";
import { childValues, type Part, type Value } from "../../../value/value.js";
import { type LintRule, likelyName, warning } from "./rule.js";

/** `{{ name }}`, or a tag such as `{% if vip %}`. */
const TEMPLATE_SYNTAX =
  /\{\{-? *[\p{L}_][^{}":\n]{0,80}\}\}|\{%-? *(?:if|for|include|set)\b[^%\n]{0,80}%\}/gu;
const POINTERS = ["SYSTEM", "INFO", "INSTRUCT", "EXAMPLES", "INPUT", "OUTPUT"];

export const misleadingText: LintRule = ({ assignments }) =>
  assignments.flatMap(({ value }) => partsIn(value).flatMap(textWarnings));

function partsIn(value: Value): Part[] {
  if (value.kind === "dict")
    return [...value.entries.values()].flatMap((entry) => [
      ...partsIn(entry.key),
      ...partsIn(entry.value),
    ]);
  return value.kind === "text" ? [...value.parts] : childValues(value).flatMap(partsIn);
}

function textWarnings(part: Part): Diagnostic[] {
  switch (part.kind) {
    case "variable":
      return [...environmentVariable(part.name, part), ...misspeltPointer(part.name, part)];
    case "literal":
      return templateSyntax(part);
    default:
      return [];
  }
}

/** `${ENV.API_KEY}` */
function environmentVariable(name: string, { text, origin }: Part): Diagnostic[] {
  if (!name.startsWith("ENV.")) return [];
  const problem = `${text} is not filled from the environment, which prompts never read.`;
  return [warning("env-placeholder", `${problem} Pass the value in args or mappings.`, origin)];
}

/** `${INPTU}` */
function misspeltPointer(name: string, { text, origin }: Part): Diagnostic[] {
  const head = /^[A-Z]{4,}(?=$|[.[])/.exec(name)?.[0];
  const pointer = head && !POINTERS.includes(head) ? likelyName(head, POINTERS) : undefined;
  if (!pointer) return [];
  const message = `${text} is an argument, not a pointer. Did you mean "${pointer}"?`;
  return [warning("near-slot", message, origin)];
}

/** `Hello {{ name }}` in text that is not under `$template`. */
function templateSyntax({ text, origin }: Part): Diagnostic[] {
  return [...text.matchAll(TEMPLATE_SYNTAX)].map(({ 0: syntax, index }) => {
    const problem = `${syntax} is outside a template, so it is sent as written.`;
    const fix = "Write ${name}, or put the text under $template.";
    return warning("template-syntax", `${problem} ${fix}`, advanceOrigin(origin, index));
  });
}
