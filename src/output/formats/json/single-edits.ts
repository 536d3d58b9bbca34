// Finds every way to make a text valid JSON by adding, removing or replacing one punctuation mark.
// Each such edit undoes a mistake that the model may have made.
import { afterMark, isInString, MARKS, type ScanPosition, START, scan } from "./strict-grammar.js";

export interface Edit {
  readonly removed: string;
  readonly added: string;
}

export interface SingleEdit extends Edit {
  readonly at: number;
  /** The valid JSON, and where it ends in the text as it was written. */
  readonly json: string;
  readonly end: number;
}

/**
 * How many steps before the syntax error are tried. A mistake shows close to where it was made,
 * unless the brackets after it happen to pair up.
 */
const MAX_POSITIONS = 2000;
/** How many characters may be scanned, beyond a few passes over the text, to keep time linear. */
const SCAN_BUDGET = 200_000;

const QUOTE: Edit = { removed: "", added: '"' };

function editsInString(text: string, at: number, isAtStart: boolean): Edit[] {
  const character = text.charAt(at);
  // `"a\"`, for `"a\\"`.
  if (text.startsWith('\\"', at)) return [{ removed: "\\", added: "\\\\" }];
  if (character === '"') {
    const isDoubled = isAtStart || text.charAt(at + 1) === '"';
    return [{ removed: '"', added: '\\"' }, ...(isDoubled ? [{ removed: '"', added: "" }] : [])];
  }
  if (character === "" || character === "\n" || character === "\r") return [QUOTE];
  return MARKS.includes(character) ? [QUOTE, { removed: character, added: '"' }] : [];
}

const INSERTIONS = [...MARKS].map((added) => ({ removed: "", added }));
const EDITS_OF_MARK = new Map(
  [...MARKS].map((removed) => [
    removed,
    [...INSERTIONS, ...["", ...MARKS].map((added) => ({ removed, added }))],
  ]),
);

function editsAt(
  text: string,
  { state, at }: ScanPosition,
  previous: ScanPosition | undefined,
): readonly Edit[] {
  if (isInString(state)) {
    const isAtStart = previous !== undefined && !isInString(previous.state);
    return editsInString(text, at, isAtStart);
  }
  const character = text.charAt(at);
  if (character === " " && text.charAt(at + 1) !== '"') return [QUOTE];
  return /[ \t\r\n]/.test(character) ? [] : (EDITS_OF_MARK.get(character) ?? INSERTIONS);
}

/** Where scanning continues after an edit, if the edit changes anything and is allowed there. */
function positionAfter(
  { state, at }: ScanPosition,
  { removed, added }: Edit,
): ScanPosition | undefined {
  const next = added.length === 1 ? afterMark(state, added) : state;
  return next && removed !== added ? { state: next, at: at + removed.length } : undefined;
}

/** The last positions that strict JSON passes through, up to the one where it stops. */
function lastPositions(text: string, start: number): ScanPosition[] {
  let positions: ScanPosition[] = [];
  scan(text, { state: START, at: start }, (position) => {
    if (positions.push(position) > 2 * MAX_POSITIONS) positions = positions.slice(MAX_POSITIONS);
  });
  return positions;
}

/**
 * The edits that make the value at `start` valid JSON which reaches at least to `end`. Those
 * nearest to the first syntax error come first.
 */
export function* singleEdits(text: string, start: number, end: number): Generator<SingleEdit> {
  const positions = lastPositions(text, start);
  let budget = SCAN_BUDGET + 4 * (end - start);
  for (let index = positions.length - 1; index >= 0; index--) {
    const position = positions[index] as ScanPosition;
    for (const edit of editsAt(text, position, positions[index - 1])) {
      const from = positionAfter(position, edit);
      if (!from) continue;
      const stop = scan(text, from);
      budget -= stop.at - from.at;
      if (stop.state.expected === "nothing" && stop.at >= end) {
        const json = text.slice(start, position.at) + edit.added + text.slice(from.at, stop.at);
        budget -= json.length;
        yield { ...edit, at: position.at, json, end: stop.at };
      }
      if (budget < 0) return;
    }
  }
}
