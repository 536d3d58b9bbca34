// `slotwise build`: writes the prompts as a TypeScript module that loads without a disk.
import type { Command } from "commander";
import { type ModuleFlags, outputModule, withModuleOptions } from "./shared/module.js";
import { promptCommand } from "./shared/options.js";
import { projectFor } from "./shared/project.js";
import { counted } from "./shared/terminal.js";

/** A `.d.ts` file is refused, since it could not hold the constants. */
const TYPESCRIPT_FILE = /(?<!\.d)\.[cm]?ts$/;

const command = promptCommand(
  "build",
  "Write a TypeScript module with a typed constant for each prompt, which loads without a disk.",
  "build prompts --out src/prompts.ts",
);

export const buildCommand: Command = withModuleOptions(command).action(build);

async function build(paths: readonly string[], flags: ModuleFlags): Promise<void> {
  if (flags.out !== undefined && !TYPESCRIPT_FILE.test(flags.out))
    command.error("error: the module is TypeScript, so --out needs a name such as src/prompts.ts");
  const { buildProject: builtModule } = await import("../commands/build/index.js");
  const module = builtModule(await projectFor(flags, "review"), paths);
  await outputModule(module, flags, counted(module.prompts, "prompt"));
}
