// Reads the plain YAML that most prompt files are, several times as fast as the `yaml` package.
// It decides nothing: at any mistake or rarer form it gives up, and the package reads the file.
import { attempt } from "../../core/errors.js";
import type { Limits } from "../../core/limits.js";
import type { Origin, Source } from "../../core/source.js";
import type { Document } from "../../files/document.js";
import { Budget, VALUE_BYTES } from "../../files/load-limits.js";
import { addEntry, stringValue } from "../../files/nodes.js";
import { type Data, dict, type Entry, list, type Value } from "../../value/value.js";
import { Cursor, giveUp, NOT_PLAIN } from "./cursor.js";
import { LITERAL_HEADER, literalText, PLAIN, PLAIN_IN_FLOW, plainScalar, QUOTED, unquoted } from "./scalars.js";

/** A file this small and shallow is far inside the default limits on a file's tokens and depth. */
const LONGEST = 64 * 1024;
const DEEPEST = 20;

/** Tabs, controls and unusual spaces, for which YAML or the loader has rules of its own. */
const UNUSUAL = /[^\n\x20-\x7E\xA1-\u2027\u202A-\u2FFF\u3001-\uFEFE\uFF00-\uFFFD]/;
const KEY = /[\w$.][\w$.-]{0,200}(?=:[ \n]|:$)/y;
const LINE_END = / *\n| +#.*\n?| *$/y;

/** The document that the full reader would give, but that a map or list of several lines ends at the next key. */
export function quickDocument(source: Source, path: string, limits: Limits): Document | undefined {
  if (source.text.length > LONGEST || UNUSUAL.test(source.text)) return undefined;
  const budget = new Budget(limits);
  try {
    const root = attempt(giveUp, () => new QuickReader(source, budget).document()) as Value;
    return { root, source, path, bytes: budget.spent };
  } catch (thrown) {
    if (thrown === NOT_PLAIN) return undefined;
    throw thrown;
  }
}

class QuickReader extends Cursor {
  readonly #source: Source;
  readonly #budget: Budget;

  constructor(source: Source, budget: Budget) {
    super(source.text);
    this.#source = source;
    this.#budget = budget;
  }

  document(): Value {
    return this.indent === 0 ? this.#map(0, 0) : giveUp();
  }

  /** The origin of the value that ends here, which is counted as the full reader counts it. */
  #valueFrom(start: number): Origin {
    this.#budget.spend(VALUE_BYTES);
    return { span: { source: this.#source, start, end: this.at } };
  }

  #key(): Data {
    const start = this.at;
    const name = this.take(KEY) ?? giveUp();
    const key = stringValue(name, { span: { source: this.#source, start, end: this.at } }, this.#budget);
    this.takes(":");
    return key;
  }

  #map(indent: number, depth: number): Value {
    if (depth > DEEPEST) giveUp();
    const start = this.at;
    const entries = new Map<string, Entry>();
    do addEntry(entries, this.#key(), this.#valueOfKey(indent, depth + 1));
    while (this.indent === indent);
    return this.indent < indent ? dict(entries, this.#valueFrom(start)) : giveUp();
  }

  #valueOfKey(indent: number, depth: number): Value {
    if (this.take(LINE_END) === undefined) return this.#valueInLine(indent, depth);
    this.nextLine();
    if (this.text.startsWith("- ", this.at) && this.indent >= indent) return this.#list(this.indent, depth);
    return this.indent > indent ? this.#map(this.indent, depth) : giveUp();
  }

  #list(indent: number, depth: number): Value {
    const start = this.at;
    const items: Value[] = [];
    while (this.indent === indent && this.takes("- ")) {
      this.skipSpaces();
      items.push(this.sees(KEY) ? this.#map(this.column(), depth + 1) : this.#valueInLine(indent, depth + 1));
    }
    return this.indent <= indent ? list(items, this.#valueFrom(start)) : giveUp();
  }

  #valueInLine(indent: number, depth: number): Value {
    this.skipSpaces();
    const start = this.at;
    const isLiteral = this.sees(LITERAL_HEADER);
    const value = isLiteral
      ? stringValue(literalText(this, indent), this.#valueFrom(start), this.#budget)
      : this.#inline(PLAIN, depth);
    if (!isLiteral && this.take(LINE_END) === undefined) giveUp();
    this.nextLine();
    return value;
  }

  #inline(plain: RegExp, depth: number): Value {
    if (depth > DEEPEST) giveUp();
    this.skipSpaces();
    const start = this.at;
    if (this.takes("[")) {
      const items: Value[] = [];
      this.#members("]", () => items.push(this.#inline(PLAIN_IN_FLOW, depth + 1)));
      return list(items, this.#valueFrom(start));
    }
    if (this.takes("{")) {
      const entries = new Map<string, Entry>();
      this.#members("}", () => addEntry(entries, this.#key(), this.#inline(PLAIN_IN_FLOW, depth + 1)));
      return dict(entries, this.#valueFrom(start));
    }
    const quoted = this.take(QUOTED);
    if (quoted !== undefined) return stringValue(unquoted(quoted), this.#valueFrom(start), this.#budget);
    return plainScalar(this.take(plain) ?? giveUp(), this.#valueFrom(start), this.#budget);
  }

  /** The members between brackets on one line. */
  #members(closer: string, read: () => void): void {
    this.skipSpaces();
    if (this.takes(closer)) return;
    do {
      this.skipSpaces();
      read();
      this.skipSpaces();
    } while (this.takes(","));
    if (!this.takes(closer)) giveUp();
  }
}
