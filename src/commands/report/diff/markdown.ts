// A pull request comment. Whatever came from a prompt stands inside code that it cannot close.

import type { DefinitionChange, PromptChange, RequestChange } from "../../diff/change.js";
import { readableHunks } from "../../diff/readable-hunks.js";
import { block, code } from "../markdown-code.js";
import {
  byEdit,
  editOf,
  isCompared,
  type Report,
  STATUS_WORDS,
  summaryOf,
  tokenChange,
} from "./text.js";

/** GitHub refuses a comment of more than 65,536 characters, and a workflow may add some of its own. */
const LONGEST_COMMENT = 60_000;
const LONGEST_DIFF = 20_000;
const LONGEST_ERRORS = 10_000;
const LONGEST_BROKEN_NAMES = 2000;
const MOST_BREAKS_IN_LINE = 3;
const LONGEST_BREAK_IN_LINE = 200;
const NOT_SHOWN =
  "### Not shown in full\n\nThese do not fit in a comment. Run `slotwise diff` to see them.";
/** Room for that heading, and for the count of those that cannot even be named. */
const RESERVE = 300;

/** Ways to name a prompt whose section does not fit, from the fullest to the shortest. */
const MENTIONS: readonly ((change: PromptChange) => string)[] = [
  ({ prompt, status, breaking }) =>
    `- ${code(prompt)} (${STATUS_WORDS[status]})${breaksInLine(breaking)}\n`,
  ({ prompt, breaking }) =>
    breaking.length > 0 ? `${code(prompt)} (**Breaking**) ` : `${code(prompt)} `,
];

function breaksInLine(breaking: readonly string[]): string {
  if (breaking.length === 0) return "";
  const shown = breaking
    .slice(0, MOST_BREAKS_IN_LINE)
    .map((line) => code(line.slice(0, LONGEST_BREAK_IN_LINE)));
  const rest = breaking.length > shown.length ? ` and ${breaking.length - shown.length} more` : "";
  return ` **Breaking:** ${shown.join(", ")}${rest}`;
}

function shortened(text: string, longest: number): string {
  if (text.length <= longest) return text;
  const lastBreak = text.lastIndexOf("\n", longest);
  return `${text.slice(0, lastBreak > 0 ? lastBreak : longest)}\n@@ cut short; run slotwise diff for the rest @@`;
}

/** Where there are too many errors, their places still name every file. */
function errorsBlock(errors: readonly string[]): string {
  const whole = errors.join("\n");
  const text =
    whole.length <= LONGEST_ERRORS
      ? whole
      : errors.map((error) => error.split(": ", 1)[0]).join("\n");
  return block(shortened(text, LONGEST_COMMENT / 2), "text");
}

function brokenNames({ broken }: Report): string {
  const names = broken.map(({ prompt }) => `${code(prompt)} `);
  return asManyAsFit(names, LONGEST_BROKEN_NAMES);
}

function factsOf(request: RequestChange, change: PromptChange, estimated: boolean): string {
  const subject =
    request.sample === undefined ? "Tokens" : `Sample ${code(request.sample)}: tokens`;
  const prefix = request.systemPrefixChanged
    ? ", **system prefix changed**"
    : ", system prefix unchanged";
  const losses = request.losses.map((loss) => `\n  - **Budget:** ${code(loss)}`);
  return `- ${subject} ${tokenChange(request, estimated)}${isCompared(change) ? prefix : ""}${losses.join("")}`;
}

/** `shownIn` has the prompt under which each edit already stands. */
function sectionOf(
  change: PromptChange,
  estimated: boolean,
  shownIn: ReadonlyMap<string, string>,
): string {
  const hunksOf = (edit: RequestChange | DefinitionChange): string => {
    const earlier = shownIn.get(editOf(edit));
    if (earlier) return `The same edit as in ${code(earlier)}.`;
    return block(shortened(readableHunks(edit.diff), LONGEST_DIFF), "diff");
  };
  const edits = byEdit(change).flatMap((requests) => [
    requests.map((request) => factsOf(request, change, estimated)).join("\n"),
    hunksOf(requests[0] as RequestChange),
  ]);
  return [
    `### ${code(change.prompt)} (${STATUS_WORDS[change.status]})`,
    ...(change.from === undefined ? [] : [`It was ${code(change.from)}.`]),
    ...change.breaking.map((line) => `**Breaking:** ${code(line)}`),
    ...change.notes.map((note) => `Note: ${code(note)}`),
    ...edits,
    ...change.definitions.flatMap((definition) => [
      `Definition of ${code(definition.name)}:`,
      hunksOf(definition),
    ]),
  ].join("\n\n");
}

/** Every prompt's name has its room first, and sections take what is left, breaking changes before others. */
export function markdownReport(report: Report): string {
  const parts = ["## Prompt changes", summaryOf(report, code(report.ref))];
  if (report.errors.length > 0)
    parts.push(`**These prompts do not load:** ${brokenNames(report)}`, errorsBlock(report.errors));
  const room = LONGEST_COMMENT - RESERVE - parts.join("\n\n").length;
  const changes = report.changes.toSorted(
    (a, b) => Math.sign(b.breaking.length) - Math.sign(a.breaking.length),
  );
  const roomFor = (mention: (change: PromptChange) => string): number =>
    changes.map(mention).join("").length;
  const mention =
    MENTIONS.find((one) => roomFor(one) <= room) ?? (MENTIONS.at(-1) as (typeof MENTIONS)[number]);
  let spare = room - roomFor(mention);
  const shownIn = new Map<string, string>();
  const mentions: string[] = [];
  for (const change of changes) {
    const section = sectionOf(change, report.estimated, shownIn);
    const extra = section.length + 2 - mention(change).length;
    if (extra > spare) {
      mentions.push(mention(change));
      continue;
    }
    spare -= extra;
    parts.push(section);
    for (const edit of [...change.requests, ...change.definitions].map(editOf))
      if (!shownIn.has(edit)) shownIn.set(edit, change.prompt);
  }
  if (mentions.length > 0) parts.push(NOT_SHOWN, asManyAsFit(mentions, room));
  return parts.join("\n\n");
}

function asManyAsFit(mentions: readonly string[], room: number): string {
  let text = "";
  for (const [index, mention] of mentions.entries()) {
    if (text.length + mention.length > room) return `${text}and ${mentions.length - index} more.`;
    text += mention;
  }
  return text.trimEnd();
}
