// No mark closes a text in Markdown, so what a model adds below a heading or a rule would join it.
import { childPath } from "../../../core/json.js";
import { misnamed, nearField } from "../../parse/coercion/near-names.js";
import { type Fault, malformed } from "../../parse/format.js";
import { isSentence } from "../../parse/leftover/prose.js";
import type { Section } from "../sections/section.js";
import { Fences } from "./fences.js";
import { LONGEST_HEADING } from "./headings.js";

/** A rule, or a heading that is marked as the reply's sections are and names no field. */
export interface Divider {
  /** The heading's words. A rule has none. */
  readonly label?: string;
  /** Where its line starts and ends in the text. */
  readonly from: number;
  readonly to: number;
}

const RULE = /^ {0,3}(?:-{3,}|\*{3,}|_{3,})\s*$/;
const LONGEST_SIGN_OFF = 400;

function labelOf(line: string, style: string): string | undefined {
  if (style === ":") return /^(\p{L}[\p{L}\p{N}_ -]*):/u.exec(line)?.[1];
  if (style === "**") return /^\*\*([^*:]+)(?::\*\*|\*\*:|\*\*\s*$)/.exec(line)?.[1];
  return line.startsWith(`${style} `) ? line.slice(style.length).trim() : undefined;
}

/** The dividers of a section's text, outside its code fences. `style` is that of the section's heading. */
export function dividersIn(text: string, style: string): Divider[] {
  const fences = new Fences();
  const dividers: Divider[] = [];
  for (const { 0: whole, index: from } of text.matchAll(/(?<=\n)[^\n]+/g)) {
    const line = whole.slice(0, LONGEST_HEADING);
    if (fences.read(line, from, true) || fences.open) continue;
    const label = labelOf(line, style);
    if (label || RULE.test(line)) dividers.push({ label, from, to: from + whole.length });
  }
  return dividers;
}

interface Place {
  readonly style: string;
  readonly isLast: boolean;
  /** The fields that have no section. */
  readonly absent: readonly string[];
}

/**
 * Refuses a text that more likely ends at a divider than goes on below it. A text that starts with
 * a heading, or has several headings or rules, is taken for a document that is divided in that way.
 */
export function dividerFault(
  { name, text }: Section,
  dividers: readonly Divider[],
  place: Place,
): Fault | undefined {
  const labels = dividers.flatMap(({ label }) => label ?? []);
  for (const label of labels) {
    const meant = nearField(label, place.absent);
    if (meant !== undefined) return malformed(misnamed(label, meant));
  }
  const path = childPath("", name);
  const [heading, ...otherHeadings] = dividers.filter(({ label }) => label !== undefined);
  const [rule, ...otherRules] = dividers.filter(({ label }) => label === undefined);
  const isBelowText = ({ from }: Divider): boolean => text.slice(0, from).trim() !== "";
  if (
    heading &&
    otherHeadings.length === 0 &&
    place.style.startsWith("#") &&
    isBelowText(heading)
  ) {
    const fix = `leave out remarks, and mark a heading inside a text with ${place.style}#`;
    return malformed(
      `is followed by the heading "${heading.label}", which is not a field; ${fix}`,
      path,
    );
  }
  if (
    place.isLast &&
    rule &&
    otherRules.length === 0 &&
    isBelowText(rule) &&
    isSignOff(text.slice(rule.to).trim())
  )
    return malformed(
      "ends with a remark below a rule; leave out the remark, or else the rule",
      path,
    );
  return undefined;
}

/** `Let me know if you would like any changes!` */
const isSignOff = (text: string): boolean => text.length <= LONGEST_SIGN_OFF && isSentence(text);

/** The length of a text without a rule at its very end, which only sets it apart from the next section. */
export function lengthBeforeRule(text: string): number {
  const content = text.trimEnd();
  const rule = /\n[ \t\r]*\n-{3,80}$/.exec(content.slice(-100))?.[0];
  return rule === undefined ? text.length : content.length - rule.length;
}
