// Loads one prompt of a parsed file: its assignments to slots, its samples and its metadata.

import { fail } from "../core/errors.js";
import { type Origin, originAt } from "../core/source.js";
import { fileNameOf } from "../media/media.js";
import { META_SLOT } from "../slots/definitions/meta.js";
import type { Assignment } from "../slots/layer.js";
import { child, stringOf, type Value } from "../value/value.js";
import { promptKeyPaths } from "./discover.js";
import { type Document, selectPrompt } from "./document.js";
import { type FileOptions, LinkedFiles } from "./linked-files.js";
import { findMisplacedKey } from "./misplaced-keys.js";
import { type LoadSettings, SlotReader } from "./slot-reader.js";

export interface LoadContext extends LoadSettings, FileOptions {}

/** One entry of `.samples`. */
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
  /** The prompt's own `.meta`. A parent's is not inherited. */
  readonly meta?: Value;
  /** The prompt's own `.cases`, a path relative to its file. Loading does not open it. */
  readonly cases?: { readonly path: string; readonly origin?: Origin };
  /** The real paths of the other files that it names, at any depth. */
  readonly files: readonly string[];
}

/** Reads one prompt of a document, with everything that it extends and includes. */
export function loadPrompt(document: Document, context: LoadContext): LoadedPrompt {
  const { promptKeyPath } = context;
  const prompt = selectPrompt(document, promptKeyPath);
  refuseGroupOfPrompts(prompt, promptKeyPath);
  const files = new LinkedFiles(document, context);
  const reader = new SlotReader(context, files);
  reader.read(document, prompt);
  if (reader.isEmpty && !reader.hasFailed) {
    const origin = prompt.origin ?? originAt(document.source, 0);
    fail(
      "empty-prompt",
      "The prompt file sets no slot.",
      "Add one, such as instruct: or input:.",
      origin,
    );
  }
  const samples = readSamples(prompt, (node) => reader.readData(node, document));
  const cases = child(prompt, ".cases");
  const casesPath = stringOf(cases);
  return {
    assignments: reader.finish(document.path && defaultName(document.path, promptKeyPath)),
    meta: child(prompt, META_SLOT),
    cases: casesPath === undefined ? undefined : { path: casesPath, origin: cases?.origin },
    files: [...files.paths],
    samples,
  };
}

const MAX_PATHS_SHOWN = 8;

/** Loaded whole, a group of prompts would be sent as custom slots. */
function refuseGroupOfPrompts(node: Value, promptKeyPath: string | undefined): void {
  const below = promptKeyPaths(node);
  const isGroup = below.length > 1 || (below.length === 1 && findMisplacedKey(node) !== undefined);
  if (!isGroup || below.includes(undefined)) return;
  const paths = below.map((path) => (promptKeyPath ? `${promptKeyPath}.${path}` : path));
  const named = paths.slice(0, MAX_PATHS_SHOWN).map((path) => `"${path}"`);
  const rest = paths.length > MAX_PATHS_SHOWN ? ` and ${paths.length - MAX_PATHS_SHOWN} more` : "";
  fail(
    "key-path-not-found",
    `This file has its prompts under keys: ${named.join(", ")}${rest}.`,
    `Use \`promptKeyPath: ${paths[0]}\` to choose one. If these are custom slots, put them under .execution.`,
    node.origin,
  );
}

/** The file's name without its extension, then any key path, as in `support.triage`. */
export function defaultName(path: string, promptKeyPath?: string): string {
  const name = fileNameOf(path).replace(/\.\w+$/, "");
  return promptKeyPath ? `${name}.${promptKeyPath}` : name;
}

function readSamples(prompt: Value, readData: (node: Value) => Value): Sample[] {
  const samples = child(prompt, ".samples");
  return [...(samples?.kind === "dict" ? samples.entries : [])].map(([name, { value }]) => {
    const part = (key: string): Value | undefined => {
      const node = child(value, key);
      return node && readData(node);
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
