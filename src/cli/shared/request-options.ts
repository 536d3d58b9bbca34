// The options that `preview` and `run` share.
import { buffer } from "node:stream/consumers";
import { writeSlot } from "../../agent/write-slot.js";
import { fail } from "../../core/errors.js";
import { suggest } from "../../core/suggest.js";
import { promptKeyPaths } from "../../files/discover.js";
import type { Sample } from "../../files/load.js";
import { decodeText } from "../../io/read.js";
import type { Draft } from "../../render/draft.js";
import { parseSlotKey } from "../../slots/names.js";
import { data } from "../../value/value.js";
import { printableLine, say } from "./terminal.js";
import { type Workspace, type WorkspaceOptions, withValues } from "./workspace.js";

export interface RequestOptions extends WorkspaceOptions {
  readonly input?: string;
  readonly set?: readonly string[];
  readonly args?: string;
  readonly sample?: string;
  readonly key?: string;
}

export async function readStandardInput(): Promise<string> {
  return decodeText(await buffer(process.stdin), "Standard input");
}

export async function withInputRead<T extends RequestOptions>(options: T): Promise<T> {
  return options.input === "-" ? { ...options, input: await readStandardInput() } : options;
}

/** The sample comes first, then `--args`, then `--set` and `--input`. */
export function draftFor(
  workspace: Workspace,
  file: string,
  options: RequestOptions,
): { draft: Draft; sample?: Sample } {
  const document = workspace.read(file);
  const { draft: loaded, samples } = workspace.load(document, options.key);
  const keys = options.key === undefined ? promptKeyPaths(document.root).filter(Boolean) : [];
  if (keys.length > 0)
    say(
      printableLine(
        `${file} seems to hold several prompts (${keys.join(", ")}), and is read as one. Choose with --key.`,
      ),
    );
  const sample = samples.find(({ name }) => name === options.sample);
  if (options.sample !== undefined && !sample) {
    fail(
      "unknown-key",
      `${file} has no sample named "${options.sample}".`,
      samples.length > 0
        ? suggest(
            options.sample,
            samples.map(({ name }) => name),
          )
        : "Add one under .samples.",
    );
  }
  const args = options.args === undefined ? undefined : workspace.read(options.args).root;
  if (args && args.kind !== "dict")
    fail(
      "invalid-value",
      `${options.args} is not a map of names to values.`,
      "Write name: value on each line.",
      args.origin,
    );
  let draft = withValues(withValues(loaded, sample), {
    args,
    input: options.input === undefined ? undefined : data(options.input),
  });
  for (const pair of options.set ?? []) {
    const split = pair.indexOf("=");
    draft = {
      ...draft,
      layers: writeSlot(draft, "execution", parseSlotKey(`args.${pair.slice(0, split)}`), pair.slice(split + 1)),
    };
  }
  return { draft, sample };
}
