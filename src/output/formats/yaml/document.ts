// Block maps and lists, a line at a time. The yaml package reads only whole documents, at many times their size in memory.
import { excerpt } from "../../../core/json.js";
import { wantsItems } from "../../parse/coercion/listed-items.js";
import { type Fault, malformed, type ReaderContext, TOO_DEEP } from "../../parse/format.js";
import type { Ledger } from "../../parse/leftover/ledger.js";
import { memberShape, takesText } from "../../parse/member-shape.js";
import { Tree } from "../../parse/tree.js";
import { ANY, alternatives, isTextual, type Shape } from "../../shape/shape.js";
import { fieldsBeforeColons, isFieldOf } from "../json/shape-keys.js";
import { BLOCK_HEADER } from "./block.js";
import { dashAt, type Key, keyOf } from "./keys.js";
import { SLIPS } from "./slips.js";
import type { ValueText } from "./value-text.js";
import { readValue } from "./values.js";

interface Level {
  readonly indent: number;
  readonly isList: boolean;
  readonly shape: Shape;
}

/** Where no list belongs, `- a"` and `- a": 1` are more likely text that lost its first quote. `rest` follows the dash. */
function mayBeText(rest: string, shape: Shape): boolean {
  if (alternatives(shape).some(({ kind }) => kind === "list" || kind === "any")) return false;
  const key = keyOf(rest)?.name ?? "";
  return /["']$/.test(key) || takesText(shape);
}

export class YamlDocument {
  readonly tree: Tree;
  readonly notes = new Set<string>();
  fault: Fault | undefined;
  /** The value whose lines are being gathered. */
  value: ValueText | undefined;
  readonly #context: ReaderContext;
  readonly #ledger: Ledger;
  readonly #levels: Level[] = [];
  /** A key or dash whose value has not begun. */
  #awaited: { readonly indent: number; readonly shape: Shape } | undefined;

  constructor(context: ReaderContext, ledger: Ledger) {
    this.#ledger = ledger;
    this.#context = context;
    this.tree = new Tree(context.view);
    this.#awaited = { indent: -1, shape: context.shape };
  }

  get isInBlock(): boolean {
    return (
      this.value !== undefined &&
      BLOCK_HEADER.test(this.value.lines[0]?.slice(0, 200).trimEnd() ?? "")
    );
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
    return (
      /^["'[{]/.test(this.value.lines[0] ?? "") &&
      !/^\s*(?:- |#)/.test(line) &&
      !keyOf(line.trimStart()) &&
      !/["'\]}]\s*$/.test(this.value.lines.at(-1)?.slice(-20) ?? "")
    );
  }

  line(line: string): void {
    if (this.fault) return;
    if (
      this.continues(line) ||
      (this.value && /^[[{]/.test(this.value.lines[0] ?? "") && /^\s*[\]}]/.test(line))
    ) {
      this.value?.lines.push(line);
      return;
    }
    this.#endValue();
    let indent = line.search(/\S/);
    if (line.charAt(indent) === "#") this.#ledger.passOver({ text: line, place: "inside" });
    if (indent < 0 || line.charAt(indent) === "#") return;
    for (let dash = dashAt(line, indent); dash > 0 && !this.fault; dash = dashAt(line, indent)) {
      if (
        this.#awaited &&
        indent > this.#awaited.indent &&
        mayBeText(line.slice(indent + dash), this.#awaited.shape)
      )
        this.fault = malformed(
          `has a dash where no list belongs in ${excerpt(line)}; put such text in quotes`,
        );
      this.#enter(indent, true, line);
      this.#awaited = { indent, shape: memberShape(this.#levels.at(-1)?.shape ?? ANY, 0) ?? ANY };
      indent += dash;
    }
    if (!this.fault && !/^(?:#(?: |$)|$)/.test(line.slice(indent, indent + 2)))
      this.#content(line, indent);
  }

  /** Ends the last value, and says whether more of it could have followed. */
  endValues(endsLine: boolean): boolean {
    const { value } = this;
    const isClosed = this.#endValue();
    if (!value) return !this.#awaited;
    const text = value.lines.join("\n").trim();
    const takesWords = alternatives(value.shape).some(
      ({ kind }) => kind === "string" || kind === "any",
    );
    return (
      isClosed ||
      (!takesWords &&
        !BLOCK_HEADER.test(value.lines[0] ?? "") &&
        (endsLine || /^(?:true|false)$/.test(text))) ||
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
      // Below a list's key, `None` is no list, or an item that lost its dash.
      const mayLackDash = awaited && wantsItems(awaited.shape) && line.trim() === "None";
      if (awaited && !mayLackDash)
        this.value = {
          lines: [line.slice(indent)],
          ...awaited,
          isAmongFreeKeys: this.#takesAnyKey,
        };
      else this.fault = malformed(`has a line that is neither a key nor an item: ${excerpt(line)}`);
      this.#awaited = undefined;
      return;
    }
    this.#enter(indent, false, line);
    if (this.fault) return;
    this.tree.key(key.name);
    // `- 12  pet:`: the spaces are the indentation of a key that lost its line break.
    if (key.name.includes("  "))
      this.#ledger.strayKeys.add(key.name.slice(key.name.lastIndexOf("  ") + 2));
    const shape = memberShape(this.#levels.at(-1)?.shape ?? ANY, key.name) ?? ANY;
    const rest = line.slice(indent + key.length);
    const isBlank = rest === "" || (isTextual(shape) ? /^#(?: |$)/ : /^#/).test(rest);
    // `tags:  - a`: the spaces are the indentation of a line that lost its break.
    const isJoined =
      /: {2,}$/.test(line.slice(0, indent + key.length)) && (dashAt(rest, 0) > 0 || keyOf(rest));
    if (isJoined && !isTextual(shape))
      this.fault = malformed(`has two lines in one: ${excerpt(line)}`);
    if (isBlank && rest !== "") this.#ledger.passOver({ text: rest, place: "inside" });
    if (isBlank) this.#awaited = { indent, shape };
    else this.value = { lines: [rest], indent, shape, isAmongFreeKeys: this.#takesAnyKey };
  }

  /** A field's name is a key even with a full-width colon, or no space after it. */
  #keyIn(content: string): Key | undefined {
    const [tight, name = ""] = /^([^\s:：]{1,120})(?:：[ \t]*|:(?![\s/:]|$))/.exec(content) ?? [];
    if (!tight || !isFieldOf(this.#context.shape, name)) return keyOf(content);
    const holder = this.#awaited?.shape ?? this.#levels.at(-1)?.shape ?? ANY;
    if (!alternatives(holder).every(({ kind }) => kind === "object")) return keyOf(content);
    this.notes.add(SLIPS.tightColon);
    return { name, length: tight.length };
  }

  /** Moves to the map or list at this indentation, opening it if a key or dash awaits a value. */
  #enter(indent: number, isList: boolean, line: string): void {
    const awaited = this.#awaited;
    this.#awaited = undefined;
    // A list may stand at the indentation of its key.
    if (
      awaited &&
      (indent > awaited.indent ||
        (isList && indent === awaited.indent && !this.#levels.at(-1)?.isList))
    ) {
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
        this.fault = malformed(
          `has a line that is not indented like any above it: ${excerpt(line)}`,
        );
        return;
      }
      this.#levels.pop();
      this.tree.close();
    }
  }

  #endValue(): boolean {
    if (!this.value) return false;
    const limits = {
      ...this.#context.limits,
      nesting: this.#context.limits.nesting - this.#levels.length,
    };
    const reading = readValue(this.value, { ...this.#context, limits });
    const { raw = null, fault, notes = [], comment, isClosed = false } = reading;
    const suspect = reading.isLenient ? this.value.lines.join("\n") : this.#lastLineIfKeyLike();
    if (suspect)
      for (const name of fieldsBeforeColons(this.#context.shape, suspect))
        this.#ledger.strayKeys.add(name);
    if (comment) this.#ledger.passOver({ text: comment, place: "inside" });
    for (const note of notes) this.notes.add(note);
    this.value = undefined;
    this.fault ??= fault;
    if (!fault) this.tree.value(raw);
    return isClosed;
  }

  /** `Two.pet:`: a block's last line may end in a key that lost its line break. */
  #lastLineIfKeyLike(): string | undefined {
    const last = this.isInBlock
      ? this.value?.lines.findLast((line) => line.trim() !== "")?.trimEnd()
      : undefined;
    return last?.endsWith(":") ? last : undefined;
  }
}
