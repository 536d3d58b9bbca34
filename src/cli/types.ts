// `slotwise types`: writes the TypeScript types of each prompt's result and arguments.
import type { Command } from "commander";
import {
  type ModuleFlags,
  outputModule,
  requireFileToCheck,
  withModuleOptions,
} from "./shared/module.js";
import { promptCommand } from "./shared/options.js";
import { projectFor } from "./shared/project.js";
import { pluralize } from "./shared/terminal.js";

const command = promptCommand(
  "types",
  "Write TypeScript types for each prompt's result and arguments.",
  "types prompts --out src/prompts.ts",
);

export const typesCommand: Command = withModuleOptions(command).action(types);

async function types(paths: readonly string[], flags: ModuleFlags): Promise<void> {
  requireFileToCheck(flags, command);
  const { generateTypes } = await import("../commands/build/types/index.js");
  const module = generateTypes(await projectFor(flags, "review"), paths);
  await outputModule(module, flags, `the types of ${pluralize(module.prompts, "prompt")}`);
}
