// What a diff found, and its forms for a terminal and as JSON.
import { groupBy } from "../collections.js";
import { type Colors, counted, printableLine, tokenNote, visible } from "../printable.js";
import type { PromptChange, RequestChange } from "./change.js";

export interface Report {
  readonly ref: string;
  /** How many were compared. */
  readonly prompts: number;
  readonly estimated: boolean;
  readonly changes: readonly PromptChange[];
  readonly errors: readonly string[];
}

export function differenceSentence({ ref, prompts, changes }: Report, refText = printableLine(ref)): string {
  const breaking = changes.filter((change) => change.breaking.length > 0).length;
  const verb = changes.length === 1 ? "differs" : "differ";
  return `${changes.length} of ${counted(prompts, "prompt")} ${verb} from ${refText}${breaking > 0 ? `, ${breaking} with a breaking change` : ""}.`;
}

export function summaryOf(report: Report, refText?: string): string {
  return `${differenceSentence(report, refText)} Token counts: ${tokenNote(report.estimated)}.`;
}

export function tokenChange({ tokens: { before, after } }: RequestChange, estimated: boolean): string {
  const mark = estimated ? "~" : "";
  return `${mark}${before} → ${mark}${after} (${after >= before ? "+" : ""}${after - before})`;
}

/** The lines that were added and removed, which one edit gives to every request that it reaches. */
export const editOf = ({ diff }: RequestChange): string =>
  diff
    .split("\n")
    .filter((line) => /^[-+]|^@@ [a-z]/.test(line))
    .join("\n");

/** A prompt's requests, grouped so that one edit is shown once for all its samples. */
export const byEdit = ({ requests }: PromptChange): RequestChange[][] => [...groupBy(requests, editOf).values()];

export const isCompared = ({ status }: PromptChange): boolean => status === "changed" || status === "renamed";

export const STATUS_WORDS = {
  added: "added",
  removed: "removed",
  changed: "changed",
  renamed: "renamed and changed",
  repaired: "repaired; it did not load at the ref",
};

export function textReport({ changes, estimated }: Report, colors: Colors): string {
  const paint = (line: string): string =>
    (line.startsWith("+")
      ? colors.green
      : line.startsWith("-")
        ? colors.red
        : line.startsWith("@")
          ? colors.cyan
          : String)(visible(line));
  const facts = (request: RequestChange, change: PromptChange): string => {
    const prefix = request.systemPrefixChanged ? colors.yellow("system prefix changed") : "system prefix unchanged";
    return `  ${request.sample === undefined ? "" : `sample ${printableLine(request.sample)}: `}tokens ${tokenChange(request, estimated)}${isCompared(change) ? `, ${prefix}` : ""}`;
  };
  const blocks = changes.map((change) => [
    `${colors.bold(printableLine(change.prompt))} (${STATUS_WORDS[change.status]})`,
    ...(change.from === undefined ? [] : [`  it was ${printableLine(change.from)}`]),
    ...(change.sameAs === undefined ? [] : [`  the same requests as ${printableLine(change.sameAs)}`]),
    ...change.breaking.map((line) => `  ${colors.red("breaking")}: ${printableLine(line)}`),
    ...change.notes.map((note) => `  note: ${printableLine(note)}`),
    ...byEdit(change).flatMap((requests) => [
      ...requests.flatMap((request) => [
        facts(request, change),
        ...request.losses.map((loss) => `    ${colors.yellow("budget")}: ${printableLine(loss)}`),
      ]),
      ...(requests[0]?.diff.split("\n").map(paint) ?? []),
    ]),
  ]);
  return blocks.map((lines) => lines.join("\n")).join("\n\n");
}

/** The report without the whole requests, which the hunks stand for. */
export function jsonReport(report: Report): object {
  const changes = report.changes.map((change) => ({
    ...change,
    requests: change.requests.map(({ text: _text, ...request }) => request),
  }));
  return { ...report, changes };
}
