// Builds one payload from named sections, for the Markdown and XML formats alike.

import { childPath } from "../../../core/json.js";
import { objectOf } from "../../instructions/legend.js";
import { SECTION_CORRECTIONS } from "../../instructions/syntax-corrections.js";
import { invalidReply, type Payload, type ReaderContext } from "../../parse/format.js";
import type { Ledger } from "../../parse/leftover/ledger.js";
import { addMember, type RawObject } from "../../parse/raw.js";
import { readSection } from "./read-value.js";
import { type ReplySection, stripEcho } from "./section.js";

interface PayloadOptions {
  readonly context: ReaderContext;
  readonly ledger: Ledger;
  /** Without a closing mark, the last section may have been cut off. */
  readonly hasClosingMark: boolean;
}

/**
 * Whether text is one comment, such as `<!-- 5 -->` or `<!-- your title -->`, which may be a value
 * or a placeholder.
 */
const isOneComment = (text: string): boolean =>
  text.startsWith("<!--") && text.indexOf("-->") === text.length - "-->".length;

/** The sections as one object, or `undefined` where they only echo the instructions. */
export function buildPayload(
  sections: readonly ReplySection[],
  { context, ledger, hasClosingMark }: PayloadOptions,
): Payload | undefined {
  const { limits, isFinished } = context;
  const { fields, rest } = objectOf(context.shape);
  const contents = sections.map((section) => ({
    name: section.name,
    ...stripEcho(context.shape, section),
  }));
  ledger.hasEcho ||= contents.some(({ hadEcho }) => hadEcho);
  if (contents.every(({ text, hadEcho }) => hadEcho && text === "")) return undefined;
  const filled = new Set(contents.filter(({ text }) => text !== "").map(({ name }) => name));
  const echoed = new Set(
    contents.filter(({ hadEcho, text }) => hadEcho && text === "").map(({ name }) => name),
  );
  // If the reply also repeats the whole blank form, those sections say nothing about the answer.
  const hasWholeForm = [...fields.keys()].every((name) => echoed.has(name));
  const raw: RawObject = {};
  const notes = new Set<string>();
  for (const [index, { name, text, hadEcho }] of contents.entries()) {
    const field = fields.get(name) ?? rest;
    const path = childPath("", name);
    if (text === "" && filled.has(name)) continue;
    if (text === "" && hadEcho) {
      // A required field that holds only its echo is reported as missing.
      if (hasWholeForm || field?.ensure) continue;
      return { raw, notes, issue: invalidReply(SECTION_CORRECTIONS.onlyEcho, path) };
    }
    if (field && isOneComment(text))
      return { raw, notes, issue: invalidReply(SECTION_CORRECTIONS.insideComment, path) };
    const isOpenEnded = !hasClosingMark && index === contents.length - 1;
    const value = field
      ? readSection(text, { shape: field, limits, isFinished }, isOpenEnded)
      : { raw: text };
    if (value.issue) return { raw, notes, issue: { ...value.issue, path } };
    for (const note of value.notes ?? []) notes.add(note);
    if (value.ledger) ledger.include(value.ledger, text, name);
    if (value.raw !== undefined) addMember(raw, name, value.raw);
  }
  return hasWholeForm && Object.keys(raw).length === 0 ? undefined : { raw, notes };
}
