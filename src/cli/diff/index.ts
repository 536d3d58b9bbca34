// Runs `slotwise diff`.

import { diffPrompts } from "../../commands/diff/index.js";
import type { OpenTemplates } from "../../commands/diff/templates/reader.js";
import { markdownReport } from "../../commands/report/diff/markdown.js";
import { jsonReport, type Report, summaryOf, textReport } from "../../commands/report/diff/text.js";
import { localDisk } from "../../loader/disk/local-disk.js";
import { isRef } from "../../project/git/git.js";
import { writeText } from "../../project/write.js";
import { describeError } from "../shared/problems.js";
import type { ProjectFlags } from "../shared/project.js";
import {
  checkOut,
  colorsOf,
  formatOf,
  type ReportFormat,
  type ReportOptions,
} from "../shared/report-output.js";
import { openBothSides, saySkipped } from "../shared/search.js";
import { type Colors, jsonText, print, printableLine, say } from "../shared/terminal.js";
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

/** Text and Markdown are empty where there is nothing to say, so that a clean tree makes no comment. */
async function written(report: Report, format: ReportFormat, paint: Colors): Promise<string> {
  const { changes, broken, errors } = report;
  switch (format) {
    case "json":
      return jsonText(jsonReport(report));
    case "html":
      return (await import("../../commands/report/diff/page.js")).htmlReport(report);
    case "markdown":
      return changes.length + errors.length > 0 ? markdownReport(report) : "";
    case "text":
      return changes.length + broken.length > 0
        ? `${textReport(report, paint)}\n\n${summaryOf(report)}`
        : "";
  }
}

async function templateOpener(folder: string | undefined): Promise<OpenTemplates | undefined> {
  if (folder === undefined) return undefined;
  const { TemplateReader } = await import("../../commands/diff/templates/reader.js");
  return (project, promptFiles) => new TemplateReader(project, folder, promptFiles);
}

export async function diff(
  first: string | undefined,
  rest: readonly string[],
  options: DiffOptions,
): Promise<void> {
  const { ref, paths } = splitArguments(first, rest);
  const { out } = options;
  const countTokens = await tokenCounter(options.tokenizer);
  const sides = await openBothSides(options, ref);
  const openTemplates = await templateOpener(options.templates);
  const { report, errors, skipped } = diffPrompts({
    ref,
    paths,
    countTokens,
    openTemplates,
    ...sides,
  });
  checkOut(options, sides.now.filesRead);
  const changesRequests = report.changes.some(({ isNotSent }) => !isNotSent);
  process.exitCode = errors.length > 0 || (options.exitCode && changesRequests) ? 1 : 0;
  const text = await written(report, formatOf(options), colorsOf(options));
  if (out !== undefined) {
    writeText(out, text && `${text.trimEnd()}\n`);
    say(`${summaryOf(report)} The report is in ${printableLine(out)}.`);
  } else if (text) print(text);
  for (const error of errors) say(describeError(error));
  saySkipped(skipped);
}
