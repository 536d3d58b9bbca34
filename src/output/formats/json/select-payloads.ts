// Selects, among the bracketed parts of a whole reply, the payloads that could be the answer.
import {
  CUT_OFF,
  failedPayload,
  type ReaderContext,
  type ReadIssue,
  type ReadResult,
  TWO_ANSWERS,
} from "../../parse/format.js";
import { Ledger } from "../../parse/leftover/ledger.js";
import { findWrittenKeys } from "../../parse/leftover/prose.js";
import { isRawObject } from "../../parse/raw.js";
import { knownKeyCount } from "../../parse/recognize.js";
import { dereference, type Shape } from "../../shape/shape.js";
import { isOnItsOwn, type JsonCandidate } from "./candidate.js";
import { crossCheck } from "./cross-check.js";
import { isFieldOf } from "./field-names.js";
import { JSON_REPAIRS } from "./repair-notes.js";
import type { JsonScanner } from "./scanner.js";

/** What may separate successive items: commas, bullets, numbering and code fences. */
const BETWEEN_ITEMS = /^(?:[\s,，;*-]|```(?:jsonl?)?|\d{1,6}[.)])*$/;
const STARTS_AS_JSON = /^[[{\s,:]*"/;
const BEFORE_MEMBER = /(?:: ?|[[{,"]\s*)$/;
/** A reply with more answers than this repeats itself, and each cross-check has a cost. */
const MAX_CROSS_CHECKS = 8;

const refusal = (issue: ReadIssue): ReadResult => ({
  payloads: [failedPayload(issue)],
  ledger: new Ledger(),
});

const isAnswer = ({ kind }: JsonCandidate): boolean => kind === "answer";

function isSetApart(text: string, { from, to }: JsonCandidate): boolean {
  return isOnItsOwn(text.slice(Math.max(0, from - 40), from), text.slice(to, to + 40));
}

/** The payloads of a scanned reply, with a record of the text that they cover. */
export function selectPayloads(
  scanner: JsonScanner,
  text: string,
  context: ReaderContext,
): ReadResult {
  if (scanner.fatal) return refusal(scanner.fatal);
  const usable = scanner.candidates.filter(({ kind }) => kind !== "echo");
  const answers = usable.filter(isAnswer);
  const mayHaveTwoAnswers = scanner.hasAmbiguousList && answers.length > 0;
  if (mayHaveTwoAnswers && !answers.some((one) => isSetApart(text, one)))
    return refusal(TWO_ANSWERS);
  const best = bestCandidates(usable, text, context.shape);
  const payloads = crossCheckAll(
    withBrokenPrefix(best, usable, text, context.shape),
    text,
    context,
  );
  const ledger = new Ledger();
  for (const { kind, from, to } of scanner.candidates)
    if (kind === "echo") ledger.record("echo", from, to);
  for (const { from, to, comments } of payloads) {
    ledger.record("value", from, to);
    if (comments) ledger.addLeftover({ text: comments, place: "inside" });
  }
  return { payloads, ledger };
}

/** The answers if there are any; else other JSON without errors; else whatever there is. */
function bestCandidates(usable: JsonCandidate[], text: string, shape: Shape): JsonCandidate[] {
  const answers = usable.filter(isAnswer);
  if (answers.length > 0) return joinItems(usable, text, shape) ?? answers;
  const valid = usable.filter(({ issue }) => !issue);
  return valid.length > 0 ? valid : usable;
}

/** Cross-checks each payload. One that an edit repairs absorbs the parts found inside it. */
function crossCheckAll(
  found: readonly JsonCandidate[],
  text: string,
  context: ReaderContext,
): JsonCandidate[] {
  const payloads: JsonCandidate[] = [];
  let repairedTo = 0;
  for (const one of found) {
    if (one.from < repairedTo) continue;
    const reading = payloads.length < MAX_CROSS_CHECKS ? crossCheck(text, one, context) : one;
    if (reading !== one && !reading.issue) repairedTo = reading.to;
    payloads.push({ ...one, issue: undefined, ...reading });
  }
  return payloads;
}

/**
 * What was found after broken JSON may be only a part of it, as `{"name": "Rex"}` is in
 * `{"x" 1, "pet": {"name": "Rex"}, "age": 3}`. The broken JSON is then a payload too, so that the
 * part is never taken for the answer.
 */
function withBrokenPrefix(
  found: readonly JsonCandidate[],
  usable: readonly JsonCandidate[],
  text: string,
  shape: Shape,
): JsonCandidate[] {
  const broken = usable.find(({ kind, issue }) => kind === "other" && issue);
  const later = found.filter(({ from }) => broken && from > broken.from);
  if (!broken || later.length === 0 || found.includes(broken)) return [...found];
  const gaps = later.map(({ from }, index) =>
    text.slice(later[index - 1]?.to ?? broken.from, from),
  );
  const keys = [...findWrittenKeys([...gaps, text.slice(later.at(-1)?.to)].join("[]"))];
  const leavesFieldOutside = keys.some(
    ({ name, style }) => style === "quoted" && isFieldOf(shape, name),
  );
  const [lead = ""] = gaps;
  const isMember = STARTS_AS_JSON.test(lead.slice(0, 400)) && BEFORE_MEMBER.test(lead.slice(-400));
  return leavesFieldOutside || isMember
    ? [broken, ...found].sort((a, b) => a.from - b.from)
    : [...found];
}

/** Joins `{"n": 1}` and `{"n": 2}` in a row into one list, where a list was asked for. */
function joinItems(
  usable: readonly JsonCandidate[],
  text: string,
  declared: Shape,
): JsonCandidate[] | undefined {
  const shape = dereference(declared);
  if (shape.kind !== "list") return undefined;
  const isItem = ({ raw }: JsonCandidate): boolean =>
    isRawObject(raw) && knownKeyCount(shape.item, raw) > 0;
  const run = usable.slice(usable.findIndex(isAnswer), usable.findLastIndex(isAnswer) + 1);
  const first = run[0] as JsonCandidate;
  const last = usable.at(-1) as JsonCandidate;
  if (last.issue === CUT_OFF && isItem(first)) return [last];
  if (!run.filter(isAnswer).every(isItem)) return undefined;
  if (text.slice(last.to).trim() === ",") return [{ ...last, issue: CUT_OFF }];
  const gaps = run.slice(1).map(({ from }, index) => text.slice(run[index]?.to, from));
  if (run.length < 2 || !gaps.every((gap) => gap.length < 200 && BETWEEN_ITEMS.test(gap)))
    return undefined;
  const joined: JsonCandidate = {
    ...first,
    raw: run.map(({ raw }) => raw),
    notes: new Set([JSON_REPAIRS.successiveItems, ...run.flatMap(({ notes }) => [...notes])]),
    issue: run.find(({ issue }) => issue)?.issue,
    comments: run.map(({ comments }) => comments ?? "").join(""),
    to: run.at(-1)?.to ?? first.to,
  };
  return [joined];
}
