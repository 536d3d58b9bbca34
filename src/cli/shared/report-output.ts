// Where a report goes, and in which format.
import { extname } from "node:path";
import { fail } from "../../core/errors.js";
import { localDisk } from "../../loader/disk/local-disk.js";
import { writeText } from "../../project/write.js";
import { type Colors, colors, noColors, print, printableLine, say } from "./terminal.js";

export type ReportFormat = "text" | "markdown" | "json" | "html";

export interface ReportOptions {
  readonly format?: ReportFormat;
  readonly out?: string;
}

const FORMAT_BY_EXTENSION = new Map<string, ReportFormat>([
  [".md", "markdown"],
  [".json", "json"],
  [".html", "html"],
]);

export function formatOf({ format, out = "" }: ReportOptions): ReportFormat {
  return format ?? FORMAT_BY_EXTENSION.get(extname(out).toLowerCase()) ?? "text";
}

export const colorsOf = ({ out }: ReportOptions): Colors => (out === undefined ? colors : noColors);

/** Refuses an `--out` that is a folder, or would replace a YAML file or one of the files that are read. */
export function checkOut({ out }: ReportOptions, read: Iterable<string | undefined>): void {
  const kind = out === undefined ? undefined : localDisk.kindOf(out);
  if (out === undefined || !kind) return;
  if (kind === "folder")
    fail("file-unwritable", `${out} is a folder.`, "Give --out the name of a file.");
  const real = localDisk.realPath(out);
  if (
    [...read].some(
      (file) => file !== undefined && localDisk.kindOf(file) && localDisk.realPath(file) === real,
    )
  )
    fail(
      "invalid-value",
      `The report would replace ${out}, which this command reads.`,
      "Give --out another file.",
    );
  if (/\.(?:ya?ml|json5)$/i.test(real))
    fail(
      "invalid-value",
      `The report would replace ${out}, which may be a prompt.`,
      "Give --out another file.",
    );
}

export function deliver(text: string, { out }: ReportOptions): void {
  if (out === undefined) print(text);
  else {
    writeText(out, text.endsWith("\n") ? text : `${text}\n`);
    say(`The report is in ${printableLine(out)}.`);
  }
}
