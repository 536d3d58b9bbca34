// Runs `slotwise types`.
import type { Command } from "commander";
import { typesModule } from "../../review/types/index.js";
import { deliver, type ModuleOptions } from "../shared/module.js";
import { openForSearch } from "../shared/search.js";
import { counted } from "../shared/terminal.js";

export async function types(paths: readonly string[], options: ModuleOptions, command: Command): Promise<void> {
  if (options.check && options.out === undefined) command.error("error: --check needs --out, the file to check");
  const module = typesModule(await openForSearch(options), paths);
  deliver(module, options, `the types of ${counted(module.prompts, "prompt")}`);
}
