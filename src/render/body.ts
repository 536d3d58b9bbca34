// Writes the text of one section. Data is never altered, but data that looks like a section title
// is put in a code fence, so that a model cannot take it for one.
import { fenceFor, joinLines, type Line, partsIn, splitIntoLines } from "../value/lines.js";
import { isScalar, type Part, type Value } from "../value/value.js";
import { valueToYamlLines } from "../value/write-yaml.js";
import { RenderCache } from "./cache.js";
import type { Titles } from "./titles.js";

/** A section's text, without its heading. */
export interface Body {
  readonly text: string;
  /** The same text line by line, with origins. */
  lines(): readonly Line[];
}

const bodies = new RenderCache<Body>();

export function bodyOfLines(lines: readonly Line[]): Body {
  return { text: joinLines(lines), lines: () => lines };
}

/** Writes a value as text: a scalar as it is, and a list or a map as YAML. */
export function bodyOf(value: Value, titles: Titles): Body {
  // Most inputs are new, and too plain to hold a title, so caching them would only cost time.
  if (value.kind === "data" && !String(value.value).includes("]"))
    return { text: String(value.value), lines: () => splitIntoLines(partsIn(value)) };
  return bodies.get(value, [titles], () => writeBody(value, titles));
}

function writeBody(value: Value, titles: Titles): Body {
  if (value.kind === "list" || value.kind === "dict")
    return bodyOfLines(valueToYamlLines(value, (text) => titles.findTitles(text).length > 0));
  return bodyOfParts(isScalar(value) ? partsIn(value) : [], titles);
}

function textOfParts(parts: readonly Part[]): string {
  let text = "";
  for (const part of parts) text += part.text;
  return text;
}

function bodyOfParts(parts: readonly Part[], titles: Titles): Body {
  const guarded = fenceTitleLookalikes(parts, titles);
  return { text: textOfParts(guarded), lines: () => splitIntoLines(guarded) };
}

function fenceTitleLookalikes(parts: readonly Part[], titles: Titles): readonly Part[] {
  const lookalikes = findTitleLookalikes(parts, titles);
  if (!lookalikes) return parts;
  const fenced = fenceParts(parts, lookalikes);
  // A fence starts a new line, where the next value may now look like a title too.
  const outsideFences = fenced.map(
    (part): Part => (lookalikes.has(part) ? { kind: "literal", text: "fenced" } : part),
  );
  if (!findTitleLookalikes(outsideFences, titles)) return fenced;
  return fenceParts(parts, new Set(parts.filter(({ kind }) => kind === "data")));
}

/** The data parts that form a title at the start of a line, alone or with their neighbours. */
function findTitleLookalikes(parts: readonly Part[], titles: Titles): Set<Part> | undefined {
  const ranges = titles.findTitles(textOfParts(parts));
  if (ranges.length === 0) return undefined;
  const lookalikes = new Set<Part>();
  let start = 0;
  let next = 0;
  for (const part of parts) {
    const end = start + part.text.length;
    // Skip the titles that end before this part, and see whether the next one overlaps it.
    while ((ranges[next]?.[1] ?? Infinity) <= start) next++;
    if (part.kind === "data" && end > start && (ranges[next]?.[0] ?? Infinity) < end)
      lookalikes.add(part);
    start = end;
  }
  return lookalikes.size > 0 ? lookalikes : undefined;
}

/** Puts each chosen part in a code fence, on lines of its own. */
function fenceParts(parts: readonly Part[], chosen: ReadonlySet<Part>): Part[] {
  return parts.flatMap((part, index): Part[] => {
    if (!chosen.has(part)) return [part];
    const before = parts[index - 1];
    const after = parts[index + 1];
    const fence = fenceFor(part.text);
    const startsLine = !before || chosen.has(before) || before.text.endsWith("\n");
    const endsLine = !after || (!chosen.has(after) && after.text.startsWith("\n"));
    const mark = (text: string): Part => ({ kind: "literal", text, origin: part.origin });
    return [
      mark(`${startsLine ? "" : "\n"}${fence}\n`),
      part,
      mark(`\n${fence}${endsLine ? "" : "\n"}`),
    ];
  });
}
