// Runs `slotwise init`.
import { join, relative } from "node:path";
import { STARTER_PROMPT, starterFiles } from "../../commands/init.js";
import { createAll } from "../../project/write.js";
import { print, printable } from "../shared/terminal.js";

const SCHEMA = "node_modules/slotwise/schemas/prompt.schema.json";

const forShell = (path: string): string =>
  /^[\w./\\-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;

export function init(folder: string): void {
  const schema = encodeURI(relative(folder, SCHEMA).replaceAll("\\", "/"));
  const files = new Map(
    Object.entries(starterFiles(schema)).map(([name, text]) => [join(folder, name), text]),
  );
  createAll(files, "Name another folder, as in: slotwise init prompts/first");
  const prompt = forShell(join(folder, STARTER_PROMPT));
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
