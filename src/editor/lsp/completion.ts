// Offers what may be typed at the cursor: keys, types, choices, placeholders, models and paths.
import { basename, dirname } from "node:path";
import { type CompletionItem, CompletionItemKind as Kind } from "vscode-languageserver";
import { isHidden } from "../../loader/disk/walk.js";
import { PROMPT_FILE } from "../../loader/document.js";
import { TYPE_NAMES } from "../../output/shape/type-tokens.js";
import { CONFIG_FILE } from "../../project/config/config.js";
import type { ProjectPrompt } from "../../project/project.js";
import { MODEL_SLOT } from "../../slots/definitions/model.js";
import {
  type Cursor,
  lastKeyOf,
  loadLeniently,
  namesFile,
  placeOf,
  rangeOf,
  resolveWritten,
} from "./cursor.js";
import { choicesAt, descriptionAt, isTypeAt, keysAt } from "./key-schemas.js";
import { argumentNames, namesAt, pointerNames } from "./prompt-names.js";
import { type Step, scalarsIn, typedScalar, type WrittenScalar } from "./scalars.js";

/** The scalar that is being typed, with its path inside its prompt. */
interface Typing extends Cursor {
  readonly typed: WrittenScalar;
  readonly path: readonly Step[];
  readonly prompt: ProjectPrompt | undefined;
}

/** `${cust` or `$<cust`, at the end of the text before the cursor. */
const OPEN_PLACEHOLDER = /\$([{<]) *([\p{L}\p{N}\p{M}_.-]{0,200})$/u;
/** The last word of a type: `li`, or that of `list[st` or `int | No`, but none of a sentence. */
const TYPE_WORD = /^(?!.*Literal\[[^\]]*$)(?:\w+(?:[[\]]|, ?| ?\| ?)+)*(\w*)$/;
const LONGEST_TYPE = 200;

export async function complete(cursor: Cursor): Promise<CompletionItem[]> {
  const text = cursor.document.getText();
  const typed = typedScalar(text, cursor.offset);
  const place = typed && placeOf(cursor, typed.path);
  if (!typed || !place) return [];
  const prompt = await loadLeniently(cursor, place.key);
  const typing = { ...cursor, typed, path: place.path, prompt };

  const [, bracket, name] = OPEN_PLACEHOLDER.exec(typed.text) ?? [];
  if (name !== undefined) return placeholders(typing, name, bracket === "{" ? "}" : ">");
  if (typed.text.includes("\n")) return [];
  return [
    ...(typed.role === "value" ? [] : keys(typing)),
    ...(typed.role === "key" ? [] : values(typing)),
  ];
}

/** An item that puts `newText` in place of `replaced`, which ends at the cursor. */
function item(
  cursor: Cursor,
  kind: Kind,
  label: string,
  replaced: string,
  newText = label,
): CompletionItem {
  const range = rangeOf(cursor, cursor.offset - replaced.length, cursor.offset);
  return { label, kind, textEdit: { range, newText } };
}

const textAfter = ({ document, offset }: Cursor): string => document.getText().slice(offset);

/** A text as it must be written to stay text, unless the user has opened a quote already. */
function spell({ typed, file }: Typing, text: string): string {
  if (typed.isQuoted) return text;
  const isPlain =
    /^[\p{L}$._][\p{L}\p{N} $._/-]*$/u.test(text) && !/^(?:true|false|null)$/i.test(text);
  return isPlain && !/\.json5?$/i.test(file) ? text : JSON.stringify(text);
}

function placeholders(typing: Typing, name: string, closer: string): CompletionItem[] {
  const { prompt, path } = typing;
  const isData = path[0] === ".samples" || path.includes("$verbatim");
  if (!prompt || isData) return [];
  const isClosed = /^[\p{L}\p{N}_.-]*[}>]/u.test(textAfter(typing));
  const offer = (kind: Kind, label: string): CompletionItem =>
    item(typing, kind, label, name, isClosed ? label : label + closer);
  // A closed placeholder makes an argument of what has been typed so far.
  const others = argumentNames(prompt).filter((one) => one !== name);
  return [
    ...others.map((one) => offer(Kind.Variable, one)),
    ...pointerNames(prompt).map((one) => offer(Kind.Reference, one)),
  ];
}

function keys(typing: Typing): CompletionItem[] {
  const { typed, path, prompt, document } = typing;
  if (typed.text.includes(" ")) return [];
  const here = JSON.stringify(typed.path);
  const siblings = scalarsIn(document.getText())
    .filter(({ role, start }) => role === "key" && start !== typed.start)
    .filter((other) => JSON.stringify(other.path) === here)
    .map(({ text }) => text);
  // A word that starts a sentence or a field's name should not bring up the directives.
  const mayBeDirective = typed.text === "" || typed.text.startsWith("$");
  const needsColon = !typed.isQuoted && !/^[\w$.]*:/.test(textAfter(typing));
  return [...keysAt(path), ...(prompt ? namesAt(prompt, path).keys : [])]
    .filter((key) => !siblings.includes(key) && (mayBeDirective || !key.startsWith("$")))
    .map((key) => ({
      ...item(
        typing,
        Kind.Property,
        key,
        typed.text,
        spell(typing, key) + (needsColon ? ": " : ""),
      ),
      documentation: descriptionAt([...path, key]),
    }));
}

function values(typing: Typing): CompletionItem[] {
  const { typed, path, prompt, project } = typing;
  if (namesFile(path)) return paths(typing);
  if (isTypeAt(path)) return types(typing);
  const models = path[0] === MODEL_SLOT ? [...(project.config?.models.keys() ?? [])] : [];
  const choices = [...models, ...choicesAt(path), ...(prompt ? namesAt(prompt, path).values : [])];
  return choices.map((choice) => {
    const newText = typeof choice === "string" ? spell(typing, choice) : String(choice);
    return item(typing, Kind.EnumMember, String(choice), typed.text, newText);
  });
}

function types(typing: Typing): CompletionItem[] {
  const { text } = typing.typed;
  const word = text.length > LONGEST_TYPE ? undefined : TYPE_WORD.exec(text)?.[1];
  if (word === undefined) return [];
  return TYPE_NAMES.map((name) => {
    const newText = word === text ? spell(typing, name) : name;
    return item(typing, Kind.TypeParameter, name, word, newText);
  });
}

function paths(typing: Typing): CompletionItem[] {
  const { typed, path, file, project } = typing;
  const { disk } = project;
  const started = typed.text.slice(typed.text.lastIndexOf("/") + 1);
  const folder = resolveWritten(typing, typed.text.slice(0, typed.text.length - started.length));
  if (folder === undefined || disk.kindOf(folder) !== "folder") return [];
  return disk.entries(folder).flatMap(({ name }) => {
    const isItself = folder === dirname(file) && name === basename(file);
    if (isItself || isHidden(name) || name === "node_modules" || name === CONFIG_FILE) return [];
    if (disk.kindOf(disk.resolve(name, folder)) === "folder")
      return item(typing, Kind.Folder, `${name}/`, started);
    const fits = lastKeyOf(path) !== ".extends" || PROMPT_FILE.test(name);
    return fits ? item(typing, Kind.File, name, started) : [];
  });
}
