// Finds the prompts in files, folders and globs, and tells them from other YAML and JSON.
import { fail, type PromptError, tryOrReport } from "../core/errors.js";
import { detectForeignFormat, plainMessages } from "../loader/detect-format.js";
import { isPromptKey, promptKeyPaths, SCHEMA_FILE } from "../loader/discover.js";
import { displayPath, withFileErrors } from "../loader/disk/read.js";
import type { Document } from "../loader/document.js";
import { formatByKeys } from "../loader/foreign-formats.js";
import { type FileSearch, findFiles, type Skipped } from "./find-files.js";
import { decodeLeniently, parseOutline, scanKeys } from "./outline.js";
import type { Project } from "./project.js";
import { describeSkipped } from "./skipped.js";

/** The comment that gives an editor the prompt schema. It marks a file as a prompt. */
const MODELINE = /^#.*prompt\.schema\.json/m;
const NO_PROMPT = "no prompt found";
export const TOO_LARGE = "too large for a prompt";

export interface FoundPrompt {
  /** The file, then `#` and the key path in a file of several. */
  readonly name: string;
  readonly file: string;
  readonly key: string | undefined;
  readonly document: Document;
}

interface PromptSearch extends FileSearch {
  /** Files that held prompts in another version. They are read as prompts whatever they hold. */
  readonly known?: ReadonlyMap<string, Document>;
}

type SkipReason = string;

/** Throws the error for a search that found no prompt. */
export function failNoPrompts(paths: readonly string[], skipped: readonly Skipped[]): never {
  const place = paths.filter((path) => path !== ".").join(", ") || "this folder";
  const notes = describeSkipped(skipped).map((note) => ` ${note}`);
  return fail(
    "file-not-found",
    `There is no prompt file in ${place}.${notes.join("")}`,
    "Give the folder that holds your .yaml or .json prompts; a file or folder that you name is always read.",
  );
}

/**
 * Finds the prompts below the paths, one file at a time. A file that is named is always read.
 * So is every file that the config's `prompts` cover. In other folders, files that are plainly not
 * prompts are skipped. With no paths, the whole project is searched.
 */
export function* findPrompts(
  project: Project,
  paths: readonly string[],
  report: (error: PromptError, file: string) => void,
  search: PromptSearch = {},
): Generator<FoundPrompt> {
  for (const [path, isNamed] of findFiles(project, paths, search)) {
    const file = displayPath(path, project.disk);
    const earlier = search.known?.get(file);
    const isPrompt = isNamed || earlier !== undefined || project.isListedAsPrompt(path);
    const reading = tryOrReport(
      (error) => report(error, file),
      () => (isPrompt ? project.readAgain(path, earlier) : readIfPrompt(path, project)),
    );
    if (typeof reading === "string") search.skipped?.({ file, reason: reading });
    else if (reading) yield* promptsIn(reading, file);
  }
}

function promptsIn(document: Document, file: string): FoundPrompt[] {
  const keys = [...new Set(promptKeyPaths(document.root))];
  if (keys.length === 0) return [{ name: file, file, key: undefined, document }];
  return keys.map((key) => {
    const name = key === undefined ? file : `${file}#${key}`;
    return { name, file, key, document };
  });
}

/** Parses a file that looks like a prompt. For any other, it returns the reason to skip it. */
export function readIfPrompt(path: string, project: Project): Document | SkipReason {
  const { disk, settings } = project;
  const isHuge =
    withFileErrors(path, disk, () => disk.size(path)) > 4 * settings.limits.promptFileBytes;
  if (isHuge) return TOO_LARGE;
  const text = decodeLeniently(withFileErrors(path, disk, () => disk.read(path)));
  if (MODELINE.test(text)) return project.read(path);
  if (!text.includes(SCHEMA_FILE) && !hasPromptKey(text)) return findOtherTool(text) ?? NO_PROMPT;
  const document = tryOrReport(
    (error) => {
      // A syntax error matters only in a file that was meant as a prompt.
      if (error.code !== "foreign-file" && promptKeyPaths(parseOutline(text)).length > 0)
        throw error;
    },
    () => project.read(path),
  );
  if (!document) return "not readable as YAML or JSON";
  if (promptKeyPaths(document.root).length > 0) return document;
  return (
    detectForeignFormat(document.root)?.what ??
    (plainMessages(document.root) ? "only a list of messages" : NO_PROMPT)
  );
}

function hasPromptKey(text: string): boolean {
  for (const key of scanKeys(text)) if (isPromptKey(key)) return true;
  return false;
}

/** Names the other tool whose file this is, judging by its keys. */
function findOtherTool(text: string): string | undefined {
  const keys = new Set(scanKeys(text));
  return formatByKeys((key) => keys.has(key))?.what;
}
