// Quotations: fields that must be copied from the request. Models easily invent them, so each one
// is looked up.

import { fail } from "../../core/errors.js";
import { childPath, getOwn, isRecord, type Json } from "../../core/json.js";
import { memoizeByIdentity } from "../../core/memo.js";
import { describeInventedQuote, NOTHING_TO_QUOTE } from "../instructions/validation-messages.js";
import { alternatives, nodesOf, type Shape, type ValidationIssue } from "./shape.js";

/** Each invented quotation costs a search of every source, so only this many are reported. */
const MAX_INVENTED_QUOTES = 50;

/** The shape with each of its texts marked as a quotation. */
export function asQuote(shape: Shape): Shape {
  if (shape.kind === "string" || shape.kind === "any")
    return { ...shape, kind: "string", isQuote: true };
  if (shape.kind === "list" && !shape.prefix) return { ...shape, item: asQuote(shape.item) };
  if (shape.kind === "union")
    return {
      ...shape,
      options: shape.options.map((option) => (option.kind === "null" ? option : asQuote(option))),
    };
  return fail(
    "invalid-shape",
    "$quote stands on a field that is neither a text nor a list of texts.",
    "Give it the type str or list[str], or move $quote to the texts inside it.",
    shape.origin,
  );
}

export const hasQuotes: (shape: Shape) => boolean = memoizeByIdentity((shape: Shape) =>
  [...nodesOf(shape)].some((node) => node.isQuote),
);

/**
 * Drops white space and letter case. It ends in upper case, so that ß equals SS and a final sigma
 * equals a medial one. İ gains a combining dot in lower case, which is removed.
 */
const normalize = (text: string): string =>
  text.replace(/\s+/g, "").toLowerCase().replaceAll("i\u0307", "i").toUpperCase().normalize("NFC");

function* quotesIn(
  shape: Shape,
  value: Json | undefined,
  path: string,
): Generator<[path: string, text: string]> {
  for (const option of alternatives(shape).filter(hasQuotes)) {
    if (option.isQuote && typeof value === "string") yield [path, value];
    else if (option.kind === "list" && Array.isArray(value))
      for (const [index, item] of value.entries())
        yield* quotesIn(option.item, item, childPath(path, index));
    else if (option.kind === "object" && isRecord(value))
      for (const [name, field] of option.fields)
        yield* quotesIn(field, getOwn(value, name), childPath(path, name));
  }
}

/** Each quotation in `value` that none of `sources` holds. */
export function findInventedQuotes(
  shape: Shape,
  value: Json,
  sources: readonly string[],
): ValidationIssue[] {
  // A normalized text has no line break, so no quotation spans two sources.
  const searched = sources.map(normalize).filter(Boolean).join("\n");
  const issues: ValidationIssue[] = [];
  for (const [path, text] of quotesIn(shape, value, "")) {
    if (searched === "") return [{ path, message: NOTHING_TO_QUOTE }];
    if (searched.includes(normalize(text))) continue;
    issues.push({ path, message: describeInventedQuote(text) });
    if (issues.length === MAX_INVENTED_QUOTES) break;
  }
  return issues;
}
