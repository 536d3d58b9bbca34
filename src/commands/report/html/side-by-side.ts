// Renders two texts beside each other, with the changed words marked. On a narrow screen, their
// lines are interleaved.
import { visible } from "../../../project/printable.js";
import { diffPassages, wordDifferences } from "./differences.js";
import { type HtmlContent, html, type Markup } from "./markup.js";
import {
  foldAfter,
  type Highlight,
  markDeleted,
  markInserted,
  renderFolded,
  showExactly,
  showReadably,
  widenRanges,
} from "./text.js";

const MOST_EDITS = 1000;
/** The unchanged lines that stay in view on each side of a change. */
const CONTEXT = 4;
/** The unchanged characters that stay in view on each side of a changed word. */
const MARGIN = 200;
/** How much of an unchanged line stays in view. */
const LONGEST_LINE = 400;

/** The closing line break makes an empty last line take up room. */
const cell = (kind: string, content: HtmlContent): Markup =>
  html`<div class="${kind}">${content}\n</div>`;

const pair = (left: Markup, right: Markup): Markup => html`<div class="pair">${left}${right}</div>`;

function changedRow(beforeLines: readonly string[], afterLines: readonly string[]): Markup {
  const before = beforeLines.join("\n");
  const after = afterLines.join("\n");
  if (beforeLines.length === 0)
    return pair(cell("absent", ""), cell("after", markInserted(after, showExactly)));
  if (afterLines.length === 0)
    return pair(cell("before", markDeleted(before, showExactly)), cell("absent", ""));
  const spans = wordDifferences(before, after, MOST_EDITS);
  const side = (name: "before" | "after", text: string, mark: Highlight): Markup => {
    const marked = spans[name];
    const inView = widenRanges([[0, 0], ...marked], MARGIN);
    return cell(name, renderFolded(text, { inView, marked, mark, show: showExactly }));
  };
  return pair(side("before", before, markDeleted), side("after", after, markInserted));
}

function sameRow(lines: readonly string[]): Markup {
  const text = lines.map((line, index) => [
    index > 0 && "\n",
    foldAfter(line, LONGEST_LINE, showExactly),
  ]);
  return pair(cell("same", text), cell("same repeated", text));
}

function sameRows(lines: readonly string[]): HtmlContent {
  const middle = lines.slice(CONTEXT, -CONTEXT);
  if (middle.length <= CONTEXT) return sameRow(lines);
  const summary = html`<summary>${middle.length} unchanged lines</summary>`;
  const folded = html`<details>${summary}${sameRow(middle)}</details>`;
  return [sameRow(lines.slice(0, CONTEXT)), folded, sameRow(lines.slice(-CONTEXT))];
}

/** A final line break makes no line of its own, unless only one of the texts has it. */
function splitLines(text: string, other: string): string[] {
  const lines = text.split("\n");
  return text.endsWith("\n") && other.endsWith("\n") ? lines.slice(0, -1) : lines;
}

export interface NamedText {
  readonly name: string;
  readonly text: string;
}

/** One text in the frame of a comparison, where there is nothing to compare it with. */
export function singleText(text: string, kind: "same" | "before" | "after" = "same"): Markup {
  const show = kind === "same" ? showReadably : showExactly;
  return html`<div class="request">${cell(kind, show(text.replace(/\n$/, "")))}</div>`;
}

export function sideBySide(before: NamedText, after: NamedText): Markup {
  if (before.text === "") return singleText(after.text, "after");
  if (after.text === "") return singleText(before.text, "before");
  const oldLines = splitLines(before.text, after.text);
  const newLines = splitLines(after.text, before.text);
  const rows = diffPassages(oldLines, newLines, MOST_EDITS).map((passage) =>
    "same" in passage ? sameRows(passage.same) : changedRow(passage.before, passage.after),
  );
  const names = [
    html`<div class="before">${visible(before.name)}</div>`,
    html`<div class="after">${visible(after.name)}</div>`,
  ];
  return html`<div class="request"><div class="pair names legend">${names}</div>${rows}</div>`;
}
