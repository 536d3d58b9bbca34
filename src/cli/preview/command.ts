// The arguments of `slotwise preview`.
import type { Command } from "commander";
import {
  formatOption,
  promptCommand,
  tokenizerOption,
  withRequestOptions,
} from "../shared/options.js";

export const previewCommand: Command = withRequestOptions(
  promptCommand(
    "preview",
    "Show the request that a prompt file makes.",
    "preview prompts/triage.yaml --sample outage --explain",
  ),
)
  .argument("<file>")
  .option("--explain", "put each line beside its scope and file:line, and count tokens")
  .addOption(formatOption("text", "messages", "openai", "anthropic"))
  .addOption(tokenizerOption())
  .option("--watch", "show it again whenever a file that it uses changes")
  .action(async (file, options, command) =>
    (await import("./index.js")).preview(file, options, command),
  );
