// The arguments of `slotwise run`.
import { type Command, Option } from "commander";
import { count, promptCommand, withRequestOptions } from "../shared/options.js";
import { columnOption, nativeOption, withModelOptions } from "./model-options.js";

const command = promptCommand(
  "run",
  "Send a prompt to a model, and print the result.",
  "run prompts/triage.yaml --sample outage --base-url http://localhost:11434/v1 --model qwen3:8b",
  "run prompts/triage.yaml --inputs rows.jsonl --out results.jsonl --base-url http://localhost:11434/v1 --model qwen3:8b",
);

export const runCommand: Command = withModelOptions(withRequestOptions(command), 3)
  .argument("<file>")
  .addOption(nativeOption())
  .addOption(
    new Option("--replay", "use the sample's stored reply instead of a model").conflicts([
      "baseUrl",
      "model",
      "apiKeyEnv",
      "modelFile",
    ]),
  )
  .addOption(
    new Option(
      "--inputs <file>",
      "run once for each row of JSON Lines, JSON, YAML, CSV or TSV",
    ).conflicts("input"),
  )
  .addOption(columnOption())
  .option(
    "--out <results.jsonl>",
    "where a batch's results go; rows that are already there are not run again",
  )
  .option("--concurrency <n>", "how many rows run at once (default: 4)", count)
  .option("--retry-failed", "run the rows that failed again")
  .option("--allow-mixed", "resume even though the prompt or the model has changed")
  .action(async (file, options, verb) => (await import("./index.js")).run(file, options, verb));
