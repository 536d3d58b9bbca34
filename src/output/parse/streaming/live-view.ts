// The partial value and the field events of a stream. They are provisional until `settle` makes
// them agree with the real result.
import { GrowingText } from "../../../core/growing-text.js";
import {
  childPath,
  isRecord,
  isSameJson,
  type Json,
  type JsonObject,
  setOwn,
} from "../../../core/json.js";
import type { FieldEvent } from "../../../core/model.js";
import { ANY, dereference, type Shape } from "../../shape/shape.js";
import { coerce } from "../coercion/coerce.js";
import { isNullForOptional, needsNoCoercion } from "../coercion/coerce-scalar.js";
import { couldBecomeEcho } from "../echo/echoed-value.js";
import { takesText } from "../member-shape.js";
import type { Raw } from "../raw.js";
import type { ReadEmbedded } from "../recognize.js";
import { containersOf, LiveFrame } from "./live-frame.js";

const isHighSurrogate = (code: number): boolean => code >= 0xd800 && code <= 0xdbff;

function shallowCopy(value: Json): Json {
  if (Array.isArray(value)) return value.slice();
  return isRecord(value) ? { ...value } : value;
}

/** The partial value before anything has arrived. */
function emptyValueOf(shape: Shape): Json | undefined {
  const { kind } = dereference(shape);
  if (kind === "list") return [];
  return kind === "object" || kind === "map" ? {} : undefined;
}

export class LiveView {
  partial: Json | undefined;
  readonly #shape: Shape;
  readonly #readEmbedded: ReadEmbedded;
  #events: FieldEvent[] | undefined;
  #frames: LiveFrame[] = [];
  #top: LiveFrame | undefined;
  #hasShown = false;
  /** Whether a container of the shape has opened whose members wait for its end. */
  #isHolding = false;
  /**
   * Set when a streamed string turned out to be something else. Only `settle` corrects the view,
   * since showing everything again each time could take quadratic time.
   */
  #isStale = false;
  /** The path of the string that is being read, or null if that string is not shown. */
  #textPath: string | null | undefined;
  /** What has been shown of that string. */
  #text: GrowingText | undefined;
  /** Half a surrogate pair, or a start that may be an echo of the instructions. */
  #held = "";

  constructor(shape: Shape, readEmbedded: ReadEmbedded) {
    this.#shape = shape;
    this.#readEmbedded = readEmbedded;
    this.reset();
  }

  /** Returns the events since the last call. */
  takeEvents(): FieldEvent[] {
    const events = this.#events;
    this.#events = undefined;
    return events ?? [];
  }

  /** A copy that later chunks leave alone. Only the open containers are copied. */
  snapshot(): Json | undefined {
    const root = this.partial === undefined ? undefined : shallowCopy(this.partial);
    let parent = root;
    let above: LiveFrame | undefined;
    for (const frame of this.#frames) {
      if (!frame.container) continue;
      if (frame.container !== this.partial && above) {
        const copy = shallowCopy(frame.container);
        setOwn(parent as JsonObject, above.key as string, copy);
        parent = copy;
      }
      above = frame;
    }
    return root;
  }

  /**
   * Opens a list or an object. Returns true if each member is shown as it comes, so that `close`
   * will not need the members again.
   */
  open(isList: boolean): boolean {
    const top = this.#top;
    this.#isHolding ||= top?.isHolding ?? false;
    // Until something is shown, any container may turn out to be the payload inside a wrapper.
    const isRoot = !top || (!top.next && !this.#hasShown && !this.#isHolding);
    const shape = isRoot ? this.#shape : top.next;
    const variants = shape ? containersOf(shape, isList) : [];
    if (!shape || variants.length === 0) this.#top = new LiveFrame(undefined, ANY, "", variants);
    else if (isRoot) this.#top = new LiveFrame(this.#root(isList), shape, "", variants);
    else {
      const container = isList ? [] : {};
      top.put(container);
      this.#top = new LiveFrame(container, shape, top.nextPath, variants);
    }
    this.#frames.push(this.#top);
    return !isRoot && variants.length === 1;
  }

  key(name: string): void {
    this.#top?.enterKey(name);
  }

  /** More of the string that is being read. */
  text(piece: string): void {
    const shape = this.#top ? this.#top.next : this.#shape;
    if (!shape) return;
    if (this.#textPath === undefined) this.#textPath = takesText(shape) ? this.#path() : null;
    if (this.#textPath === null) return;
    const delta = this.#release(shape, this.#held === "" ? piece : this.#held + piece);
    if (delta === "") return;
    this.#text ??= new GrowingText();
    this.#text.add(delta);
    this.#put(this.#text.text);
    this.#emit({ type: "delta", path: this.#textPath, delta });
  }

  /** A finished value under the current key. */
  value(raw: Raw): void {
    const top = this.#top;
    const shape = top ? top.next : this.#shape;
    const shown = this.#text?.text ?? "";
    const path = this.#textPath;
    this.#endText();
    if (!shape) return;
    const value = needsNoCoercion(shape, raw) ? (raw as Json) : this.#typed(shape, raw);
    if (shown !== "" && !(typeof value === "string" && value.startsWith(shown)))
      this.#isStale = true;
    else if (value !== undefined) {
      this.#put(value);
      this.#emitValue(value, path ?? this.#path(), shown.length);
    }
    top?.narrow(raw);
    top?.advance();
  }

  /** The value under the current key turned out to be none. */
  skip(): void {
    this.#isStale ||= this.#text !== undefined;
    this.#endText();
  }

  close(raw: Raw): void {
    const frame = this.#frames.pop();
    this.#top = this.#frames[this.#frames.length - 1];
    if (!frame?.container) {
      if (this.#top?.next) this.value(raw);
      return;
    }
    if (frame.isHolding) this.#showHeld(frame, raw);
    if (frame.container === this.partial) return;
    this.#emit({ type: "field", path: frame.path, value: frame.container });
    this.#top?.advance();
  }

  /** Takes back everything that was shown, with a `reset` event. */
  reset(): void {
    if (this.#hasShown) this.#emit({ type: "reset" });
    if (this.#hasShown || this.#frames.length > 1 || this.partial === undefined)
      this.partial = emptyValueOf(this.#shape);
    this.#frames = [];
    this.#top = undefined;
    this.#hasShown = false;
    this.#isHolding = false;
    this.#isStale = false;
    this.#endText();
  }

  /** Ends the view on the real result: where it differs from what was shown, that is withdrawn. */
  settle(result: Json): void {
    const isComplete = !this.#isStale && this.#frames.length === 0 && !this.#text;
    if (isComplete && isSameJson(this.partial, result)) return;
    this.reset();
    const copy = structuredClone(result);
    if (isRecord(this.partial) && isRecord(copy))
      for (const key of Object.keys(copy)) setOwn(this.partial, key, copy[key] as Json);
    else this.partial = copy;
    this.#emitValue(copy, "", 0);
  }

  /**
   * The caller may hold `partial` from before the first chunk, so it is kept where it is of the
   * right kind.
   */
  #root(isList: boolean): Json[] | JsonObject {
    const isKept = isList ? Array.isArray(this.partial) : isRecord(this.partial);
    if (!isKept) this.partial = isList ? [] : {};
    return this.partial as Json[] | JsonObject;
  }

  /** The part of `text` that can be shown now. The rest is held. */
  #release(shape: Shape, text: string): string {
    if (!this.#text && couldBecomeEcho(shape, text)) this.#held = text;
    else this.#held = isHighSurrogate(text.charCodeAt(text.length - 1)) ? text.slice(-1) : "";
    return this.#held === "" ? text : text.slice(0, -this.#held.length);
  }

  /**
   * The value as the result will have it. One that would be refused, such as an echo, is not shown.
   */
  #typed(shape: Shape, raw: Raw): Json | undefined {
    if (typeof this.#top?.key === "string" && isNullForOptional(shape, raw)) return undefined;
    const coerced = coerce(shape, raw, this.#readEmbedded);
    return coerced.issues.length === 0 ? coerced.value : undefined;
  }

  /** Shows the members that had to wait until the variant of their union was known. */
  #showHeld({ container = {}, shape, path }: LiveFrame, raw: Raw): void {
    const whole = this.#typed(shape, raw);
    if (typeof whole !== "object" || whole === null) return;
    if (Array.isArray(whole) !== Array.isArray(container)) return;
    for (const [key, member] of Array.isArray(whole) ? whole.entries() : Object.entries(whole)) {
      if (Object.hasOwn(container, key)) continue;
      setOwn(container as JsonObject, key as string, member);
      this.#emitValue(member, childPath(path, key), 0);
    }
  }

  /** Emits the events of a finished value and of all its members. */
  #emitValue(value: Json, path: string, alreadyShown: number): void {
    if (typeof value === "string") {
      if (value.length > alreadyShown)
        this.#emit({ type: "delta", path, delta: value.slice(alreadyShown) });
    } else if (typeof value === "object" && value !== null) {
      for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value))
        this.#emitValue(item, childPath(path, key), 0);
      if (path === "") return;
    }
    this.#emit({ type: "field", path, value });
  }

  #endText(): void {
    this.#textPath = undefined;
    this.#text = undefined;
    this.#held = "";
  }

  #path(): string {
    return this.#top?.nextPath ?? "";
  }

  #put(value: Json): void {
    if (this.#top) this.#top.put(value);
    else this.partial = value;
  }

  #emit(event: FieldEvent): void {
    this.#hasShown = true;
    // Most chunks have one event, and a list that starts empty makes room for seventeen.
    if (this.#events) this.#events.push(event);
    else this.#events = [event];
  }
}
