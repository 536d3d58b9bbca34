// The arguments of `slotwise diff`.
import type { Command } from "commander";
import { formatOption, promptCommand, tokenizerOption } from "../shared/options.js";

export const diffCommand: Command = promptCommand(
  "diff",
  "Compare the rendered requests at a git ref (HEAD by default) with the working tree.",
  "diff origin/main prompts --format markdown",
)
  .arguments("[ref] [paths...]")
  .addOption(formatOption("text", "markdown", "json"))
  .addOption(tokenizerOption())
  .option("--exit-code", "exit with 1 where a request changed")
  .action(async (ref, paths, options) => (await import("./index.js")).diff(ref, paths, options));
