// The options that `eval` and `tune` share: cases, the cache and the report.
import { type Command, Option } from "commander";
import { columnOption, type ModelOptions } from "../run/model-options.js";
import { addPair, count, keyOption } from "../shared/options.js";
import type { RequestOptions } from "../shared/request-options.js";

const FORMATS = ["text", "markdown", "json", "html"] as const;

export type ReportFormat = (typeof FORMATS)[number];

export interface CaseOptions extends RequestOptions, ModelOptions {
  readonly cases?: string;
  readonly column?: readonly string[];
  /** `false` with `--no-cache`. */
  readonly cache?: string | false;
  readonly offline?: boolean;
  readonly concurrency: number;
  readonly format?: ReportFormat;
  readonly out?: string;
}

export function withCaseOptions(command: Command): Command {
  const format = new Option("--format <name>", "the report's form (default: by the name of --out, else text)");
  return command
    .option("--cases <file>", "JSON Lines, JSON, YAML, CSV or TSV (default: the file's .cases and .samples)")
    .addOption(columnOption())
    .option("--set <name=value>", "a placeholder's value for all cases, as text (repeatable)", addPair)
    .option("--args <file>", "a YAML or JSON file of placeholder values for all cases")
    .addOption(keyOption())
    .option("--cache <dir>", "where replies are kept (default: .slotwise/cache)")
    .option("--no-cache", "neither read nor keep replies")
    .option("--offline", "ask no model: a reply that is not in the cache is an error")
    .option("--concurrency <n>", "how many requests are in flight at once", count, 4)
    .addOption(format.choices(FORMATS))
    .option("--out <file>", "write the report to this file instead of standard output");
}
