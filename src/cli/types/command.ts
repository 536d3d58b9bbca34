// The arguments of `slotwise types`.
import type { Command } from "commander";
import { promptCommand } from "../shared/options.js";

export const typesCommand: Command = promptCommand(
  "types",
  "Write TypeScript types for each prompt's result and arguments.",
  "types prompts --out src/prompts.ts",
)
  .argument("[paths...]")
  .option("--out <file>", "write to this file instead of standard output")
  .option("--check", "only check that the --out file is up to date")
  .action(async (paths, options, command) => (await import("./index.js")).types(paths, options, command));
