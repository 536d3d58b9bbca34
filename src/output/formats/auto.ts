// `auto` asks for JSON, which models follow best. Stored and scripted replies may be in the sections that suit the shape.
import { GrowingText } from "../../core/growing-text.js";
import type { Account, Format, Reader, ReaderContext } from "../parse/format.js";
import { isRawObject } from "../parse/raw.js";
import { fieldFor, isTextual, looseName, type ObjectShape, resolved } from "../shape/shape.js";
import { json } from "./json/index.js";
import { readJson } from "./json/reply.js";
import { hybrid } from "./markdown/index.js";
import { xmlField } from "./xml/index.js";

/** The start of a JSON object, an XML field, or a heading with its whole line. */
const OPENING = /\{\s{0,80}(?:["'“/]|[\w-]{1,80}:)|(<field\b)|\n {0,3}#([^\n{]{1,160})(?=[\n{])/gi;
const LONGEST_OPENING = 170;

/** The format that a reply in sections would have, if the shape suits one. */
function sectionsFor({ shape }: ReaderContext): Format | undefined {
  const root = resolved(shape);
  const fields = root.kind === "object" ? [...root.fields.values()] : [];
  if (!fields.some(isTextual)) return undefined;
  return fields.every(isTextual) ? xmlField : hybrid;
}

function fieldsIn({ payloads }: Account, root: ObjectShape): string[] {
  const keys = payloads.flatMap(({ raw }) => (isRawObject(raw) ? Object.keys(raw) : []));
  return keys.flatMap((key) => fieldFor(root, key) ?? []);
}

/** Reads JSON or sections, whichever opens first. So the JSON inside a section cannot pass for the whole answer. */
class EitherReader implements Reader {
  readonly #context: ReaderContext;
  readonly #root: ObjectShape;
  readonly #sections: Format;
  readonly #held = new GrowingText();
  /** The end of the held text, in which an opening may have begun. */
  #tail = "\n";
  #chosen: { readonly format: Format; readonly reader: Reader } | undefined;

  constructor(context: ReaderContext, sections: Format) {
    this.#context = context;
    this.#root = resolved(context.shape) as ObjectShape;
    this.#sections = sections;
  }

  push(text: string): void {
    if (this.#chosen) {
      this.#chosen.reader.push(text);
      return;
    }
    this.#held.add(text);
    const searched = this.#tail + text;
    this.#tail = searched.slice(-LONGEST_OPENING);
    const format = this.#formatOpenedIn(searched);
    if (format) this.#choose(format);
  }

  end(answer: string): Account {
    const { format, reader } = this.#chosen ?? this.#choose(json);
    const account = reader.end(answer);
    if (format === json || this.#context.view) return account;
    const asked = readJson(answer, this.#context);
    return account.payloads.length === 0 ||
      (format === hybrid && this.#isUnderHeading(asked, account))
      ? asked
      : account;
  }

  isInValue(): boolean {
    return this.#chosen?.reader.isInValue() ?? false;
  }

  restartsAfter(following: string, isAtLineStart: boolean): boolean {
    return this.#chosen?.reader.restartsAfter(following, isAtLineStart) ?? true;
  }

  #formatOpenedIn(text: string): Format | undefined {
    for (const [, tag, heading] of text.matchAll(OPENING)) {
      if (tag === undefined && heading === undefined) return json;
      if (this.#sections === xmlField ? tag : heading && this.#namesField(heading))
        return this.#sections;
    }
    return undefined;
  }

  #namesField(heading: string): boolean {
    const loose = looseName(heading);
    return [...this.#root.fields.keys()].some((name) => loose.includes(looseName(name)));
  }

  #choose(format: Format): { format: Format; reader: Reader } {
    const reader = format.reader(this.#context);
    reader.push(this.#held.text);
    this.#chosen = { format, reader };
    return this.#chosen;
  }

  /** `## Summary`, then the JSON that was asked for: it gives each field that a heading seemed to give. */
  #isUnderHeading(asked: Account, sections: Account): boolean {
    const given = new Set(fieldsIn(asked, this.#root));
    return given.size > 0 && fieldsIn(sections, this.#root).every((name) => given.has(name));
  }
}

export const auto: Format = {
  ...json,
  reader(context) {
    const sections = sectionsFor(context);
    return sections ? new EitherReader(context, sections) : json.reader(context);
  },
  json: {
    ...json.json,
    // Sections whose marks slipped have no opening.
    readInstead(answer, context) {
      const reader = sectionsFor(context)?.reader(context);
      reader?.push(answer);
      return reader?.end(answer);
    },
  },
};
