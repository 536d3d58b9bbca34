// Finds the JSON in a reply among its prose, and decides which of it could be the answer.

import { echoOf } from "../../reply/echo.js";
import {
  CUT_OFF,
  type Fault,
  malformed,
  type Payload,
  type Reader,
  type ReaderContext,
  TOO_DEEP,
  TWO_ANSWERS,
} from "../../reply/format.js";
import type { LiveView } from "../../reply/live-view.js";
import { isRawObject, type Raw } from "../../reply/raw.js";
import { knownKeyCount, type ReadEmbedded } from "../../reply/recognize.js";
import { resolved } from "../../shape/shape.js";
import { embeddedReader } from "./embedded.js";
import { Input } from "./input.js";
import { JsonReader } from "./reader.js";
import { couldBeProse, isRelevant, standsAlone } from "./relevance.js";
import { isFieldOf } from "./shape-keys.js";

const OPENER = /\{(?!\{\{)|[[｛［]/g;
const BRACELESS_START = /\s*(?:```\w*\s*)?(?="([^"\n]{1,120})"\s*:)/y;
const QUOTED_KEY = /"([^"\n]{1,120})"\s{0,8}:/g;
const BETWEEN_ITEMS = /^(?:[\s,，;*-]|```(?:jsonl?)?|\d{1,6}[.)])*$/;
const LEADS_TO_ANSWER = /(?:\b(?:is|are|be)|[:=]) ?$/;
const MOST_PASSED_OVER = 20_000;

interface Candidate extends Payload {
  /** `answer` has something of the shape; `other` counts only where there is no answer. */
  readonly rank: "answer" | "other";
  readonly mustStandAlone: boolean;
  readonly before: string;
  after: string;
}

export class JsonScanner implements Reader {
  readonly #context: ReaderContext;
  readonly #readEmbedded: ReadEmbedded;
  readonly #input = new Input();
  readonly #candidates: Candidate[] = [];
  #view: LiveView | undefined;
  #reader: JsonReader | undefined;
  #start = 0;
  /** The prose since the last candidate that was kept, and the last of it. */
  #prose = "";
  #recentProse = "";
  #passedOver = 0;
  #reread = 0;
  #followsWreck = false;
  /** Whether a sentence held a list such as `[7]`, which may be a citation or an answer. */
  #hasDoubtfulList = false;
  #fatal: Fault | undefined;

  constructor(context: ReaderContext) {
    this.#context = context;
    this.#view = context.view;
    this.#readEmbedded = embeddedReader(context.shape, context.limits);
  }

  isInValue(): boolean {
    return this.#reader?.isInValue ?? false;
  }

  restartsAfter(following: string, isAtLineStart: boolean): boolean {
    return /^\s*(?:```\w*\n|\[?\s*\{\s*"[\p{L}_])/u.test(following) || (isAtLineStart && /^\s*\n[[{]/.test(following));
  }

  push(text: string): void {
    if (this.#fatal) return;
    this.#input.append(text);
    this.#scan();
  }

  end(): Payload[] {
    this.#input.ended = true;
    this.#scan();
    this.#endProse();
    if (this.#fatal) return [{ raw: null, notes: [], fault: this.#fatal }];
    const usable = this.#candidates.filter((one) => !one.mustStandAlone || standsAlone(one.before, one.after));
    const answers = usable.filter(({ rank }) => rank === "answer");
    if (answers.length === 0) return usable.every(({ fault }) => fault) ? usable : usable.filter(({ fault }) => !fault);
    if (this.#hasDoubtfulList && !answers.some(({ before, after }) => standsAlone(before, after)))
      return [{ raw: null, notes: [], fault: TWO_ANSWERS }];
    return this.#asItems(answers) ?? answers.map((one) => ({ ...one, fault: one.fault ?? this.#debris(one.after) }));
  }

  #scan(): void {
    const input = this.#input;
    while (!this.#fatal) {
      this.#reader ??= this.#findStart();
      if (!this.#reader) return;
      this.#reader.advance();
      if (!this.#reader.isFinished) return;
      const reader = this.#reader;
      this.#reader = undefined;
      if (reader.fault === TOO_DEEP) this.#fatal = TOO_DEEP;
      else if (!this.#weigh(reader)) {
        if (++this.#passedOver > MOST_PASSED_OVER)
          this.#fatal = { code: "no_payload", message: "is full of brackets that hold nothing of the shape" };
        // The bracket may have been prose that swallowed the real payload. The budget keeps rereading linear.
        const length = input.base + input.at - this.#start;
        if (this.#start >= input.base && this.#reread + length <= 4 * (input.base + input.text.length) + 10_000) {
          this.#reread += length;
          input.at = this.#start - input.base + 1;
        }
      }
    }
  }

  #findStart(): JsonReader | undefined {
    const input = this.#input;
    BRACELESS_START.lastIndex = 0;
    const firstKey = input.base + input.at === 0 ? BRACELESS_START.exec(input.text)?.[1] : undefined;
    const isBraceless = firstKey !== undefined && knownKeyCount(this.#context.shape, { [firstKey]: null }) > 0;
    OPENER.lastIndex = input.at;
    const start = isBraceless
      ? BRACELESS_START.lastIndex
      : OPENER.test(input.text)
        ? OPENER.lastIndex - 1
        : input.text.length;
    const prose = input.text.slice(input.at, start);
    this.#prose += prose;
    this.#recentProse = (this.#recentProse + prose.slice(-40)).slice(-40);
    input.at = start;
    if (start === input.text.length) return undefined;
    this.#start = input.base + start;
    const reader = new JsonReader(input, { ...this.#context, view: this.#view });
    if (isBraceless) reader.assumeBrace();
    return reader;
  }

  /** Keeps what could be the answer. Returns whether the text that was read is accounted for. */
  #weigh({ tree, fault, notes, startsQuoted }: JsonReader): boolean {
    const { shape } = this.#context;
    const raw = tree.root ?? null;
    const echo = echoOf(shape, raw);
    const hasOwnKeys = isRawObject(raw) && knownKeyCount(shape, raw) > 0;
    const isProseLike = !hasOwnKeys && couldBeProse(raw, startsQuoted);
    const isAnswer =
      !echo &&
      !(fault && isProseLike && startsQuoted === false && !Array.isArray(raw)) &&
      isRelevant(shape, raw, this.#readEmbedded);
    const wrapsFields = isAnswer && isRawObject(raw) && !["any", "map"].includes(resolved(shape).kind);
    const mustStandAlone = isProseLike && !wrapsFields;
    if (isAnswer && !mustStandAlone && !fault) this.#view = undefined;
    else if (!isAnswer || fault?.code !== "truncated") this.#view?.withdraw();
    const isWreckedProse =
      fault !== undefined && isProseLike && startsQuoted === false && !(isAnswer && fault === CUT_OFF);
    if (echo === "certain" || isWreckedProse) {
      this.#recentProse = "…";
      return echo === "certain";
    }
    const after = this.#input.text.slice(this.#input.at, this.#input.at + 40);
    const isBracketedProse = !isAnswer && Array.isArray(raw) && startsQuoted === false;
    const isPassedOver = mustStandAlone && (isBracketedProse || !standsAlone(this.#recentProse, after));
    this.#hasDoubtfulList ||= isPassedOver && isAnswer && LEADS_TO_ANSWER.test(this.#recentProse);
    if (!isPassedOver) {
      this.#endProse();
      this.#candidates.push({
        raw,
        notes,
        fault,
        rank: isAnswer ? "answer" : "other",
        mustStandAlone,
        before: this.#recentProse,
        after: "",
      });
      this.#followsWreck ||= fault !== undefined && !isAnswer;
    } else this.#prose += "…";
    this.#recentProse = "…";
    return !isPassedOver && (isAnswer || !fault);
  }

  #endProse(): void {
    const last = this.#candidates.at(-1);
    if (last) last.after = this.#prose;
    if (this.#followsWreck) {
      // What followed the damage may be only a part of the payload, and a field left outside it shows that.
      const strays = [...this.#prose.matchAll(QUOTED_KEY)].filter(([, name = ""]) =>
        isFieldOf(this.#context.shape, name),
      );
      if (strays.length > 0) this.#fatal ??= this.#candidates.find(({ fault }) => fault)?.fault;
    }
    this.#prose = "";
  }

  /** What is left after a payload that ended too early. */
  #debris(after: string): Fault | undefined {
    const start = after.slice(0, 400);
    const key = /^[\s,}\]]*"([^"\n]+)"\s*:/.exec(start)?.[1];
    const isDebris =
      /^[^\n]*"[ \t]*[}\]]|^\s*,[\s\d.,-]*\]/.test(start) ||
      (key !== undefined && isFieldOf(this.#context.shape, key) && start.includes("}"));
    return isDebris ? malformed("goes on after its closing bracket") : undefined;
  }

  /** Successive bare items, as the one list that was asked for. */
  #asItems(answers: readonly Candidate[]): Payload[] | undefined {
    const shape = resolved(this.#context.shape);
    if (shape.kind !== "list") return undefined;
    const isItem = (raw: Raw): boolean => isRawObject(raw) && knownKeyCount(shape.item, raw) > 0;
    const last = this.#candidates.at(-1);
    if (last?.fault === CUT_OFF && isItem(answers[0]?.raw ?? null)) return [last];
    if (!answers.every((one) => isItem(one.raw))) return undefined;
    if (/^\s*,\s*$/.test(last?.after ?? "")) return [{ raw: null, notes: [], fault: CUT_OFF }];
    const first = this.#candidates.indexOf(answers[0] as Candidate);
    const run = this.#candidates.slice(first, this.#candidates.indexOf(answers.at(-1) as Candidate) + 1);
    if (run.length < 2) return undefined;
    const isSuccessive = run.slice(0, -1).every(({ after }) => after.length < 200 && BETWEEN_ITEMS.test(after));
    if (!isSuccessive) return undefined;
    const notes = new Set(["joined successive items into a list", ...run.flatMap((one) => [...one.notes])]);
    return [{ raw: run.map(({ raw }) => raw), notes, fault: run.find(({ fault }) => fault)?.fault }];
  }
}
