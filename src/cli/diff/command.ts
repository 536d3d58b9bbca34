// The arguments of `slotwise diff`.
import type { Command } from "commander";
import { formatOption, promptCommand, tokenizerOption } from "../shared/options.js";

export const diffCommand: Command = promptCommand(
  "diff",
  "Compare the rendered requests at a git ref (HEAD by default) with the working tree.",
  "diff origin/main prompts --format markdown",
  "diff main --format html --out changes.html",
)
  .arguments("[ref] [paths...]")
  .addOption(formatOption("text", "markdown", "json", "html"))
  .option("--out <file>", "write the report to this file instead of standard output")
  .addOption(tokenizerOption())
  .option("--exit-code", "exit with 1 where a request changed")
  .action(async (ref, paths, options) => (await import("./index.js")).diff(ref, paths, options));
