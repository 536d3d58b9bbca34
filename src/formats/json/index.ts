import { tryJson } from "../../core/json.js";
import { coerceScalar } from "../../reply/coerce-scalar.js";
import { CUT_OFF, type Format, type Payload, type Reader, type ReaderContext } from "../../reply/format.js";
import { bare } from "../../reply/raw.js";
import { alternatives, isContainer } from "../../shape/shape.js";
import { describeJson } from "./describe.js";
import { embeddedReader, unfenced } from "./embedded.js";
import { JsonScanner } from "./scanner.js";
import { writeJson } from "./write.js";

export const json: Format = {
  describe: describeJson,
  write: writeJson,
  reader: (context) => new JsonReply(context),
};

/** The scanner finds objects and lists. This adds the replies that are one scalar, or JSON in a string. */
class JsonReply extends JsonScanner implements Reader {
  readonly #context: ReaderContext;
  #text = "";

  constructor(context: ReaderContext) {
    super(context);
    this.#context = context;
  }

  override push(text: string): void {
    // A stream's result comes from a second reading, which has no view.
    if (!this.#context.view) this.#text += text;
    super.push(text);
  }

  override end(): Payload[] {
    const found = super.end();
    const text = unfenced(this.#text.trim());
    const scalar = /^[[{]/.test(text) ? undefined : this.#scalar(text);
    if (scalar) return [scalar];
    return found.length > 0 ? found : this.#escaped(text);
  }

  #scalar(text: string): Payload | undefined {
    const options = alternatives(this.#context.shape).filter((option) => !isContainer(option));
    if (options.length === 0 || text === "") return undefined;
    const value = tryJson(text);
    if (value !== undefined) return { raw: typeof value === "number" ? bare(text, "json") : value, notes: [] };
    if (
      /^"[^\n]*[^"]$|^"$/.test(text.slice(0, 200) + text.slice(200).slice(-1)) &&
      tryJson(`${text.replace(/\\(?:u[\da-f]{0,3})?$/i, "")}"`) !== undefined
    ) {
      return { raw: null, notes: [], fault: CUT_OFF };
    }
    // Without quotes, a sentence cannot be told from a refusal, so free text must be quoted.
    const word = bare(text, "section");
    const typed = options.filter(({ kind }) => kind !== "string" && kind !== "any" && kind !== "null");
    const isAnswer =
      typed.some((option) => coerceScalar(option, word)) || (typed.length === options.length && !/\s/.test(text));
    return isAnswer ? { raw: word, notes: [] } : undefined;
  }

  /** `{\"a\": 1}`, with or without the quotes that would explain the backslashes. */
  #escaped(text: string): Payload[] {
    const start = text.search(/\[? ?\{(?:\\n| ){0,20}\\"|\[\\"/);
    const inner =
      start < 0
        ? undefined
        : tryJson(`"${text.slice(start, Math.max(text.lastIndexOf("}"), text.lastIndexOf("]")) + 1)}"`);
    const raw =
      typeof inner === "string" ? embeddedReader(this.#context.shape, this.#context.limits)(inner) : undefined;
    return raw === undefined ? [] : [{ raw, notes: ["read the JSON inside a string"] }];
  }
}
