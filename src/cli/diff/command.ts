// The arguments of `slotwise diff`.
import type { Command } from "commander";
import { promptCommand, withReportOptions } from "../shared/options.js";
import { tokenizerOption } from "../shared/tokenizer.js";

const described = promptCommand(
  "diff",
  "Compare the rendered requests at a git ref (HEAD by default) with the working tree.",
  "diff origin/main prompts --format markdown",
  "diff main --out changes.html",
);

export const diffCommand: Command = withReportOptions(described)
  .arguments("[ref] [paths...]")
  .addOption(tokenizerOption())
  .option("--exit-code", "exit with 1 where any request may have changed")
  .action(async (ref, paths, options) => (await import("./index.js")).diff(ref, paths, options));
