// Compares the prompts of two workspaces.
import memoize from "lodash-es/memoize.js";
import { attempt, type PromptError } from "../../core/errors.js";
import type { Document } from "../../files/document.js";
import { estimateTokens } from "../../memory/window.js";
import { type FoundPrompt, findPrompts, noPrompts, notFound } from "../find-prompts.js";
import type { Workspace } from "../workspace.js";
import { type CountTokens, comparePrompt, type PromptChange, withRenames } from "./compare.js";
import type { Report } from "./report.js";
import { withUsers } from "./users.js";

export interface Comparison {
  /** What the older side is called. */
  readonly ref: string;
  readonly old: Workspace;
  readonly now: Workspace;
  readonly paths: readonly string[];
  /** An exact counter; without it, tokens are estimated. */
  readonly countTokens?: CountTokens;
}

const filesOf = (prompts: ReadonlyMap<string, FoundPrompt>): Map<string, Document> =>
  new Map([...prompts.values()].map(({ file, document }) => [file, document]));

export function diffPrompts({ ref, old, now, paths, countTokens: exact }: Comparison): {
  report: Report;
  errors: PromptError[];
} {
  // Prompts with one parent have most of their sections in common.
  const countTokens = memoize(exact ?? estimateTokens);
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
    estimated: exact === undefined,
    changes: withRenames(changes),
    errors: [...errors.keys()],
  };
  return { report, errors: [...errors.values()] };
}
