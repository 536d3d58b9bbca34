// Whether the diff of a request already shows all of a slot's change. In doubt it does not, and the
// reviewer sees the change twice rather than never.
import { diffArrays } from "diff";
import { compileText } from "../../value/compile.js";
import { isPlaceholder, isScalar, membersOf, type Value, written } from "../../value/value.js";
import { writeJson } from "../../value/write-json.js";
import type { Part, PartChange } from "./definition.js";
import { MOST_EDITS } from "./hunks.js";

/** A key, or one line of a value. */
interface Phrase {
  readonly text: string;
  /** Differs where the same text has another type, or has moved in or out of a list or map. */
  readonly identity: string;
}

function phrasesIn(value: Value, nesting: string): Phrase[] {
  if (!isScalar(value) && membersOf(value).length === 0)
    return [{ text: writeJson(value), identity: `${nesting} empty ${value.kind}` }];
  if (value.kind === "list") return value.items.flatMap((item) => phrasesIn(item, `${nesting}-`));
  if (value.kind === "dict") {
    return [...value.entries].flatMap(([key, entry]) => [
      { text: key, identity: `${nesting} key ${key}` },
      ...phrasesIn(entry.value, `${nesting}:`),
    ]);
  }
  const type = value.kind === "data" ? typeof value.value : value.kind;
  const lines = isScalar(value) ? written(value).split("\n") : [];
  return lines.map((text) => ({ text, identity: `${nesting} ${type} ${text}` }));
}

const entriesOf = (part: Part | undefined) => [...(part?.slot?.entries ?? [])];

const phrasesOf = (part: Part | undefined): Phrase[] =>
  entriesOf(part).flatMap(([key, { value }]) => phrasesIn(value, key));

/** The items that only one side has, or `undefined` where there are too many to find. */
function difference<T>(
  before: T[],
  after: T[],
  identityOf: (item: T) => string,
): [T[], T[]] | undefined {
  if (before.length === 0 || after.length === 0) return [before, after];
  const comparator = (some: T, other: T): boolean => identityOf(some) === identityOf(other);
  const changes = diffArrays(before, after, { comparator, maxEditLength: MOST_EDITS });
  if (!changes) return undefined;
  const side = (name: "removed" | "added"): T[] =>
    changes.flatMap((change) => (change[name] ? change.value : []));
  return [side("removed"), side("added")];
}

const placeholdersOf = (phrases: readonly Phrase[]): string =>
  phrases
    .flatMap(({ text }) =>
      compileText(text)
        .parts.filter(isPlaceholder)
        .map((part) => part.text),
    )
    .join();

const fixedPieces = ({ text }: Phrase): string[] =>
  compileText(text).parts.flatMap((part) => (isPlaceholder(part) ? [] : [part.text]));

/** Each stretch of the lines accounts for one piece only. */
function occurInOrder(pieces: readonly string[], lines: readonly string[]): boolean {
  const text = lines.join("\n");
  let from = 0;
  for (const piece of pieces) {
    const at = text.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return true;
}

/** Whether the lines in which two requests differ hold every changed phrase of the slot. */
export function isShownBy(
  { before, after }: PartChange,
  oldRequest: string,
  newRequest: string,
): boolean {
  const [oldKeys, newKeys] = [before, after].map((part) =>
    entriesOf(part)
      .map(([key]) => key)
      .join(),
  );
  // A request does not tell which scope a slot is in, but a caller that sets the slot can.
  if (before && after && oldKeys !== newKeys) return false;
  const phrases = difference(phrasesOf(before), phrasesOf(after), ({ identity }) => identity);
  const lines = difference(oldRequest.split("\n"), newRequest.split("\n"), (line) => line);
  if (!phrases || !lines || oldRequest === newRequest || phrases.flat().length === 0) return false;
  // A sample fills the placeholders. That hides nothing, as long as they are the same on both sides.
  const keepsPlaceholders = placeholdersOf(phrases[0]) === placeholdersOf(phrases[1]);
  const piecesOf = (phrase: Phrase): string[] =>
    keepsPlaceholders ? fixedPieces(phrase) : [phrase.text];
  return (
    occurInOrder(phrases[0].flatMap(piecesOf), lines[0]) &&
    occurInOrder(phrases[1].flatMap(piecesOf), lines[1])
  );
}
