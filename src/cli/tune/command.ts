// The arguments of `slotwise tune`.
import type { Command } from "commander";
import { withCaseOptions } from "../eval/case-options.js";
import { wholeNumber, withModelOptions } from "../run/model-options.js";
import { promptCommand } from "../shared/options.js";

const command = promptCommand(
  "tune",
  "Search for examples and a format that score better, and show the change as a diff.",
  "tune prompts/triage.yaml --cases tickets.csv --base-url http://localhost:11434/v1 --model qwen3:8b --write",
);

export const tuneCommand: Command = withCaseOptions(withModelOptions(command, 0))
  .argument("<file>")
  .option(
    "--max-calls <n>",
    "the most requests to make, cached ones included",
    wholeNumber(1),
    1000,
  )
  .option(
    "--max-prompt-tokens <n>",
    "the most tokens in a request (default: 1400 more than it has)",
    wholeNumber(1),
  )
  .option("--seed <n>", "decides how the cases are split", wholeNumber(0), 1)
  .option("--write", "apply the change, if the test shows it to be better")
  .action(async (file, options, verb) =>
    (await import("./index.js")).tuneFile(file, options, verb),
  );
