// Decides whether a request's diff already shows all of a slot's change. In doubt the answer is no,
// so that the reviewer sees a change twice rather than never.
import { diffArrays } from "diff";
import { compileText } from "../../value/parse-placeholders.js";
import { childValues, isPlaceholder, isScalar, scalarText, type Value } from "../../value/value.js";
import { valueToJsonText } from "../../value/write-json.js";
import type { DefinitionPart, PartChange } from "./definition.js";
import { MOST_EDITS } from "./hunks.js";

/** A key, or one line of a value. */
interface Phrase {
  readonly text: string;
  /** Differs where the same text has another type, or has moved in or out of a list or map. */
  readonly identity: string;
}

function phrasesIn(value: Value, nesting: string): Phrase[] {
  if (!isScalar(value) && childValues(value).length === 0)
    return [{ text: valueToJsonText(value), identity: `${nesting} empty ${value.kind}` }];
  if (value.kind === "list") return value.items.flatMap((item) => phrasesIn(item, `${nesting}-`));
  if (value.kind === "dict") {
    return [...value.entries].flatMap(([key, entry]) => [
      { text: key, identity: `${nesting} key ${key}` },
      ...phrasesIn(entry.value, `${nesting}:`),
    ]);
  }
  const type = value.kind === "data" ? typeof value.value : value.kind;
  const lines = isScalar(value) ? scalarText(value).split("\n") : [];
  return lines.map((text) => ({ text, identity: `${nesting} ${type} ${text}` }));
}

const entriesOf = (part: DefinitionPart | undefined) => [...(part?.slot?.entries ?? [])];

const phrasesOf = (part: DefinitionPart | undefined): Phrase[] =>
  entriesOf(part).flatMap(([key, { value }]) => phrasesIn(value, key));

/** The items that only one side has, or `undefined` where there are too many to find. */
function difference<T>(
  before: T[],
  after: T[],
  identityOf: (item: T) => string,
): { removed: T[]; added: T[] } | undefined {
  if (before.length === 0 || after.length === 0) return { removed: before, added: after };
  const comparator = (some: T, other: T): boolean => identityOf(some) === identityOf(other);
  const changes = diffArrays(before, after, { comparator, maxEditLength: MOST_EDITS });
  if (!changes) return undefined;
  const side = (name: "removed" | "added"): T[] =>
    changes.flatMap((change) => (change[name] ? change.value : []));
  return { removed: side("removed"), added: side("added") };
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

/** Whether the lines contain the pieces in this order, without overlap. */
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
  const keysOf = (part: DefinitionPart): string =>
    entriesOf(part)
      .map(([key]) => key)
      .join();
  // A request does not tell which scope a slot is in, but a caller that sets the slot can.
  if (before && after && keysOf(before) !== keysOf(after)) return false;
  const phrases = difference(phrasesOf(before), phrasesOf(after), ({ identity }) => identity);
  const lines = difference(oldRequest.split("\n"), newRequest.split("\n"), (line) => line);
  if (!phrases || !lines || oldRequest === newRequest) return false;
  if (phrases.removed.length + phrases.added.length === 0) return false;
  // A sample fills the placeholders. That hides nothing if both sides have the same ones.
  const keepsPlaceholders = placeholdersOf(phrases.removed) === placeholdersOf(phrases.added);
  const piecesOf = (phrase: Phrase): string[] =>
    keepsPlaceholders ? fixedPieces(phrase) : [phrase.text];
  return (
    occurInOrder(phrases.removed.flatMap(piecesOf), lines.removed) &&
    occurInOrder(phrases.added.flatMap(piecesOf), lines.added)
  );
}
