// Writes the difference of two texts as unified hunks.
import { structuredPatch } from "diff";

/** Past this, finding the shortest edit would take long, and nobody would read it. */
export const MOST_EDITS = 2000;

const SAME_TEXT =
  "@@ the text reads the same; " +
  "what changed is an attachment's bytes, the bounds of a message or what was trimmed @@";

function prefixLines(text: string, mark: string): string[] {
  const lines = text.split("\n").slice(0, -1);
  return lines.map((line) => mark + line);
}

/** `placeOf` names the place of a hunk, given the lines of one side and the first changed one. */
export function toHunks(
  before: string,
  after: string,
  placeOf?: (lines: readonly string[], index: number) => string,
): string {
  if (before === after) return SAME_TEXT;
  const patch = structuredPatch("", "", before, after, "", "", {
    context: 2,
    maxEditLength: MOST_EDITS,
  });
  if (!patch)
    return ["@@ rewritten @@", ...prefixLines(before, "-"), ...prefixLines(after, "+")].join("\n");
  const oldSide = before.split("\n");
  const newSide = after.split("\n");
  return patch.hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => {
      const context = lines.findIndex((line) => !line.startsWith(" "));
      const place = lines[context]?.startsWith("-")
        ? placeOf?.(oldSide, oldStart - 1 + context)
        : placeOf?.(newSide, newStart - 1 + context);
      return [
        `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@ ${place ?? ""}`.trimEnd(),
        ...lines,
      ];
    })
    .join("\n");
}
