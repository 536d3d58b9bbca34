// Reads a whole reply that should be JSON.
import type { Account, Reader, ReaderContext } from "../../parse/format.js";
import { accountOf } from "./payloads.js";
import { JsonScanner } from "./scanner.js";
import { readEscaped, readScalar } from "./unbracketed.js";

const STARTS_PAYLOAD = /^\s*(?:```\w*\n|\[?\s*\{\s*"[\p{L}_])/u;

export class JsonReply extends JsonScanner implements Reader {
  readonly #context: ReaderContext;

  constructor(context: ReaderContext) {
    super(context);
    this.#context = context;
  }

  restartsAfter(following: string, isAtLineStart: boolean): boolean {
    return STARTS_PAYLOAD.test(following) || (isAtLineStart && /^\s*\n[[{]/.test(following));
  }

  end(answer: string): Account {
    this.finish();
    const account = readScalar(answer, this.#context) ?? accountOf(this, answer, this.#context);
    return account.payloads.length > 0 ? account : (readEscaped(answer, this.#context) ?? account);
  }
}

export function readJson(text: string, context: ReaderContext): Account {
  const reader = new JsonReply(context);
  reader.push(text);
  return reader.end(text);
}
