// What a diff found, and its forms for a terminal and as JSON.
import { groupBy } from "../../../project/collections.js";
import { type Colors, counted, tokenNote, visibleLine } from "../../../project/printable.js";
import type { DefinitionChange, PromptChange, RequestChange } from "../../diff/change.js";
import { readableHunks } from "../../diff/readable-hunks.js";

/** A prompt that cannot be loaded or rendered in the working tree. */
export interface BrokenPrompt {
  readonly prompt: string;
  /** False for a new prompt, and for one that was already broken at the ref. */
  readonly loadedBefore: boolean;
}

export interface Report {
  readonly ref: string;
  /** How many there are, including the broken ones. */
  readonly prompts: number;
  readonly estimated: boolean;
  readonly changes: readonly PromptChange[];
  readonly broken: readonly BrokenPrompt[];
  readonly errors: readonly string[];
}

function brokenSentences(broken: readonly BrokenPrompt[]): string[] {
  const newly = broken.filter(({ loadedBefore }) => loadedBefore).length;
  const others = broken.length - newly;
  const sentences: string[] = [];
  if (newly > 0)
    sentences.push(`${counted(newly, "prompt")} no longer ${newly === 1 ? "loads" : "load"}.`);
  if (others > 0) {
    const subject = counted(others, newly > 0 ? "more prompt" : "prompt");
    sentences.push(`${subject} ${others === 1 ? "does" : "do"} not load.`);
  }
  return sentences;
}

/** The headline. It opens with the prompts that do not load, since those could not be compared. */
export function differenceSentence(
  { ref, prompts, changes, broken }: Report,
  refText = visibleLine(ref),
): string {
  const sentences = brokenSentences(broken);
  const compared = prompts - broken.length;
  if (compared > 0 || broken.length === 0) {
    const all = counted(compared, broken.length > 0 ? "other prompt" : "prompt");
    const verb = changes.length === 1 ? "differs" : "differ";
    const breaking = changes.filter((change) => change.breaking.length > 0).length;
    const ending = breaking > 0 ? `, ${breaking} with a breaking change` : "";
    sentences.push(`${changes.length} of ${all} ${verb} from ${refText}${ending}.`);
  }
  return sentences.join(" ");
}

export const definitionTitle = ({ name }: DefinitionChange): string => `Definition of ${name}`;

export function summaryOf(report: Report, refText?: string): string {
  const headline = differenceSentence(report, refText);
  const hasCounts = report.changes.some(({ requests }) => requests.length > 0);
  return hasCounts ? `${headline} Token counts: ${tokenNote(report.estimated)}.` : headline;
}

export function tokenChange(
  { tokens: { before, after } }: RequestChange,
  estimated: boolean,
): string {
  const mark = estimated ? "~" : "";
  return `${mark}${before} → ${mark}${after} (${after >= before ? "+" : ""}${after - before})`;
}

/** The lines that were added and removed, which one edit gives to every request that it reaches. */
export const editOf = ({ diff }: RequestChange | DefinitionChange): string =>
  diff
    .split("\n")
    .filter((line) => /^[-+]|^@@ [a-z]/.test(line))
    .join("\n");

/** A prompt's requests, grouped so that one edit is shown once for all its samples. */
export const byEdit = ({ requests }: PromptChange): RequestChange[][] => [
  ...groupBy(requests, editOf).values(),
];

export const isCompared = ({ status }: PromptChange): boolean =>
  status === "changed" || status === "renamed";

export const STATUS_WORDS = {
  added: "added",
  removed: "removed",
  changed: "changed",
  renamed: "renamed",
  repaired: "repaired; it did not load at the ref",
};

export function textReport({ changes, broken, estimated }: Report, colors: Colors): string {
  const paints = new Map([
    ["+", colors.green],
    ["-", colors.red],
    ["@", colors.cyan],
  ]);
  const painted = (diff: string): string[] =>
    readableHunks(diff)
      .split("\n")
      .map((line) => paints.get(line.charAt(0))?.(line) ?? line);
  const facts = (request: RequestChange, change: PromptChange): string => {
    const prefix = request.systemPrefixChanged
      ? colors.yellow("system prefix changed")
      : "system prefix unchanged";
    return `  ${request.sample === undefined ? "" : `sample ${visibleLine(request.sample)}: `}tokens ${tokenChange(request, estimated)}${isCompared(change) ? `, ${prefix}` : ""}`;
  };
  const blocks = changes.map((change) => [
    `${colors.bold(visibleLine(change.prompt))} (${STATUS_WORDS[change.status]})`,
    ...(change.from === undefined ? [] : [`  it was ${visibleLine(change.from)}`]),
    ...change.breaking.map((line) => `  ${colors.red("breaking")}: ${visibleLine(line)}`),
    ...change.notes.map((note) => `  note: ${visibleLine(note)}`),
    ...byEdit(change).flatMap((requests) => [
      ...requests.flatMap((request) => [
        facts(request, change),
        ...request.losses.map((loss) => `    ${colors.yellow("budget")}: ${visibleLine(loss)}`),
      ]),
      ...painted((requests[0] as RequestChange).diff),
    ]),
    ...change.definitions.flatMap((definition) => [
      `  definition of ${visibleLine(definition.name)}:`,
      ...painted(definition.diff),
    ]),
  ]);
  const failures = broken.map(
    ({ prompt }) => `${colors.bold(visibleLine(prompt))} (${colors.red("does not load")})`,
  );
  if (failures.length > 0) blocks.push(failures);
  return blocks.map((lines) => lines.join("\n")).join("\n\n");
}

/** The report without the whole texts, which the hunks stand for. */
export function jsonReport(report: Report): object {
  const changes = report.changes.map((change) => ({
    ...change,
    requests: change.requests.map(({ text: _text, ...request }) => request),
    definitions: change.definitions.map(({ text: _text, ...definition }) => definition),
  }));
  return { ...report, changes };
}
