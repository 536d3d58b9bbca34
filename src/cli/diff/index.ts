import memoize from "lodash-es/memoize.js";
import { attempt, fail, type PromptError } from "../../core/errors.js";
import type { Document } from "../../files/document.js";
import { localDisk } from "../../io/read.js";
import { estimateTokens } from "../../memory/window.js";
import { type FoundPrompt, findPrompts, noPrompts, notFound } from "../../review/find-prompts.js";
import { describeError } from "../shared/problems.js";
import { print, printJson, say } from "../shared/terminal.js";
import { tokenCounter } from "../shared/tokenizer.js";
import { Workspace, type WorkspaceOptions } from "../shared/workspace.js";
import { comparePrompt, type PromptChange, withRenames } from "../../review/diff/compare.js";
import { repositoryRoot, treeOf } from "../../io/git.js";
import { treeDisk, workingDisk } from "../../io/git-disk.js";
import { markdownReport } from "../../review/diff/markdown.js";
import { type Report, summaryOf, textReport } from "../../review/diff/report.js";
import { withUsers } from "../../review/diff/users.js";

interface DiffOptions extends WorkspaceOptions {
  readonly format: "text" | "markdown" | "json";
  readonly tokenizer?: string;
  readonly exitCode?: boolean;
}

/** The first argument is a ref if git knows it, and otherwise a path if it could be one. */
function splitArguments(
  first: string | undefined,
  rest: readonly string[],
): { ref: string; tree: string; paths: readonly string[] } {
  const named = first === undefined ? undefined : treeOf(first);
  const isPath =
    first !== undefined && !named && (localDisk.kindOf(first) !== undefined || /\*|\.(?:ya?ml|json5?)$/.test(first));
  const ref = first === undefined || isPath ? "HEAD" : first;
  const fix =
    ref === "HEAD"
      ? "Make a first commit."
      : ref.includes("..")
        ? 'Give one ref, such as "$(git merge-base main HEAD)"; the other side is the working tree.'
        : "Check its spelling; in a shallow clone, fetch it first.";
  return {
    ref,
    tree: named ?? treeOf(ref) ?? fail("git-failed", `There is no git ref named "${ref}".`, fix),
    paths: isPath ? [first, ...rest] : rest,
  };
}

const filesOf = (prompts: ReadonlyMap<string, FoundPrompt>): Map<string, Document> =>
  new Map([...prompts.values()].map(({ file, document }) => [file, document]));

export async function diff(first: string | undefined, rest: readonly string[], options: DiffOptions): Promise<void> {
  const root = localDisk.resolve(repositoryRoot());
  const { ref, tree, paths } = splitArguments(first, rest);
  // Prompts with one parent have most of their sections in common.
  const countTokens = memoize((await tokenCounter(options.tokenizer)) ?? estimateTokens);
  const old = await Workspace.open(options, "review", treeDisk(root, tree));
  const now = await Workspace.open(options, "review", workingDisk(root));
  const errors = new Map<string, PromptError>();
  const [brokenBefore, brokenNow, absentBefore] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const noteError = (error: PromptError, file: string): void => {
    errors.set(error.message, error);
    brokenNow.add(file);
  };
  const byName = (prompts: Iterable<FoundPrompt>): Map<string, FoundPrompt> =>
    new Map([...prompts].map((prompt) => [prompt.name, prompt]));
  const searched = withUsers(paths, now);
  const findBefore = (known?: ReadonlyMap<string, Document>): Map<string, FoundPrompt> =>
    byName(
      findPrompts(old, searched, (_, file) => brokenBefore.add(file), {
        missing: (path) => absentBefore.add(path),
        known,
      }),
    );
  // A file that holds a prompt on one side is read as one on the other, so that no edit passes for a removal.
  let before = findBefore();
  const missing = (path: string): unknown => absentBefore.has(path) && notFound(path);
  const after = byName(findPrompts(now, searched, noteError, { missing, known: filesOf(before) }));
  const oldFiles = filesOf(before);
  if ([...filesOf(after).keys()].some((file) => !oldFiles.has(file) && old.disk.kindOf(old.disk.resolve(file))))
    before = findBefore(filesOf(after));
  const names = [...new Set([...before.keys(), ...after.keys()])].sort();
  if (names.length + errors.size === 0) noPrompts(paths);

  const changes = names.flatMap((name): PromptChange[] => {
    const [was, is] = [before.get(name), after.get(name)];
    const file = (is ?? was)?.file ?? name;
    const report = (error: PromptError): void => noteError(error, file);
    const current = is && attempt(report, () => now.load(is.document, is.key));
    if (!current && brokenNow.has(file)) return [];
    const compared = attempt(
      () => brokenBefore.add(file),
      () => [comparePrompt(name, was && old.load(was.document, was.key), current, countTokens)],
    );
    if (compared && (was || !brokenBefore.has(file))) return compared[0] ? [compared[0]] : [];
    // The prompt does not work at the ref, so there is nothing to compare it with.
    const alone = attempt(report, () => comparePrompt(name, undefined, current, countTokens));
    return alone ? [{ ...alone, status: current ? "repaired" : "removed" }] : [];
  });

  const report: Report = {
    ref,
    prompts: names.length,
    estimated: options.tokenizer === undefined,
    changes: withRenames(changes),
    errors: [...errors.keys()],
  };
  process.exitCode = errors.size > 0 || (options.exitCode && changes.length > 0) ? 1 : 0;
  if (options.format === "json") printJson(report);
  else if (options.format === "markdown" && changes.length + errors.size > 0) print(markdownReport(report));
  else if (changes.length > 0) print(textReport(report));
  for (const error of errors.values()) say(describeError(error));
  if (options.format === "text" && changes.length > 0) print(`\n${summaryOf(report)}`);
}
