// Parses the block maps and lists of one YAML document, a line at a time. The `yaml` package reads
// only whole documents, and takes many times their size in memory.
import { YAML_CORRECTIONS } from "../../instructions/syntax-corrections.js";
import { invalidReply, type ReaderContext, type ReadIssue, TOO_DEEP } from "../../parse/format.js";
import type { Ledger } from "../../parse/leftover/ledger.js";
import { memberShape, takesText } from "../../parse/member-shape.js";
import { wantsItems } from "../../parse/reading/listed-items.js";
import { RawBuilder } from "../../parse/reading/raw-builder.js";
import { ANY, alternatives, isTextual, type Shape } from "../../shape/shape.js";
import { fieldsBeforeColons, isFieldOf } from "../json/field-names.js";
import { BLOCK_HEADER } from "./block.js";
import { dashAt, type Key, parseKey } from "./keys.js";
import { readValue } from "./read-value.js";
import type { ValueText } from "./value-text.js";
import { YAML_REPAIRS } from "./value-text.js";

/** A map or list that is open. */
interface Level {
  readonly indent: number;
  readonly isList: boolean;
  readonly shape: Shape;
}

/** A key or a dash, with the shape of its value. */
interface Parent {
  readonly indent: number;
  readonly shape: Shape;
}

/**
 * Where no list belongs, `- a"` and `- a": 1` are more likely text that lost its first quote.
 * `rest` is what follows the dash.
 */
function mayBeText(rest: string, shape: Shape): boolean {
  if (alternatives(shape).some(({ kind }) => kind === "list" || kind === "any")) return false;
  const key = parseKey(rest)?.name ?? "";
  return /["']$/.test(key) || takesText(shape);
}

export class YamlDocument {
  readonly tree: RawBuilder;
  readonly notes = new Set<string>();
  issue: ReadIssue | undefined;
  /** The value whose lines are being gathered. */
  value: ValueText | undefined;
  readonly #context: ReaderContext;
  readonly #ledger: Ledger;
  readonly #levels: Level[] = [];
  /** The key or dash whose value has not begun. */
  #awaited: Parent | undefined;

  constructor(context: ReaderContext, ledger: Ledger) {
    this.#ledger = ledger;
    this.#context = context;
    this.tree = new RawBuilder(context.view);
    this.#awaited = { indent: -1, shape: context.shape };
  }

  /** Whether the current value is a block scalar, which starts with `|` or `>`. */
  get isInBlock(): boolean {
    const firstLine = this.value?.lines[0] ?? "";
    return BLOCK_HEADER.test(firstLine.slice(0, 200).trimEnd());
  }

  get isEmpty(): boolean {
    return this.tree.root === undefined && !this.value;
  }

  get endsInList(): boolean {
    return this.#levels.some(({ isList }) => isList);
  }

  get #takesAnyKey(): boolean {
    const holders = alternatives(this.#levels.findLast(({ isList }) => !isList)?.shape ?? ANY);
    return !holders.every((one) => one.kind === "null" || (one.kind === "object" && !one.rest));
  }

  /** Whether a line would go on with the current value. */
  continues(line: string): boolean {
    if (!this.value) return false;
    const indent = line.search(/\S/);
    if (indent < 0 || indent > this.value.indent) return true;
    // A model may leave the rest of a quoted string or a bracket unindented.
    const { lines } = this.value;
    if (!/^["'[{]/.test(lines[0] ?? "")) return false;
    const startsEntry = /^\s*(?:- |#)/.test(line) || parseKey(line.trimStart()) !== undefined;
    const seemsClosed = /["'\]}]\s*$/.test(lines.at(-1)?.slice(-20) ?? "");
    return !startsEntry && !seemsClosed;
  }

  /** Reads the next line of the document. */
  readLine(line: string): void {
    if (this.issue) return;
    if (this.continues(line) || this.#closesBracket(line)) {
      this.value?.lines.push(line);
      return;
    }
    this.#endValue();
    const indent = line.search(/\S/);
    if (indent < 0) return;
    if (line.charAt(indent) === "#") {
      this.#ledger.addLeftover({ text: line, place: "inside" });
      return;
    }
    const start = this.#readDashes(line, indent);
    const isEmptyItem = /^(?:#(?: |$)|$)/.test(line.slice(start, start + 2));
    if (!this.issue && !isEmptyItem) this.#readContent(line, start);
  }

  /** The `]` or `}` of a value that spans lines may stand at the indentation of its key. */
  #closesBracket(line: string): boolean {
    return /^[[{]/.test(this.value?.lines[0] ?? "") && /^\s*[\]}]/.test(line);
  }

  /** Starts a list item for each dash, as in `- - a`, and returns the index after them. */
  #readDashes(line: string, from: number): number {
    let indent = from;
    for (let dash = dashAt(line, indent); dash > 0 && !this.issue; dash = dashAt(line, indent)) {
      const awaited = this.#awaitedAt(indent);
      if (awaited && mayBeText(line.slice(indent + dash), awaited.shape))
        this.issue = invalidReply(YAML_CORRECTIONS.strayDash(line));
      this.#enter(indent, true, line);
      this.#awaited = { indent, shape: this.#memberShape(0) };
      indent += dash;
    }
    return indent;
  }

  /** The key or dash whose value would start at this indentation. */
  #awaitedAt(indent: number): Parent | undefined {
    return this.#awaited && indent > this.#awaited.indent ? this.#awaited : undefined;
  }

  #memberShape(key: string | number): Shape {
    return memberShape(this.#levels.at(-1)?.shape ?? ANY, key) ?? ANY;
  }

  /** Ends the last value, and returns whether it is surely complete and not truncated. */
  endValues(endsLine: boolean): boolean {
    const { value } = this;
    const isClosed = this.#endValue();
    if (!value) return !this.#awaited;
    if (isClosed) return true;
    const text = value.lines.join("\n").trim();
    if (endsLine && /^'.*'$/.test(text)) return true;
    // Unquoted text and blocks may always go on in the next line.
    const takesWords = alternatives(value.shape).some(
      ({ kind }) => kind === "string" || kind === "any",
    );
    if (takesWords || BLOCK_HEADER.test(value.lines[0] ?? "")) return false;
    return endsLine || /^(?:true|false)$/.test(text);
  }

  close(): void {
    this.#endValue();
    if (this.#awaited && this.tree.root !== undefined) this.tree.value(null);
    this.tree.closeAll();
  }

  /** Reads what follows a line's indentation and dashes: a key, or the start of a value. */
  #readContent(line: string, indent: number): void {
    const awaited = this.#awaitedAt(indent);
    const key = awaited && isTextual(awaited.shape) ? undefined : this.#keyIn(line.slice(indent));
    if (key) {
      this.#readKey(key, line, indent);
      return;
    }
    // Below a list's key, `None` is no list, or an item that lost its dash.
    const mayLackDash = awaited && wantsItems(awaited.shape) && line.trim() === "None";
    if (awaited && !mayLackDash) this.#startValue(line.slice(indent), awaited);
    else this.issue = invalidReply(YAML_CORRECTIONS.strayLine(line));
    this.#awaited = undefined;
  }

  #startValue(firstLine: string, parent: Parent): void {
    this.value = { lines: [firstLine], ...parent, isAmongFreeKeys: this.#takesAnyKey };
  }

  #readKey(key: Key, line: string, indent: number): void {
    this.#enter(indent, false, line);
    if (this.issue) return;
    this.tree.key(key.name);
    // `- 12  pet:`: the spaces are the indentation of a key that lost its line break.
    if (key.name.includes("  "))
      this.#ledger.strayKeys.add(key.name.slice(key.name.lastIndexOf("  ") + 2));
    const shape = this.#memberShape(key.name);
    const rest = line.slice(indent + key.length);
    const isBlank = rest === "" || (isTextual(shape) ? /^#(?: |$)/ : /^#/).test(rest);
    // `tags:  - a`: the spaces are the indentation of a line that lost its break.
    const isJoined =
      /: {2,}$/.test(line.slice(0, indent + key.length)) && (dashAt(rest, 0) > 0 || parseKey(rest));
    if (isJoined && !isTextual(shape))
      this.issue = invalidReply(YAML_CORRECTIONS.joinedLines(line));
    if (isBlank && rest !== "") this.#ledger.addLeftover({ text: rest, place: "inside" });
    if (isBlank) this.#awaited = { indent, shape };
    else this.#startValue(rest, { indent, shape });
  }

  /** A field's name is a key even with a full-width colon, or no space after it. */
  #keyIn(content: string): Key | undefined {
    const [tight, name = ""] = /^([^\s:：]{1,120})(?:：[ \t]*|:(?![\s/:]|$))/.exec(content) ?? [];
    if (!tight || !isFieldOf(this.#context.shape, name)) return parseKey(content);
    const holder = this.#awaited?.shape ?? this.#levels.at(-1)?.shape ?? ANY;
    if (!alternatives(holder).every(({ kind }) => kind === "object")) return parseKey(content);
    this.notes.add(YAML_REPAIRS.tightColon);
    return { name, length: tight.length };
  }

  /** Moves to the map or list at this indentation, opening it if a key or dash awaits a value. */
  #enter(indent: number, isList: boolean, line: string): void {
    const awaited = this.#awaited;
    this.#awaited = undefined;
    // A list may stand at the indentation of its key.
    const isListUnderKey = isList && indent === awaited?.indent && !this.#levels.at(-1)?.isList;
    if (awaited && (indent > awaited.indent || isListUnderKey)) {
      if (this.#levels.length >= this.#context.limits.nesting) this.issue = TOO_DEEP;
      this.#levels.push({ indent, isList, shape: awaited.shape });
      this.tree.open(isList);
      return;
    }
    if (awaited) this.tree.value(null);
    for (;;) {
      const level = this.#levels.at(-1);
      if (level?.indent === indent && level.isList === isList) return;
      if (!level || level.indent < indent || this.#levels.length === 1) {
        this.issue = invalidReply(YAML_CORRECTIONS.badIndent(line));
        return;
      }
      this.#levels.pop();
      this.tree.close();
    }
  }

  /** Reads the gathered value into the tree. Returns whether it had a closing quote or bracket. */
  #endValue(): boolean {
    if (!this.value) return false;
    const limits = {
      ...this.#context.limits,
      nesting: this.#context.limits.nesting - this.#levels.length,
    };
    const reading = readValue(this.value, { ...this.#context, limits });
    const { raw = null, issue, notes = [], comment, isClosed = false } = reading;
    const suspect = reading.isLenient ? this.value.lines.join("\n") : this.#lastLineIfKeyLike();
    if (suspect)
      for (const name of fieldsBeforeColons(this.#context.shape, suspect))
        this.#ledger.strayKeys.add(name);
    if (comment) this.#ledger.addLeftover({ text: comment, place: "inside" });
    for (const note of notes) this.notes.add(note);
    this.value = undefined;
    this.issue ??= issue;
    if (!issue) this.tree.value(raw);
    return isClosed;
  }

  /**
   * Returns the last line of a block if it may end in a key that lost its line break: `Two.pet:`.
   */
  #lastLineIfKeyLike(): string | undefined {
    const last = this.isInBlock
      ? this.value?.lines.findLast((line) => line.trim() !== "")?.trimEnd()
      : undefined;
    return last?.endsWith(":") ? last : undefined;
  }
}
