// Finds the YAML in a reply: between the markers, or else in a fence or on its own.
import { likenessToForm } from "../../parse/echoed-form.js";
import {
  type Account,
  CUT_OFF,
  type Payload,
  type Reader,
  type ReaderContext,
  TOO_DEEP,
} from "../../parse/format.js";
import { Ledger } from "../../parse/leftover/ledger.js";
import { isRawObject } from "../../parse/raw.js";
import { isKnownKey } from "../../parse/recognize.js";
import { NO_CLOSING_MARK } from "../../parse/repairs.js";
import type { LiveView } from "../../parse/streaming/live-view.js";
import { YamlDocument } from "./document.js";
import { keyOf } from "./keys.js";
import { LiveValue } from "./live-value.js";
import { SLIPS } from "./slips.js";

const BEGIN = /<{2,3} ?BEGIN[ _](?:AGENTLY_)?YAML ?>{2,3}[`*]{0,3}\s*/i;
const END = /<{2,3} ?END[ _](?:AGENTLY_)?YAML ?>{2,3}/i;
const FENCE = /^(?:```|~~~)/;
const STARTED_VALUE = /^[ -]*[^\s#"'[{<`~-][^#]*?: +[^\s|>#]./;
const MOST_DOCUMENTS = 10_000;

/** A document, with the lines of the reply that it takes up. */
interface Found extends Payload {
  readonly from: number;
  readonly to: number;
}

export class YamlReader implements Reader {
  readonly #context: ReaderContext;
  readonly #marked: Found[] = [];
  readonly #unmarked: Found[] = [];
  readonly #ledger = new Ledger(new RegExp(String.raw`${END.source}(?=[ \t\r]*$)`, "gim"));
  #lineStart = 0;
  #documentStart = 0;
  #view: LiveView | undefined;
  #document: YamlDocument | undefined;
  #opening: "marker" | "fence" | "none" = "none";
  #isInFence = false;
  #followsBlank = false;
  #line = "";
  /** Where the line's value starts, once the document has its key, so that the value can be shown as it grows. */
  #valueStart: number | undefined;
  #live: LiveValue | undefined;

  constructor(context: ReaderContext) {
    this.#context = context;
    this.#view = context.view;
  }

  isInValue(): boolean {
    if (this.#document) return this.#line !== "";
    return this.#startsDocument(this.#line.slice(0, 1200).replace(BEGIN, ""));
  }

  restartsAfter(following: string, isAtLineStart: boolean): boolean {
    const [line = ""] = following.trimStart().split("\n", 1);
    const isJoinedOn = isAtLineStart || !following.startsWith("\n");
    const startsAgain = this.#opening === "none" && isJoinedOn && this.#startsDocument(line);
    return startsAgain || /^<<<BEGIN/i.test(line);
  }

  push(text: string): void {
    for (let at = 0; at < text.length; ) {
      const newline = text.indexOf("\n", at);
      const piece = text.slice(at, newline < 0 ? text.length : newline);
      this.#line += piece;
      if (this.#view) this.#preview(piece, newline >= 0);
      if (newline < 0) return;
      this.#endLine();
      this.#live?.push("\n");
      at = newline + 1;
    }
  }

  end(): Account {
    const last = this.#line;
    const isCutInMarker = /^<[<A-Z_ >]*$|^`{1,2}$/.test(last.slice(0, 40)) && !END.test(last);
    if (last !== "" && !isCutInMarker) this.#endLine();
    this.#finish(
      this.#opening === "none",
      last === "" || isCutInMarker,
      last !== "" && last.trim() === "",
    );
    const payloads = this.#marked.length > 0 ? this.#marked : this.#unmarked;
    for (const { from, to } of payloads) this.#ledger.enter("value", from, to);
    return { payloads, ledger: this.#ledger };
  }

  #preview(piece: string, endsLine: boolean): void {
    const document = this.#document;
    this.#live?.push(piece);
    if (
      !document ||
      endsLine ||
      this.#valueStart !== undefined ||
      this.#line.length > 200 + piece.length
    )
      return;
    if (document.continues(this.#line) || !STARTED_VALUE.test(this.#line.slice(0, 200))) return;
    document.line(this.#line);
    this.#valueStart = this.#line.length - (document.value?.lines[0]?.length ?? 0);
    this.#follow(document);
  }

  #follow({ value, tree }: YamlDocument): void {
    if (value !== this.#live?.value)
      this.#live = value && tree.view && new LiveValue(value, tree.view);
  }

  #endLine(): void {
    const line = this.#line.endsWith("\r") ? this.#line.slice(0, -1) : this.#line;
    const document = this.#document;
    if (this.#valueStart !== undefined && document?.value)
      document.value.lines[0] = line.slice(this.#valueStart);
    else if (this.#marked.length + this.#unmarked.length < MOST_DOCUMENTS) this.#read(line);
    this.#followsBlank = line.trim() === "";
    this.#lineStart += this.#line.length + 1;
    [this.#line, this.#valueStart] = ["", undefined];
  }

  #read(line: string): void {
    const document = this.#document;
    const isInQuotes = /^\s/.test(line) && /^["']/.test(document?.value?.lines[0] ?? "");
    if (document?.continues(line) && (document.isInBlock || isInQuotes)) document.line(line);
    else if (this.#readBeginMarker(line) || this.#readEndMarker(line)) return;
    // A fence with a language opens code in the block, and has lost its indentation.
    else if (document?.isInBlock && /^(?:```|~~~)\w/.test(line)) document.line(line);
    else if (FENCE.test(line)) {
      this.#isInFence = !this.#isInFence;
      if (this.#opening !== "marker") this.#finish(true);
    } else if (!/^(?:---|\.\.\.)\s*$/.test(line)) this.#content(line);
  }

  /** The marker ends its line, or the first key follows it. In a value it is text. */
  #readBeginMarker(line: string): boolean {
    const marker = line.includes("<<") ? BEGIN.exec(line) : null;
    const rest = marker ? line.slice(marker.index + marker[0].length) : "";
    const isInDocument =
      this.#document !== undefined && (this.#opening === "marker" || /^[\s-]/.test(line));
    const isInValue = isInDocument && (keyOf(line.trimStart()) || /^\s*- /.test(line));
    const isFirstValue =
      marker && marker.index > 0 && this.#startsDocument(line.slice(0, marker.index));
    // `a <<<BEGIN YAML>>>` after the real marker is a line of the document that lost its colon.
    const isInLine =
      marker && this.#opening === "marker" && /[^\s`*]/.test(line.slice(0, marker.index));
    if (
      !marker ||
      isInValue ||
      isFirstValue ||
      isInLine ||
      (rest !== "" && !this.#startsDocument(rest))
    )
      return false;
    this.#finish(this.#opening === "none", true);
    this.#start("marker");
    this.#documentStart += marker.index;
    if (rest !== "") this.#content(rest);
    return true;
  }

  #readEndMarker(line: string): boolean {
    const document = this.#document;
    const marker = document && END.exec(line);
    if (!marker) return false;
    const [before, after] = [
      line.slice(0, marker.index),
      line.slice(marker.index + marker[0].length),
    ];
    const isAlone = before.trim() === "";
    if (!isAlone && !/^>*\s*$/.test(after)) return false;
    document.line(before);
    this.#finish(true);
    this.#ledger.endsInBullets = false;
    // After a value, the marker may be that value's text. It is left over, so that a second marker shows it.
    const end = this.#lineStart + marker.index + (isAlone ? marker[0].length : 0);
    this.#ledger.enter("syntax", this.#lineStart, end);
    return true;
  }

  #startsDocument(line: string): boolean {
    const key = /^\s/.test(line) ? undefined : keyOf(line);
    return key !== undefined && isKnownKey(this.#context.shape, key.name);
  }

  #content(line: string): void {
    const isProse =
      this.#opening === "none" && this.#followsBlank && /^[^\s#-]/.test(line) && !keyOf(line);
    if (isProse) this.#finish(true);
    if (!this.#document && this.#startsDocument(line))
      this.#start(this.#isInFence ? "fence" : "none");
    if (!this.#document) return;
    this.#document.line(line);
    this.#follow(this.#document);
  }

  #start(opening: "marker" | "fence" | "none"): void {
    if (opening === "marker" && this.#marked.length === 0) {
      this.#view = this.#context.view;
      this.#view?.withdraw();
    }
    this.#opening = opening;
    this.#documentStart = this.#lineStart;
    this.#document = new YamlDocument({ ...this.#context, view: this.#view }, this.#ledger);
  }

  #finish(isMarked: boolean, endsLine = true, isInIndent = false): void {
    const document = this.#document;
    if (!document) return;
    const { shape } = this.#context;
    const { tree, notes } = document;
    const wasEmpty = document.isEmpty;
    if (this.#opening !== "marker") notes.add(SLIPS.noMarkers);
    this.#ledger.endsInBullets = this.#opening === "none" && document.endsInList;
    const isForgiven =
      document.endValues(endsLine) &&
      !isInIndent &&
      !isMarked &&
      !document.fault &&
      tree.root !== undefined &&
      tree.isFull(shape);
    if (isMarked || isForgiven) document.close();
    const raw = tree.root ?? null;
    const fault = isMarked || isForgiven || document.fault === TOO_DEEP ? document.fault : CUT_OFF;
    const isEcho = likenessToForm(shape, raw) === "form";
    const isNothing = isMarked && !document.fault && !isRawObject(raw) && !Array.isArray(raw);
    const [from, to] = [this.#documentStart, this.#lineStart];
    const payload = {
      raw,
      notes: isForgiven ? [...notes, NO_CLOSING_MARK] : notes,
      fault,
      from,
      to,
    };
    if (isEcho) this.#ledger.enter("echo", from, to);
    if (isEcho || isNothing) this.#view?.withdraw();
    else {
      // An opening marker with nothing after it counts only if no other payload turns up.
      (this.#opening === "marker" && !wasEmpty ? this.#marked : this.#unmarked).push(payload);
      if (!wasEmpty) this.#view = undefined;
    }
    [this.#document, this.#live, this.#opening] = [undefined, undefined, "none"];
  }
}
