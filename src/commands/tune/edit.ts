// Makes a candidate's changes in the text of a prompt file.
import type { Node, Scalar, YAMLMap } from "yaml";
import { tryOrReport } from "../../core/errors.js";
import { isRecord, isSameJson, type Json, type JsonObject, setOwn } from "../../core/json.js";
import { loadYaml } from "../../core/lazy-parsers.cjs";
import { type Document, selectPrompt } from "../../loader/document.js";
import { EXECUTION_BLOCKS } from "../../loader/entries.js";
import { child, type Dict, itemsOf, toJson, type Value } from "../../value/value.js";
import { valueToJsonText } from "../../value/write-json.js";
import {
  commentsIn,
  type EntryPosition,
  entryLines,
  flowList,
  locateEntry,
  sourceTextOf,
  withInline,
  withLines,
} from "./splice.js";

export interface ExamplesChange {
  /** Whether the examples that the file itself lists stay, before `added`. */
  readonly keepsListed: boolean;
  readonly added: readonly Value[];
  readonly asTurns: boolean;
}

export interface PromptChanges {
  readonly examples?: ExamplesChange;
  /** Keys of the output's root, such as `$format`. */
  readonly output: Readonly<Record<string, string | boolean>>;
}

export interface EditedFile {
  readonly document: Document;
  /** The prompt's key path, in a file of several. */
  readonly key: string | undefined;
  /** Whether the output is the agent's, so that a key added to it needs a `$`. */
  readonly isAgentsOutput: boolean;
  parse(text: string): Document;
}

const TURNS = "$turns";
const MAX_FLOW_OUTPUT_LENGTH = 90;

/** The edited document, or `undefined` where the file's layout does not allow the change. */
export function editPrompt(
  file: EditedFile,
  { examples, output }: PromptChanges,
): Document | undefined {
  let document: Document | undefined = file.document;
  for (const [name, value] of Object.entries(output))
    document &&= withOutputKey({ ...file, document }, name, value);
  return document && examples ? withExamples({ ...file, document }, examples) : document;
}

const promptOf = ({ document, key }: EditedFile): Dict => selectPrompt(document, key) as Dict;

/**
 * The map that holds a slot: the prompt itself, or one of its `blocks`. The last one wins, as it
 * does in loading.
 */
function findSlotParent(prompt: Dict, slot: string, blocks: readonly string[]): Dict | undefined {
  let parent: Dict | undefined;
  for (const [name, { value }] of prompt.entries) {
    if (name === slot) parent = prompt;
    else if (blocks.includes(name) && child(value, slot)) parent = value as Dict;
  }
  return parent;
}

/** The examples as the file itself lists them, where more can be added after them. */
export function listedExamples(file: EditedFile): {
  items?: readonly Value[];
  comments: readonly string[];
} {
  const parent = findSlotParent(promptOf(file), "examples", EXECUTION_BLOCKS);
  const value = child(parent, "examples");
  if (!parent || !value) return { comments: [] };
  const position = locateEntry(parent, "examples");
  const list = child(value, TURNS) ?? value;
  const isElsewhere = !position.entry || (list.origin?.span?.start ?? 0) < position.entry.start;
  const isWrapped = child(list, "$verbatim") ?? child(list, "$if");
  const items = isElsewhere || isWrapped ? undefined : itemsOf(list);
  return { items, comments: commentsIn(position, value) };
}

function withExamples(file: EditedFile, change: ExamplesChange): Document | undefined {
  const prompt = promptOf(file);
  const parent = findSlotParent(prompt, "examples", EXECUTION_BLOCKS) ?? prompt;
  const position = locateEntry(parent, "examples");
  const listed = listedExamples(file);
  const kept = change.keepsListed ? (listed.items ?? []) : [];
  const written = position.isFlow
    ? flowExamples(position, kept, change)
    : blockExamples(position, change);
  if (!listed.comments.every((comment) => written.includes(comment))) return undefined;
  const text = position.isFlow
    ? withInline(position, "examples", written)
    : withLines(position, written);
  const items = [...kept, ...change.added].map(toJson);
  return parseIfOnlyChange(
    file,
    text,
    parent,
    "examples",
    change.asTurns ? { [TURNS]: items } : items,
  );
}

/** The value of `examples` in brackets, for JSON or a YAML flow map. */
function flowExamples(
  position: EntryPosition,
  kept: readonly Value[],
  { added, asTurns }: ExamplesChange,
): string {
  const keptItems = kept.map((item) => sourceTextOf(position, item));
  const list = flowList(
    [...keptItems, ...added.map((item) => valueToJsonText(item))],
    position.indent,
  );
  return asTurns ? `{ "${TURNS}": ${list} }` : list;
}

/**
 * The `examples` entry in block style. Only this entry goes through `yaml`'s document API, which
 * would otherwise restyle the rest of the file.
 */
function blockExamples(
  position: EntryPosition,
  { keepsListed, added, asTurns }: ExamplesChange,
): string {
  const { isMap, isScalar, isSeq, parseDocument, visit, YAMLSeq } = loadYaml();
  const entry = parseDocument<YAMLMap, false>(keepsListed ? entryLines(position) : "examples:", {
    intAsBigInt: true,
  });
  const value: unknown = entry.get("examples", true);
  const turns = isMap(value) && value.has(TURNS) ? value : undefined;
  const listed: unknown = turns ? turns.get(TURNS, true) : value;
  const list = isSeq(listed) ? listed : new YAMLSeq();
  if (isScalar(listed) && listed.value === null)
    list.commentBefore = listed.comment ?? listed.commentBefore;
  else if (!isSeq(listed)) list.add(listed);
  list.flow = false;
  for (const example of added) {
    const node = entry.createNode(toOrderedData(example), { aliasDuplicateObjects: false });
    visit(node, { Scalar: (_, scalar) => quoteIfMergeKey(scalar) });
    const output: unknown = isMap(node) ? node.get("output", true) : undefined;
    if (isMap(output) && fitsOnALine(child(example, "output"))) output.flow = true;
    list.add(node);
  }
  if (turns && asTurns) Object.assign(turns, { flow: false }).set(TURNS, list);
  else entry.set("examples", asTurns ? entry.createNode({ [TURNS]: list }) : list);
  if (turns && !asTurns) {
    const key = turns.items[0]?.key as Node | undefined;
    const comments = [
      turns.commentBefore,
      key?.commentBefore,
      key?.comment,
      list.commentBefore,
      turns.comment,
    ];
    list.commentBefore = comments.filter(Boolean).join("\n") || undefined;
  }
  return entry.toString({ lineWidth: 0, verifyAliasOrder: false });
}

function quoteIfMergeKey(scalar: Scalar): void {
  if (scalar.value === "<<") scalar.type = "QUOTE_DOUBLE";
}

/** With Maps, since an object would put keys that look like integers first. */
function toOrderedData(value: Value): unknown {
  if (value.kind === "list") return value.items.map(toOrderedData);
  if (value.kind !== "dict") return toJson(value);
  return new Map([...value.entries].map(([name, entry]) => [name, toOrderedData(entry.value)]));
}

function fitsOnALine(value: Value | undefined): boolean {
  const text = value ? valueToJsonText(value) : "";
  return text.length <= MAX_FLOW_OUTPUT_LENGTH && !text.includes("\\");
}

/**
 * Sets a key inside the output, if this file has the output. An inherited or shared output gets a
 * dotted key instead, such as `output.$native`.
 */
function withOutputKey(
  file: EditedFile,
  name: string,
  value: string | boolean,
): Document | undefined {
  const prompt = promptOf(file);
  const slot = file.isAgentsOutput ? "$output" : "output";
  const inBlock = findSlotParent(
    prompt,
    "output",
    file.isAgentsOutput ? [".agent"] : EXECUTION_BLOCKS,
  );
  const output = child(prompt, slot) ?? child(inBlock, "output");
  const set = (map: Dict, key: string): Document | undefined => {
    const position = locateEntry(map, key);
    return parseIfOnlyChange(
      file,
      withInline(position, key, position.isFlow ? JSON.stringify(value) : String(value)),
      map,
      key,
      value,
    );
  };
  const dotted = `${slot}.${name}`;
  if (output?.kind !== "dict" || prompt.entries.has(dotted)) return set(prompt, dotted);
  const spellings =
    name === "$format" ? ["$output_format", ".output_format", ".format"] : [`.${name.slice(1)}`];
  return (
    set(output, spellings.find((one) => output.entries.has(one)) ?? name) ?? set(prompt, dotted)
  );
}

/**
 * Parses the edited text, if it differs from the file in this one entry only. A YAML anchor could
 * carry the edit to other places.
 */
function parseIfOnlyChange(
  file: EditedFile,
  text: string,
  map: Dict,
  key: string,
  value: Json,
): Document | undefined {
  const places = pathsTo(map, file.document.root);
  const [path] = places;
  if (!path || places.length > 1) return undefined;
  const wanted = toJson(file.document.root);
  const parent = path.reduce<Json | undefined>(
    (node, step) => (isRecord(node) ? node[step] : undefined),
    wanted,
  );
  setOwn(parent as JsonObject, key, value);
  const edited = tryOrReport(
    () => {},
    () => file.parse(text),
  );
  return edited && isSameJson(toJson(edited.root), wanted) ? edited : undefined;
}

function pathsTo(target: Value, node: Value): string[][] {
  if (node === target) return [[]];
  if (node.kind !== "dict") return [];
  return [...node.entries].flatMap(([name, { value }]) =>
    pathsTo(target, value).map((path) => [name, ...path]),
  );
}
