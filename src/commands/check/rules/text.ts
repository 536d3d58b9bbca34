// Placeholders and template syntax in a prompt's text that will not do what they seem to.
import { advance } from "../../../core/source.js";
import type { Diagnostic } from "../../../project/diagnostics.js";
import type { Part, Value } from "../../../value/value.js";
import { near, type Rule, warning } from "./rule.js";

const TEMPLATE_SYNTAX =
  /\{\{-? *[\p{L}_][^{}":\n]{0,80}\}\}|\{%-? *(?:if|for|include|set)\b[^%\n]{0,80}%\}/gu;
const POINTERS = ["SYSTEM", "INFO", "INSTRUCT", "EXAMPLES", "INPUT", "OUTPUT"];

export const misleadingText: Rule = ({ assignments }) =>
  assignments.flatMap(({ value }) => partsIn(value).flatMap(textWarnings));

function partsIn(value: Value): Part[] {
  if (value.kind === "list") return value.items.flatMap(partsIn);
  if (value.kind === "dict")
    return [...value.entries.values()].flatMap((entry) => [
      ...partsIn(entry.key),
      ...partsIn(entry.value),
    ]);
  return value.kind === "text" ? [...value.parts] : [];
}

function textWarnings(part: Part): Diagnostic[] {
  if (part.kind === "variable" && part.name.startsWith("ENV.")) {
    return [
      warning(
        "env-placeholder",
        `${part.text} is not filled from the environment, which prompts never read. Pass the value in args or mappings.`,
        part.origin,
      ),
    ];
  }
  const head = part.kind === "variable" ? /^[A-Z]{4,}(?=$|[.[])/.exec(part.name)?.[0] : undefined;
  const pointer = head && !POINTERS.includes(head) ? near(head, POINTERS) : undefined;
  if (pointer)
    return [
      warning(
        "near-slot",
        `${part.text} is an argument, not a pointer. Did you mean "${pointer}"?`,
        part.origin,
      ),
    ];
  return [
    ...(part.kind === "literal" && part.text.includes("{")
      ? part.text.matchAll(TEMPLATE_SYNTAX)
      : []),
  ].map(({ 0: text, index }) =>
    warning(
      "template-syntax",
      `${text} is outside a template, so it is sent as written. Write \${name}, or put the text under $template.`,
      advance(part.origin, index),
    ),
  );
}
