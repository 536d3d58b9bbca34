// Finds the YAML documents in a reply, line by line: between the `<<<BEGIN YAML>>>` and
// `<<<END YAML>>>` markers, or else in a code fence or on their own. `document.ts` parses each.
import { matchEchoedForm } from "../../parse/echo/echoed-form.js";
import {
  CUT_OFF,
  type Payload,
  type Reader,
  type ReaderContext,
  type ReadResult,
  TOO_DEEP,
} from "../../parse/format.js";
import { Ledger } from "../../parse/leftover/ledger.js";
import { isRawObject } from "../../parse/raw.js";
import { isKnownKey } from "../../parse/recognize.js";
import { NO_CLOSING_MARK } from "../../parse/repairs.js";
import type { LiveView } from "../../parse/streaming/live-view.js";
import { YamlDocument } from "./document.js";
import { parseKey } from "./keys.js";
import { LiveValue } from "./live-value.js";
import { YAML_REPAIRS } from "./value-text.js";

const BEGIN = /<{2,3} ?BEGIN[ _](?:AGENTLY_)?YAML ?>{2,3}[`*]{0,3}\s*/i;
const END = /<{2,3} ?END[ _](?:AGENTLY_)?YAML ?>{2,3}/i;
const FENCE = /^(?:```|~~~)/;
/** `title: Du`: an unfinished line that surely has a key and the start of a value. */
const STARTED_VALUE = /^[ -]*[^\s#"'[{<`~-][^#]*?: +[^\s|>#]./;
const MAX_DOCUMENTS = 10_000;

/** A document, with the lines of the reply that it takes up. */
interface FoundDocument extends Payload {
  readonly from: number;
  readonly to: number;
}

/** What started a document. With `none`, it was a line with one of the shape's keys. */
type Opening = "marker" | "fence" | "none";

/** How the text of a document ends. */
interface Ending {
  /** Whether the document has a proper end. If not, it may be truncated. */
  readonly isClosed: boolean;
  /** Whether its last line lacks a line break. */
  readonly isInLine?: boolean;
  /** Whether that last line is only indentation, so that more was to come. */
  readonly isInIndent?: boolean;
}

export class YamlReader implements Reader {
  readonly #context: ReaderContext;
  /** The documents between markers. The others count only if there is none of these. */
  readonly #marked: FoundDocument[] = [];
  readonly #unmarked: FoundDocument[] = [];
  readonly #ledger = new Ledger(new RegExp(String.raw`${END.source}(?=[ \t\r]*$)`, "gim"));
  #lineStart = 0;
  #documentStart = 0;
  #view: LiveView | undefined;
  #document: YamlDocument | undefined;
  #opening: Opening = "none";
  #isInFence = false;
  #followsBlank = false;
  #line = "";
  /** Where the value starts in the line, if the live view got it before the line was complete. */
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

  end(): ReadResult {
    const last = this.#line;
    const isCutInMarker = /^<[<A-Z_ >]*$|^`{1,2}$/.test(last.slice(0, 40)) && !END.test(last);
    if (last !== "" && !isCutInMarker) this.#endLine();
    this.#finish({
      isClosed: this.#opening === "none",
      isInLine: last !== "" && !isCutInMarker,
      isInIndent: last !== "" && last.trim() === "",
    });
    const payloads = this.#marked.length > 0 ? this.#marked : this.#unmarked;
    for (const { from, to } of payloads) this.#ledger.record("value", from, to);
    return { payloads, ledger: this.#ledger };
  }

  /** Hands an unfinished `key: value` line to the document, so that its value can be shown. */
  #preview(piece: string, endsLine: boolean): void {
    const document = this.#document;
    this.#live?.push(piece);
    if (!document || endsLine || this.#valueStart !== undefined) return;
    if (this.#line.length > 200 + piece.length) return;
    if (document.continues(this.#line) || !STARTED_VALUE.test(this.#line.slice(0, 200))) return;
    document.readLine(this.#line);
    this.#valueStart = this.#line.length - (document.value?.lines[0]?.length ?? 0);
    this.#follow(document);
  }

  /** Points the live view at the value that the document is reading. */
  #follow({ value, tree }: YamlDocument): void {
    if (value !== this.#live?.value)
      this.#live = value && tree.view && new LiveValue(value, tree.view);
  }

  #endLine(): void {
    const line = this.#line.endsWith("\r") ? this.#line.slice(0, -1) : this.#line;
    const document = this.#document;
    if (this.#valueStart !== undefined && document?.value)
      document.value.lines[0] = line.slice(this.#valueStart);
    else if (this.#marked.length + this.#unmarked.length < MAX_DOCUMENTS) this.#read(line);
    this.#followsBlank = line.trim() === "";
    this.#lineStart += this.#line.length + 1;
    this.#line = "";
    this.#valueStart = undefined;
  }

  #read(line: string): void {
    const document = this.#document;
    const isInQuotes = /^\s/.test(line) && /^["']/.test(document?.value?.lines[0] ?? "");
    if (document?.continues(line) && (document.isInBlock || isInQuotes)) {
      document.readLine(line);
      return;
    }
    if (this.#readBeginMarker(line) || this.#readEndMarker(line)) return;
    if (document?.isInBlock && /^(?:```|~~~)\w/.test(line)) {
      // A fence with a language opens code in the block, and has lost its indentation.
      document.readLine(line);
    } else if (FENCE.test(line)) {
      this.#isInFence = !this.#isInFence;
      if (this.#opening !== "marker") this.#finish({ isClosed: true });
    } else if (!/^(?:---|\.\.\.)\s*$/.test(line)) {
      this.#readContent(line);
    }
  }

  /** Returns whether the line has a begin marker, either at its end or before the first key. */
  #readBeginMarker(line: string): boolean {
    const marker = line.includes("<<") ? BEGIN.exec(line) : null;
    if (!marker || this.#isMarkerText(line, marker.index)) return false;
    const rest = line.slice(marker.index + marker[0].length);
    if (rest !== "" && !this.#startsDocument(rest)) return false;
    this.#finish({ isClosed: this.#opening === "none" });
    this.#start("marker");
    this.#documentStart += marker.index;
    if (rest !== "") this.#readContent(rest);
    return true;
  }

  /** Whether the begin marker at `index` is part of a value, as in `note: <<<BEGIN YAML>>>`. */
  #isMarkerText(line: string, index: number): boolean {
    const before = line.slice(0, index);
    const isInDocument =
      this.#document !== undefined && (this.#opening === "marker" || /^[\s-]/.test(line));
    if (isInDocument && (parseKey(line.trimStart()) || /^\s*- /.test(line))) return true;
    if (index > 0 && this.#startsDocument(before)) return true;
    // `a <<<BEGIN YAML>>>` after the real marker is a line of the document that lost its colon.
    return this.#opening === "marker" && /[^\s`*]/.test(before);
  }

  #readEndMarker(line: string): boolean {
    const document = this.#document;
    const marker = document && END.exec(line);
    if (!marker) return false;
    const before = line.slice(0, marker.index);
    const after = line.slice(marker.index + marker[0].length);
    const isAlone = before.trim() === "";
    if (!isAlone && !/^>*\s*$/.test(after)) return false;
    document.readLine(before);
    this.#finish({ isClosed: true });
    this.#ledger.endsInBullets = false;
    // A marker after a value may be that value's text. It stays leftover text, so that a second
    // marker can show this.
    const end = this.#lineStart + marker.index + (isAlone ? marker[0].length : 0);
    this.#ledger.record("syntax", this.#lineStart, end);
    return true;
  }

  #startsDocument(line: string): boolean {
    const key = /^\s/.test(line) ? undefined : parseKey(line);
    return key !== undefined && isKnownKey(this.#context.shape, key.name);
  }

  #readContent(line: string): void {
    const isProse =
      this.#opening === "none" && this.#followsBlank && /^[^\s#-]/.test(line) && !parseKey(line);
    if (isProse) this.#finish({ isClosed: true });
    if (!this.#document && this.#startsDocument(line))
      this.#start(this.#isInFence ? "fence" : "none");
    if (!this.#document) return;
    this.#document.readLine(line);
    this.#follow(this.#document);
  }

  #start(opening: Opening): void {
    if (opening === "marker" && this.#marked.length === 0) {
      this.#view = this.#context.view;
      this.#view?.reset();
    }
    this.#opening = opening;
    this.#documentStart = this.#lineStart;
    this.#document = new YamlDocument({ ...this.#context, view: this.#view }, this.#ledger);
  }

  /** Ends the open document, if there is one. */
  #finish(ending: Ending): void {
    const document = this.#document;
    if (!document) return;
    const wasEmpty = document.isEmpty;
    if (this.#opening !== "marker") document.notes.add(YAML_REPAIRS.noMarkers);
    this.#ledger.endsInBullets = this.#opening === "none" && document.endsInList;
    const payload = this.#close(document, ending);
    const { raw, from, to } = payload;
    const isEcho = matchEchoedForm(this.#context.shape, raw) === "form";
    const isNothing =
      ending.isClosed && !document.issue && !isRawObject(raw) && !Array.isArray(raw);
    if (isEcho) this.#ledger.record("echo", from, to);
    if (isEcho || isNothing) {
      this.#view?.reset();
    } else {
      // An opening marker with nothing after it counts only if no other payload turns up.
      const found = this.#opening === "marker" && !wasEmpty ? this.#marked : this.#unmarked;
      found.push(payload);
      if (!wasEmpty) this.#view = undefined;
    }
    this.#document = undefined;
    this.#live = undefined;
    this.#opening = "none";
  }

  /** A document without a proper end is truncated, unless nothing can be missing from it. */
  #close(document: YamlDocument, { isClosed, isInLine, isInIndent }: Ending): FoundDocument {
    const { tree, notes } = document;
    const isLastValueComplete = document.endValues(!isInLine) && !isInIndent;
    const lacksOnlyMarker =
      !isClosed &&
      isLastValueComplete &&
      !document.issue &&
      tree.root !== undefined &&
      tree.isFull(this.#context.shape);
    const isComplete = isClosed || lacksOnlyMarker;
    if (isComplete) document.close();
    return {
      raw: tree.root ?? null,
      notes: lacksOnlyMarker ? [...notes, NO_CLOSING_MARK] : notes,
      issue: isComplete || document.issue === TOO_DEEP ? document.issue : CUT_OFF,
      from: this.#documentStart,
      to: this.#lineStart,
    };
  }
}
