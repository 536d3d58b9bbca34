// The options that give a prompt its input and values, in `preview`, `run`, `eval` and `tune`.
import { buffer } from "node:stream/consumers";
import { writeSlot } from "../../agent/write-slot.js";
import { fail } from "../../core/errors.js";
import { nearest, suggest } from "../../core/suggest.js";
import { promptKeyPaths } from "../../loader/discover.js";
import { decodeText } from "../../loader/disk/read.js";
import type { Document } from "../../loader/document.js";
import type { Sample } from "../../loader/load.js";
import { argumentsOf } from "../../project/arguments.js";
import { type OpenPrompt, type Workspace, withValues } from "../../project/workspace.js";
import type { Draft } from "../../render/draft.js";
import { parseSlotKey } from "../../slots/names.js";
import { data } from "../../value/value.js";
import { printableLine, say } from "./terminal.js";
import type { WorkspaceOptions } from "./workspace.js";

export interface RequestOptions extends WorkspaceOptions {
  readonly input?: string;
  readonly set?: readonly string[];
  readonly args?: string;
  readonly sample?: string;
  readonly key?: string;
}

export interface DraftedPrompt {
  /** With the values of the options. */
  readonly draft: Draft;
  readonly sample?: Sample;
  readonly prompt: OpenPrompt;
  readonly document: Document;
}

export async function readStandardInput(): Promise<string> {
  return decodeText(await buffer(process.stdin), "Standard input");
}

export async function withInputRead<T extends RequestOptions>(options: T): Promise<T> {
  return options.input === "-" ? { ...options, input: await readStandardInput() } : options;
}

/** The sample comes first, then `--args`, then `--set` and `--input`. `--args` is read from `valuesFrom`. */
export function draftFor(
  workspace: Workspace,
  file: string,
  options: RequestOptions,
  valuesFrom: Workspace = workspace,
): DraftedPrompt {
  const document = workspace.read(file);
  const prompt = workspace.load(document, options.key);
  const keys = options.key === undefined ? promptKeyPaths(document.root).filter(Boolean) : [];
  if (keys.length > 0)
    say(
      printableLine(
        `${file} seems to hold several prompts (${keys.join(", ")}), and is read as one. Choose with --key.`,
      ),
    );
  sayUnusedValues(options, prompt, file);
  const sample =
    options.sample === undefined ? undefined : sampleNamed(options.sample, prompt, file);
  return {
    draft: withGivenValues(withValues(prompt.draft, sample), options, valuesFrom),
    sample,
    prompt,
    document,
  };
}

/** A misspelt name would leave its placeholder at the default. */
function sayUnusedValues({ set = [] }: RequestOptions, prompt: OpenPrompt, file: string): void {
  if (set.length === 0) return;
  const { members, isOpen } = argumentsOf(prompt);
  for (const pair of isOpen ? [] : set) {
    const [name = ""] = pair.split(/[=.[]/);
    const meant = members.has(name) ? undefined : nearest(name, members.keys());
    if (meant)
      say(printableLine(`--set ${name} fills nothing in ${file}. Did you mean "${meant}"?`));
  }
}

function sampleNamed(name: string, { samples }: OpenPrompt, file: string): Sample {
  const names = samples.map((sample) => sample.name);
  return (
    samples.find((sample) => sample.name === name) ??
    fail(
      "unknown-key",
      `${file} has no sample named "${name}".`,
      names.length > 0 ? suggest(name, names) : "Add one under .samples.",
    )
  );
}

export function withGivenValues(
  loaded: Draft,
  options: RequestOptions,
  workspace: Workspace,
): Draft {
  const args = options.args === undefined ? undefined : workspace.read(options.args).root;
  if (args && args.kind !== "dict")
    fail(
      "invalid-value",
      `${options.args} is not a map of names to values.`,
      "Write name: value on each line.",
      args.origin,
    );
  let draft = withValues(loaded, {
    args,
    input: options.input === undefined ? undefined : data(options.input),
  });
  for (const pair of options.set ?? []) {
    const split = pair.indexOf("=");
    draft = {
      ...draft,
      layers: writeSlot(
        draft,
        "execution",
        parseSlotKey(`args.${pair.slice(0, split)}`),
        pair.slice(split + 1),
      ),
    };
  }
  return draft;
}
