#!/usr/bin/env node
// The `slotwise` program: its list of commands, and how a failure becomes an exit status.
import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { PromptError } from "../core/errors.js";
import { buildCommand } from "./build/command.js";
import { checkCommand } from "./check/command.js";
import { diffCommand } from "./diff/command.js";
import { evalCommand } from "./eval.js";
import { initCommand } from "./init/command.js";
import { parseCommand } from "./parse/command.js";
import { previewCommand } from "./preview/command.js";
import { runCommand } from "./run/command.js";
import { describeError } from "./shared/problems.js";
import { say } from "./shared/terminal.js";
import { tuneCommand } from "./tune.js";
import { typesCommand } from "./types/command.js";

/** Each imports its work only when it runs, so that none pays for the libraries of another. */
const COMMANDS = [
  initCommand,
  previewCommand,
  parseCommand,
  runCommand,
  checkCommand,
  diffCommand,
  evalCommand,
  tuneCommand,
  buildCommand,
  typesCommand,
];

const { version } = JSON.parse(
  readFileSync(new URL("../package.json", import.meta.url), "utf8"),
) as {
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

for (const command of COMMANDS) program.addCommand(command.copyInheritedSettings(program));

for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    // The reader has all that it wanted, as with `| head`.
    if (error.code === "EPIPE") process.exit();
    if (stream === process.stdout)
      say(`error: standard output cannot be written: ${error.message}`);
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
