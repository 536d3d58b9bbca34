// Finds the rules (`---`) and unknown headings inside a section's text. Nothing closes a section in
// Markdown, so a remark that a model adds below such a divider would become part of the value.

import { childPath } from "../../../core/json.js";
import { misnamed } from "../../instructions/answer-issues.js";
import { MARKDOWN_CORRECTIONS } from "../../instructions/syntax-corrections.js";
import { invalidReply, type ReadIssue } from "../../parse/format.js";
import { isSentence } from "../../parse/leftover/prose.js";
import { findNearField } from "../../parse/near-names.js";
import type { ReplySection } from "../sections/section.js";
import { Fences } from "./fences.js";
import { MAX_HEADING_LENGTH } from "./headings.js";

/** A rule, or a heading that is marked as the reply's sections are and names no field. */
export interface Divider {
  /** The heading's words. A rule has none. */
  readonly label?: string;
  /** Where its line starts and ends in the text. */
  readonly from: number;
  readonly to: number;
}

const RULE = /^ {0,3}(?:-{3,}|\*{3,}|_{3,})\s*$/;
const MAX_SIGN_OFF_LENGTH = 400;

function labelOf(line: string, style: string): string | undefined {
  if (style === ":") return /^(\p{L}[\p{L}\p{N}_ -]*):/u.exec(line)?.[1];
  if (style === "**") return /^\*\*([^*:]+)(?::\*\*|\*\*:|\*\*\s*$)/.exec(line)?.[1];
  return line.startsWith(`${style} `) ? line.slice(style.length).trim() : undefined;
}

/** The dividers in a section's text, outside code fences. `style` is that of its heading. */
export function findDividers(text: string, style: string): Divider[] {
  const fences = new Fences();
  const dividers: Divider[] = [];
  for (const { 0: whole, index: from } of text.matchAll(/(?<=\n)[^\n]+/g)) {
    const line = whole.slice(0, MAX_HEADING_LENGTH);
    if (fences.read(line, from, true) || fences.open) continue;
    const label = labelOf(line, style);
    if (label || RULE.test(line)) dividers.push({ label, from, to: from + whole.length });
  }
  return dividers;
}

/** Where a section stands in the reply. */
interface SectionPosition {
  readonly style: string;
  readonly isLast: boolean;
  /** The fields that have no section. */
  readonly absent: readonly string[];
}

/**
 * Refuses a text that more likely ends at a divider than continues below it. A text that starts with
 * a heading, or has several headings or rules, is taken for a document that is divided in that way.
 */
export function checkDividers(
  { name, text }: ReplySection,
  dividers: readonly Divider[],
  place: SectionPosition,
): ReadIssue | undefined {
  const labels = dividers.flatMap(({ label }) => label ?? []);
  for (const label of labels) {
    const meant = findNearField(label, place.absent);
    if (meant !== undefined) return invalidReply(misnamed(label, meant));
  }
  const path = childPath("", name);
  const [heading, ...otherHeadings] = dividers.filter(({ label }) => label !== undefined);
  const [rule, ...otherRules] = dividers.filter(({ label }) => label === undefined);
  const isBelowText = ({ from }: Divider): boolean => text.slice(0, from).trim() !== "";
  const hasLoneHeading = heading && otherHeadings.length === 0 && isBelowText(heading);
  if (hasLoneHeading && place.style.startsWith("#"))
    return invalidReply(
      MARKDOWN_CORRECTIONS.unknownHeading(heading.label ?? "", place.style),
      path,
    );
  const hasLoneRule = rule && otherRules.length === 0 && isBelowText(rule);
  if (hasLoneRule && place.isLast && isSignOff(text.slice(rule.to).trim()))
    return invalidReply(MARKDOWN_CORRECTIONS.remarkBelowRule, path);
  return undefined;
}

/** Whether text is one closing sentence, such as `Let me know if you would like any changes!`. */
const isSignOff = (text: string): boolean => text.length <= MAX_SIGN_OFF_LENGTH && isSentence(text);

/** The length of a text without a final rule, which only sets it apart from the next section. */
export function lengthBeforeRule(text: string): number {
  const content = text.trimEnd();
  const rule = /\n[ \t\r]*\n-{3,80}$/.exec(content.slice(-100))?.[0];
  return rule === undefined ? text.length : content.length - rule.length;
}
