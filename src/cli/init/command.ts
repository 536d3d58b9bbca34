// The arguments of `slotwise init`.
import { Command } from "commander";
import { exampleText } from "../shared/options.js";

export const initCommand: Command = new Command("init")
  .description("Write a first prompt, with samples and cases. No file is overwritten.")
  .argument("[folder]", "where to put it", "prompts")
  .addHelpText("after", exampleText("init"))
  .action(async (folder) => (await import("./index.js")).init(folder));
