// Finds the file that a prompt's new cases or labels go to.
import { basename, dirname } from "node:path";
import type { ReadCasesOptions } from "../../../../commands/eval/cases/index.js";
import { withErrorOrigin } from "../../../../core/errors.js";
import { displayPath } from "../../../../loader/disk/read.js";
import { withUnsavedText } from "../../../../project/disks.js";
import type { DraftedPrompt } from "../../../../project/open-prompt.js";
import type { SavedCase } from "../../api.js";

export interface OpenedPrompt extends DraftedPrompt {
  /** Its key path, in a file of several prompts. */
  readonly key?: string;
}

export interface RowFile {
  /** A real path inside the root. The file may not exist yet. */
  readonly path: string;
  /** How the prompt reads the file. */
  readonly reading: ReadCasesOptions;
  /** What the page is told after a save. */
  readonly saved: SavedCase;
}

/** The file beside the prompt, if something was saved there and the prompt does not name it. */
export function unnamedFile(opened: OpenedPrompt, kind: "cases" | "labels"): string | undefined {
  if (opened.prompt[kind]) return undefined;
  const { path, reading } = fileToSaveIn(opened, kind);
  return reading.disk.kindOf(path) && reading.disk.size(path) > 0 ? path : undefined;
}

/** The file that `.cases` or `.labels` names, or else one beside the prompt. */
export function fileToSaveIn(opened: OpenedPrompt, kind: "cases" | "labels"): RowFile {
  const { prompt, document, key } = opened;
  const { project, draft } = prompt;
  const { disk } = project;
  const { path: promptPath = "" } = document;
  const stem = basename(promptPath).replace(/\.[^.]*$/, "");
  const ownName = key ? `${stem}.${key.replace(/[^\p{L}\p{N}._-]/gu, "_")}` : stem;
  const name = prompt[kind]?.path ?? `./${ownName}.${kind}.jsonl`;

  // Only a file that exists can be checked against the root, so this disk pretends that it does.
  const place = disk.resolve(name, disk.realPath(dirname(promptPath)));
  const withFile = withUnsavedText(disk, new Map([[place, ""]]));
  const path = withErrorOrigin(prompt[kind]?.origin, () =>
    project.resolvePath(name, document, document, withFile),
  );
  const note = prompt[kind]
    ? undefined
    : `For slotwise eval to read it too, add ".${kind}: ${name}" to ${displayPath(promptPath, disk)}.`;
  return {
    path,
    reading: { draft, disk, root: project.rootFor(document) },
    saved: { file: displayPath(path, disk), note },
  };
}
