// Runs `slotwise parse`.
import { Execution } from "../../agent/execution.js";
import { issueText } from "../../output/parse/parser.js";
import { type ProjectFlags, projectFor } from "../shared/project.js";
import { readStandardInput } from "../shared/request-options.js";
import { printableLine, printJson, say } from "../shared/terminal.js";

export async function parse(
  file: string,
  options: ProjectFlags & { readonly key?: string },
): Promise<void> {
  const project = await projectFor(options, "review");
  const { draft } = project.load(project.read(file), options.key);
  if (process.stdin.isTTY) say("Paste the reply, then press Ctrl-D.");
  const result = new Execution<unknown>(draft).parse(await readStandardInput());
  if (!result.ok) throw result.error;
  for (const repair of result.repairs) say(`repaired: ${printableLine(issueText(repair))}`);
  printJson(result.data);
}
