// The options that `eval` and `tune` share: cases, the cache and the report.
import type { Command } from "commander";
import { columnOption, type ModelOptions } from "../run/model-options.js";
import { addPair, count, keyOption, withReportOptions } from "../shared/options.js";
import type { ReportOptions } from "../shared/report-output.js";
import type { RequestOptions } from "../shared/request-options.js";

export interface CaseOptions extends RequestOptions, ModelOptions, ReportOptions {
  readonly cases?: string;
  readonly column?: readonly string[];
  /** `false` with `--no-cache`. */
  readonly cache?: string | false;
  readonly offline?: boolean;
  readonly concurrency: number;
}

export function withCaseOptions(command: Command): Command {
  const withCases = command
    .option(
      "--cases <file>",
      "JSON Lines, JSON, YAML, CSV or TSV (default: the file's .cases and .samples)",
    )
    .addOption(columnOption())
    .option(
      "--set <name=value>",
      "a placeholder's value for all cases, as text (repeatable)",
      addPair,
    )
    .option("--args <file>", "a YAML or JSON file of placeholder values for all cases")
    .addOption(keyOption())
    .option("--cache <dir>", "where replies are kept (default: .slotwise/cache)")
    .option("--no-cache", "neither read nor keep replies")
    .option("--offline", "ask no model: a reply that is not in the cache is an error")
    .option("--concurrency <n>", "how many requests are in flight at once", count, 4);
  return withReportOptions(withCases);
}
