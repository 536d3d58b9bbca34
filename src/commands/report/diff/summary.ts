// The sentences and groupings that every format of a diff's report shares.
import { groupBy } from "../../../project/collections.js";
import { describeTokenizer, pluralize, visibleLine } from "../../../project/printable.js";
import type {
  BrokenPrompt,
  DefinitionChange,
  DiffReport,
  PromptChange,
  RequestChange,
} from "../../diff/change.js";

export const STATUS_WORDS = {
  added: "added",
  removed: "removed",
  changed: "changed",
  renamed: "renamed",
  repaired: "repaired; it did not load at the ref",
};

/** Whether the change breaks the code that calls the prompt. */
export const isBreaking = ({ breaking }: PromptChange): boolean => breaking.length > 0;

export const breakingFirst = (changes: readonly PromptChange[]): PromptChange[] =>
  changes.toSorted((a, b) => Number(isBreaking(b)) - Number(isBreaking(a)));

/** Whether the prompt has a version on both sides, so that the two were compared. */
export const isCompared = ({ status }: PromptChange): boolean =>
  status === "changed" || status === "renamed";

export const hasTokenCounts = ({ changes }: DiffReport): boolean =>
  changes.some(({ requests }) => requests.length > 0);

function brokenSentences(broken: readonly BrokenPrompt[]): string[] {
  const newly = broken.filter(({ loadedBefore }) => loadedBefore).length;
  const others = broken.length - newly;
  const sentences: string[] = [];
  if (newly > 0)
    sentences.push(`${pluralize(newly, "prompt")} no longer ${newly === 1 ? "loads" : "load"}.`);
  if (others > 0) {
    const subject = pluralize(others, newly > 0 ? "more prompt" : "prompt");
    sentences.push(`${subject} ${others === 1 ? "does" : "do"} not load.`);
  }
  return sentences;
}

/**
 * The headline. It opens with the prompts that do not load, since those could not be compared.
 * `quotedRef` is the ref, escaped for the report's format.
 */
export function diffHeadline({ prompts, changes, broken }: DiffReport, quotedRef: string): string {
  const sentences = brokenSentences(broken);
  const compared = prompts - broken.length;
  if (compared > 0 || broken.length === 0) {
    const all = pluralize(compared, broken.length > 0 ? "other prompt" : "prompt");
    const verb = changes.length === 1 ? "differs" : "differ";
    const breaking = changes.filter(isBreaking).length;
    const ending = breaking > 0 ? `, ${breaking} with a breaking change` : "";
    sentences.push(`${changes.length} of ${all} ${verb} from ${quotedRef}${ending}.`);
  }
  return sentences.join(" ");
}

/** The headline, and how the tokens were counted. */
export function diffSummary(report: DiffReport, quotedRef = visibleLine(report.ref)): string {
  const headline = diffHeadline(report, quotedRef);
  if (!hasTokenCounts(report)) return headline;
  return `${headline} Token counts: ${describeTokenizer(report.estimated)}.`;
}

/** Such as `~120 → ~134 (+14)`. */
export function formatTokenChange({ tokens }: RequestChange, estimated: boolean): string {
  const { before, after } = tokens;
  const mark = estimated ? "~" : "";
  return `${mark}${before} → ${mark}${after} (${after >= before ? "+" : ""}${after - before})`;
}

/** A diff's added and removed lines. These are the same in every request that one edit reaches. */
export const editKey = ({ diff }: RequestChange | DefinitionChange): string =>
  diff
    .split("\n")
    .filter((line) => /^[-+]|^@@ [a-z]/.test(line))
    .join("\n");

/** The requests that one edit reaches. The first one's diff stands for all. */
export type EditGroup = readonly [RequestChange, ...RequestChange[]];

/** Groups a prompt's requests, so that an edit is shown once for all its samples. */
export const groupByEdit = ({ requests }: PromptChange): EditGroup[] =>
  [...groupBy(requests, editKey).values()] as [RequestChange, ...RequestChange[]][];
