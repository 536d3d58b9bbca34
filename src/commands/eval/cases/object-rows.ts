// Rows that are objects, as in JSON Lines and lists. Their keys are named as columns are.

import { decodeText } from "../../../core/decode-text.js";
import { fail } from "../../../core/errors.js";
import { LoadLimits } from "../../../loader/load-limits.js";
import { parseJson } from "../../../loader/parse-json.js";
import { mergeMaps } from "../../../slots/merge.js";
import {
  child,
  type Dict,
  dictOf,
  EMPTY_DICT,
  isNull,
  isScalar,
  lookup,
  scalarText,
  type Value,
} from "../../../value/value.js";
import { isLabel, LABEL_KEYS } from "../judge/label.js";
import { commonExpectOf } from "./case.js";
import { Columns, findSpelling, isRequestPart } from "./columns.js";
import { expectMapping, inputMapping, type UnusedColumn } from "./hints.js";
import { checkKeys, KNOWN_KEYS } from "./keys.js";
import {
  atRow,
  type FileRow,
  labelParser,
  nestValues,
  nonNullChild,
  type PlacedValue,
  type Row,
  type RowFileOptions,
  type RowParser,
  rowParser,
} from "./row.js";

const MAX_KEYS_LISTED = 30;

/** A row under the keys of a case, and the keys that have no part in it. */
interface Arranged {
  readonly parts: Dict;
  readonly unused: readonly string[];
  /** The keys that a mapping names and the row lacks. */
  readonly missing: readonly string[];
}

/** Reads the objects of one file. */
export class ObjectRows {
  readonly #file: string;
  readonly #options: RowFileOptions;
  readonly #columns: Columns;
  readonly #parse: RowParser;
  readonly #parseLabel: RowParser;
  readonly #needsExpect: boolean;
  /** The unused and missing keys that have been listed. */
  readonly #listed = new Set<string>();

  /** `file` is what messages call the file at `path`. */
  constructor(path: string, file: string, options: RowFileOptions) {
    const { draft, kind } = options;
    this.#file = file;
    this.#options = options;
    this.#columns = new Columns(draft, options);
    this.#parse = rowParser(path, options);
    this.#parseLabel = labelParser(path, options);
    this.#needsExpect = kind === "case" && !commonExpectOf(draft);
  }

  /** A line of JSON Lines. The loader's parser keeps the order of keys and the digits of long ids. */
  lineRow(number: number, bytes: Buffer): FileRow {
    const at = { file: this.#file, line: number, column: 1 };
    const { limits } = this.#options.draft.settings;
    const parse = (): Value =>
      parseJson({ text: decodeText(bytes, "This row") }, new LoadLimits(limits));
    return {
      number,
      at,
      content: () => this.contentOf(bytes.toString().trim()),
      read: () => atRow(at, () => this.read(parse())),
    };
  }

  /** What a batch hashes of a row. The same text is another row under other mappings. */
  contentOf(text: string): string {
    return [text, ...(this.#options.columns ?? [])].join("\n");
  }

  /** Whether an object has values for a request, and so is a row and not a file's wrapper. */
  isRow(object: Dict): boolean {
    return this.#isLabel(object) || hasRequestPart(this.#arrange(object).parts);
  }

  read(value: Value): Row {
    const { kind } = this.#options;
    const object = value.kind === "dict" ? value : EMPTY_DICT;
    if (this.#isLabel(object)) {
      this.#listUnused([...object.entries.keys()].filter((key) => !LABEL_KEYS.includes(key)));
      return this.#parseLabel(object);
    }
    const { parts, unused, missing } = this.#arrange(object);
    checkKeys([...parts.entries.keys(), ...unused], kind);
    if (!hasRequestPart(parts)) this.#refuseWithoutInput(object, unused);
    if (this.#needsExpect && !parts.entries.has("expect")) this.#hintAtExpect(object, unused);
    this.#listUnused(unused);
    this.#listMissing(missing);
    return {
      ...this.#parse(parts),
      keys: [...object.entries.keys()],
    };
  }

  /** A user who names the keys of a file says how to read it, even if its rows look like labels. */
  #isLabel(object: Dict): boolean {
    const { kind, onlyLabels } = this.#options;
    if (onlyLabels) return true;
    return kind === "case" && this.#columns.mappings.length === 0 && isLabel(object);
  }

  #arrange(object: Dict): Arranged {
    const { kind } = this.#options;
    const keys = [...object.entries.keys()];
    const placed: PlacedValue[] = [];
    const missing: string[] = [];
    const mappedKeys = new Set<string>();
    for (const { header, target } of this.#columns.mappings) {
      const path = findSpelling(header, keys) ?? header;
      const value = lookup(object, path);
      if (value) placed.push({ target, value });
      else missing.push(header);
      mappedKeys.add(keys.includes(path) ? path : path.replace(/[.[].*/, ""));
    }

    const known: [string, Value][] = [];
    const unused: string[] = [];
    for (const key of keys.filter((name) => !mappedKeys.has(name))) {
      const value = child(object, key) as Value;
      const isReplaced = this.#columns.mappings.some(({ target }) => target.join(".") === key);
      if (KNOWN_KEYS[kind].includes(key) && !isReplaced) {
        known.push([key, value]);
        continue;
      }
      const target = this.#columns.targetOfKey(key, (part) => this.#takesPart(object, part));
      if (!target) unused.push(key);
      // A flat row has null where a sheet has an empty cell.
      else if (!isNull(value) || target[0] === "expect") placed.push({ target, value });
    }
    const parts = placed.length > 0 ? mergeMaps(dictOf(known), nestValues(placed)) : dictOf(known);
    return { parts: parts as Dict, unused, missing };
  }

  /** A key such as a field's name gives a part only in a row that does not spell that part out. */
  #takesPart(object: Dict, part: string): boolean {
    if (object.entries.has(part)) return false;
    if (this.#options.kind === "case") return true;
    return part !== "expect" && !object.entries.has("input") && !object.entries.has("args");
  }

  #refuseWithoutInput(object: Dict, unused: readonly string[]): never {
    const named = this.#columns.mappings.find(({ target }) => isRequestPart(target[0]));
    if (named)
      fail(
        "invalid-value",
        `This row has no value under "${named.header}".`,
        `Its keys are ${quoteAll([...object.entries.keys()])}.`,
      );
    const mapping = inputMapping(asColumns(object, unused)) ?? "input=KEY";
    const hint = unused.length > 0 ? `, or name the input's key with \`columns\` "${mapping}"` : "";
    return fail(
      "invalid-value",
      "This row has neither input nor args.",
      `Write each row as {"input": ..., "args": {...}}${hint}.`,
    );
  }

  /** Throws if a row that expects nothing has a key that seems to hold its label. */
  #hintAtExpect(object: Dict, unused: readonly string[]): void {
    const mapping = expectMapping(asColumns(object, unused), this.#columns.expectedShapes);
    if (mapping === undefined) return;
    fail(
      "invalid-case",
      "This row expects nothing.",
      `Give it an expect, or name that key with \`columns\` "${mapping}".`,
    );
  }

  #listMissing(keys: readonly string[]): void {
    for (const key of keys.filter((one) => !this.#listed.has(one))) {
      this.#listed.add(key);
      this.#options.note?.(`${this.#file}: a row has no key "${key}", which \`columns\` names.`);
    }
  }

  #listUnused(keys: readonly string[]): void {
    const { kind, note } = this.#options;
    // A batch says itself that it does not check what a row expects.
    const isNew = (key: string): boolean =>
      !this.#listed.has(key) && (kind === "case" || !["expect", "expected"].includes(key));
    const fresh = keys.filter(isNew).slice(0, Math.max(0, MAX_KEYS_LISTED - this.#listed.size));
    for (const key of fresh) this.#listed.add(key);
    if (fresh.length > 0) note?.(`${this.#file}: unused keys: ${quoteAll(fresh)}.`);
  }
}

export const quoteAll = (names: readonly string[]): string =>
  names.map((name) => `"${name}"`).join(", ");

const hasRequestPart = (parts: Dict): boolean =>
  [...parts.entries.keys()].some((key) => isRequestPart(key) && nonNullChild(parts, key));

function asColumns(object: Dict, keys: readonly string[]): UnusedColumn[] {
  return keys.map((name) => {
    const value = child(object, name);
    return { name, values: value && isScalar(value) ? [scalarText(value)] : [] };
  });
}
