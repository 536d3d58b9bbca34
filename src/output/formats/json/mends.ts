// Finds every way to make a text valid JSON by adding, removing or replacing one punctuation mark.
// Each such edit undoes a mistake that the model may have made.
import { afterMark, isInString, MARKS, type Place, START, scan } from "./grammar.js";

export interface Edit {
  readonly removed: string;
  readonly added: string;
}

export interface Mend extends Edit {
  readonly at: number;
  /** The valid JSON, and where it ends in the text as it was written. */
  readonly json: string;
  readonly end: number;
}

/**
 * How many steps before the syntax error are tried. A mistake shows close to where it was made,
 * unless the brackets after it happen to pair up.
 */
const MOST_PLACES = 2000;
/** How many characters may be scanned, beyond a few passes over the text, to keep time linear. */
const SCAN_ALLOWANCE = 200_000;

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

function editsAt(text: string, { state, at }: Place, previous: Place | undefined): readonly Edit[] {
  if (isInString(state)) {
    const isAtStart = previous !== undefined && !isInString(previous.state);
    return editsInString(text, at, isAtStart);
  }
  const character = text.charAt(at);
  if (character === " " && text.charAt(at + 1) !== '"') return [QUOTE];
  return /[ \t\r\n]/.test(character) ? [] : (EDITS_OF_MARK.get(character) ?? INSERTIONS);
}

/** Where scanning goes on after an edit, if the edit changes anything and is allowed there. */
function placeAfter({ state, at }: Place, { removed, added }: Edit): Place | undefined {
  const next = added.length === 1 ? afterMark(state, added) : state;
  return next && removed !== added ? { state: next, at: at + removed.length } : undefined;
}

/** The last places that strict JSON passes through, up to the one where it stops. */
function placesIn(text: string, start: number): Place[] {
  let places: Place[] = [];
  scan(text, { state: START, at: start }, (place) => {
    if (places.push(place) > 2 * MOST_PLACES) places = places.slice(MOST_PLACES);
  });
  return places;
}

/**
 * The edits that make the value at `start` valid JSON which reaches at least to `end`. Those
 * nearest to the first syntax error come first.
 */
export function* mendsOf(text: string, start: number, end: number): Generator<Mend> {
  const places = placesIn(text, start);
  let allowance = SCAN_ALLOWANCE + 4 * (end - start);
  for (let index = places.length - 1; index >= 0; index--) {
    const place = places[index] as Place;
    for (const edit of editsAt(text, place, places[index - 1])) {
      const from = placeAfter(place, edit);
      if (!from) continue;
      const stop = scan(text, from);
      allowance -= stop.at - from.at;
      if (stop.state.expected === "nothing" && stop.at >= end) {
        const json = text.slice(start, place.at) + edit.added + text.slice(from.at, stop.at);
        allowance -= json.length;
        yield { ...edit, at: place.at, json, end: stop.at };
      }
      if (allowance < 0) return;
    }
  }
}
