// Loads one prompt of a parsed file: its assignments to slots, its samples and its metadata.

import { fail, throwError, tryOrReport } from "../core/errors.js";
import { type Origin, originAt } from "../core/source.js";
import { fileNameOf } from "../media/media.js";
import { META_SLOT } from "../slots/definitions/meta.js";
import type { Assignment } from "../slots/layer.js";
import { child, stringOf, type Value } from "../value/value.js";
import { promptKeyPaths } from "./discover.js";
import { type Document, selectPrompt } from "./document.js";
import { type FileOptions, LinkedFiles } from "./linked-files.js";
import { findMisplacedKey } from "./misplaced-keys.js";
import { type DataReader, type RequestValues, readRequestValues } from "./request-values.js";
import { type LoadSettings, SlotReader } from "./slot-reader.js";

export interface LoadContext extends LoadSettings, FileOptions {
  /** Only commands read samples, so that an app does not need the files that samples name. */
  readonly readsSamples?: boolean;
}

/** One entry of `.samples`. */
export interface Sample extends RequestValues {
  readonly name: string;
  /** Where its name is written. */
  readonly origin?: Origin;
  readonly id?: Value;
  readonly reply?: Value;
  readonly expect?: Value;
}

/** A path as a prompt file has it. */
export interface NamedFile {
  readonly path: string;
  readonly origin?: Origin;
}

export interface LoadedPrompt {
  readonly assignments: readonly Assignment[];
  readonly samples: readonly Sample[];
  /** The prompt's own `.meta`. A parent's is not inherited. */
  readonly meta?: Value;
  /** The prompt's own `.cases`, a path relative to its file. Loading does not open it. */
  readonly cases?: NamedFile;
  /** The prompt's own `.labels`, likewise. */
  readonly labels?: NamedFile;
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
  const samples = context.readsSamples
    ? readSamples(prompt, reader.dataReader(document), context)
    : [];
  return {
    assignments: reader.finish(document.path && defaultName(document.path, promptKeyPath)),
    meta: child(prompt, META_SLOT),
    cases: namedFile(child(prompt, ".cases")),
    labels: namedFile(child(prompt, ".labels")),
    files: [...files.paths],
    samples,
  };
}

function namedFile(value: Value | undefined): NamedFile | undefined {
  const path = stringOf(value);
  return path === undefined ? undefined : { path, origin: value?.origin };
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

/** A sample with a mistake is reported and left out. */
function readSamples(prompt: Value, file: DataReader, context: LoadContext): Sample[] {
  const samples = child(prompt, ".samples");
  return [...(samples?.kind === "dict" ? samples.entries : [])].flatMap(
    ([name, { key, value }]) => {
      const part = (partName: string): Value | undefined => {
        const node = child(value, partName);
        return node && file.data(node);
      };
      const read = (): Sample => ({
        ...readRequestValues(value, file, context),
        name,
        origin: key.origin,
        id: part("id"),
        reply: part("reply"),
        expect: part("expect"),
      });
      return tryOrReport(context.report ?? throwError, read) ?? [];
    },
  );
}
