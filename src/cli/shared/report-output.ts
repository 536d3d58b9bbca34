// Where a report goes, and in which format.
import { extname } from "node:path";
import { fail } from "../../core/errors.js";
import { localDisk } from "../../io/local-disk.js";
import { writeText } from "../../io/write.js";
import type { CaseOptions, ReportFormat } from "../eval/case-options.js";
import { type Colors, colors, noColors, print, printableLine, say } from "./terminal.js";

const FORMAT_BY_EXTENSION = new Map<string, ReportFormat>([
  [".md", "markdown"],
  [".json", "json"],
  [".html", "html"],
]);

export function formatOf({ format, out = "" }: CaseOptions): ReportFormat {
  return format ?? FORMAT_BY_EXTENSION.get(extname(out).toLowerCase()) ?? "text";
}

export const colorsOf = ({ out }: CaseOptions): Colors => (out === undefined ? colors : noColors);

/** Refuses, before any call, an `--out` that is a folder or would replace one of the files that are read. */
export function checkOut({ out }: CaseOptions, read: readonly (string | undefined)[]): void {
  const kind = out === undefined ? undefined : localDisk.kindOf(out);
  if (out === undefined || !kind) return;
  if (kind === "folder") fail("file-unwritable", `${out} is a folder.`, "Give --out the name of a file.");
  if (read.some((file) => file !== undefined && localDisk.realPath(file) === localDisk.realPath(out)))
    fail("invalid-value", `The report would replace ${out}, which this command reads.`, "Give --out another file.");
}

export function deliver(text: string, { out }: CaseOptions): void {
  if (out === undefined) print(text);
  else {
    writeText(out, text.endsWith("\n") ? text : `${text}\n`);
    say(`The report is in ${printableLine(out)}.`);
  }
}
