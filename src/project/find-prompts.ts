// The prompts in the files that a command's paths stand for.

import { attempt, fail, type PromptError } from "../core/errors.js";
import { isPromptKey, promptKeyPaths, SCHEMA_FILE } from "../loader/discover.js";
import { toolWithKeys } from "../loader/disk/foreign.js";
import { displayPath, onDisk } from "../loader/disk/read.js";
import type { Document } from "../loader/document.js";
import { otherToolOf, plainMessages } from "../loader/whose.js";
import { groupBy } from "./collections.js";
import { type FileSearch, findFiles, type Skipped } from "./find-files.js";
import { keysIn, outlineOf, roughText } from "./outline.js";
import { printableLine } from "./printable.js";
import type { Project } from "./project.js";

const MODELINE = /^#.*prompt\.schema\.json/m;
const NO_PROMPT = "no prompt found";
export const TOO_LARGE = "too large for a prompt";
const MOST_NAMED = 8;

export interface FoundPrompt {
  /** The file, then `#` and the key path in a file of several. */
  readonly name: string;
  readonly file: string;
  readonly key: string | undefined;
  readonly document: Document;
}

interface Search extends FileSearch {
  /** Files that are prompts whatever they look like now, as they were read elsewhere. */
  readonly known?: ReadonlyMap<string, Document>;
}

/** A file's document, or why it is skipped. */
type Reading = Document | string;

export function noPrompts(paths: readonly string[], skipped: readonly Skipped[]): never {
  const place = paths.filter((path) => path !== ".").join(", ") || "this folder";
  const notes = skipNotes(skipped).map((note) => ` ${note}`);
  return fail(
    "file-not-found",
    `There is no prompt file in ${place}.${notes.join("")}`,
    "Give the folder that holds your .yaml or .json prompts; a file or folder that you name is always read.",
  );
}

/** One sentence for each reason to skip, with the first few names. */
export function skipNotes(skipped: readonly Skipped[]): string[] {
  return [...groupBy(skipped, ({ reason }) => reason)].map(([reason, group]) => {
    const files = [...new Set(group.map(({ file }) => file))].sort();
    const rest = files.length > MOST_NAMED ? ` and ${files.length - MOST_NAMED} more` : "";
    return printableLine(
      `Passed over (${reason}): ${files.slice(0, MOST_NAMED).join(", ")}${rest}.`,
    );
  });
}

/** The prompts below the paths, a file at a time. In a folder, files that are plainly not prompts are skipped. */
export function* findPrompts(
  project: Project,
  paths: readonly string[],
  report: (error: PromptError, file: string) => void,
  search: Search = {},
): Generator<FoundPrompt> {
  for (const [path, isGiven] of findFiles(project, paths, search)) {
    const file = displayPath(path, project.disk);
    const earlier = search.known?.get(file);
    const reading = attempt(
      (error) => report(error, file),
      () => (isGiven || earlier ? project.readAgain(path, earlier) : readIfPrompt(path, project)),
    );
    if (typeof reading === "string") search.skipped?.({ file, reason: reading });
    if (typeof reading !== "object") continue;
    const keys = new Set(promptKeyPaths(reading.root));
    for (const key of keys.size > 0 ? keys : [undefined])
      yield { name: key === undefined ? file : `${file}#${key}`, file, key, document: reading };
  }
}

function readIfPrompt(path: string, project: Project): Reading {
  const { disk, settings } = project;
  const isHuge = onDisk(path, disk, () => disk.size(path)) > 4 * settings.limits.promptFileBytes;
  if (isHuge) return TOO_LARGE;
  const text = roughText(onDisk(path, disk, () => disk.read(path)));
  if (MODELINE.test(text)) return project.read(path);
  if (!text.includes(SCHEMA_FILE) && !hasPromptKey(text)) return toolIn(text) ?? NO_PROMPT;
  const document = attempt(
    (error) => {
      // The mistake matters only in a file that was meant as a prompt.
      if (error.code !== "foreign-file" && promptKeyPaths(outlineOf(text)).length > 0) throw error;
    },
    () => project.read(path),
  );
  if (!document) return "not readable as YAML or JSON";
  if (promptKeyPaths(document.root).length > 0) return document;
  return (
    otherToolOf(document.root)?.what ??
    (plainMessages(document.root) ? "only a list of messages" : NO_PROMPT)
  );
}

function hasPromptKey(text: string): boolean {
  for (const key of keysIn(text)) if (isPromptKey(key)) return true;
  return false;
}

function toolIn(text: string): string | undefined {
  const keys = new Set(keysIn(text));
  return toolWithKeys((key) => keys.has(key))?.what;
}
