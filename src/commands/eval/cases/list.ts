// The rows of a JSON or YAML file: a list, which may stand under a key.
import { fail, PromptError } from "../../../core/errors.js";
import { locate } from "../../../core/source.js";
import { suggestName } from "../../../core/suggest.js";
import { type Document, readDocument } from "../../../loader/document.js";
import { type Dict, isNull, itemsOf, type List, lookup, type Value } from "../../../value/value.js";
import { valueToJsonText } from "../../../value/write-json.js";
import { ObjectRows, quoteAll } from "./object-rows.js";
import { atRow, type FileRow, type RowFileOptions } from "./row.js";

/** `file` is what messages call the file at `path`. */
export function listRows(path: string, file: string, options: RowFileOptions): FileRow[] {
  const document = readList(path, file, options);
  const { root, source } = document;
  const rows = new ObjectRows(path, file, options);
  const toRow = (item: Value, index: number): FileRow => {
    const at = locate(item.origin) ?? { file, line: 1, column: 1 };
    return {
      number: index + 1,
      at,
      content: () => rows.contentOf(item === root ? source.text.trim() : valueToJsonText(item)),
      read: () => atRow(at, () => rows.read(item)),
    };
  };
  const found = rowsIn(document, rows, file, options);
  return (found?.kind === "dict" ? [found] : itemsOf(found)).map(toRow);
}

/** The file's list of rows, or its only row. An empty file has neither. */
export function findRowList(
  path: string,
  file: string,
  options: RowFileOptions,
): List | Dict | undefined {
  return rowsIn(readList(path, file, options), new ObjectRows(path, file, options), file, options);
}

function rowsIn(
  { root, source }: Document,
  rows: ObjectRows,
  file: string,
  options: RowFileOptions,
): List | Dict | undefined {
  if (isNull(root)) return undefined;
  // A single line of JSON Lines may be named .json too.
  const isOneLine = /^\{.*\}$/.test(source.text.trim());
  const isOneRow = isOneLine && root.kind === "dict" && rows.isRow(root);
  if (isOneRow && options.listKey === undefined) return root;
  return findList(root, file, options);
}

function readList(path: string, file: string, { disk, draft }: RowFileOptions): Document {
  const { limits } = draft.settings;
  try {
    return readDocument(path, {
      disk,
      limits: { ...limits, promptFileBytes: limits.expandedBytes },
    });
  } catch (error) {
    if (!(error instanceof PromptError && error.code === "limit-exceeded")) throw error;
    return fail(
      "limit-exceeded",
      `${file} is too large or too deep to read as one list.`,
      "Write it as JSON Lines.",
    );
  }
}

function findList(root: Value, file: string, { listKey, note }: RowFileOptions): List {
  const lists = new Map(listsOfObjects(root, []));
  if (listKey !== undefined) {
    const named = lookup(root, listKey);
    if (named?.kind === "list") return named;
    const problem = `${file} has no list under "${listKey}".`;
    return fail("invalid-value", problem, suggestName(listKey, lists.keys()), root.origin);
  }
  if (root.kind === "list") return root;

  const [first, second] = lists;
  if (!first)
    fail(
      "invalid-value",
      `${file} is not a list.`,
      "Write a list of { id, input, args, expect }, with one object for each row.",
      root.origin,
    );
  const [key, only] = first;
  if (second)
    fail(
      "invalid-value",
      `${file} has lists under several keys: ${quoteAll([...lists.keys()])}.`,
      `Choose one, as with \`listKey: ${key}\`.`,
      root.origin,
    );
  note?.(`${file}: the list under "${key}" is read; the rest of the file is unused.`);
  return only;
}

/** Each list of objects below a map, by its key path. */
function* listsOfObjects(value: Value, steps: readonly string[]): Generator<[string, List]> {
  if (value.kind === "list" && value.items[0]?.kind === "dict") yield [steps.join("."), value];
  if (value.kind !== "dict") return;
  for (const [key, entry] of value.entries) yield* listsOfObjects(entry.value, [...steps, key]);
}
