// The arguments of `slotwise eval`.
import type { Command } from "commander";
import { nativeOption, numberUpTo, wholeNumber, withModelOptions } from "../run/model-options.js";
import { count, promptCommand } from "../shared/options.js";
import { withCaseOptions } from "./case-options.js";

const command = promptCommand(
  "eval",
  "Score a prompt on labelled cases, and tell whether a change made it better.",
  "eval prompts/triage.yaml --cases tickets.csv --base-url http://localhost:11434/v1 --model qwen3:8b --against main",
);

export const evalCommand: Command = withCaseOptions(withModelOptions(command, 3))
  .argument("<file>")
  .addOption(nativeOption())
  .option(
    "--against <ref-or-file>",
    "compare with the file at a git ref, with another file, or with REF:FILE",
  )
  .option("--repeat <n>", "run each case this often, and average", count, 1)
  .option("--limit <n>", "run only the first cases", wholeNumber(1))
  .option(
    "--min-score <x>",
    "exit with 1 where the score is below this, from 0 to 1",
    numberUpTo(1, "0.85"),
  )
  .option("--fail-on-worse", "exit with 1 where the verdict is worse")
  .action(async (file, options, verb) =>
    (await import("./index.js")).evaluateFile(file, options, verb),
  );
