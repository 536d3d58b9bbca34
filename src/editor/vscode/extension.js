// The VS Code extension: starts `slotwise lsp` from each workspace folder's own installation.
// Its manifest keeps it off in a workspace that is not trusted.
const { createRequire } = require("node:module");
const { dirname, join } = require("node:path");
const { commands, window, workspace } = require("vscode");
const { LanguageClient, TransportKind } = require("vscode-languageclient/node");

/** Prompts, and the kinds of file that they include or keep their cases in. */
const FILES = "**/*.{yaml,yml,json,json5,jsonl,csv,tsv,md,txt,njk}";

let clients = [];
let restarting = Promise.resolve();

/** The path of the `slotwise` program that the folder has installed, if any. */
function findProgram(folder) {
  try {
    const requireFromFolder = createRequire(join(folder.uri.fsPath, "package.json"));
    return join(dirname(requireFromFolder.resolve("slotwise/package.json")), "dist", "cli.js");
  } catch {
    return undefined;
  }
}

function createClient(folder, program, outputChannel) {
  const templates = workspace.getConfiguration("slotwise", folder).get("templates");
  const server = {
    module: program,
    args: templates ? ["lsp", `--templates=${templates}`] : ["lsp"],
    transport: TransportKind.stdio,
    options: { cwd: folder.uri.fsPath },
  };
  const pattern = { baseUri: folder.uri.toString(), pattern: FILES };
  return new LanguageClient("slotwise", "slotwise", server, {
    documentSelector: [{ scheme: "file", pattern }],
    workspaceFolder: folder,
    outputChannel,
  });
}

async function startClients(output) {
  for (const folder of workspace.workspaceFolders ?? []) {
    const program = findProgram(folder);
    if (program) clients.push(createClient(folder, program, output));
    else output.info(`slotwise is not installed in ${folder.name}, so no server is started there.`);
  }
  // A client shows its own failure to start.
  await Promise.allSettled(clients.map((client) => client.start()));
}

async function stopClients() {
  await Promise.allSettled(clients.map((client) => client.dispose()));
  clients = [];
}

function activate(context) {
  const output = window.createOutputChannel("slotwise", { log: true });
  function restart() {
    restarting = restarting.then(stopClients).then(() => startClients(output));
    return restarting;
  }
  context.subscriptions.push(
    output,
    commands.registerCommand("slotwise.restart", restart),
    workspace.onDidChangeWorkspaceFolders(restart),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("slotwise")) restart();
    }),
  );
  return restart();
}

module.exports = { activate, deactivate: stopClients };
