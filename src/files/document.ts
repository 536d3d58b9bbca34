import { fail } from "../core/errors.js";
import { excerpt, isRecord } from "../core/json.js";
import { exceedsBytes, limitError } from "../core/limits.js";
import { originAt, type Source } from "../core/source.js";
import { suggest } from "../core/suggest.js";
import { type ReadOptions, readSource, sourceOf } from "../io/read.js";
import { child, type Value } from "../value/value.js";
import { Budget } from "./budget.js";
import { parseJson } from "./parse-json.js";
import { parseYaml } from "./parse-yaml.js";

/** A prompt file's text, its path or its file URL. */
export type PromptFileSource = string | URL | { readonly text: string } | { readonly path: string | URL };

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
  const root = (syntax === "json" ? parseJson : parseYaml)(source, budget);
  return { root, source, path, bytes: budget.spent };
}

/** `earlier` is another reading of the same path, which is given back where the text has not changed. */
export function readDocument(
  path: string,
  options: ReadOptions,
  syntax: Syntax = "yaml",
  earlier?: Document,
): Document {
  const named = /\.json5?$/i.test(path) ? "json" : /\.ya?ml$/i.test(path) ? "yaml" : syntax;
  const source = readSource(path, options);
  return earlier?.source.text === source.text ? earlier : parse(source, named, options, path);
}

export function openDocument(input: PromptFileSource, syntax: Syntax, options: ReadOptions): Document {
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
    const count = steps.findLastIndex((_, index) => child(holder, steps.slice(0, index + 1).join("."))) + 1;
    const next = count > 0 ? child(holder, steps.slice(0, count).join(".")) : undefined;
    node =
      next ??
      fail(
        "key-path-not-found",
        `The key path "${keyPath}" has no "${steps[0]}" here.`,
        suggest(steps[0] ?? "", holder.kind === "dict" ? holder.entries.keys() : []),
        holder.origin ?? originAt(source, 0),
      );
    steps = steps.slice(count);
  }
  return node;
}
