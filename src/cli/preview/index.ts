// `slotwise preview`: prints the request that a file makes, once or at each change.
import { watchFile } from "node:fs";
import type { Command } from "commander";
import debounce from "lodash-es/debounce.js";
import { toAnthropic } from "../../adapters/anthropic.js";
import { toOpenAI } from "../../adapters/openai/wire.js";
import { PromptError } from "../../core/errors.js";
import type { Disk } from "../../loader/disk/disk.js";
import { localDisk } from "../../loader/disk/local-disk.js";
import { openProject } from "../../project/project.js";
import { explain } from "../../render/explain.js";
import { promptText } from "../../render/prompt-text.js";
import { namesOf, renderRequest } from "../../render/request.js";
import { describeError } from "../shared/problems.js";
import { draftFor, type RequestOptions, withInputRead } from "../shared/request-options.js";
import { print, printable, printableLine, printJson, say } from "../shared/terminal.js";
import { tokenCounter, tokenNote } from "../shared/tokenizer.js";
import { explanationText, lossText } from "./explanation.js";

interface PreviewOptions extends RequestOptions {
  readonly explain?: boolean;
  readonly format: "text" | "messages" | "openai" | "anthropic";
  readonly tokenizer?: string;
  readonly watch?: boolean;
}

const POLL_MS = 150;

export async function preview(
  file: string,
  given: PreviewOptions,
  command: Command,
): Promise<void> {
  if (given.explain && given.format !== "text")
    command.error("error: --explain goes only with --format text");
  const options = await withInputRead(given);
  await (options.watch ? watch(file, options) : show(file, options, localDisk));
}

async function show(file: string, options: PreviewOptions, disk: Disk): Promise<void> {
  const { draft } = draftFor(
    await openProject({ root: options.root, templates: options.templates, disk }),
    file,
    options,
  );
  const countTokens = await tokenCounter(options.tokenizer);
  const { request, resolver, trimmed } = renderRequest(draft);
  if (options.explain) print(explanationText(explain(draft, countTokens)));
  else if (options.format === "text") print(printable(promptText(request)));
  else
    printJson(
      options.format === "messages"
        ? request.messages
        : options.format === "openai"
          ? toOpenAI(request)
          : toAnthropic(request),
    );
  if (countTokens && !options.explain)
    say(`${explain(draft, countTokens).tokens} tokens (${tokenNote(false)})`);
  if (trimmed.length > 0 && !options.explain)
    say(`Trimmed to the budget: ${trimmed.map(lossText).join("; ")}.`);
  const unfilled = namesOf(resolver.unfilled);
  if (unfilled.length > 0)
    say(
      `Unfilled: ${printableLine(unfilled.join(", "))}. Give values with --set, --args or --sample.`,
    );
}

async function watch(file: string, options: PreviewOptions): Promise<void> {
  const watched = new Set<string>();
  const refresh = async (): Promise<void> => {
    if (process.stdout.isTTY) console.clear();
    await show(file, options, disk).catch((error) => {
      if (!(error instanceof PromptError)) throw error;
      say(describeError(error));
    });
    say("Watching for changes. Press Ctrl-C to stop.");
  };
  const onChange = debounce(refresh, POLL_MS);
  // Polling follows editors that save by renaming, and files that do not exist yet.
  const noting =
    <T>(operation: (path: string) => T) =>
    (path: string): T => {
      if (!watched.has(path) && localDisk.kindOf(path) !== "folder")
        watchFile(
          path,
          { interval: POLL_MS },
          (now, before) => now.ctimeMs !== before.ctimeMs && onChange(),
        );
      watched.add(path);
      return operation(path);
    };
  const disk: Disk = {
    ...localDisk,
    size: noting(localDisk.size),
    realPath: noting(localDisk.realPath),
  };
  await refresh();
}
