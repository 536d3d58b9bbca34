// Renders a diff's report for a terminal.
import { type Colors, visibleLine } from "../../../project/printable.js";
import type { DiffReport, PromptChange, RequestChange } from "../../diff/change.js";
import { readableHunks } from "./readable-hunks.js";
import {
  diffSummary,
  formatTokenChange,
  groupByEdit,
  isCompared,
  STATUS_WORDS,
} from "./summary.js";

function paintHunks(diff: string, colors: Colors): string[] {
  const paints = new Map([
    ["+", colors.green],
    ["-", colors.red],
    ["@", colors.cyan],
  ]);
  return readableHunks(diff)
    .split("\n")
    .map((line) => paints.get(line.charAt(0))?.(line) ?? line);
}

function changeLines(change: PromptChange, estimated: boolean, colors: Colors): string[] {
  function requestLines(request: RequestChange): string[] {
    const { sample, systemPrefixChanged, losses } = request;
    const subject = sample === undefined ? "tokens" : `sample ${visibleLine(sample)}: tokens`;
    const prefix = systemPrefixChanged
      ? colors.yellow("system prefix changed")
      : "system prefix unchanged";
    const tokens = `  ${subject} ${formatTokenChange(request, estimated)}`;
    return [
      isCompared(change) ? `${tokens}, ${prefix}` : tokens,
      ...losses.map((loss) => `    ${colors.yellow("budget")}: ${visibleLine(loss)}`),
    ];
  }

  return [
    `${colors.bold(visibleLine(change.prompt))} (${STATUS_WORDS[change.status]})`,
    ...(change.from === undefined ? [] : [`  it was ${visibleLine(change.from)}`]),
    ...change.breaking.map((line) => `  ${colors.red("breaking")}: ${visibleLine(line)}`),
    ...change.notes.map((note) => `  note: ${visibleLine(note)}`),
    ...groupByEdit(change).flatMap((requests) => [
      ...requests.flatMap(requestLines),
      ...paintHunks(requests[0].diff, colors),
    ]),
    ...change.definitions.flatMap(({ name, diff }) => [
      `  definition of ${visibleLine(name)}:`,
      ...paintHunks(diff, colors),
    ]),
  ];
}

export function renderDiffText(report: DiffReport, colors: Colors): string {
  const blocks = report.changes.map((change) => changeLines(change, report.estimated, colors));
  const broken = report.broken.map(
    ({ prompt }) => `${colors.bold(visibleLine(prompt))} (${colors.red("does not load")})`,
  );
  if (broken.length > 0) blocks.push(broken);
  return [...blocks.map((lines) => lines.join("\n")), diffSummary(report)].join("\n\n");
}
