// Builds the raw value that a reader finds, one key or value at a time.
import { alternatives, findFieldName, type Shape } from "../../shape/shape.js";
import { memberShape } from "../member-shape.js";
import { addMember, isRawObject, type Raw, type RawObject } from "../raw.js";
import { knownKeyCount } from "../recognize.js";
import type { LiveView } from "../streaming/live-view.js";

/**
 * How many items of a streamed list are kept. The live view has them all, and a stream's reader
 * needs only enough to recognize the payload.
 */
const ITEMS_KEPT = 16;

interface Frame {
  readonly container: Raw[] | RawObject;
  key: string;
  /** Whether only the view has its members. */
  readonly isSkipped: boolean;
}

/** Builds a raw value from a reader's steps, and passes them on to the live view. */
export class RawBuilder {
  root: Raw | undefined;
  readonly frames: Frame[] = [];
  #top: Frame | undefined;

  constructor(public view?: LiveView) {}

  open(isList: boolean): void {
    const container = isList ? [] : {};
    const parent = this.#top;
    const isShown = this.view?.open(isList) ?? false;
    const isSpare =
      parent?.isSkipped ||
      (Array.isArray(parent?.container) && parent.container.length >= ITEMS_KEPT);
    const isSkipped = isShown && isSpare;
    if (!isSkipped) this.#attach(container);
    this.#top = { container, key: "", isSkipped };
    this.frames.push(this.#top);
  }

  /** Goes back into the root object, which was closed too early. */
  reopen(): void {
    this.#top = { container: this.root as RawObject, key: "", isSkipped: false };
    this.frames.push(this.#top);
    this.view = undefined;
  }

  key(name: string): void {
    if (this.#top) this.#top.key = name;
    this.view?.key(name);
  }

  value(raw: Raw): void {
    this.#attach(raw);
    this.view?.value(raw);
  }

  /** Leaves an empty value under the current key, without showing it. */
  abandon(): void {
    this.#attach([]);
  }

  close(): void {
    const frame = this.frames.pop();
    this.#top = this.frames[this.frames.length - 1];
    if (frame) this.view?.close(frame.container);
  }

  closeAll(): void {
    while (this.#top) this.close();
  }

  /** Whether the open containers are complete: none is a list or a map, and no field is missing. */
  isFull(root: Shape): boolean {
    let shape: Shape | undefined = root;
    for (const { container, key } of this.frames) {
      if (!shape || Array.isArray(container)) return false;
      const full: Shape | undefined = findCompleteOption(shape, container);

      if (!full) return this.frames.length === 1 && wrapsCompleteObject(root, container, key);
      shape = memberShape(full, key);
    }
    return true;
  }

  #attach(raw: Raw): void {
    const top = this.#top;
    if (!top) this.root = raw;
    else if (top.isSkipped) return;
    else if (Array.isArray(top.container)) top.container.push(raw);
    else addMember(top.container, top.key, raw);
  }
}

/**
 * Whether an open wrapper has a complete answer inside: `{"result": {"a": 1}`, where the shape has
 * only `a`.
 */
function wrapsCompleteObject(shape: Shape, wrapper: RawObject, key: string): boolean {
  const inner = wrapper[key];
  return (
    knownKeyCount(shape, wrapper) === 0 &&
    isRawObject(inner) &&
    findCompleteOption(shape, inner) !== undefined
  );
}

/** The shape's object, if `object` has all the fields of every one that it could be. */
function findCompleteOption(shape: Shape, object: RawObject): Shape | undefined {
  const options = alternatives(shape).filter(
    ({ kind }) => kind === "object" || kind === "map" || kind === "any",
  );
  const isFull = (option: Shape): boolean => {
    if (option.kind !== "object" || option.rest) return false;
    const given = new Set(Object.keys(object).map((key) => findFieldName(option, key)));
    return [...option.fields.keys()].every((name) => given.has(name));
  };
  return options.every(isFull) ? options[0] : undefined;
}
