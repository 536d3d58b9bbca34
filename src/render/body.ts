// The text of one section. Data in it is never altered; where it could pose as a section, it is
// fenced.
import { fenceFor, joinLines, type Line, partsIn, splitIntoLines } from "../value/lines.js";
import { isScalar, type Part, type Value } from "../value/value.js";
import { writeYaml } from "../value/write-yaml.js";
import { RenderCache } from "./cache.js";
import type { Titles } from "./titles.js";

export interface Body {
  readonly text: string;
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
    return bodyOfLines(writeYaml(value, (text) => titles.findTitles(text).length > 0));
  return bodyOfParts(isScalar(value) ? partsIn(value) : [], titles);
}

function textOfParts(parts: readonly Part[]): string {
  let text = "";
  for (const part of parts) text += part.text;
  return text;
}

function bodyOfParts(written: readonly Part[], titles: Titles): Body {
  const posing = findTitleLookalikes(written, titles);
  let parts = written;
  if (posing) {
    parts = fenceParts(written, posing);
    // A fence starts a new line, where the next value may now pose too.
    const remaining = findTitleLookalikes(
      parts.map((part) => (posing.has(part) ? { kind: "literal", text: "fenced" } : part)),
      titles,
    );
    if (remaining)
      parts = fenceParts(written, new Set(written.filter(({ kind }) => kind === "data")));
  }
  return { text: textOfParts(parts), lines: () => splitIntoLines(parts) };
}

/** The data that makes up a title at the start of a line, alone or with its neighbours. */
function findTitleLookalikes(parts: readonly Part[], titles: Titles): Set<Part> | undefined {
  const ranges = titles.findTitles(textOfParts(parts));
  if (ranges.length === 0) return undefined;
  const posing = new Set<Part>();
  let [start, next] = [0, 0];
  for (const part of parts) {
    const end = start + part.text.length;
    while ((ranges[next]?.[1] ?? Infinity) <= start) next++;
    if (part.kind === "data" && end > start && (ranges[next]?.[0] ?? Infinity) < end)
      posing.add(part);
    start = end;
  }
  return posing.size > 0 ? posing : undefined;
}

function fenceParts(parts: readonly Part[], chosen: ReadonlySet<Part>): Part[] {
  return parts.flatMap((part, index): Part[] => {
    if (!chosen.has(part)) return [part];
    const [before, after] = [parts[index - 1], parts[index + 1]];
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
