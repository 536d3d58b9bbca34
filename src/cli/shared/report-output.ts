// Decides a report's format, and writes the report to standard output or to the --out file.
import { extname } from "node:path";
import { fail } from "../../core/errors.js";
import { localDisk } from "../../loader/disk/local-disk.js";
import { writeText } from "../../project/write.js";
import { type Colors, colors, noColors, print, printableLine, say } from "./terminal.js";

export type FormatFlag = "text" | "markdown" | "json" | "html";

export interface ReportFlags {
  readonly format?: FormatFlag;
  readonly out?: string;
}

const FORMAT_BY_EXTENSION = new Map<string, FormatFlag>([
  [".md", "markdown"],
  [".json", "json"],
  [".html", "html"],
]);

export function chooseReportFormat({ format, out = "" }: ReportFlags): FormatFlag {
  return format ?? FORMAT_BY_EXTENSION.get(extname(out).toLowerCase()) ?? "text";
}

export const colorsOf = ({ out }: ReportFlags): Colors => (out === undefined ? colors : noColors);

/** Refuses an `--out` that is a folder, or that would replace a prompt or a file that is read. */
export function checkOut({ out }: ReportFlags, filesRead: Iterable<string | undefined>): void {
  if (out === undefined) return;
  const kind = localDisk.kindOf(out);
  if (!kind) return;
  if (kind === "folder")
    fail("file-unwritable", `${out} is a folder.`, "Give --out the name of a file.");

  const real = localDisk.realPath(out);
  const isOut = (file: string | undefined): boolean =>
    file !== undefined && localDisk.kindOf(file) !== undefined && localDisk.realPath(file) === real;
  const refuse = (reason: string): never =>
    fail(
      "invalid-value",
      `The report would replace ${out}, ${reason}.`,
      "Give --out another file.",
    );
  if ([...filesRead].some(isOut)) refuse("which this command reads");
  if (/\.(?:ya?ml|json5)$/i.test(real)) refuse("which may be a prompt");
}

export function outputReport(text: string, { out }: ReportFlags): void {
  if (out === undefined) print(text);
  else {
    writeText(out, text.endsWith("\n") ? text : `${text}\n`);
    say(`The report is in ${printableLine(out)}.`);
  }
}
