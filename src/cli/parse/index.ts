// Runs `slotwise parse`.
import { Execution } from "../../agent/execution.js";
import { issueText } from "../../output/parse/parser.js";
import { readStandardInput } from "../shared/request-options.js";
import { printableLine, printJson, say } from "../shared/terminal.js";
import { openWorkspace, type WorkspaceOptions } from "../shared/workspace.js";

export async function parse(
  file: string,
  options: WorkspaceOptions & { readonly key?: string },
): Promise<void> {
  const workspace = await openWorkspace(options, "review");
  const { draft } = workspace.load(workspace.read(file), options.key);
  if (process.stdin.isTTY) say("Paste the reply, then press Ctrl-D.");
  const result = new Execution<unknown>(draft).parse(await readStandardInput());
  if (!result.ok) throw result.error;
  for (const repair of result.repairs) say(`repaired: ${printableLine(issueText(repair))}`);
  printJson(result.data);
}
