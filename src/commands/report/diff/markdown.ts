// Renders a diff's report as a pull request's comment. Text from a prompt is always written as
// code, so that it cannot become a link, an image or a mention.
import type {
  DefinitionChange,
  DiffReport,
  PromptChange,
  RequestChange,
} from "../../diff/change.js";
import { codeBlock, inlineCode } from "../markdown-code.js";
import { readableHunks } from "./readable-hunks.js";
import {
  breakingFirst,
  diffSummary,
  editKey,
  formatTokenChange,
  groupByEdit,
  isBreaking,
  isCompared,
  STATUS_WORDS,
} from "./summary.js";

/** GitHub refuses a comment of more than 65,536 characters, and a workflow may add some text. */
const LONGEST_COMMENT = 60_000;
const LONGEST_DIFF = 20_000;
const LONGEST_ERRORS = 10_000;
const LONGEST_BROKEN_NAMES = 2000;
const MOST_BREAKS_IN_LINE = 3;
const LONGEST_BREAK_IN_LINE = 200;
const NOT_SHOWN =
  "### Not shown in full\n\nThese do not fit in a comment. Run `slotwise diff` to see them.";
/** Room for that heading, and for the count of the prompts that cannot even be named. */
const RESERVE = 300;
const PARAGRAPH_BREAK = "\n\n";

/** Names a prompt whose section does not fit in the comment. */
type Mention = (change: PromptChange) => string;

const longMention: Mention = ({ prompt, status, breaking }) =>
  `- ${inlineCode(prompt)} (${STATUS_WORDS[status]})${breaksInLine(breaking)}\n`;

const shortMention: Mention = (change) =>
  `${inlineCode(change.prompt)} ${isBreaking(change) ? "(**Breaking**) " : ""}`;

function breaksInLine(breaking: readonly string[]): string {
  if (breaking.length === 0) return "";
  const shown = breaking
    .slice(0, MOST_BREAKS_IN_LINE)
    .map((line) => inlineCode(line.slice(0, LONGEST_BREAK_IN_LINE)));
  const rest = breaking.length > shown.length ? ` and ${breaking.length - shown.length} more` : "";
  return ` **Breaking:** ${shown.join(", ")}${rest}`;
}

/** Joins as many of the mentions as fit, and counts the rest. */
function joinWithin(mentions: readonly string[], room: number): string {
  let text = "";
  for (const [index, mention] of mentions.entries()) {
    if (text.length + mention.length > room) return `${text}and ${mentions.length - index} more.`;
    text += mention;
  }
  return text.trimEnd();
}

function truncateLines(text: string, longest: number): string {
  if (text.length <= longest) return text;
  const lastBreak = text.lastIndexOf("\n", longest);
  const kept = text.slice(0, lastBreak > 0 ? lastBreak : longest);
  return `${kept}\n@@ cut short; run slotwise diff for the rest @@`;
}

function errorParagraphs({ broken, errors }: DiffReport): string[] {
  if (errors.length === 0) return [];
  const names = broken.map(({ prompt }) => `${inlineCode(prompt)} `);
  const messages = errors.join("\n");
  // Where the messages are too long, their locations alone still name every file.
  const locations = errors.map((error) => error.split(": ", 1)[0]).join("\n");
  const text = messages.length <= LONGEST_ERRORS ? messages : locations;
  return [
    `**These prompts do not load:** ${joinWithin(names, LONGEST_BROKEN_NAMES)}`,
    codeBlock(truncateLines(text, LONGEST_COMMENT / 2), "text"),
  ];
}

function requestItem(request: RequestChange, change: PromptChange, estimated: boolean): string {
  const { sample, systemPrefixChanged, losses } = request;
  const subject = sample === undefined ? "Tokens" : `Sample ${inlineCode(sample)}: tokens`;
  const prefix = systemPrefixChanged ? "**system prefix changed**" : "system prefix unchanged";
  const tokens = `- ${subject} ${formatTokenChange(request, estimated)}`;
  return [
    isCompared(change) ? `${tokens}, ${prefix}` : tokens,
    ...losses.map((loss) => `  - **Budget:** ${inlineCode(loss)}`),
  ].join("\n");
}

/** `shownIn` maps each edit that the comment already shows to the prompt under which it stands. */
function renderSection(
  change: PromptChange,
  estimated: boolean,
  shownIn: ReadonlyMap<string, string>,
): string {
  const renderEdit = (edit: RequestChange | DefinitionChange): string => {
    const earlier = shownIn.get(editKey(edit));
    if (earlier) return `The same edit as in ${inlineCode(earlier)}.`;
    return codeBlock(truncateLines(readableHunks(edit.diff), LONGEST_DIFF), "diff");
  };
  return [
    `### ${inlineCode(change.prompt)} (${STATUS_WORDS[change.status]})`,
    ...(change.from === undefined ? [] : [`It was ${inlineCode(change.from)}.`]),
    ...change.breaking.map((line) => `**Breaking:** ${inlineCode(line)}`),
    ...change.notes.map((note) => `Note: ${inlineCode(note)}`),
    ...groupByEdit(change).flatMap((requests) => [
      requests.map((request) => requestItem(request, change, estimated)).join("\n"),
      renderEdit(requests[0]),
    ]),
    ...change.definitions.flatMap((definition) => [
      `Definition of ${inlineCode(definition.name)}:`,
      renderEdit(definition),
    ]),
  ].join(PARAGRAPH_BREAK);
}

/**
 * Fits the changes into `room` characters. Room is first set aside to mention every prompt. Whole
 * sections then take what is left, those with breaking changes first.
 */
function changeParagraphs(report: DiffReport, room: number): string[] {
  const changes = breakingFirst(report.changes);
  const roomFor = (mention: Mention): number => changes.map(mention).join("").length;
  const mention = roomFor(longMention) <= room ? longMention : shortMention;
  let spare = room - roomFor(mention);
  const shownIn = new Map<string, string>();
  const sections: string[] = [];
  const mentions: string[] = [];
  for (const change of changes) {
    const section = renderSection(change, report.estimated, shownIn);
    const extra = section.length + PARAGRAPH_BREAK.length - mention(change).length;
    if (extra > spare) {
      mentions.push(mention(change));
      continue;
    }
    spare -= extra;
    sections.push(section);
    for (const key of [...change.requests, ...change.definitions].map(editKey))
      if (!shownIn.has(key)) shownIn.set(key, change.prompt);
  }
  return mentions.length > 0 ? [...sections, NOT_SHOWN, joinWithin(mentions, room)] : sections;
}

export function renderDiffMarkdown(report: DiffReport): string {
  const summary = diffSummary(report, inlineCode(report.ref));
  const opening = ["## Prompt changes", summary, ...errorParagraphs(report)].join(PARAGRAPH_BREAK);
  const room = LONGEST_COMMENT - RESERVE - opening.length;
  return [opening, ...changeParagraphs(report, room)].join(PARAGRAPH_BREAK);
}
