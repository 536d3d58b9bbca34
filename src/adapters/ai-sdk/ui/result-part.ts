// Writes a structured reply as one `data-result` part, which each of its chunks replaces.
import type { UIMessageChunk } from "ai";
import { DEFAULT_LIMITS, utf8Length } from "../../../core/limits.js";
import { copyJson } from "../../../prompts/messages.js";

export const RESULT_PART = "data-result";

/**
 * Each chunk repeats the whole value, so one for every token would cost the square of the reply's
 * size. Instead, each byte of the reply pays for this many bytes of chunks.
 */
const BYTES_PER_REPLY_BYTE = 8;

/** Lets a short reply be updated at every token. */
const FREE_BYTES = 16_384;

const chunkOf = (data: unknown): UIMessageChunk => ({ type: RESULT_PART, id: "result", data });

export class ResultPart {
  readonly #snapshot: () => unknown;
  #allowedBytes = FREE_BYTES;
  /** One piece of text can bring many field events, and they all have the same snapshot. */
  #hasNewText = false;
  #isShown = false;

  constructor(snapshot: () => unknown) {
    this.#snapshot = snapshot;
  }

  noteText(text: string): void {
    this.#allowedBytes += utf8Length(text) * BYTES_PER_REPLY_BYTE;
    this.#hasNewText = true;
  }

  /** Sends the value so far, if the reply has grown enough to pay for it. */
  *update(): Generator<UIMessageChunk, void> {
    if (!this.#hasNewText || this.#allowedBytes <= 0) return;
    const chunk = chunkOf(this.#snapshot() ?? null);
    this.#allowedBytes -= utf8Length(JSON.stringify(chunk));
    this.#hasNewText = false;
    this.#isShown = true;
    yield chunk;
  }

  /** A part cannot be removed, so a withdrawn value is replaced with `null`. */
  *clear(): Generator<UIMessageChunk, void> {
    if (this.#isShown) yield chunkOf(null);
    this.#isShown = false;
  }

  /** A schema's transform may give a value that JSON cannot hold, which is an error. */
  *finish(data: unknown): Generator<UIMessageChunk, void> {
    const limits = { ...DEFAULT_LIMITS, nesting: Infinity, expandedBytes: Infinity };
    yield chunkOf(copyJson(data ?? null, "result", limits));
  }
}
