// Runs `check` on one file, and records which files the result depends on.
import { statSync } from "node:fs";
import { basename } from "node:path";
import { checkProject } from "../../commands/check/index.js";
import { DATA_AS_PROMPT } from "../../commands/check/project-rules.js";
import type { Disk } from "../../loader/disk/disk.js";
import { groupBy } from "../../project/collections.js";
import { CONFIG_FILE } from "../../project/config/config.js";
import { type Diagnostic, toDiagnostic } from "../../project/diagnostics.js";
import type { Project } from "../../project/project.js";
import { type EditorWorkspace, realPathOf } from "./workspace.js";

/** How a prompt uses another file. */
export type FileUse = "parent" | "data";

export interface CheckedFile {
  readonly isPrompt: boolean;
  /** By the real path of the file that each is in, which may be a parent or a file of cases. */
  readonly problems: ReadonlyMap<string, readonly Diagnostic[]>;
  /** Each path that was read or looked for, with its `stampOf` at that time. */
  readonly stamps: ReadonlyMap<string, string>;
  /** By real path, the other files that its prompts use. */
  readonly uses: ReadonlyMap<string, FileUse>;
}

/** A text that changes whenever the saved file does. */
export function stampOf(path: string): string {
  try {
    const stats = statSync(path);
    return stats.isDirectory() ? "folder" : `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
  } catch {
    return "absent";
  }
}

function recordingDisk(disk: Disk, stamps: Map<string, string>): Disk {
  function record(path: string): string {
    if (!stamps.has(path)) stamps.set(path, stampOf(path));
    return path;
  }
  return {
    ...disk,
    kindOf: (path) => disk.kindOf(record(path)),
    size: (path) => disk.size(record(path)),
    realPath: (path) => record(disk.realPath(record(path))),
  };
}

/** Applies the two rules of `check` that depend on how the other prompts use a file. */
function problemsOfPrompt(project: Project, path: string, use: FileUse | undefined): Diagnostic[] {
  const { problems } = checkProject(project, [path]);
  if (use === "parent") return problems.filter(({ code }) => code !== "empty-pointer");
  const isDataToo = use === "data" && project.isListedAsPrompt(path);
  return isDataToo ? [...problems, DATA_AS_PROMPT] : [...problems];
}

/** A template is no mistake where the config allows it, although the editor does not render it. */
const isUncheckedTemplate = ({ code }: Diagnostic, { config }: Project): boolean =>
  code === "templates-disabled" && config?.templates !== undefined;

export async function checkFile(
  workspace: EditorWorkspace,
  path: string,
  use: FileUse | undefined,
): Promise<CheckedFile> {
  const real = realPathOf(path);
  const stamps = new Map([path, real].map((name) => [name, stampOf(name)]));
  const project = await workspace.projectOf(path, recordingDisk(workspace.disk, stamps));
  const isPrompt = await workspace.isPrompt(path, project);

  let found: Diagnostic[] = [];
  if (isPrompt) found = problemsOfPrompt(project, path, use);
  else if (basename(path) === CONFIG_FILE)
    found = (await workspace.configErrors(path)).map(toDiagnostic);
  const problems = groupBy(
    found.filter((one) => !isUncheckedTemplate(one, project)),
    ({ at }) => realPathOf(project.disk.resolve(at?.file ?? path)),
  );

  const uses = new Map<string, FileUse>();
  for (const file of project.filesRead)
    if (file !== path) uses.set(file, project.parents.has(file) ? "parent" : "data");
  return { isPrompt, problems, stamps, uses };
}
