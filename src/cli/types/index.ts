// Runs `slotwise types`.
import { typesModule } from "../../commands/build/types/index.js";
import { deliver, type ModuleOptions } from "../shared/module.js";
import { openForSearch } from "../shared/search.js";
import { counted } from "../shared/terminal.js";

export async function types(paths: readonly string[], options: ModuleOptions): Promise<void> {
  const module = typesModule(await openForSearch(options), paths);
  deliver(module, options, `the types of ${counted(module.prompts, "prompt")}`);
}
