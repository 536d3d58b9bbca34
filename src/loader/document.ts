// Opens a prompt file or its text as a document, and selects one prompt of it.
import { attempt, fail, type Report, raise } from "../core/errors.js";
import { excerpt, isRecord } from "../core/json.js";
import { exceedsBytes, limitError } from "../core/limits.js";
import { originAt, type Source } from "../core/source.js";
import { nearest, suggest } from "../core/suggest.js";
import { child, type Value } from "../value/value.js";
import { isPromptLike, promptKeyPaths } from "./discover.js";
import { afterFrontMatter, foreignError, frontMatterFormat, toolNamed } from "./disk/foreign.js";
import { type ReadOptions, readSource, sourceOf } from "./disk/read.js";
import { Budget } from "./load-limits.js";
import { parseJson } from "./parse-json.js";
import { parseYaml } from "./parse-yaml.js";
import { keysOf, toSlotMap } from "./whose.js";

/** A prompt file's text, its path or its file URL. */
export type PromptFileSource =
  string | URL | { readonly text: string } | { readonly path: string | URL };

export type Syntax = "yaml" | "json";

/** A parsed file: all data so far, with the place of every value. */
export interface Document {
  readonly root: Value;
  readonly source: Source;
  /** Absolute; absent for text. */
  readonly path?: string;
  /** Its size with aliases written out. */
  readonly bytes: number;
}

export const PROMPT_FILE = /\.(?:ya?ml|json5?)$/i;

function parse(source: Source, syntax: Syntax, { limits }: ReadOptions, path?: string): Document {
  const budget = new Budget(limits);
  const nul = source.text.indexOf("\0");
  if (nul >= 0)
    fail(
      "invalid-encoding",
      "The text holds NUL characters, as UTF-16 does when it is read as UTF-8.",
      "Save the file as UTF-8.",
      originAt(source, nul),
    );
  if (hasFrontMatter(source)) throw foreignError(frontMatterFormat(source), originAt(source, 0));
  // A file that is named as another tool's may still be one of ours, and only its keys can show that.
  const tool = toolNamed(source.file);
  const refuse: Report = (error) =>
    raise(tool && error.code === "syntax-error" ? foreignError(tool, originAt(source, 0)) : error);
  const root = attempt(refuse, () =>
    (syntax === "json" ? parseJson : parseYaml)(source, budget),
  ) as Value;
  if (tool && (root.kind !== "dict" || root.entries.has("user")))
    throw foreignError(tool, originAt(source, 0));
  return { root, source, path, bytes: budget.spent };
}

/** A key with its value beside or below it. Prompty's `system:` has its text at the margin. */
const OPENS_MAP = /^[\w$.-]+:(?: +\S|[ \t]*\n+[ -])|^---/;

/** Front matter is followed by text, where YAML of several documents has more YAML. */
function hasFrontMatter(source: Source): boolean {
  const body = afterFrontMatter(source.text)
    ?.replace(/^\s*#.*$/gm, "")
    .trim();
  if (body === undefined) return false;
  const isNamedAsData = source.file === undefined || PROMPT_FILE.test(source.file);
  return !isNamedAsData || (body !== "" && !OPENS_MAP.test(body));
}

export function readDocument(
  path: string,
  options: ReadOptions,
  syntax: Syntax = "yaml",
): Document {
  const named = /\.json5?$/i.test(path) ? "json" : /\.ya?ml$/i.test(path) ? "yaml" : syntax;
  return parse(readSource(path, options), named, options, path);
}

export function openDocument(
  input: PromptFileSource,
  syntax: Syntax,
  options: ReadOptions,
): Document {
  const isPath =
    input instanceof URL ||
    (typeof input === "string" && PROMPT_FILE.test(input.slice(-6)) && !/[\n\r]|: /.test(input));
  const { text, path } = isPath
    ? { path: input, text: undefined }
    : isRecord(input)
      ? (input as { text?: unknown; path?: string | URL })
      : { text: input, path: undefined };
  if (path instanceof URL && path.protocol !== "file:")
    fail("invalid-value", `${path} is not a file URL.`, "Fetch it yourself, and pass { text }.");
  if (path !== undefined) return readDocument(options.disk.resolve(path), options, syntax);
  if (typeof text !== "string")
    fail(
      "invalid-value",
      `${excerpt(input)} is not a prompt file.`,
      "Pass its text, its path, a file URL, { text } or { path }.",
    );
  if (exceedsBytes(text, options.limits.promptFileBytes))
    throw limitError("promptFileBytes", options.limits, "The prompt's text");
  return parse(sourceOf(text), syntax, options);
}

/** The prompt at a path such as `support.triage`. A key may itself hold dots. */
export function selectPrompt({ root, source }: Document, keyPath: string | undefined): Value {
  let node = root;
  for (let steps = keyPath ? String(keyPath).split(".") : []; steps.length > 0; ) {
    const holder = node;
    const count =
      steps.findLastIndex((_, index) => child(holder, steps.slice(0, index + 1).join("."))) + 1;
    const next = count > 0 ? child(holder, steps.slice(0, count).join(".")) : undefined;
    node =
      next ??
      fail(
        "key-path-not-found",
        `The key path "${keyPath}" has no "${steps[0]}" here.`,
        suggestKeyPath(String(keyPath), root) ?? suggest(steps[0] ?? "", keysOf(holder)),
        holder.origin ?? originAt(source, 0),
      );
    steps = steps.slice(count);
  }
  return toSlotMap(node);
}

/** The whole path of the prompt that was probably meant, whether steps are misspelt or left out. */
function suggestKeyPath(typed: string, root: Value): string | undefined {
  const paths = promptKeyPaths(root).filter((path) => path !== undefined);
  if (paths.length === 0)
    return isPromptLike(root) ? "This file is one prompt, so give no key path." : undefined;
  const lastStep = (path: string): string => path.slice(path.lastIndexOf(".") + 1);
  const name = nearest(lastStep(typed), paths.map(lastStep));
  const namesakes = paths.filter((path) => lastStep(path) === name);
  const candidates = namesakes.length > 0 ? namesakes : paths;
  return namesakes.length === 1 ? `Did you mean "${namesakes[0]}"?` : suggest(typed, candidates);
}
