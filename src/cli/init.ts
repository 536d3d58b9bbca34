// `slotwise init`: writes a first prompt, and says what to try next.
import { join, relative } from "node:path";
import { Command } from "commander";
import { exampleText } from "./shared/options.js";
import { print, printable } from "./shared/terminal.js";

const SCHEMA = "node_modules/slotwise/schemas/prompt.schema.json";

export const initCommand: Command = new Command("init")
  .description("Write a first prompt, with samples and cases. No file is overwritten.")
  .argument("[folder]", "where to put it", "prompts")
  .addHelpText("after", exampleText("init"))
  .action(init);

function quoteForShell(path: string): string {
  return /^[\w./\\-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

async function init(folder: string): Promise<void> {
  const { STARTER_PROMPT, starterFiles } = await import("../commands/init.js");
  const { createAll } = await import("../project/write.js");
  const schema = encodeURI(relative(folder, SCHEMA).replaceAll("\\", "/"));
  const files = new Map(
    Object.entries(starterFiles(schema)).map(([name, text]) => [join(folder, name), text]),
  );
  createAll(files, "Name another folder, as in: slotwise init prompts/first");
  const prompt = quoteForShell(join(folder, STARTER_PROMPT));
  const lines = [
    `Wrote ${[...files.keys()].join(" and ")}.`,
    "",
    "See the request, and read a stored reply, without a model:",
    `  npx slotwise preview ${prompt} --sample crash`,
    `  npx slotwise run ${prompt} --sample crash --replay`,
    "",
    "Score it on its cases, with any server that speaks Chat Completions:",
    `  npx slotwise eval ${prompt} --base-url http://localhost:11434/v1 --model NAME`,
  ];
  print(printable(lines.join("\n")));
}
