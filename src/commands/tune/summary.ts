// What a tuning found: as data, and in words around its diff.
import { structuredPatch } from "diff";
import { type Colors, counted, printableLine, visible } from "../../project/printable.js";
import type { CallCounts, Comparison } from "../eval/types.js";
import { comparisonLine, formatReport, verdictSentence } from "../report/eval/index.js";
import { callsSentence, warnings } from "../report/eval/sentences.js";
import { block, code } from "../report/markdown-code.js";
import { ownExamples } from "./candidates.js";
import { missingExampleFields } from "./examples.js";
import type { CaseGroup } from "./split.js";
import { isImprovement, type Tuning } from "./tune.js";

type Ids = readonly (string | number)[];

/** What `tune --format json` stores. */
export interface TuneReport {
  readonly v: 1;
  readonly prompt: string;
  readonly tried: number;
  readonly calls: CallCounts;
  readonly split: { readonly examples: Ids; readonly choose: Ids; readonly test: Ids };
  /** The cases that became examples. */
  readonly examples: Ids;
  readonly tokens: { readonly before: number; readonly after: number };
  readonly diff: string;
  /** The winner's, on the test cases. `test.score` is that of the file as it was. */
  readonly score: number;
  readonly test: Comparison;
  /** The cases that fail only with the winner, which is then not written. */
  readonly regressions: Ids;
  readonly written: boolean;
}

const idsOf = (groups: readonly CaseGroup[]): Ids => groups.flat().map(({ id }) => id);

export function tuneReport(tuning: Tuning, written: boolean): TuneReport {
  const { current, winner, tried, split, report } = tuning;
  return {
    v: 1,
    prompt: current.name,
    tried: tried.length,
    calls: report.calls,
    split: {
      examples: idsOf(split.examples),
      choose: idsOf(split.choose),
      test: idsOf(split.test),
    },
    examples: winner.examples.map(({ source }) => source.id),
    tokens: { before: current.tokens, after: winner.tokens },
    diff: diffOf(tuning),
    score: report.score,
    test: report.against as Comparison,
    regressions: tuning.regressions.map(({ id }) => id),
    written,
  };
}

function diffOf({ current, winner }: Tuning): string {
  if (winner === current) return "";
  const [before, after] = [current, winner].map(({ document }) => document.source.text) as [
    string,
    string,
  ];
  const hunks = structuredPatch("", "", before, after, "", "", { context: 3 }).hunks.flatMap(
    (hunk) => [
      `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
      ...hunk.lines,
    ],
  );
  return [`--- a/${current.name}`, `+++ b/${current.name}`, ...hunks, ""].join("\n");
}

const NO_EXAMPLES =
  "No candidate had new examples. They take cases with inputs that differ and with every required field, from a label or a passing reply; room under --max-prompt-tokens and the prompt's budget; and a list of examples that no other prompt shares.";

const percent = (score: number): string => `${(100 * score).toFixed(1)}%`;

function changeSentence({ current, winner, tried }: Tuning): string {
  const { style, examples, tokens } = winner;
  const changes = [
    !style.keepsOwn && ownExamples(current.draft).length > 0 && "drops the prompt's own examples",
    examples.length > 0 && `adds ${counted(examples.length, "example")}`,
    style.asTurns && ownExamples(winner.draft).length > 0 && "sends the examples as turns",
    style.format !== current.style.format && `asks for ${style.format}`,
    style.native !== current.style.native && `turns native ${style.native ? "on" : "off"}`,
  ].filter((change) => change !== false);
  const listed = new Intl.ListFormat("en").format(changes);
  return `The best of ${counted(tried.length, "candidate")} ${listed}. The prompt goes from about ${current.tokens} to ${tokens} tokens.`;
}

/** What became of `--write`. */
export type Writing = "written" | "not asked" | "not written";

/** Why the winner must not be used, whatever it scores. */
export function regressionSentence(
  { regressions }: Tuning,
  quote: (text: string) => string,
): string | undefined {
  const [first] = regressions;
  if (!first) return undefined;
  const example = quote(`${first.id}: ${first.error?.message}`);
  return `The best candidate is not used, since it gets no reply to ${counted(regressions.length, "case")} that the file answers, such as ${example}`;
}

/** The first is the verdict. */
function sentencesOf(tuning: Tuning, writing: Writing, quote: (text: string) => string): string[] {
  const { current, winner, tried, report } = tuning;
  const test = report.against as Comparison;
  const file = quote(current.name);
  const unseen = `On ${counted(test.compared, "case")} that the search never saw`;
  const replies = callsSentence(report);
  const hints = tried.some(({ examples }) => examples.length > 0) ? [] : [NO_EXAMPLES];
  if (winner === current)
    return [
      `Of ${counted(tried.length, "candidate")}, none did better than ${file} as it is.`,
      `${unseen}, it scores ${percent(report.score)}.`,
      ...warnings({ ...report, against: undefined }, quote),
      ...hints,
      replies,
    ];
  const lacking = missingExampleFields(winner.examples, current.draft).map(quote).join(", ");
  const regression = regressionSentence(tuning, quote);
  const notWritten =
    isImprovement(tuning) && writing === "not asked"
      ? "Add --write to apply the change."
      : `${file} stays as it is.`;
  return [
    regression ?? verdictSentence(test, quote),
    `${unseen}, the score goes from ${percent(test.score)} to ${percent(report.score)}. ${comparisonLine(test)}`,
    ...warnings(report, quote),
    changeSentence(tuning),
    ...hints,
    ...(lacking
      ? [`No added example has ${lacking}, so the model may learn to leave it out.`]
      : []),
    replies,
    writing === "written" ? `The change is written to ${file}.` : notWritten,
  ];
}

export function formatTuning(
  tuning: Tuning,
  writing: Writing,
  format: "text" | "markdown" | "html",
  colors: Colors,
): string {
  if (format === "html") return formatReport(tuning.report, format);
  const diff = diffOf(tuning).trimEnd();
  const [verdict = "", ...rest] = sentencesOf(
    tuning,
    writing,
    format === "markdown" ? code : printableLine,
  );
  if (format === "markdown")
    return [
      `## Tuning of ${code(tuning.current.name)}`,
      `**${verdict}**`,
      ...rest,
      diff && block(diff, "diff"),
    ]
      .filter(Boolean)
      .join("\n\n");
  const paints = new Map([
    ["+", colors.green],
    ["-", colors.red],
    ["@", colors.cyan],
  ]);
  const lines = diff
    ? diff.split("\n").map((line) => (paints.get(line.charAt(0)) ?? String)(visible(line)))
    : [];
  return [...lines, ...(diff ? [""] : []), colors.bold(verdict), ...rest].join("\n");
}
