// The arguments of `slotwise parse`.
import type { Command } from "commander";
import { keyOption, promptCommand } from "../shared/options.js";

export const parseCommand: Command = promptCommand(
  "parse",
  "Read a reply from standard input, and print its data as JSON.",
  "parse prompts/triage.yaml < reply.txt",
)
  .argument("<file>")
  .addOption(keyOption())
  .action(async (file, options) => (await import("./index.js")).parse(file, options));
