// Finds the YAML in a reply: between the markers, or else in a fence or on its own.

import { echoOf } from "../../reply/echo.js";
import {
  CUT_OFF,
  NO_CLOSING_MARK,
  type Payload,
  type Reader,
  type ReaderContext,
  TOO_DEEP,
} from "../../reply/format.js";
import type { LiveView } from "../../reply/live-view.js";
import { isRawObject } from "../../reply/raw.js";
import { knownKeyCount } from "../../reply/recognize.js";
import { keyOf, YamlDocument } from "./document.js";
import { LiveValue } from "./live-value.js";

const BEGIN = /<{2,3} ?BEGIN[ _](?:AGENTLY_)?YAML ?>{2,3}[`*]{0,3}\s*$/i;
const END = /<{2,3} ?END[ _](?:AGENTLY_)?YAML ?>{2,3}/i;
const FENCE = /^(?:```|~~~)/;
const STARTED_VALUE = /^[ -]*[^\s#"'[{<`~-][^#]*?: +[^\s|>#]./;
const MOST_DOCUMENTS = 10_000;

export class YamlReader implements Reader {
  readonly #context: ReaderContext;
  readonly #marked: Payload[] = [];
  readonly #unmarked: Payload[] = [];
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
    return this.#document !== undefined && this.#opening !== "none" && this.#line !== "";
  }

  restartsAfter(following: string): boolean {
    return /^\s*<<<BEGIN/i.test(following);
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

  end(): Payload[] {
    const last = this.#line;
    const isCutInMarker = /^<[<A-Z_ >]*$|^`{1,2}$/.test(last.slice(0, 40)) && !END.test(last);
    if (last !== "" && !isCutInMarker) this.#endLine();
    this.#finish(this.#opening === "none", last === "" || isCutInMarker, last !== "" && last.trim() === "");
    return this.#marked.length > 0 ? this.#marked : this.#unmarked;
  }

  #preview(piece: string, endsLine: boolean): void {
    const document = this.#document;
    this.#live?.push(piece);
    if (!document || endsLine || this.#valueStart !== undefined || this.#line.length > 200 + piece.length) return;
    if (document.continues(this.#line) || !STARTED_VALUE.test(this.#line.slice(0, 200))) return;
    document.line(this.#line);
    this.#valueStart = this.#line.length - (document.value?.lines[0]?.length ?? 0);
    this.#follow(document);
  }

  #follow({ value, tree }: YamlDocument): void {
    if (value !== this.#live?.value) this.#live = value && tree.view && new LiveValue(value, tree.view);
  }

  #endLine(): void {
    const line = this.#line.endsWith("\r") ? this.#line.slice(0, -1) : this.#line;
    const document = this.#document;
    if (this.#valueStart !== undefined && document?.value) document.value.lines[0] = line.slice(this.#valueStart);
    else if (this.#marked.length + this.#unmarked.length < MOST_DOCUMENTS) this.#read(line);
    this.#followsBlank = line.trim() === "";
    [this.#line, this.#valueStart] = ["", undefined];
  }

  #read(line: string): void {
    const document = this.#document;
    const isContent =
      document?.continues(line) &&
      (document.isInBlock || (/^\s/.test(line) && /^["']/.test(document.value?.lines[0] ?? "")));
    const end = isContent ? -1 : line.search(END);
    if (document && isContent) document.line(line);
    else if (BEGIN.test(line.slice(-60)) && !(document && keyOf(line.trimStart()) && this.#opening === "marker")) {
      this.#finish(this.#opening === "none", true);
      this.#start("marker");
    } else if (document && end >= 0 && (line.slice(0, end).trim() === "" || /^<+[^<>]+>+\s*$/.test(line.slice(end)))) {
      document.line(line.slice(0, end));
      this.#finish(true);
    } else if (FENCE.test(line)) {
      this.#isInFence = !this.#isInFence;
      if (this.#opening !== "marker") this.#finish(true);
    } else if (!/^(?:---|\.\.\.)\s*$/.test(line)) this.#content(line);
  }

  #content(line: string): void {
    const isProse = this.#opening === "none" && this.#followsBlank && /^[^\s#-]/.test(line) && !keyOf(line);
    if (isProse) this.#finish(true);
    const key = this.#document ? undefined : keyOf(line);
    if (key && knownKeyCount(this.#context.shape, { [key.name]: null }) > 0 && !/^\s/.test(line))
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
    this.#document = new YamlDocument({ ...this.#context, view: this.#view });
  }

  #finish(isMarked: boolean, endsLine = true, isInIndent = false): void {
    const document = this.#document;
    if (!document) return;
    const { shape } = this.#context;
    const { tree, notes } = document;
    const wasEmpty = document.isEmpty;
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
    const isNothing =
      (isMarked && !document.fault && !isRawObject(raw) && !Array.isArray(raw)) || echoOf(shape, raw) === "certain";
    const payload = { raw, notes: isForgiven ? [...notes, NO_CLOSING_MARK] : notes, fault };
    if (isNothing) this.#view?.withdraw();
    else {
      // An opening marker with nothing after it counts only if no other payload turns up.
      (this.#opening === "marker" && !wasEmpty ? this.#marked : this.#unmarked).push(payload);
      if (!wasEmpty) this.#view = undefined;
    }
    [this.#document, this.#live, this.#opening] = [undefined, undefined, "none"];
  }
}
