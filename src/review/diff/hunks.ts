// Two texts as unified hunks.
import { structuredPatch } from "diff";

/** Past this, finding the shortest edit would take long, and nobody would read it. */
const MOST_EDITS = 2000;

function marked(text: string, mark: string): string[] {
  const lines = text.split("\n").slice(0, -1);
  return lines.map((line) => mark + line);
}

export function hunks(before: string, after: string): string {
  if (before === after)
    return "@@ the text reads the same; what changed is an attachment's bytes, the bounds of a message or what was trimmed @@";
  const patch = structuredPatch("", "", before, after, "", "", { context: 2, maxEditLength: MOST_EDITS });
  if (!patch) return ["@@ rewritten @@", ...marked(before, "-"), ...marked(after, "+")].join("\n");
  return patch.hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines,
    ])
    .join("\n");
}
