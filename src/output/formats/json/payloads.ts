// From the bracketed parts of a whole reply to its payloads, and to the ledger of what they leave over.
import {
  type Account,
  CUT_OFF,
  type Fault,
  faulty,
  type ReaderContext,
  TWO_ANSWERS,
} from "../../parse/format.js";
import { Ledger } from "../../parse/leftover/ledger.js";
import { keysIn } from "../../parse/leftover/prose.js";
import { isRawObject } from "../../parse/raw.js";
import { knownKeyCount } from "../../parse/recognize.js";
import { resolved, type Shape } from "../../shape/shape.js";
import { type Candidate, standsAlone } from "./candidate.js";
import type { JsonScanner } from "./scanner.js";
import { secondReading } from "./second-reading.js";
import { isFieldOf } from "./shape-keys.js";
import { SLIPS } from "./slips.js";

const BETWEEN_ITEMS = /^(?:[\s,，;*-]|```(?:jsonl?)?|\d{1,6}[.)])*$/;
const STARTS_AS_JSON = /^[[{\s,:]*"/;
const BEFORE_MEMBER = /(?:: ?|[[{,"]\s*)$/;
/** A reply with more answers than this repeats itself, and each second reading has a cost. */
const MOST_SECOND_READINGS = 8;

const refusal = (fault: Fault): Account => ({ payloads: [faulty(fault)], ledger: new Ledger() });

function isSetApart(text: string, { from, to }: Candidate): boolean {
  return standsAlone(text.slice(Math.max(0, from - 40), from), text.slice(to, to + 40));
}

export function accountOf(scanner: JsonScanner, text: string, context: ReaderContext): Account {
  if (scanner.fatal) return refusal(scanner.fatal);
  const usable = scanner.candidates.filter(({ kind }) => kind !== "echo");
  const answers = usable.filter(({ kind }) => kind === "answer");
  if (
    scanner.hasDoubtfulList &&
    answers.length > 0 &&
    !answers.some((one) => isSetApart(text, one))
  )
    return refusal(TWO_ANSWERS);
  const sound = usable.filter(({ fault }) => !fault);
  const others = sound.length > 0 ? sound : usable;
  const found = answers.length > 0 ? (asItems(usable, text, context.shape) ?? answers) : others;
  const payloads = checked(withWreck(found, usable, text, context.shape), text, context);
  const ledger = new Ledger();
  for (const { kind, from, to } of scanner.candidates)
    if (kind === "echo") ledger.enter("echo", from, to);
  for (const { from, to, comments } of payloads) {
    ledger.enter("value", from, to);
    if (comments) ledger.passOver({ text: comments, place: "inside" });
  }
  return { payloads, ledger };
}

/** Gives each payload its second reading. One that is mended takes in the parts that were found inside it. */
function checked(found: readonly Candidate[], text: string, context: ReaderContext): Candidate[] {
  const payloads: Candidate[] = [];
  let mendedTo = 0;
  for (const one of found) {
    if (one.from < mendedTo) continue;
    const reading =
      payloads.length < MOST_SECOND_READINGS ? secondReading(text, one, context) : one;
    if (reading !== one && !reading.fault) mendedTo = reading.to;
    payloads.push({ ...one, fault: undefined, ...reading });
  }
  return payloads;
}

/** `{"x" 1, "pet": {"name": "Rex"}, "age": 3}`: what was found after broken JSON may be only a part of it. */
function withWreck(
  found: readonly Candidate[],
  usable: readonly Candidate[],
  text: string,
  shape: Shape,
): Candidate[] {
  const wreck = usable.find(({ kind, fault }) => kind === "other" && fault);
  const later = found.filter(({ from }) => wreck && from > wreck.from);
  if (!wreck || later.length === 0 || found.includes(wreck)) return [...found];
  const gaps = later.map(({ from }, index) => text.slice(later[index - 1]?.to ?? wreck.from, from));
  const keys = [...keysIn([...gaps, text.slice(later.at(-1)?.to)].join("[]"))];
  const leavesFieldOutside = keys.some(
    ({ name, style }) => style === "quoted" && isFieldOf(shape, name),
  );
  const [lead = ""] = gaps;
  const standsAsMember =
    STARTS_AS_JSON.test(lead.slice(0, 400)) && BEFORE_MEMBER.test(lead.slice(-400));
  return leavesFieldOutside || standsAsMember
    ? [wreck, ...found].sort((a, b) => a.from - b.from)
    : [...found];
}

/** `{"n": 1}` and `{"n": 2}` in a row, as the one list that was asked for. */
function asItems(
  usable: readonly Candidate[],
  text: string,
  declared: Shape,
): Candidate[] | undefined {
  const shape = resolved(declared);
  if (shape.kind !== "list") return undefined;
  const isAnswer = ({ kind }: Candidate): boolean => kind === "answer";
  const isItem = ({ raw }: Candidate): boolean =>
    isRawObject(raw) && knownKeyCount(shape.item, raw) > 0;
  const run = usable.slice(usable.findIndex(isAnswer), usable.findLastIndex(isAnswer) + 1);
  const [first, last] = [run[0] as Candidate, usable.at(-1) as Candidate];
  if (last.fault === CUT_OFF && isItem(first)) return [last];
  if (!run.filter(isAnswer).every(isItem)) return undefined;
  if (text.slice(last.to).trim() === ",") return [{ ...last, fault: CUT_OFF }];
  const gaps = run.slice(1).map(({ from }, index) => text.slice(run[index]?.to, from));
  if (run.length < 2 || !gaps.every((gap) => gap.length < 200 && BETWEEN_ITEMS.test(gap)))
    return undefined;
  const joined: Candidate = {
    ...first,
    raw: run.map(({ raw }) => raw),
    notes: new Set([SLIPS.successiveItems, ...run.flatMap(({ notes }) => [...notes])]),
    fault: run.find(({ fault }) => fault)?.fault,
    comments: run.map(({ comments }) => comments ?? "").join(""),
    to: run.at(-1)?.to ?? first.to,
  };
  return [joined];
}
