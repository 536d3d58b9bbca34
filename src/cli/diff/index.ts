// Runs `slotwise diff`.

import { isRef } from "../../io/git.js";
import { diskAtRef, workingDisk } from "../../io/git-disk.js";
import { localDisk } from "../../io/read.js";
import { diffPrompts } from "../../review/diff/index.js";
import { markdownReport } from "../../review/diff/markdown.js";
import { jsonReport, summaryOf, textReport } from "../../review/diff/report.js";
import { describeError } from "../shared/problems.js";
import { colors, print, printJson, say } from "../shared/terminal.js";
import { tokenCounter } from "../shared/tokenizer.js";
import { openWorkspace, type WorkspaceOptions } from "../shared/workspace.js";

interface DiffOptions extends WorkspaceOptions {
  readonly format: "text" | "markdown" | "json";
  readonly tokenizer?: string;
  readonly exitCode?: boolean;
}

/** The first argument is a ref if git knows it, and otherwise a path if it could be one. */
function splitArguments(first: string | undefined, rest: readonly string[]): { ref: string; paths: readonly string[] } {
  if (first === undefined) return { ref: "HEAD", paths: rest };
  const couldBePath = localDisk.kindOf(first) !== undefined || /\*|\.(?:ya?ml|json5?)$/.test(first);
  return couldBePath && !isRef(first) ? { ref: "HEAD", paths: [first, ...rest] } : { ref: first, paths: rest };
}

export async function diff(first: string | undefined, rest: readonly string[], options: DiffOptions): Promise<void> {
  const { ref, paths } = splitArguments(first, rest);
  const { report, errors } = diffPrompts({
    ref,
    paths,
    old: await openWorkspace(options, "review", diskAtRef(ref)),
    now: await openWorkspace(options, "review", workingDisk()),
    countTokens: await tokenCounter(options.tokenizer),
  });
  const hasChanges = report.changes.length > 0;
  process.exitCode = errors.length > 0 || (options.exitCode && hasChanges) ? 1 : 0;
  if (options.format === "json") printJson(jsonReport(report));
  else if (options.format === "markdown" && (hasChanges || errors.length > 0)) print(markdownReport(report));
  else if (hasChanges) print(textReport(report, colors));
  for (const error of errors) say(describeError(error));
  if (options.format === "text" && hasChanges) print(`\n${summaryOf(report)}`);
}
