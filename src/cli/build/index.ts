// Runs `slotwise build`.
import type { Command } from "commander";
import { builtModule } from "../../commands/build/index.js";
import { deliver, type ModuleOptions } from "../shared/module.js";
import { openForSearch } from "../shared/search.js";
import { counted } from "../shared/terminal.js";

/** A declaration file could not hold the constants. */
const TYPESCRIPT_FILE = /(?<!\.d)\.[cm]?ts$/;

export async function build(
  paths: readonly string[],
  options: ModuleOptions,
  command: Command,
): Promise<void> {
  if (options.out !== undefined && !TYPESCRIPT_FILE.test(options.out))
    command.error("error: the module is TypeScript, so --out needs a name such as src/prompts.ts");
  const module = builtModule(await openForSearch(options), paths);
  deliver(module, options, counted(module.prompts, "prompt"));
}
