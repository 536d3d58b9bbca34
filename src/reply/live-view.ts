// What a stream shows before the reply ends. It is provisional: `settle` makes it agree with the real result.
import { GrowingText } from "../core/growing-text.js";
import { childPath, isRecord, type Json, type JsonObject, sameJson, setOwn } from "../core/json.js";
import type { FieldEvent } from "../core/model.js";
import { ANY, allowsNull, alternatives, fieldFor, resolved, type Shape } from "../shape/shape.js";
import { coerce } from "./coerce.js";
import { coerceScalar, isExactly, isNullFor } from "./coerce-scalar.js";
import { memberShape } from "./member-shape.js";
import { plain, type Raw } from "./raw.js";
import type { ReadEmbedded } from "./recognize.js";

interface Frame {
  /** Absent for a container that is not shown, such as a wrapper or the value of an unknown key. */
  readonly container?: Json[] | JsonObject;
  readonly shape: Shape;
  readonly path: string;
  key: string | number;
  /** The shape of the value that comes next, if it is to be shown. */
  next: Shape | undefined;
}

const isHighSurrogate = (code: number): boolean => code >= 0xd800 && code <= 0xdbff;

const takesText = (shape: Shape): boolean =>
  shape.kind === "string" || alternatives(shape).some(({ kind }) => kind === "string" || kind === "any");

export class LiveView {
  partial: Json | undefined;
  readonly #shape: Shape;
  readonly #readEmbedded: ReadEmbedded;
  #events: FieldEvent[] | undefined;
  #frames: Frame[] = [];
  #top: Frame | undefined;
  #hasShown = false;
  /** A string was not what its start suggested. Showing everything again at once could be quadratic, so `settle` does it. */
  #isStale = false;
  /** The string that is growing: its path (null where it is not shown), what was shown of it, and half a surrogate pair. */
  #textPath: string | null | undefined;
  #text: GrowingText | undefined;
  #half = "";

  constructor(shape: Shape, readEmbedded: ReadEmbedded) {
    this.#shape = shape;
    this.#readEmbedded = readEmbedded;
    this.withdraw();
  }

  take(): FieldEvent[] {
    const events = this.#events;
    this.#events = undefined;
    return events ?? [];
  }

  /** A copy that later chunks leave alone. Only the open containers are copied. */
  snapshot(): Json | undefined {
    const copyOf = (value: Json): Json =>
      Array.isArray(value) ? value.slice() : isRecord(value) ? { ...value } : value;
    const root = this.partial === undefined ? undefined : copyOf(this.partial);
    let parent = root;
    let above: Frame | undefined;
    for (const frame of this.#frames) {
      if (!frame.container) continue;
      if (frame.container !== this.partial && above) {
        const copy = copyOf(frame.container);
        setOwn(parent as JsonObject, above.key as string, copy);
        parent = copy;
      }
      above = frame;
    }
    return root;
  }

  open(isList: boolean): void {
    const top = this.#top;
    // Until something is shown, any container may turn out to be the payload inside a wrapper.
    const isRoot = !top || (!top.next && !this.#hasShown);
    const shape = isRoot ? this.#shape : top.next;
    const holds = ({ kind }: Shape): boolean =>
      kind === "any" || (isList ? kind === "list" : kind === "object" || kind === "map");
    const fits = shape && (holds(shape) || alternatives(shape).some(holds));
    if (!fits) this.#enter({ shape: ANY, path: "", key: 0, next: undefined });
    else {
      const isReused =
        isRoot && typeof this.partial === "object" && this.partial !== null && Array.isArray(this.partial) === isList;
      const container = isReused ? (this.partial as Json[] | JsonObject) : isList ? [] : {};
      const path = isRoot ? "" : this.#path();
      if (isRoot) this.partial = container;
      else this.#put(container);
      this.#enter({ container, shape, path, key: 0, next: isList ? memberShape(shape, 0) : undefined });
    }
  }

  key(name: string): void {
    const top = this.#top;
    if (!top?.container) return;
    const target = resolved(top.shape);
    top.key = target.kind === "object" && !target.rest ? (fieldFor(target, name) ?? name) : name;
    top.next = Object.hasOwn(top.container, top.key) ? undefined : memberShape(top.shape, name);
  }

  /** More of the string that is being read. */
  text(piece: string): void {
    if (this.#textPath === undefined) {
      const shape = this.#top ? this.#top.next : this.#shape;
      this.#textPath = shape && takesText(shape) ? this.#path() : null;
    }
    if (this.#textPath === null) return;
    let delta = this.#half === "" ? piece : this.#half + piece;
    this.#half = isHighSurrogate(delta.charCodeAt(delta.length - 1)) ? delta.slice(-1) : "";
    if (this.#half) delta = delta.slice(0, -1);
    if (delta === "") return;
    this.#text ??= new GrowingText();
    this.#text.add(delta);
    this.#put(this.#text.text);
    this.#emit({ type: "delta", path: this.#textPath, delta });
  }

  value(raw: Raw): void {
    const shape = this.#top ? this.#top.next : this.#shape;
    const shown = this.#text?.text ?? "";
    const path = this.#textPath;
    this.#endText();
    if (!shape) return;
    const isAbsent =
      typeof this.#top?.key === "string" && !shape.ensure && isNullFor(shape, raw, true) && !allowsNull(shape);
    const value = isAbsent ? undefined : this.#typed(shape, raw);
    if (shown !== "" && !(typeof value === "string" && value.startsWith(shown))) this.#isStale = true;
    else if (value !== undefined) {
      this.#put(value);
      this.#announce(value, path ?? this.#path(), shown.length);
    }
    this.#advance();
  }

  close(raw: Raw): void {
    const frame = this.#frames.pop();
    this.#top = this.#frames[this.#frames.length - 1];
    if (!frame?.container) {
      if (this.#top?.next) this.value(raw);
    } else if (frame.container !== this.partial) {
      this.#emit({ type: "field", path: frame.path, value: frame.container });
      this.#advance();
    }
  }

  withdraw(): void {
    if (this.#hasShown) this.#emit({ type: "reset" });
    const { kind } = resolved(this.#shape);
    if (this.#hasShown || this.#frames.length > 1 || this.partial === undefined) {
      this.partial = kind === "list" ? [] : kind === "object" || kind === "map" ? {} : undefined;
    }
    [this.#frames, this.#top, this.#hasShown, this.#isStale] = [[], undefined, false, false];
    this.#endText();
  }

  /** Ends the view on the real result: where it differs from what was shown, that is withdrawn. */
  settle(result: Json): void {
    if (!this.#isStale && this.#frames.length === 0 && !this.#text && sameJson(this.partial, result)) return;
    this.withdraw();
    const copy = structuredClone(result);
    if (isRecord(this.partial) && isRecord(copy))
      for (const key of Object.keys(copy)) setOwn(this.partial, key, copy[key] as Json);
    else this.partial = copy;
    this.#announce(copy, "", 0);
  }

  #typed(shape: Shape, raw: Raw): Json {
    if (isExactly(shape, raw)) return raw as Json;
    const scalar = shape.kind === "union" || shape.kind === "any" ? undefined : coerceScalar(resolved(shape), raw);
    if (scalar) return scalar.value;
    const { value, findings } = coerce(shape, raw, this.#readEmbedded);
    return findings.length === 0 ? value : plain(raw);
  }

  #announce(value: Json, path: string, alreadyShown: number): void {
    if (typeof value === "string") {
      if (value.length > alreadyShown) this.#emit({ type: "delta", path, delta: value.slice(alreadyShown) });
    } else if (typeof value === "object" && value !== null) {
      for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value))
        this.#announce(item, childPath(path, key), 0);
      if (path === "") return;
    }
    this.#emit({ type: "field", path, value });
  }

  #endText(): void {
    this.#textPath = undefined;
    this.#text = undefined;
    this.#half = "";
  }

  #enter(frame: Frame): void {
    this.#frames.push(frame);
    this.#top = frame;
  }

  #advance(): void {
    const top = this.#top;
    if (!top) return;
    if (!Array.isArray(top.container)) top.next = undefined;
    else {
      top.key = top.container.length;
      top.next = memberShape(top.shape, top.key);
    }
  }

  #path(): string {
    return this.#top ? childPath(this.#top.path, this.#top.key) : "";
  }

  #put(value: Json): void {
    const top = this.#top;
    if (!top) this.partial = value;
    else if (Array.isArray(top.container)) top.container[top.key as number] = value;
    else if (top.container) setOwn(top.container, top.key as string, value);
  }

  #emit(event: FieldEvent): void {
    this.#hasShown = true;
    // Most chunks have one event, and a list that starts empty makes room for seventeen.
    if (this.#events) this.#events.push(event);
    else this.#events = [event];
  }
}
