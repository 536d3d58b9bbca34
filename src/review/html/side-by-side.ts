// Two texts beside each other, with the changed words marked. On a narrow screen they are interleaved.
import { diffArrays } from "diff";
import { type Content, html, type Markup } from "./markup.js";

/** Past these, finding the least edit takes too long, and the whole passage is marked. */
const MOST_EDITS = 1000;
const LONGEST_COMPARED_BY_WORD = 20_000;
/** The unchanged lines that stay in view on each side of a change. */
const CONTEXT = 4;

/** A stretch that is the same on both sides, or one that was replaced. */
type Passage = { readonly same: string[] } | { readonly before: string[]; readonly after: string[] };

function passagesOf(before: string[], after: string[]): Passage[] {
  const changes = diffArrays(before, after, { maxEditLength: MOST_EDITS });
  if (!changes) return [{ before, after }];
  const passages: Passage[] = [];
  for (const { value, added, removed } of changes) {
    const last = passages.at(-1);
    if (removed) passages.push({ before: value, after: [] });
    else if (!added) passages.push({ same: value });
    else if (last && "before" in last) passages[passages.length - 1] = { before: last.before, after: value };
    else passages.push({ before: [], after: value });
  }
  return passages;
}

/** By Unicode's rules, which also find the words of a script that has no spaces. */
function wordsOf(text: string): string[] {
  const segmenter = new Intl.Segmenter("en", { granularity: "word" });
  // Node 20 copies the whole text for each segment, so it is given a line at a time.
  return text.split(/(?<=\n)/).flatMap((line) => Array.from(segmenter.segment(line), ({ segment }) => segment));
}

function markedWords(before: string, after: string): [before: Content, after: Content] {
  const isComparable = before !== "" && after !== "" && before.length + after.length <= LONGEST_COMPARED_BY_WORD;
  const passages = isComparable ? passagesOf(wordsOf(before), wordsOf(after)) : [{ before: [before], after: [after] }];
  const side = (name: "before" | "after", mark: (text: string) => Markup): Content =>
    passages.map((passage) => {
      if ("same" in passage) return passage.same.join("");
      const text = passage[name].join("");
      return text !== "" && mark(text);
    });
  return [side("before", (text) => html`<del>${text}</del>`), side("after", (text) => html`<ins>${text}</ins>`)];
}

/** The closing line break makes an empty last line take up room. */
const cell = (kind: string, content: Content): Markup => html`<div class="${kind}" dir="auto">${content}\n</div>`;

function changedRow(before: readonly string[], after: readonly string[]): Markup {
  const [left, right] = markedWords(before.join("\n"), after.join("\n"));
  const cells = [
    cell(before.length > 0 ? "before" : "absent", left),
    cell(after.length > 0 ? "after" : "absent", right),
  ];
  return html`<div class="pair">${cells}</div>`;
}

function sameRow(lines: readonly string[]): Markup {
  const text = lines.join("\n");
  return html`<div class="pair">${cell("same", text)}${cell("same repeated", text)}</div>`;
}

function sameRows(lines: readonly string[]): Content {
  const middle = lines.slice(CONTEXT, -CONTEXT);
  if (middle.length <= CONTEXT) return sameRow(lines);
  const folded = html`<details><summary>${middle.length} unchanged lines</summary>${sameRow(middle)}</details>`;
  return [sameRow(lines.slice(0, CONTEXT)), folded, sameRow(lines.slice(-CONTEXT))];
}

function linesOf(text: string): string[] {
  const lines = text.split("\n");
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

export interface Version {
  readonly name: string;
  readonly text: string;
}

export function sideBySide(before: Version, after: Version): Markup {
  const rows = passagesOf(linesOf(before.text), linesOf(after.text)).map((passage) =>
    "same" in passage ? sameRows(passage.same) : changedRow(passage.before, passage.after),
  );
  const names = html`<div class="pair names"><div class="before">${before.name}</div><div class="after">${after.name}</div></div>`;
  return html`<div class="request">${names}${rows}</div>`;
}

/** One text in the same frame, where there is nothing to compare it with. */
export const alone = (text: string): Markup => html`<div class="request">${cell("same", text)}</div>`;
