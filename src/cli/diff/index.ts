// Runs `slotwise diff`.

import { diffProject } from "../../commands/diff/index.js";
import { diffJson, diffSummary, renderDiffReport } from "../../commands/report/diff/index.js";
import { localDisk } from "../../loader/disk/local-disk.js";
import { formatDiagnostic } from "../../project/diagnostics.js";
import { isRef } from "../../project/git/git.js";
import { writeText } from "../../project/write.js";
import { withFlags } from "../shared/flags.js";
import type { ProjectFlags } from "../shared/project.js";
import { checkOut, colorsOf, formatOf, type ReportOptions } from "../shared/report-output.js";
import { openForSearch, saySkipped } from "../shared/search.js";
import { jsonText, messageColors, print, printableLine, say } from "../shared/terminal.js";
import { tokenCounter } from "../shared/tokenizer.js";

interface DiffOptions extends ProjectFlags, ReportOptions {
  readonly tokenizer?: string;
  readonly exitCode?: boolean;
}

/** The first argument is a ref if git knows it, and otherwise a path if it could be one. */
function splitArguments(
  first: string | undefined,
  rest: readonly string[],
): { ref: string; paths: readonly string[] } {
  if (first === undefined) return { ref: "HEAD", paths: rest };
  const couldBePath = localDisk.kindOf(first) !== undefined || /\*|\.(?:ya?ml|json5?)$/.test(first);
  return couldBePath && !isRef(first)
    ? { ref: "HEAD", paths: [first, ...rest] }
    : { ref: first, paths: rest };
}

export async function diff(
  first: string | undefined,
  rest: readonly string[],
  options: DiffOptions,
): Promise<void> {
  const { ref, paths } = splitArguments(first, rest);
  const { out } = options;
  const countTokens = await tokenCounter(options.tokenizer);
  const result = await diffProject(await openForSearch(options), { ref, paths, countTokens });
  const report = { ...result.report, errors: result.report.errors.map(withFlags) };
  checkOut(options, result.filesRead);
  const changesRequests = report.changes.some(({ isNotSent }) => !isNotSent);
  process.exitCode = report.errors.length > 0 || (options.exitCode && changesRequests) ? 1 : 0;
  const format = formatOf(options);
  const text =
    format === "json"
      ? jsonText(diffJson(report))
      : renderDiffReport(report, format, colorsOf(options));
  if (out !== undefined) {
    writeText(out, text && `${text.trimEnd()}\n`);
    say(`${diffSummary(report)} The report is in ${printableLine(out)}.`);
  } else if (text) print(text);
  for (const diagnostic of result.diagnostics)
    say(formatDiagnostic({ ...diagnostic, message: withFlags(diagnostic.message) }, messageColors));
  saySkipped(result.skipped);
}
