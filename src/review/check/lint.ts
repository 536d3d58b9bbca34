// Warnings that show in a prompt's text, without rendering it.
import { advance, type Origin } from "../../core/source.js";
import { nearest } from "../../core/suggest.js";
import { directiveOf } from "../../shape/notation.js";
import { parseToken, TYPE_NAMES, unknownWordIn } from "../../shape/tokens.js";
import type { Assignment } from "../../slots/layer.js";
import { isCustomSlot, STANDARD_SLOTS } from "../../slots/names.js";
import { type Part, stringOf, type Value } from "../../value/value.js";
import { type Problem, problemAt } from "../problems.js";

const TEMPLATE_SYNTAX = /\{\{-? *[\p{L}_][^{}":\n]{0,80}\}\}|\{%-? *(?:if|for|include|set)\b[^%\n]{0,80}%\}/gu;
/** Names that people reach for, and that are too far from the real one for an edit distance. */
const SLOT_SYNONYMS = new Map([
  ["instruction", "instruct"],
  ["instructions", "instruct"],
  ["history", "chat_history"],
  ["system_prompt", "system"],
  ["agent", ".agent"],
  ["execution", ".execution"],
  ["extends", ".extends"],
  ["samples", ".samples"],
]);
const POINTERS = ["SYSTEM", "INFO", "INSTRUCT", "EXAMPLES", "INPUT", "OUTPUT"];
const TYPE_SYNONYMS = new Map([
  ["array", "list"],
  ["object", "dict"],
  ["double", "float"],
]);

const warning = (code: string, message: string, origin: Origin | undefined): Problem =>
  problemAt("warning", code, message, origin);
const near = (name: string, candidates: readonly string[]): string | undefined =>
  nearest(name, candidates, name.length > 7 ? 2 : 1);

export function lint(prompt: Value, assignments: readonly Assignment[]): Problem[] {
  const oldBlocks = [".request", ".turn"].flatMap((name) => {
    const key = prompt.kind === "dict" ? prompt.entries.get(name)?.key : undefined;
    return key ? [warning("old-key", `${name} is an old name. Write .execution.`, key.origin)] : [];
  });
  const inSlots = assignments.flatMap(({ name, value, origin }) => {
    const slot = isCustomSlot(name) ? (SLOT_SYNONYMS.get(name.toLowerCase()) ?? near(name, STANDARD_SLOTS)) : undefined;
    const misnamed = slot
      ? [warning("near-slot", `"${name}" makes a custom slot. Did you mean "${slot}"?`, origin)]
      : [];
    return [...misnamed, ...(name === "output" ? nearTypes(value) : []), ...partsIn(value).flatMap(textWarnings)];
  });
  return [...oldBlocks, ...inSlots];
}

function partsIn(value: Value): Part[] {
  if (value.kind === "list") return value.items.flatMap(partsIn);
  if (value.kind === "dict")
    return [...value.entries.values()].flatMap((entry) => [...partsIn(entry.key), ...partsIn(entry.value)]);
  return value.kind === "text" ? [...value.parts] : [];
}

function textWarnings(part: Part): Problem[] {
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
      warning("near-slot", `${part.text} is an argument, not a pointer. Did you mean "${pointer}"?`, part.origin),
    ];
  return [...(part.kind === "literal" ? part.text.matchAll(TEMPLATE_SYNTAX) : [])].map(({ 0: text, index }) =>
    warning(
      "template-syntax",
      `${text} is outside a template, so it is sent as written. Write \${name}, or put the text under $template.`,
      advance(part.origin, index),
    ),
  );
}

/** A bare string that is no type describes a field of any type, so a misspelt type is not enforced. */
function nearTypes(shape: Value): Problem[] {
  if (shape.kind === "list") return shape.items.flatMap(nearTypes);
  if (shape.kind === "dict") {
    return [...shape.entries.values()].flatMap((entry) => {
      const directive = directiveOf(entry);
      return directive === undefined || (directive === "$type" && entry.value.kind !== "text")
        ? nearTypes(entry.value)
        : [];
    });
  }
  const text = stringOf(shape) ?? "";
  const word = unknownWordIn(text);
  if (parseToken(text)) return [];
  const type = /^\w+$/.test(word) ? (TYPE_SYNONYMS.get(word) ?? near(word, TYPE_NAMES)) : undefined;
  const fix = /^(?:list|dict|Literal|Optional)\[[^\]]*$/.test(text)
    ? "Close its bracket."
    : type && `Did you mean "${type}"?`;
  return fix
    ? [warning("near-type", `"${text}" is read as a description, so the field may have any type. ${fix}`, shape.origin)]
    : [];
}
