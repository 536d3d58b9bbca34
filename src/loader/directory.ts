// Reads a folder of prompts for a registry.

import { fail, PromptError, throwError, tryOrReport } from "../core/errors.js";
import { DEFAULT_LIMITS } from "../core/limits.js";
import { originAt } from "../core/source.js";
import { Prompt, singleMessage } from "../prompts/prompt.js";
import type { RegistryEntry } from "../prompts/registry.js";
import { compileText } from "../value/parse-placeholders.js";
import { child, dictOf, type List, stringOf, type Value } from "../value/value.js";
import { plainMessages, toSlotMap } from "./detect-format.js";
import { isPromptLike } from "./discover.js";
import { confine, defaultRoot } from "./disk/confine.js";
import { localDisk as disk } from "./disk/local-disk.js";
import { displayPath, readSource, wholeOrigin } from "./disk/read.js";
import { type WalkedFile, walk } from "./disk/walk.js";
import { type Document, PROMPT_FILE, readDocument } from "./document.js";
import { foreignError, formatByExtension, refuseForeignText } from "./foreign-formats.js";
import type { Host } from "./host.js";
import { loadPrompt } from "./load-prompt.js";

const OPTIONS = { disk, limits: DEFAULT_LIMITS };
const MARKDOWN_FILE = /\.(?:md|markdown)$/i;

/**
 * The prompts in a folder, by name. Files that are plainly not prompts are skipped, and a file in
 * another tool's format is listed with its error.
 */
export function readDirectory(
  named: string | URL,
  host: Host,
): [string, RegistryEntry | PromptError][] {
  const folder = disk.resolve(named);
  const entries = walk(folder, disk).flatMap((file): [string, RegistryEntry | PromptError][] => {
    const entry = entryFor(file, folder, host);
    return entry ? [[file.name.replace(/\.\w+$/, ""), entry]] : [];
  });
  const errors = entries.flatMap(([, entry]) => (entry instanceof PromptError ? [entry] : []));
  if (entries.length > errors.length) return entries;
  if (errors[0]) throw errors[0];
  return fail(
    "file-not-found",
    `${displayPath(folder, disk)} holds no prompt.`,
    "Check the folder; it is searched for YAML, JSON and Markdown files.",
  );
}

/** A text file as a prompt of one message. */
export function promptFromFile(path: string | URL, role: string): Prompt {
  const source = refuseForeignText(readSource(disk.resolve(path), OPTIONS));
  return new Prompt(singleMessage(role, compileText(source.text, wholeOrigin(source))));
}

function entryFor(
  { name, path: walked, isBehindLink }: WalkedFile,
  folder: string,
  host: Host,
): RegistryEntry | PromptError | undefined {
  const format = formatByExtension(name);
  if (format)
    return foreignError(format, originAt({ file: displayPath(walked, disk), text: "" }, 0));
  if (!(MARKDOWN_FILE.test(name) || PROMPT_FILE.test(name))) return undefined;
  let deferredError: PromptError | undefined;
  // A foreign or linked file must not keep an app from starting. Its error is thrown when the
  // prompt is asked for.
  const deferError = (error: PromptError): void => {
    if (error.code !== "foreign-file" && !isBehindLink) throw error;
    deferredError = error;
  };
  const entry = tryOrReport(deferError, () => {
    const path = confine(name, { disk, root: folder });
    // The root that any file directly in the folder would get.
    const root = defaultRoot(disk.resolve("any", folder), disk);
    const prompt = MARKDOWN_FILE.test(name)
      ? promptFromFile(path, "user")
      : promptIn(readDocument(path, OPTIONS), root, host);
    return prompt && { prompt, from: displayPath(path, disk) };
  });
  return entry ?? deferredError;
}

/** A file of only text or messages is a `Prompt`. A file with slots is loaded when it is used. */
function promptIn(
  document: Document,
  root: string,
  host: Host,
): RegistryEntry["prompt"] | undefined {
  const { root: top, path = "" } = document;
  const messages = plainMessages(top) ?? plainText(top);
  if (!messages) return isPromptLike(toSlotMap(top)) ? { path, root } : undefined;
  const [assignment] = loadPrompt(
    { ...document, root: dictOf([["prompt", messages]], top.origin) },
    { ...OPTIONS, host, root, report: throwError },
  ).assignments;
  return new Prompt(assignment?.value as List);
}

/** The text of a file that is one string, or whose `messages` is one. */
function plainText(top: Value): Value | undefined {
  const text = top.kind === "dict" ? child(top, "messages") : top;
  return stringOf(text) !== undefined && !isPromptLike(top) ? text : undefined;
}
