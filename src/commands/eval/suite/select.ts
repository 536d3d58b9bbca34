// Decides which prompts of a project to evaluate, and with which version to compare each.
import { isDeepStrictEqual } from "node:util";
import { type PromptError, throwError, tryOrReport } from "../../../core/errors.js";
import { memoizeByText } from "../../../core/memo.js";
import type { Skipped } from "../../../project/find-files.js";
import { type FoundPrompt, failNoPrompts, findPrompts } from "../../../project/find-prompts.js";
import { withGivenValues } from "../../../project/open-prompt.js";
import type { Project } from "../../../project/project.js";
import { isMetaNote, type PromptChange } from "../../diff/change.js";
import { diffProject } from "../../diff/index.js";
import { isSameFile } from "../../diff/same-files.js";
import type { DiffSide } from "../../diff/sides.js";
import type { Baseline } from "../open-baseline.js";
import { casesOf, type TargetOptions } from "../open-target.js";
import type { SkippedPrompt } from "./types.js";

const NO_CASES = "no cases";
const REMOVED = "removed";

export interface SelectedPrompt extends Pick<FoundPrompt, "name" | "file" | "key"> {
  /** Absent where the prompt is scored alone. */
  readonly baseline?: Baseline;
}

export interface PromptSelection {
  readonly selected: SelectedPrompt[];
  readonly skipped: SkippedPrompt[];
  /** The prompts that do not load. */
  readonly broken: Map<string, PromptError>;
  /** The files that were not read as prompts. */
  readonly skippedFiles: readonly Skipped[];
  readonly filesRead: readonly string[];
}

/** What decides whether a prompt has cases, and whether they changed. */
interface CaseSurvey {
  readonly ids: readonly (string | number)[];
  /** Evaluating the prompt will report these. */
  readonly hasErrors: boolean;
  /** The files that hold the cases, and those that the cases name. */
  readonly caseFiles: readonly string[];
  readonly promptFiles: readonly string[];
}

const hasCases = ({ ids, hasErrors }: CaseSurvey): boolean => ids.length > 0 || hasErrors;

/** Loads a prompt and reads its cases. It throws if the prompt does not load. */
function surveyCases(
  project: Project,
  { document, key }: FoundPrompt,
  options: TargetOptions,
): CaseSurvey {
  const prompt = project.load(document, key);
  const caseFiles = new Set<string>();
  const read = (path: string): Uint8Array => {
    caseFiles.add(path);
    return project.disk.read(path);
  };
  const realPath = (path: string): string => {
    caseFiles.add(path);
    return project.disk.realPath(path);
  };
  let hasErrors = false;
  const report = (): void => {
    hasErrors = true;
  };
  const draft = withGivenValues(prompt.draft, options, project);
  const disk = { ...project.disk, read, realPath };
  // Notes about the cases are given if the prompt is evaluated.
  const cases = casesOf({ draft, prompt, document }, { ...options, note: undefined }, report, disk);
  const ids = tryOrReport(report, () => Array.from(cases, ({ id }) => id)) ?? [];
  return { ids, hasErrors, caseFiles: [...caseFiles], promptFiles: [...prompt.paths] };
}

/** Selects every prompt that has cases. */
export async function selectAll(
  project: Project,
  paths: readonly string[],
  options: TargetOptions,
): Promise<PromptSelection> {
  const review = await project.forReview();
  const selected: SelectedPrompt[] = [];
  const skipped: SkippedPrompt[] = [];
  const broken = new Map<string, PromptError>();
  const skippedFiles: Skipped[] = [];
  const found = findPrompts(review, paths, (error, file) => broken.set(file, error), {
    skipped: (file) => skippedFiles.push(file),
  });
  for (const prompt of found) {
    const survey = tryOrReport(
      (error) => broken.set(prompt.name, error),
      () => surveyCases(review, prompt, options),
    );
    if (!survey) continue;
    if (hasCases(survey)) selected.push(prompt);
    else skipped.push({ prompt: prompt.name, reason: NO_CASES });
  }
  if (selected.length + skipped.length + broken.size === 0) failNoPrompts(paths, skippedFiles);
  return {
    selected,
    skipped,
    broken,
    skippedFiles: review.withoutUsedFiles(skippedFiles),
    filesRead: review.filesRead,
  };
}

/** Selects the prompts that have cases, and whose requests, model or cases differ from `ref`. */
export async function selectChanged(
  project: Project,
  paths: readonly string[],
  ref: string,
  options: TargetOptions,
): Promise<PromptSelection> {
  const diff = await diffProject(await project.forReview(), { ref, paths });
  const { before, after } = diff;
  const atRef = await project.atRef(ref);
  const changes = new Map(diff.report.changes.map((change) => [change.prompt, change]));
  const haveCasesChanged = caseComparer(before, after, options);
  const selected: SelectedPrompt[] = [];
  const skipped: SkippedPrompt[] = diff.report.changes
    .filter(({ status }) => status === "removed")
    .map(({ prompt }) => ({ prompt, reason: REMOVED }));
  const broken = new Map(after.broken);

  function decide(prompt: FoundPrompt): void {
    const { name } = prompt;
    const survey = surveyCases(after.project, prompt, options);
    const change = changes.get(name);
    // A prompt that did not work at the ref has nothing to be compared with.
    const was =
      change?.status === "repaired" ? undefined : before.prompts.get(change?.from ?? name);
    const failure = diff.failures.get(name);
    if (failure) throwError(failure);

    if (!hasCases(survey)) skipped.push({ prompt: name, reason: NO_CASES });
    else if (!was) selected.push(prompt);
    else if (mayChangeScores(change) || haveCasesChanged(survey, was, prompt)) {
      const label = was.name === name ? ref : `${ref}:${was.name}`;
      const baseline = { name: label, ref, project: atRef, file: was.file, key: was.key };
      selected.push({ ...prompt, baseline });
    } else skipped.push({ prompt: name, reason: `unchanged since ${ref}` });
  }
  for (const prompt of after.prompts.values())
    tryOrReport(
      (error) => broken.set(prompt.name, error),
      () => decide(prompt),
    );
  return {
    selected,
    skipped,
    broken,
    skippedFiles: diff.skipped,
    filesRead: after.project.filesRead,
  };
}

/** Only a new name and a change of `.meta` are sure to leave the scores as they were. */
function mayChangeScores(change: PromptChange | undefined): boolean {
  if (!change) return false;
  const { status, requests, definitions, breaking, notes } = change;
  const breaksByName = status === "renamed" ? 1 : 0;
  return (
    requests.length + definitions.length > 0 ||
    breaking.length > breaksByName ||
    !notes.every(isMetaNote)
  );
}

/** Finds the changes of cases that `diff` leaves out: a new sample, or a file that a case names. */
function caseComparer(before: DiffSide, after: DiffSide, options: TargetOptions) {
  const isSame = memoizeByText((path) => isSameFile(path, before.project.disk, after.project.disk));
  return (survey: CaseSurvey, was: FoundPrompt, is: FoundPrompt): boolean => {
    if (survey.hasErrors || !survey.caseFiles.every(isSame)) return true;
    if (was.document === is.document && survey.promptFiles.every(isSame)) return false;
    return !isDeepStrictEqual(survey.ids, surveyCases(before.project, was, options).ids);
  };
}
