// Loads one prompt of a document: its assignments, and what it holds beside them.
import { fail } from "../core/errors.js";
import { type Origin, originAt } from "../core/source.js";
import { META_SLOT } from "../slots/definitions/meta.js";
import type { Assignment } from "../slots/layer.js";
import { child, stringOf, type Value } from "../value/value.js";
import { assignmentsOf } from "./assignments.js";
import { promptKeyPaths } from "./discover.js";
import { type Document, selectPrompt } from "./document.js";
import { findMisplacedKey } from "./entries.js";
import { type FileOptions, LinkedFiles } from "./linked-files.js";
import { type LoadSettings, SlotReader } from "./loader.js";

export interface LoadContext extends LoadSettings, FileOptions {}

export interface Sample {
  readonly name: string;
  readonly args?: Value;
  readonly input?: Value;
  readonly reply?: Value;
  readonly expect?: Value;
}

export interface LoadedPrompt {
  readonly assignments: readonly Assignment[];
  readonly samples: readonly Sample[];
  /** The prompt's own `.meta`; a parent's is not handed down. */
  readonly meta?: Value;
  /** The prompt's own `.cases`, as written: a path relative to its file, which loading never opens. */
  readonly cases?: { readonly path: string; readonly origin?: Origin };
  /** The real paths of the other files that it names, at any depth. */
  readonly files: readonly string[];
}

/** Reads one prompt of a document, with everything that it extends and includes. Nothing is changed. */
export function loadPrompt(document: Document, context: LoadContext): LoadedPrompt {
  const prompt = selectPrompt(document, context.promptKeyPath);
  refuseSeveral(prompt, context.promptKeyPath);
  const files = new LinkedFiles(document, context);
  const loader = new SlotReader(context, files);
  loader.read(document, prompt);
  if (loader.assignments.every(({ name }) => name === META_SLOT) && !loader.hasFailed) {
    const origin = prompt.origin ?? originAt(document.source, 0);
    fail(
      "empty-prompt",
      "The prompt file sets no slot.",
      "Add one, such as instruct: or input:.",
      origin,
    );
  }
  const samples = samplesOf(prompt, (node) => loader.data(node, document));
  const cases = child(prompt, ".cases");
  const casesPath = stringOf(cases);
  return {
    assignments: assignmentsOf(
      loader,
      document.path && defaultName(document.path, context.promptKeyPath),
    ),
    meta: child(prompt, META_SLOT),
    cases: casesPath === undefined ? undefined : { path: casesPath, origin: cases?.origin },
    files: [...files.paths],
    samples,
  };
}

const MOST_NAMED = 8;

/** Loaded whole, a group of prompts would be sent as custom slots. */
function refuseSeveral(node: Value, promptKeyPath: string | undefined): void {
  const below = promptKeyPaths(node);
  const isGroup = below.length > 1 || (below.length === 1 && findMisplacedKey(node) !== undefined);
  if (!isGroup || below.includes(undefined)) return;
  const paths = below.map((path) => (promptKeyPath ? `${promptKeyPath}.${path}` : path));
  const named = paths.slice(0, MOST_NAMED).map((path) => `"${path}"`);
  const rest = paths.length > MOST_NAMED ? ` and ${paths.length - MOST_NAMED} more` : "";
  fail(
    "key-path-not-found",
    `This file has its prompts under keys: ${named.join(", ")}${rest}.`,
    `Choose one with promptKeyPath, or with --key ${paths[0]} on the command line. If these are custom slots, put them under .execution.`,
    node.origin,
  );
}

/** The file's name without its ending, and the key path of a prompt among several: `support.triage`. */
export function defaultName(path: string, promptKeyPath?: string): string {
  const name = path
    .slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1)
    .replace(/\.\w+$/, "");
  return promptKeyPath ? `${name}.${promptKeyPath}` : name;
}

function samplesOf(prompt: Value, asData: (node: Value) => Value): Sample[] {
  const samples = child(prompt, ".samples");
  return [...(samples?.kind === "dict" ? samples.entries : [])].map(([name, { value }]) => {
    const part = (key: string): Value | undefined => {
      const node = child(value, key);
      return node && asData(node);
    };
    return {
      name,
      args: part("args"),
      input: part("input"),
      reply: part("reply"),
      expect: child(value, "expect"),
    };
  });
}
