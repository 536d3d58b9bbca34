// `slotwise build`: writes the prompts as a TypeScript module that loads without a disk.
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
  "build",
  "Write a TypeScript module with a typed constant for each prompt, which loads without a disk.",
  "build prompts --out src/prompts.ts",
);

export const buildCommand: Command = withModuleOptions(command).action(build);

async function build(paths: readonly string[], given: ModuleFlags): Promise<void> {
  const { buildProject } = await import("../commands/build/index.js");
  const { displayPath } = await import("../loader/disk/read.js");
  const { isTypeScriptModule } = await import("../project/config/read.js");
  if (given.out !== undefined && !isTypeScriptModule(given.out))
    command.error("error: the module is TypeScript, so --out needs a name such as src/prompts.ts");
  const project = await projectFor(given, "review");
  const configured = project.config?.build;
  const flags = {
    ...given,
    out: given.out ?? (configured && displayPath(configured, project.disk)),
  };
  requireFileToCheck(flags, command);
  const module = buildProject(project, paths);
  await outputModule(module, flags, pluralize(module.prompts, "prompt"));
}
