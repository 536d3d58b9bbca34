// The arguments of `slotwise types`.
import type { Command } from "commander";
import { promptCommand, withModuleOptions } from "../shared/options.js";

export const typesCommand: Command = withModuleOptions(
  promptCommand(
    "types",
    "Write TypeScript types for each prompt's result and arguments.",
    "types prompts --out src/prompts.ts",
  ),
).action(async (paths, options) => (await import("./index.js")).types(paths, options));
