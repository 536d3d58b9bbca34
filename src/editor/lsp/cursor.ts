// A place in a prompt file that is being edited, and the prompt that it is in.
import { dirname } from "node:path";
import type { Range } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { type PromptError, tryOrReport } from "../../core/errors.js";
import { promptKeyPaths } from "../../loader/discover.js";
import { withUnsavedText } from "../../project/disks.js";
import { parseOutline } from "../../project/outline.js";
import type { Project, ProjectPrompt } from "../../project/project.js";
import type { Step } from "./scalars.js";
import type { EditorWorkspace } from "./workspace.js";

export interface Cursor {
  readonly workspace: EditorWorkspace;
  readonly project: Project;
  readonly file: string;
  readonly document: TextDocument;
  readonly offset: number;
}

/** A path in a file, split where a prompt starts. */
export interface PromptPlace {
  /** The prompt's key path, in a file of several. */
  readonly key: string | undefined;
  readonly path: readonly Step[];
}

/** The keys whose values are paths of files, relative to the prompt's own. */
const PATH_KEYS: readonly Step[] = [".extends", "$include", ".cases", ".labels"];
/** How many lines with syntax errors are passed over, to load the rest of a file. */
const MAX_BROKEN_LINES = 5;

export const ignoreError = (): void => {};

/** The last key of a path, which is also the key of a list's items. */
export const lastKeyOf = (path: readonly Step[]): string =>
  path.findLast((step) => typeof step === "string") ?? "";

export const namesFile = (path: readonly Step[]): boolean =>
  PATH_KEYS.includes(lastKeyOf(path)) && !path.includes("$verbatim");

/** Where a path in this file leads. A half-typed URL, such as `file://ho`, leads nowhere. */
export function resolveWritten({ project, file }: Cursor, written: string): string | undefined {
  try {
    return project.disk.resolve(written, dirname(file));
  } catch {
    return undefined;
  }
}

export function rangeOf({ document }: Cursor, start: number, end: number): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

/** Finds the prompt that a path is in. Between the prompts of a file of several, there is none. */
export function placeOf({ document }: Cursor, path: readonly Step[]): PromptPlace | undefined {
  const keys = promptKeyPaths(parseOutline(document.getText()));
  const [first] = keys;
  if (first === undefined) return { key: undefined, path };
  const prefixes = path.map((_, index) => path.slice(0, index + 1).join("."));
  // A prompt that has no slot yet is taken to be as deep as the first one.
  const depth = prefixes.findIndex((key) => keys.includes(key)) + 1 || first.split(".").length;
  return path.length < depth ? undefined : { key: prefixes[depth - 1], path: path.slice(depth) };
}

async function loadLines(
  { workspace, file }: Cursor,
  key: string | undefined,
  lines: readonly string[],
): Promise<{ prompt?: ProjectPrompt; syntaxError?: PromptError }> {
  const disk = withUnsavedText(workspace.disk, new Map([[file, lines.join("\n")]]));
  const project = await workspace.projectOf(file, disk);
  const errors: PromptError[] = [];
  const parsed = tryOrReport(
    (error) => errors.push(error),
    () => project.read(file),
  );
  if (!parsed) return { syntaxError: errors[0] };
  return { prompt: tryOrReport(ignoreError, () => project.load(parsed, key, ignoreError)) };
}

/** Loads what it can of a prompt. It leaves out the lines that have syntax errors. */
export async function loadLeniently(
  cursor: Cursor,
  key: string | undefined,
): Promise<ProjectPrompt | undefined> {
  const lines = cursor.document.getText().split(/\r\n?|\n/);
  const cursorLine = cursor.document.positionAt(cursor.offset).line;
  for (let attempt = 0; attempt <= MAX_BROKEN_LINES; attempt++) {
    const whole = await loadLines(cursor, key, lines);
    if (!whole.syntaxError) return whole.prompt;
    // The line that is being typed is the likeliest cause, wherever the parser gave up.
    const { prompt, syntaxError } = await loadLines(cursor, key, lines.with(cursorLine, ""));
    if (!syntaxError?.at) return prompt;
    // An open bracket is noticed only at the end of the text, which may be a blank line.
    lines[lines.slice(0, syntaxError.at.line).findLastIndex((line) => line.trim() !== "")] = "";
  }
  return undefined;
}
