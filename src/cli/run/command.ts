// The arguments of `slotwise run`.
import { type Command, Option } from "commander";
import { count, promptCommand, withRequestOptions } from "../shared/options.js";

export const runCommand: Command = withRequestOptions(
  promptCommand(
    "run",
    "Send a prompt to an OpenAI-compatible server, and print the result.",
    "run prompts/triage.yaml --sample outage --base-url http://localhost:11434/v1 --model qwen3:8b",
    "run prompts/triage.yaml --inputs rows.jsonl --out results.jsonl --base-url http://localhost:11434/v1 --model qwen3:8b",
  ),
)
  .argument("<file>")
  .option("--base-url <url>", "the server, such as http://localhost:11434/v1")
  .option("--model <name>", "the model's name")
  .option("--api-key-env <variable>", "the environment variable that holds the key; without it, none is sent")
  .addOption(
    new Option("--replay", "use the sample's stored reply instead of a model").conflicts([
      "baseUrl",
      "model",
      "apiKeyEnv",
    ]),
  )
  .addOption(
    new Option("--inputs <rows.jsonl>", "run once for each line, which holds input and args").conflicts("input"),
  )
  .option("--out <results.jsonl>", "where a batch's results go; rows that are already there are not run again")
  .option("--concurrency <n>", "how many rows run at once (default: 4)", count)
  .option("--retry-failed", "run the rows that failed again")
  .option("--allow-mixed", "resume even though the prompt or the model has changed")
  .action(async (file, options, command) => (await import("./index.js")).run(file, options, command));
