// Classifies a bracketed part of a reply: the answer, an echo of the form, other JSON, or prose.
import { matchEchoedForm } from "../../parse/echo/echoed-form.js";
import { CUT_OFF, type ReaderContext } from "../../parse/format.js";
import { Bare, isRawObject, type Raw } from "../../parse/raw.js";
import { containsFields, knownKeyCount, type ReadEmbedded } from "../../parse/recognize.js";
import { alternatives, dereference, type Shape } from "../../shape/shape.js";
import type { LocatedPayload } from "./cross-check.js";
import { bindReadEmbedded } from "./embedded.js";
import type { RepairingParser } from "./repairing-parser.js";

export interface JsonCandidate extends LocatedPayload {
  /** An `answer` matches some part of the shape. `other` is used only if there is no answer. */
  readonly kind: "answer" | "other" | "echo" | "prose";
  /** Whether it could be brackets in a sentence, and so counts only where it is set apart. */
  readonly mustStandAlone: boolean;
}

const hasFields = (shape: Shape): boolean =>
  alternatives(shape).some((option) => option.kind === "object" && option.fields.size > 0);

/** Whether a value has something of the shape, or is only other JSON in the reply. */
function isRelevant(shape: Shape, raw: Raw, readEmbedded: ReadEmbedded): boolean {
  return alternatives(shape).some((option) => {
    if (option.kind === "any") return true;
    if (option.kind === "list") {
      const isListOfValues = Array.isArray(raw) && (raw.length === 0 || !hasFields(option.item));
      return isListOfValues || containsFields(option.item, raw, readEmbedded);
    }
    if (hasFields(option)) return containsFields(option, raw, readEmbedded);
    return (
      (option.kind === "map" || option.kind === "object") &&
      isRawObject(raw) &&
      Object.keys(raw).length > 0
    );
  });
}

/** Whether brackets could be part of a sentence, as in `[2]`, `[the atlas]`, `{}` or `{name}`. */
function couldBeProse(shape: Shape, raw: Raw, startsQuoted: boolean | undefined): boolean {
  if (startsQuoted) return false;
  if (!Array.isArray(raw)) return !isRawObject(raw) || knownKeyCount(shape, raw) === 0;
  const [first] = raw;
  return (
    (first instanceof Bare && typeof first.value === "string") ||
    (raw.length < 2 && typeof first !== "object")
  );
}

/** Whether a value is set apart from the sentences around it. */
export function isOnItsOwn(before: string, after: string): boolean {
  const startsLine = /(?:^|[\n:：=>]|```\w*)[ \t*`]*$/.test(before.slice(-40));
  return startsLine && /^[ \t.。;*]*(?:$|[\r\n`<])/.test(after.slice(0, 40));
}

/** Classifies what a finished parser has read between `from` and `to`. */
export function classifyCandidate(
  parser: RepairingParser,
  from: number,
  to: number,
  context: ReaderContext,
): JsonCandidate {
  const { tree, issue, notes, startsQuoted, comments } = parser;
  const { shape } = context;
  const raw = tree.root ?? null;
  const likeness = context.isFormless ? undefined : matchEchoedForm(shape, raw);
  const isProseLike = couldBeProse(shape, raw, startsQuoted);
  // `{ that's never closed`: words in a bracket, which did not even read to its end.
  const isBrokenProse = issue !== undefined && isProseLike && startsQuoted === false;
  // `["string", "tw`: the real values may have been still to come.
  const mayBeForm = likeness === "form" || (likeness === "placeholders" && !issue);
  const isAnswer =
    !mayBeForm &&
    !(isBrokenProse && !Array.isArray(raw)) &&
    isRelevant(shape, raw, bindReadEmbedded(context));
  // `{result: {name: Rex}}`
  const wrapsFields =
    isAnswer && isRawObject(raw) && !["any", "map"].includes(dereference(shape).kind);
  const found = {
    raw,
    notes,
    issue,
    from,
    to,
    comments,
    mustStandAlone: isProseLike && !wrapsFields,
  };
  if (likeness === "form") return { ...found, kind: "echo" };
  if (isAnswer && (!isBrokenProse || issue === CUT_OFF)) return { ...found, kind: "answer" };
  // `[the atlas]`, or a title such as `[INPUT]:`, where no list of words was asked for.
  const isBracketedWords = isProseLike && Array.isArray(raw) && startsQuoted === false;
  return { ...found, kind: isBrokenProse || isBracketedWords ? "prose" : "other" };
}
