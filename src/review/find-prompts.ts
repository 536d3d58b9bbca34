import picomatch from "picomatch";
import { attempt, fail, type PromptError, type Report } from "../core/errors.js";
import { promptKeyPaths } from "../files/discover.js";
import { type Document, PROMPT_FILE } from "../files/document.js";
import type { Disk } from "../io/disk.js";
import { displayPath, onDisk } from "../io/read.js";
import { mayHoldPrompts } from "./sniff.js";
import type { Workspace } from "./workspace.js";

const MODELINE = /^#.*prompt\.schema\.json/m;

export interface FoundPrompt {
  /** The file, then `#` and the key path in a file of several. */
  readonly name: string;
  readonly file: string;
  readonly key: string | undefined;
  readonly document: Document;
}

interface Search {
  /** Gets the paths that hold nothing. */
  missing?(path: string): void;
  /** Files that are prompts whatever they look like now, as they were read elsewhere. */
  readonly known?: ReadonlyMap<string, Document>;
  passedOver?(file: string): void;
}

/** Each file below the paths, and whether it was named itself. `missing` gets the paths that hold nothing. */
function filesBelow(paths: readonly string[], disk: Disk, missing: (path: string) => void): Map<string, boolean> {
  const files = new Map<string, boolean>();
  for (const path of paths.length > 0 ? paths : ["."]) {
    const absolute = disk.resolve(path);
    const kind = disk.kindOf(absolute);
    const { base, glob } = kind ? { base: path, glob: "" } : picomatch.scan(path);
    const folder = disk.resolve(base);
    if (kind === "file") files.set(absolute, true);
    else if (disk.kindOf(folder) !== "folder") missing(path);
    else {
      const matches = picomatch(glob || "**");
      const found = onDisk(folder, disk, () => disk.list(folder)).filter(
        (file) => PROMPT_FILE.test(file) && matches(file),
      );
      for (const file of found.map((name) => disk.resolve(name, folder))) files.set(file, files.get(file) ?? false);
    }
  }
  return files;
}

export function notFound(path: string): never {
  return fail("file-not-found", `${path} was not found.`, "Give a prompt file, a folder or a glob.");
}

export function noPrompts(paths: readonly string[]): never {
  return fail(
    "file-not-found",
    `There is no prompt file in ${paths.join(", ") || "this folder"}.`,
    "Give the folder that holds your .yaml or .json prompts; dot folders are searched only when named.",
  );
}

/** The prompts below the paths, a file at a time. In a folder, files that are plainly not prompts are passed over. */
export function* findPrompts(
  workspace: Workspace,
  paths: readonly string[],
  report: (error: PromptError, file: string) => void,
  { missing = notFound, known, passedOver }: Search = {},
): Generator<FoundPrompt> {
  const { disk, settings } = workspace;
  for (const [path, isGiven] of filesBelow(paths, disk, missing)) {
    const file = displayPath(path, disk);
    const isNamed = isGiven || known?.has(file);
    const note: Report = (error) => report(error, file);
    // Read as single bytes, so that a prompt in the wrong encoding is still reported.
    const start = (): string =>
      disk.kindOf(path) !== "file" || disk.size(path) > 4 * settings.limits.promptFileBytes
        ? ""
        : new TextDecoder("latin1").decode(disk.read(path));
    const likelihood = isNamed ? "likely" : attempt(note, () => mayHoldPrompts(onDisk(path, disk, start)));
    const document =
      likelihood && attempt(likelihood === "likely" ? note : () => {}, () => workspace.read(path, known?.get(file)));
    const keys = new Set(document ? promptKeyPaths(document.root) : []);
    if (document && keys.size === 0 && (isNamed || MODELINE.test(document.source.text))) keys.add(undefined);
    if (keys.size === 0 && (document || likelihood !== "likely")) passedOver?.(file);
    if (!document) continue;
    for (const key of keys) yield { name: key === undefined ? file : `${file}#${key}`, file, key, document };
  }
}
