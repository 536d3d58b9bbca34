// The options that `eval` and `tune` share: cases, the judge, the cache and the report.

import type { Command } from "commander";
import type { JudgeChoice } from "../../commands/eval/judge/from-project.js";
import type { TargetOptions } from "../../commands/eval/open-target.js";
import { fail, type PromptError } from "../../core/errors.js";
import { type LayoutFlags, withLayoutOptions } from "./layout-options.js";
import { sayError, sayNote } from "./messages.js";
import type { ModelFlags } from "./model-options.js";
import { addPair, keyOption, parseCount, withReportOptions } from "./options.js";
import type { RequestFlags } from "./project.js";
import { checkOut, type ReportFlags } from "./report-output.js";
import { pluralize } from "./terminal.js";

export interface CaseFlags extends RequestFlags, ModelFlags, LayoutFlags, ReportFlags, JudgeChoice {
  readonly cases?: string;
  /** `false` with `--no-cache`. */
  readonly cache?: string | false;
  readonly offline?: boolean;
  readonly concurrency: number;
}

export function withCaseOptions(command: Command): Command {
  const withCases = command.option(
    "--cases <file>",
    "JSON Lines, JSON, YAML, CSV or TSV (default: the file's .cases and .samples)",
  );
  withLayoutOptions(withCases)
    .option(
      "--set <name=value>",
      "a placeholder's value for all cases, as text (repeatable)",
      addPair,
    )
    .option("--args <file>", "a YAML or JSON file of placeholder values for all cases")
    .addOption(keyOption())
    .option("--judge <name>", "the model for $judge criteria: one of the config, or of --base-url")
    .option("--judge-prompt <file>", "a prompt file in place of the judge's own")
    .option("--labels <file>", "decisions to test the judge on (default: the file's .labels)")
    .option("--cache <dir>", "where replies are kept (default: .slotwise/cache)")
    .option("--no-cache", "neither read nor keep replies")
    .option("--offline", "ask no model: a reply that is not in the cache is an error")
    .option("--concurrency <n>", "how many requests are in flight at once", parseCount, 4);
  return withReportOptions(withCases);
}

/** The command's options for these flags, with warnings and errors going to the terminal. */
export function targetOptions(flags: CaseFlags, command: Command): TargetOptions {
  if (flags.offline && flags.cache === false) command.error("error: --offline needs the cache");
  return {
    ...flags,
    columns: flags.column,
    note: sayNote,
    onFilesRead: (files) => checkOut(flags, files),
    onCaseErrors: reportCaseErrors,
  };
}

const MAX_ERRORS_SHOWN = 20;

function reportCaseErrors(errors: readonly PromptError[]): never {
  const byLine = errors.toSorted((a, b) => (a.at?.line ?? 0) - (b.at?.line ?? 0));
  for (const error of byLine.slice(0, MAX_ERRORS_SHOWN)) sayError(error);
  const shown =
    errors.length > MAX_ERRORS_SHOWN ? `, of which the first ${MAX_ERRORS_SHOWN} are above` : "";
  return fail(
    "invalid-case",
    `The cases have ${pluralize(errors.length, "problem")}${shown}.`,
    "No model was called.",
  );
}
