// Finds the bracketed parts of a reply among its prose, as the reply arrives.
import { JSON_CORRECTIONS } from "../../instructions/syntax-corrections.js";
import { type ReaderContext, type ReadIssue, TOO_DEEP } from "../../parse/format.js";
import { isKnownKey } from "../../parse/recognize.js";
import type { LiveView } from "../../parse/streaming/live-view.js";
import { classifyCandidate, isOnItsOwn, type JsonCandidate } from "./candidate.js";
import { InputBuffer } from "./input.js";
import { RepairingParser } from "./repairing-parser.js";

const OPENER = /\{(?!\{\{)|[[｛［]/g;
/** Finds the start of a reply that lacks its opening brace, such as `"name": "Rex"}`. */
const BRACELESS_START = /\s*(?:```\w*\s*)?(?="([^"\n]{1,120})"\s*:)/y;
/** `The answer is` or `Result:` */
const LEADS_TO_ANSWER = /(?:\b(?:is|are|be)|[:=]) ?$/;
/** How many brackets may turn out to be prose before the reply is refused. */
const MAX_SKIPPED = 20_000;
const ONLY_BRACKETS: ReadIssue = { code: "no_payload", message: JSON_CORRECTIONS.onlyBrackets };
/** How many characters of prose are looked at on each side of a bracketed part. */
const CONTEXT = 40;

export class JsonScanner {
  /** Every bracketed part that is not prose, in the order of the reply. */
  readonly candidates: JsonCandidate[] = [];
  /** Whether a list may be a citation or an answer, as in `The answer is [7], I think`. */
  hasAmbiguousList = false;
  /** An error that refuses the whole reply, and ends the scan. */
  fatal: ReadIssue | undefined;
  readonly #context: ReaderContext;
  readonly #input = new InputBuffer();
  #view: LiveView | undefined;
  #parser: RepairingParser | undefined;
  #start = 0;
  #recentProse = "";
  #skipped = 0;
  #reread = 0;

  constructor(context: ReaderContext) {
    this.#context = context;
    this.#view = context.view;
  }

  isInValue(): boolean {
    return this.#parser?.isInValue ?? false;
  }

  push(text: string): void {
    if (this.fatal) return;
    this.#input.append(text);
    this.#scan();
  }

  finish(): void {
    this.#input.ended = true;
    this.#scan();
  }

  #scan(): void {
    while (!this.fatal) {
      this.#parser ??= this.#findStart();
      const parser = this.#parser;
      parser?.advance();
      if (!parser?.isFinished) return;
      this.#parser = undefined;
      if (parser.issue === TOO_DEEP) {
        this.fatal = TOO_DEEP;
        return;
      }
      const end = this.#input.base + this.#input.at;
      this.#addCandidate(classifyCandidate(parser, this.#start, end, this.#context));
    }
  }

  /** Skips the prose up to the next opening bracket, and starts a parser there. */
  #findStart(): RepairingParser | undefined {
    const input = this.#input;
    const braceless = this.#bracelessStart();
    OPENER.lastIndex = input.at;
    const start = braceless ?? (OPENER.test(input.text) ? OPENER.lastIndex - 1 : input.text.length);
    const prose = input.text.slice(Math.max(input.at, start - CONTEXT), start);
    this.#recentProse = (this.#recentProse + prose).slice(-CONTEXT);
    input.at = start;
    if (start === input.text.length) return undefined;
    this.#start = input.base + start;
    const parser = new RepairingParser(input, { ...this.#context, view: this.#view });
    if (braceless !== undefined) parser.assumeBrace();
    return parser;
  }

  /** `"name": "Rex"}`: the reply starts with a field, as if its brace had been written for it. */
  #bracelessStart(): number | undefined {
    const { base, at, text } = this.#input;
    BRACELESS_START.lastIndex = 0;
    const key = base + at === 0 ? BRACELESS_START.exec(text)?.[1] : undefined;
    return key !== undefined && isKnownKey(this.#context.shape, key)
      ? BRACELESS_START.lastIndex
      : undefined;
  }

  #addCandidate(candidate: JsonCandidate): void {
    const { kind, issue, mustStandAlone } = candidate;
    const { text, at } = this.#input;
    const isInSentence =
      kind !== "echo" &&
      mustStandAlone &&
      !isOnItsOwn(this.#recentProse, text.slice(at, at + CONTEXT));
    this.hasAmbiguousList ||=
      isInSentence && kind === "answer" && LEADS_TO_ANSWER.test(this.#recentProse);
    this.#recentProse = "…";
    this.#keepOrWithdraw(candidate, isInSentence);
    const isProse = kind === "prose" || isInSentence;
    if (!isProse) this.candidates.push(candidate);
    if (isProse || (kind === "other" && issue)) this.#rescanInside(candidate);
  }

  /** The live view keeps the first valid answer, or a truncated one. It withdraws anything else. */
  #keepOrWithdraw({ kind, issue }: JsonCandidate, isInSentence: boolean): void {
    if (kind === "answer" && !isInSentence && !issue) this.#view = undefined;
    else if (kind !== "answer" || issue?.code !== "truncated") this.#view?.reset();
  }

  /**
   * A bracket in prose may have swallowed the real payload, so the scan goes back to just after it.
   * The budget keeps the total of this rereading linear.
   */
  #rescanInside({ from, to }: JsonCandidate): void {
    const input = this.#input;
    if (++this.#skipped > MAX_SKIPPED) this.fatal = ONLY_BRACKETS;
    const budget = 4 * (input.base + input.text.length) + 10_000;
    if (from < input.base || this.#reread + to - from > budget) return;
    this.#reread += to - from;
    input.at = from - input.base + 1;
  }
}
