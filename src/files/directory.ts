import { fail, raise } from "../core/errors.js";
import { DEFAULT_LIMITS } from "../core/limits.js";
import { confine, defaultRoot } from "../io/confine.js";
import { localDisk as disk, displayPath, onDisk } from "../io/read.js";
import { Prompt, promptFromFile } from "../prompts/prompt.js";
import type { ReadDirectory, Registered } from "../prompts/registry.js";
import { child, dictOf, type List, type Value } from "../value/value.js";
import { isPromptLike } from "./discover.js";
import { type Document, PROMPT_FILE, readDocument } from "./document.js";
import { loadPrompt } from "./load.js";

const OPTIONS = { disk, limits: DEFAULT_LIMITS };

/** The prompts in a folder. Files that are plainly not prompts are passed over. */
export const readDirectory: ReadDirectory = (named) => {
  const folder = disk.resolve(named);
  const entries = onDisk(folder, disk, () => disk.list(folder)).flatMap((file): [string, Registered][] => {
    const isMarkdown = /\.(?:md|markdown)$/i.test(file);
    if (!(isMarkdown || PROMPT_FILE.test(file))) return [];
    const path = confine(file, { disk, root: folder });
    const root = defaultRoot(disk.resolve("any", folder), disk);
    const prompt = isMarkdown ? promptFromFile(path, "user") : promptIn(readDocument(path, OPTIONS), root);
    return prompt ? [[file.replace(/\.\w+$/, ""), { prompt, from: displayPath(path, disk) }]] : [];
  });
  return entries.length > 0
    ? entries
    : fail(
        "file-not-found",
        `${displayPath(folder, disk)} holds no prompt.`,
        "Check the folder; it is searched for YAML, JSON and Markdown files.",
      );
};

/** A file of nothing but text or messages is a `Prompt`; one with slots is loaded when it is used. */
function promptIn(document: Document, root: string): Registered["prompt"] | undefined {
  const { root: top, path = "" } = document;
  const messages: Value | undefined = top.kind === "dict" ? child(top, "messages") : top;
  const isMessages =
    messages?.kind === "list"
      ? child(messages.items[0], "role") !== undefined
      : messages?.kind === "data" && typeof messages.value === "string";
  if (!isMessages) return isPromptLike(top) ? { path, root } : undefined;
  const [assignment] = loadPrompt(
    { ...document, root: dictOf([["prompt", messages]], top.origin) },
    { ...OPTIONS, root, report: raise },
  ).assignments;
  return new Prompt(assignment?.value as List);
}
