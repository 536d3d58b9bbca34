// The arguments of `slotwise check`.
import type { Command } from "commander";
import { formatOption, promptCommand } from "../shared/options.js";

export const checkCommand: Command = promptCommand(
  "check",
  "Report every problem in the prompt files below these paths.",
  "check prompts --strict",
)
  .argument("[paths...]")
  .addOption(formatOption("text", "json", "github"))
  .option("--strict", "fail on warnings too")
  .action(async (paths, options) => (await import("./index.js")).check(paths, options));
