#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { PromptError } from "../core/errors.js";
import { describeError } from "./shared/problems.js";
import { say } from "./shared/terminal.js";

const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")) as {
  version: string;
};

const program = new Command("slotwise")
  .description("Preview, run and review prompt files.")
  .version(version)
  .exitOverride()
  .showHelpAfterError("(add --help for the usage and an example)")
  .addHelpText(
    "after",
    "\nExample:\n  slotwise preview prompts/triage.yaml --input 'Logins fail.'\n\nExit status: 0 for success, 1 for a failure, 2 for wrong usage.",
  );

function command(usage: string, description: string, ...examples: string[]): Command {
  return program
    .command(usage)
    .description(description)
    .option("--root <dir>", "the folder that paths in prompt files may not leave (default: the working directory)")
    .option("--templates <dir>", "turn on Nunjucks templates, which can run code, with their files inside this folder")
    .addHelpText("after", `\nExample:\n${examples.map((example) => `  slotwise ${example}`).join("\n")}`);
}

function addPair(pair: string, earlier: string[] = []): string[] {
  if (!/^[^=]+=/.test(pair)) throw new InvalidArgumentError("Write it as name=value.");
  return [...earlier, pair];
}

function count(text: string): number {
  if (!/^[1-9]\d{0,3}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1 to 9999.");
  return Number(text);
}

function withRequestOptions(verb: Command): Command {
  return verb
    .option("--input <text>", "the request's input; - reads it from standard input")
    .option("--set <name=value>", "a placeholder's value, as text (repeatable)", addPair)
    .option("--args <file>", "a YAML or JSON file of placeholder values")
    .option("--sample <name>", "take the input and values from one of the file's .samples")
    .option("--key <path>", "the prompt to use in a file of several");
}

const format = (...names: string[]): Option =>
  new Option("--format <name>", "how to print the result").choices(names).default(names[0]);
const tokenizer = (): Option =>
  new Option("--tokenizer <name>", "count tokens exactly, with the gpt-tokenizer package").choices(["o200k"]);

// Each command is loaded when it is used, so that none pays for the others' libraries.
withRequestOptions(
  command(
    "preview <file>",
    "Show the request that a prompt file makes.",
    "preview prompts/triage.yaml --sample outage --explain",
  ),
)
  .option("--explain", "put each line beside its scope and file:line, and count tokens")
  .addOption(format("text", "messages", "openai", "anthropic"))
  .addOption(tokenizer())
  .option("--watch", "show it again whenever a file that it uses changes")
  .action(async (file, options, verb) => (await import("./preview.js")).preview(file, options, verb));

command(
  "parse <file>",
  "Read a reply from standard input, and print its data as JSON.",
  "parse prompts/triage.yaml < reply.txt",
)
  .option("--key <path>", "the prompt to use in a file of several")
  .action(async (file, options) => (await import("./parse.js")).parse(file, options));

withRequestOptions(
  command(
    "run <file>",
    "Send a prompt to an OpenAI-compatible server, and print the result.",
    "run prompts/triage.yaml --sample outage --base-url http://localhost:11434/v1 --model qwen3:8b",
    "run prompts/triage.yaml --inputs rows.jsonl --out results.jsonl --base-url http://localhost:11434/v1 --model qwen3:8b",
  ),
)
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
  .action(async (file, options, verb) => (await import("./run/index.js")).run(file, options, verb));

command("check [paths...]", "Report every problem in the prompt files below these paths.", "check prompts --strict")
  .addOption(format("text", "json", "github"))
  .option("--strict", "fail on warnings too")
  .action(async (paths, options) => (await import("./check/index.js")).check(paths, options));

command(
  "diff [ref] [paths...]",
  "Compare the rendered requests at a git ref (HEAD by default) with the working tree.",
  "diff origin/main prompts --format markdown",
)
  .addOption(format("text", "markdown", "json"))
  .addOption(tokenizer())
  .option("--exit-code", "exit with 1 where a request changed")
  .action(async (ref, paths, options) => (await import("./diff/index.js")).diff(ref, paths, options));

command(
  "types [paths...]",
  "Write TypeScript types for each prompt's result and arguments.",
  "types prompts --out src/prompts.ts",
)
  .option("--out <file>", "write to this file instead of standard output")
  .option("--check", "only check that the --out file is up to date")
  .action(async (paths, options, verb) => (await import("./types/index.js")).types(paths, options, verb));

for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    // The reader has all that it wanted, as with `| head`.
    if (error.code === "EPIPE") process.exit();
    if (stream === process.stdout) say(`error: standard output cannot be written: ${error.message}`);
    process.exit(1);
  });
}

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError || error instanceof PromptError)) throw error;
  if (error instanceof PromptError) say(describeError(error));
  process.exitCode = error instanceof PromptError ? 1 : error.exitCode === 0 ? 0 : 2;
}
