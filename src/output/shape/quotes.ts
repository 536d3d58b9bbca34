// Fields that must be copied from the request, which a model otherwise makes up with ease.
import { fail } from "../../core/errors.js";
import { childPath, excerpt, getOwn, isRecord, type Json } from "../../core/json.js";
import { memoByIdentity } from "../../core/memo.js";
import { alternatives, type Finding, nodesOf, type Shape } from "./shape.js";

/** Each miss searches every source, so a reply of thousands of them is refused for its first. */
const MOST_MISSES = 50;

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

export const hasQuotes: (shape: Shape) => boolean = memoByIdentity((shape: Shape) =>
  [...nodesOf(shape)].some((node) => node.isQuote),
);

/** Through upper case, so that ß meets SS, and a final sigma meets a medial one. İ keeps its dot in lower case. */
const comparable = (text: string): string =>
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
export function inventedQuotes(shape: Shape, value: Json, sources: readonly string[]): Finding[] {
  // A line break cannot be in a comparable text, so no quotation spans two sources.
  const searched = sources.map(comparable).filter(Boolean).join("\n");
  const findings: Finding[] = [];
  for (const [path, text] of quotesIn(shape, value, "")) {
    if (searched === "")
      return [
        { path, message: "is a quotation, but the request has no input or info to quote from" },
      ];
    if (searched.includes(comparable(text))) continue;
    findings.push({
      path,
      message: `must be copied word for word from the input or info, and ${excerpt(text)} is not there`,
    });
    if (findings.length === MOST_MISSES) break;
  }
  return findings;
}
