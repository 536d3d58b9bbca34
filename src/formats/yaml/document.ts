// Block maps and lists, a line at a time. The yaml package reads only whole documents, at many times their size in memory.
import { excerpt } from "../../core/json.js";
import { type Fault, malformed, type ReaderContext, TOO_DEEP } from "../../reply/format.js";
import { memberShape } from "../../reply/member-shape.js";
import { Tree } from "../../reply/tree.js";
import { ANY, alternatives, isTextual, type Shape } from "../../shape/shape.js";
import { isFieldOf } from "../json/shape-keys.js";
import { BLOCK_HEADER, closingQuote, readValue, unquoted, type ValueText } from "./scalars.js";

const LONGEST_KEY = 1100;

interface Level {
  readonly indent: number;
  readonly isList: boolean;
  readonly shape: Shape;
}

/** The key with which a line's content starts, and where its value begins. */
export function keyOf(content: string): { name: string; length: number } | undefined {
  const start = content.slice(0, LONGEST_KEY);
  if (/^["']/.test(start)) {
    const end = closingQuote(start) + 1;
    const colon = end > 0 ? /^ *:(?:[ \t]+|$)/.exec(start.slice(end)) : null;
    return colon ? { name: unquoted(start.slice(0, end)) ?? "", length: end + colon[0].length } : undefined;
  }
  const colon = /^[[{#|>]/.test(start) ? null : /:(?:[ \t]+|$)/.exec(start);
  return colon && !start.slice(0, colon.index).includes(" #")
    ? { name: start.slice(0, colon.index).trimEnd(), length: colon.index + colon[0].length }
    : undefined;
}

export class YamlDocument {
  readonly tree: Tree;
  readonly notes = new Set<string>();
  fault: Fault | undefined;
  /** The value whose lines are being gathered. */
  value: ValueText | undefined;
  readonly #context: ReaderContext;
  readonly #levels: Level[] = [];
  /** A key or dash whose value has not begun. */
  #awaited: { readonly indent: number; readonly shape: Shape } | undefined;

  constructor(context: ReaderContext) {
    this.#context = context;
    this.tree = new Tree(context.view);
    this.#awaited = { indent: -1, shape: context.shape };
  }

  get isInBlock(): boolean {
    return this.value !== undefined && BLOCK_HEADER.test(this.value.lines[0]?.slice(0, 200).trimEnd() ?? "");
  }

  get isEmpty(): boolean {
    return this.tree.root === undefined && !this.value;
  }

  /** Whether a line would go on with the current value. */
  continues(line: string): boolean {
    if (!this.value) return false;
    const indent = line.search(/\S/);
    if (indent < 0 || indent > this.value.indent) return true;
    // A model may leave the rest of a quoted string or a bracket unindented.
    return (
      /^["'[{]/.test(this.value.lines[0] ?? "") &&
      !/^\s*(?:- |#)/.test(line) &&
      !keyOf(line.trimStart()) &&
      !/["'\]}]\s*$/.test(this.value.lines.at(-1)?.slice(-20) ?? "")
    );
  }

  line(line: string): void {
    if (this.fault) return;
    if (this.continues(line) || (this.value && /^[[{]/.test(this.value.lines[0] ?? "") && /^\s*[\]}]/.test(line))) {
      this.value?.lines.push(line);
      return;
    }
    this.#endValue();
    let indent = line.search(/\S/);
    if (indent < 0 || line.charAt(indent) === "#") return;
    for (let dash = dashAt(line, indent); dash > 0 && !this.fault; dash = dashAt(line, indent)) {
      this.#enter(indent, true, line);
      this.#awaited = { indent, shape: memberShape(this.#levels.at(-1)?.shape ?? ANY, 0) ?? ANY };
      indent += dash;
    }
    if (!this.fault && !/^(?:#(?: |$)|$)/.test(line.slice(indent, indent + 2))) this.#content(line, indent);
  }

  /** Ends the last value, and says whether more of it could have followed. */
  endValues(endsLine: boolean): boolean {
    const { value } = this;
    const isClosed = this.#endValue();
    if (!value) return !this.#awaited;
    const text = value.lines.join("\n").trim();
    const takesWords = alternatives(value.shape).some(({ kind }) => kind === "string" || kind === "any");
    return (
      isClosed ||
      (!takesWords && !BLOCK_HEADER.test(value.lines[0] ?? "") && (endsLine || /^(?:true|false)$/.test(text))) ||
      (endsLine && /^'.*'$/.test(text))
    );
  }

  close(): void {
    this.#endValue();
    if (this.#awaited && this.tree.root !== undefined) this.tree.value(null);
    this.tree.closeAll();
  }

  #content(line: string, indent: number): void {
    const awaited = this.#awaited && indent > this.#awaited.indent ? this.#awaited : undefined;
    const key = awaited && isTextual(awaited.shape) ? undefined : this.#keyIn(line.slice(indent));
    if (!key) {
      if (awaited) this.value = { lines: [line.slice(indent)], ...awaited };
      else this.fault = malformed(`has a line that is neither a key nor an item: ${excerpt(line)}`);
      this.#awaited = undefined;
      return;
    }
    this.#enter(indent, false, line);
    if (this.fault) return;
    this.tree.key(key.name);
    const shape = memberShape(this.#levels.at(-1)?.shape ?? ANY, key.name) ?? ANY;
    const rest = line.slice(indent + key.length);
    const isBlank = rest === "" || (isTextual(shape) ? /^#(?: |$)/ : /^#/).test(rest);
    if (isBlank) this.#awaited = { indent, shape };
    else this.value = { lines: [rest], indent, shape };
  }

  /** A field's name is a key even with a full-width colon, or no space after it. */
  #keyIn(content: string): ReturnType<typeof keyOf> {
    const [tight, name = ""] = /^([^\s:：]{1,120})(?:：[ \t]*|:(?![\s/]|$))/.exec(content) ?? [];
    if (!tight || !isFieldOf(this.#context.shape, name)) return keyOf(content);
    const holder = this.#awaited?.shape ?? this.#levels.at(-1)?.shape ?? ANY;
    if (!alternatives(holder).every(({ kind }) => kind === "object")) return keyOf(content);
    this.notes.add("read a colon that YAML would not");
    return { name, length: tight.length };
  }

  /** Moves to the map or list at this indentation, opening it if a key or dash awaits a value. */
  #enter(indent: number, isList: boolean, line: string): void {
    const awaited = this.#awaited;
    this.#awaited = undefined;
    // A list may stand at the indentation of its key.
    if (awaited && (indent > awaited.indent || (isList && indent === awaited.indent && !this.#levels.at(-1)?.isList))) {
      if (this.#levels.length >= this.#context.limits.nesting) this.fault = TOO_DEEP;
      this.#levels.push({ indent, isList, shape: awaited.shape });
      this.tree.open(isList);
      return;
    }
    if (awaited) this.tree.value(null);
    for (
      let level = this.#levels.at(-1);
      level?.indent !== indent || level.isList !== isList;
      level = this.#levels.at(-1)
    ) {
      if (!level || level.indent < indent || this.#levels.length === 1) {
        this.fault = malformed(`has a line that is not indented like any above it: ${excerpt(line)}`);
        return;
      }
      this.#levels.pop();
      this.tree.close();
    }
  }

  #endValue(): boolean {
    if (!this.value) return false;
    const limits = { ...this.#context.limits, nesting: this.#context.limits.nesting - this.#levels.length };
    const { raw = null, fault, note, isClosed = false } = readValue(this.value, { ...this.#context, limits });
    this.value = undefined;
    this.fault ??= fault;
    if (note) this.notes.add(note);
    if (!fault) this.tree.value(raw);
    return isClosed;
  }
}

/** The length of the dash and blank space at `index`, or 0. */
function dashAt(line: string, index: number): number {
  return line.charAt(index) === "-" ? (/^-(?: +|$)/.exec(line.slice(index, index + 40))?.[0].length ?? 0) : 0;
}
