// The reader of a whole reply that should be JSON. The scanner finds and parses its bracketed
// parts as they arrive, and at the end the payloads are selected among them.
import type { Reader, ReaderContext, ReadResult } from "../../parse/format.js";
import { JsonScanner } from "./scanner.js";
import { selectPayloads } from "./select-payloads.js";
import { readEscaped, readScalar } from "./unbracketed.js";

/** A code fence, or an object with a quoted key. */
const STARTS_PAYLOAD = /^\s*(?:```\w*\n|\[?\s*\{\s*"[\p{L}_])/u;

export class JsonReader extends JsonScanner implements Reader {
  readonly #context: ReaderContext;

  constructor(context: ReaderContext) {
    super(context);
    this.#context = context;
  }

  restartsAfter(following: string, isAtLineStart: boolean): boolean {
    return STARTS_PAYLOAD.test(following) || (isAtLineStart && /^\s*\n[[{]/.test(following));
  }

  end(answer: string): ReadResult {
    this.finish();
    const result = readScalar(answer, this.#context) ?? selectPayloads(this, answer, this.#context);
    return result.payloads.length > 0 ? result : (readEscaped(answer, this.#context) ?? result);
  }
}

/** Reads a reply that has arrived in full. */
export function readJson(text: string, context: ReaderContext): ReadResult {
  const reader = new JsonReader(context);
  reader.push(text);
  return reader.end(text);
}
