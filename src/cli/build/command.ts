// The arguments of `slotwise build`.
import type { Command } from "commander";
import { promptCommand, withModuleOptions } from "../shared/options.js";

export const buildCommand: Command = withModuleOptions(
  promptCommand(
    "build",
    "Write a TypeScript module with a typed constant for each prompt, which loads without a disk.",
    "build prompts --out src/prompts.ts",
  ),
).action(async (paths, options, command) =>
  (await import("./index.js")).build(paths, options, command),
);
