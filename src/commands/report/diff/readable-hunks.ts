// Makes hunks readable in a terminal or a comment, which cannot highlight a change inside a line.
import { diffWordsWithSpace } from "diff";
import { escapeCharacters, visible } from "../../../project/printable.js";

/** Unchanged text is cut only in lines that are longer than this. */
const LONGEST_WHOLE_LINE = 500;
/** The characters that stay on each side of a cut. */
const KEPT = 80;
const MOST_WORD_EDITS = 500;

function omitMiddle(line: string): string {
  const characters = [...line];
  const leftOut = characters.length - 2 * KEPT;
  if (leftOut < KEPT) return line;
  const start = characters.slice(0, KEPT).join("");
  const end = characters.slice(-KEPT).join("");
  return `${start}[… ${leftOut} unchanged characters …]${end}`;
}

/** Cuts the long stretches that both sides share, so that one changed word is not lost in them. */
function cutAroundChanges(removed: string[], added: string[]): [string[], string[]] {
  const hasLongLine = [...removed, ...added].some((line) => line.length > LONGEST_WHOLE_LINE);
  if (!hasLongLine || removed.length === 0 || added.length === 0) return [removed, added];
  const changes = diffWordsWithSpace(removed.join("\n"), added.join("\n"), {
    maxEditLength: MOST_WORD_EDITS,
  });
  if (!changes) return [removed, added];
  let before = "";
  let after = "";
  for (const change of changes) {
    const isShared = !change.added && !change.removed;
    const text = isShared ? change.value.split("\n").map(omitMiddle).join("\n") : change.value;
    if (!change.added) before += text;
    if (!change.removed) after += text;
  }
  return [before.split("\n"), after.split("\n")];
}

/** Equal for lines that can look the same: "é" as one character or two, or a tab and spaces. */
const appearanceKey = (line: string): string =>
  line
    .normalize()
    .replace(/[ \t]+/g, " ")
    .trimEnd();

/** Spells out the tabs, closing spaces and accents of a line whose counterpart looks like it. */
function escapeLookalikes(lines: readonly string[], counterparts: readonly string[]): string[] {
  const byLooks = new Map(counterparts.map((line) => [appearanceKey(line), line]));
  return lines.map((line) => {
    const other = byLooks.get(appearanceKey(line)) ?? line;
    if (other === line) return line;
    const body = line.trimEnd();
    const isComposed = body === body.normalize();
    const spelled = isComposed ? body : body.replace(/[\p{M}\u1160-\u11FF]/gu, escapeCharacters);
    return spelled.replaceAll("\t", "\\t") + escapeCharacters(line.slice(body.length));
  });
}

/** Rewrites a run of removed and added lines. */
function readableRun(run: readonly string[]): string[] {
  const side = (mark: string): string[] =>
    run.filter((line) => line.startsWith(mark)).map((line) => line.slice(1));
  const [removed, added] = cutAroundChanges(side("-"), side("+"));
  return [
    ...escapeLookalikes(removed, added).map((line) => `-${line}`),
    ...escapeLookalikes(added, removed).map((line) => `+${line}`),
  ];
}

/** Shortens long unchanged text, and escapes the characters whose change would not show. */
export function readableHunks(diff: string): string {
  const blocks: string[][] = [];
  let run: string[] = [];
  for (const line of diff.split("\n")) {
    if (/^[-+]/.test(line)) {
      run.push(line);
      continue;
    }
    blocks.push(readableRun(run), [line.length > LONGEST_WHOLE_LINE ? omitMiddle(line) : line]);
    run = [];
  }
  return visible([...blocks.flat(), ...readableRun(run)].join("\n"));
}
