// Splits rendered text into lines that know where they came from, for `explain`.
import { advanceOrigin, type Origin } from "../core/source.js";
import type { Data, Part, Text } from "./value.js";

/** One rendered line, and where its first character came from. */
export interface Line {
  readonly text: string;
  readonly origin?: Origin;
}

/** A scalar's parts. Data is a single part. */
export function partsIn(value: Data | Text): readonly Part[] {
  return value.kind === "text"
    ? value.parts
    : [{ kind: "data", text: String(value.value), origin: value.origin }];
}

/** Joins the parts and splits them at line breaks. A line has the origin of its first character. */
export function splitIntoLines(parts: readonly Part[]): Line[] {
  const lines: Line[] = [];
  let current: Line = { text: "" };
  for (const part of parts) {
    let offset = 0;
    for (const [index, piece] of part.text.split("\n").entries()) {
      if (index > 0) {
        lines.push(current);
        current = { text: "" };
      }
      // Only authored text maps to positions in its file. Data has the place of its placeholder.
      const origin =
        part.kind === "data"
          ? part.origin
          : advanceOrigin(part.origin, Math.min(offset, part.text.length - 1));
      current = {
        text: current.text + piece,
        origin: current.text === "" ? origin : current.origin,
      };
      offset += piece.length + 1;
    }
  }
  return [...lines, current];
}

export function joinLines(lines: readonly Line[]): string {
  return lines.map((line) => line.text).join("\n");
}

/** A Markdown code fence that is longer than any run of backticks in `content`. */
export function fenceFor(content: string): string {
  let longest = 2;
  for (const [run] of content.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return "`".repeat(longest + 1);
}
