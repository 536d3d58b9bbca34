// A small editor for tests and the benchmark, which talks to the built `slotwise lsp`.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { join, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver/node";

export async function startEditor(folder, flags = []) {
  const server = spawn(process.execPath, [resolve("dist/cli.js"), "lsp", "--stdio", ...flags]);
  const connection = createProtocolConnection(server.stdout, server.stdin);
  const uriOf = (file) => pathToFileURL(join(folder, file)).href;
  const events = new EventEmitter();
  /** The latest diagnostics of each file. */
  const diagnostics = {};
  const logged = [];
  const versions = new Map();

  connection.onNotification("window/logMessage", ({ message }) => logged.push(message));
  connection.onNotification("textDocument/publishDiagnostics", (published) => {
    const file = relative(folder, fileURLToPath(published.uri));
    diagnostics[file] = published.diagnostics;
    events.emit(file);
  });
  connection.listen();
  await connection.sendRequest("initialize", { rootUri: uriOf("."), capabilities: {} });
  await connection.sendNotification("initialized", {});

  return {
    diagnostics,
    logged,
    notify: (method, params) => connection.sendNotification(method, params),
    request: (method, file, params) =>
      connection.sendRequest(`textDocument/${method}`, {
        textDocument: { uri: uriOf(file) },
        ...params,
      }),
    nextDiagnostics: (file) => once(events, file).then(() => diagnostics[file]),
    /** Opens the file, if need be, and gives it this text without saving it. */
    type(file, text) {
      const version = (versions.get(file) ?? 0) + 1;
      versions.set(file, version);
      const textDocument = { uri: uriOf(file), version };
      return version === 1
        ? connection.sendNotification("textDocument/didOpen", {
            textDocument: { ...textDocument, languageId: "yaml", text },
          })
        : connection.sendNotification("textDocument/didChange", {
            textDocument,
            contentChanges: [{ text }],
          });
    },
    close(file) {
      versions.delete(file);
      return connection.sendNotification("textDocument/didClose", {
        textDocument: { uri: uriOf(file) },
      });
    },
    stop() {
      connection.dispose();
      server.kill();
    },
  };
}
