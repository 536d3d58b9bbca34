// The language server: connects the editor's messages to the checker and to the other features.
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import debounce from "lodash-es/debounce.js";
import {
  CodeActionKind,
  type Connection,
  createConnection,
  DiagnosticSeverity,
  DidChangeWatchedFilesNotification,
  type Diagnostic as EditorDiagnostic,
  type InitializeParams,
  type ServerCapabilities,
  type TextDocumentPositionParams,
  TextDocumentSyncKind,
  TextDocuments,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Diagnostic } from "../../project/diagnostics.js";
import { Checker } from "./checker.js";
import { complete } from "./completion.js";
import type { Cursor } from "./cursor.js";
import { findDefinition } from "./definition.js";
import { hover } from "./hover.js";
import { quickFix } from "./quick-fix.js";
import { EditorWorkspace, pathOfUrl, realPathOf, type WorkspaceOptions } from "./workspace.js";

export interface LanguageServerOptions extends WorkspaceOptions {
  /** Rewrites a message for the user, as the command line does. */
  reword(message: string): string;
}

const SOURCE = "slotwise";
/** The protocol moves a column past the end of its line back to that end. */
const END_OF_LINE = 1_000_000;
/** A checkout or an install changes many files at once, which are then searched only once. */
const WATCH_DELAY_MS = 200;

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  completionProvider: { triggerCharacters: ["$", "{", "<", ".", "/", "["] },
  hoverProvider: true,
  definitionProvider: true,
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
};

const isFileUrl = (url: string): boolean => url.startsWith("file://");

/** Both count columns in UTF-16 code units, but the editor counts from 0. */
function toEditorDiagnostic({ severity, code, message, at, end }: Diagnostic): EditorDiagnostic {
  const first = at ?? { line: 1, column: 1 };
  const start = { line: first.line - 1, character: first.column - 1 };
  // A problem with no extent, as that of a row or a file, is marked to the end of its line.
  const hasExtent = end && (end.line > first.line || end.column > first.column);
  const last = hasExtent
    ? { line: end.line - 1, character: end.column - 1 }
    : { line: start.line, character: END_OF_LINE };
  return {
    range: { start, end: last },
    severity: severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    code,
    message,
    source: SOURCE,
  };
}

function foldersOf({ workspaceFolders, rootUri }: InitializeParams): string[] {
  const urls = workspaceFolders?.map(({ uri }) => uri) ?? [rootUri ?? ""];
  return urls.filter(isFileUrl).map((url) => realPathOf(pathOfUrl(url)));
}

/** Serves one editor on these streams, and ends the process when the editor leaves. */
export function startLanguageServer(
  input: NodeJS.ReadableStream,
  output: NodeJS.WritableStream,
  options: LanguageServerOptions,
): void {
  const connection = createConnection(input, output);
  connection.onInitialize((params) => {
    serve(connection, params, options);
    return { capabilities: CAPABILITIES, serverInfo: { name: SOURCE } };
  });
  connection.listen();
}

function serve(
  connection: Connection,
  params: InitializeParams,
  { reword, ...options }: LanguageServerOptions,
): void {
  const documents = new TextDocuments(TextDocument);
  const workspace = new EditorWorkspace(foldersOf(params), options);
  /** By real path, the editor's own name for each file that it has opened. */
  const urls = new Map<string, string>();
  const checker = new Checker(workspace, {
    publish(path, problems) {
      const uri = urls.get(path) ?? pathToFileURL(path).href;
      const diagnostics = problems.map((problem) =>
        toEditorDiagnostic({ ...problem, message: reword(problem.message) }),
      );
      void connection.sendDiagnostics({ uri, diagnostics });
    },
    failed: (error) => connection.console.error(inspect(error)),
  });

  function setText(url: string, text: string | undefined): void {
    if (!isFileUrl(url)) return;
    const path = pathOfUrl(url);
    const isOpeningOrClosing = text === undefined || !workspace.openFiles.includes(path);
    urls.set(realPathOf(path), url);
    workspace.setText(path, text);
    checker.edited(path);
    // Not every editor reports changes on the disk, so they are also looked for at these moments.
    if (isOpeningOrClosing) checker.refresh();
  }
  documents.onDidChangeContent(({ document }) => setText(document.uri, document.getText()));
  documents.onDidClose(({ document }) => setText(document.uri, undefined));
  documents.onDidSave(() => checker.refresh());
  documents.listen(connection);

  connection.onDidChangeWatchedFiles(debounce(() => checker.refresh(), WATCH_DELAY_MS));
  connection.onInitialized(async () => {
    checker.refresh();
    if (!params.capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
    const watchers = [{ globPattern: "**/*" }];
    await connection.client.register(DidChangeWatchedFilesNotification.type, { watchers });
  });

  /** Answers a request about a position with `feature`, in prompt files only. */
  function atCursor<T>(feature: (cursor: Cursor) => T | Promise<T>) {
    return async ({ textDocument, position }: TextDocumentPositionParams) => {
      const document = documents.get(textDocument.uri);
      if (!document || !isFileUrl(document.uri)) return undefined;
      const file = pathOfUrl(document.uri);
      const project = await workspace.projectOf(file);
      const isPrompt =
        checker.useOf(file) === "parent" || (await workspace.isPrompt(file, project));
      const offset = document.offsetAt(position);
      return isPrompt ? await feature({ workspace, project, file, document, offset }) : undefined;
    };
  }
  connection.onCompletion(atCursor(complete));
  connection.onHover(atCursor(hover));
  connection.onDefinition(atCursor(findDefinition));
  connection.onCodeAction(({ textDocument, context }) => {
    const document = documents.get(textDocument.uri);
    const own = context.diagnostics.filter(({ source }) => source === SOURCE);
    return document && own.flatMap((diagnostic) => quickFix(document, diagnostic) ?? []);
  });
}
