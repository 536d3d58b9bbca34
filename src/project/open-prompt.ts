// Opens one prompt for a request, with its sample and arguments.

import { writeSlot } from "../agent/write-slot.js";
import { fail } from "../core/errors.js";
import { nearestName, suggestName } from "../core/suggest.js";
import { promptKeyPaths } from "../loader/discover.js";
import type { Document } from "../loader/document.js";
import type { Sample } from "../loader/load-prompt.js";
import type { Draft } from "../render/draft.js";
import { parseSlotKey } from "../slots/names.js";
import { data, toJson, type Value } from "../value/value.js";
import { argumentsOf } from "./arguments.js";
import { type Project, type ProjectPrompt, withValues } from "./project.js";
import { requireAnsweredTools } from "./tool-results.js";
import { readAsDeclared } from "./typed-text.js";

/** The values of a request. `set` and `input` override `args`, which overrides the sample. */
export interface GivenValues {
  readonly input?: string;
  /** The path of a YAML or JSON file of arguments. It is never read from a git ref. */
  readonly args?: string;
  /** Arguments as `name=text`. */
  readonly set?: readonly string[];
}

export interface OpenPromptOptions extends GivenValues {
  /** The key path of the prompt, in a file of several. */
  readonly key?: string;
  /** The name of one of the file's samples. */
  readonly sample?: string;
  /** Receives each warning about a likely mistake, such as a misspelt argument. */
  note?(message: string): void;
}

export interface DraftedPrompt {
  /** The prompt with the sample and the given values. */
  readonly draft: Draft;
  readonly sample?: Sample;
  readonly prompt: ProjectPrompt;
  readonly document: Document;
}

/** Reads and loads a prompt file, and gives it the values of one request. */
export function openPrompt(
  project: Project,
  file: string,
  options: OpenPromptOptions = {},
): DraftedPrompt {
  const { key, set = [], note } = options;
  const document = project.read(file);
  const prompt = project.load(document, key);

  const keys = key === undefined ? promptKeyPaths(document.root).filter(Boolean) : [];
  if (keys.length > 0) {
    const problem = `${file} seems to hold several prompts (${keys.join(", ")})`;
    note?.(`${problem}, and is read as one. Choose with \`key\`.`);
  }
  for (const { name, meant } of misspeltArguments(set, prompt))
    note?.(`\`set\` ${name} fills nothing in ${file}. Did you mean "${meant}"?`);

  const sample =
    options.sample === undefined ? undefined : findSample(options.sample, prompt.samples, file);
  requireAnsweredTools(prompt.draft, sample?.toolResults);
  const draft = withGivenValues(withValues(prompt.draft, sample), options, project);
  return { draft, sample, prompt, document };
}

/** The draft with these values, which override those that it has. */
export function withGivenValues(draft: Draft, values: GivenValues, project: Project): Draft {
  const args = values.args === undefined ? undefined : readArguments(values.args, project);
  const input = values.input === undefined ? undefined : textValue(draft, ["input"], values.input);
  return withTextArguments(withValues(draft, { args, input }), values.set ?? []);
}

function findSample(name: string, samples: readonly Sample[], file: string): Sample {
  const sample = samples.find((candidate) => candidate.name === name);
  if (sample) return sample;
  const names = samples.map((candidate) => candidate.name);
  const fix = names.length > 0 ? suggestName(name, names) : "Add one under .samples.";
  return fail("unknown-key", `${file} has no sample named "${name}".`, fix);
}

/** Text stays text, unless the prompt declares another type for it. */
function textValue(draft: Draft, path: readonly string[], text: string): Value {
  return readAsDeclared(draft, path, text) ?? data(text);
}

/** The draft with arguments that are written as `name=text`, such as `customer.name=Ada`. */
function withTextArguments(draft: Draft, pairs: readonly string[]): Draft {
  let { layers } = draft;
  for (const pair of pairs) {
    const equals = pair.indexOf("=");
    const key = parseSlotKey(`args.${pair.slice(0, equals)}`);
    const value = textValue(draft, [key.name, ...key.path], pair.slice(equals + 1));
    layers = writeSlot({ ...draft, layers }, "execution", key, toJson(value));
  }
  return { ...draft, layers };
}

function readArguments(file: string, project: Project): Value {
  const args = project.current.read(file).root;
  if (args.kind === "dict") return args;
  return fail(
    "invalid-value",
    `${file} is not a map of names to values.`,
    "Write name: value on each line.",
    args.origin,
  );
}

/** A misspelt name would silently leave its placeholder at the default. */
function* misspeltArguments(
  pairs: readonly string[],
  prompt: ProjectPrompt,
): Generator<{ name: string; meant: string }> {
  if (pairs.length === 0) return;
  const { members, isOpen } = argumentsOf(prompt);
  if (isOpen) return;
  for (const pair of pairs) {
    const [name = ""] = pair.split(/[=.[]/);
    const meant = members.has(name) ? undefined : nearestName(name, members.keys());
    if (meant) yield { name, meant };
  }
}
