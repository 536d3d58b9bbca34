import { fail } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import { checkOptions } from "../core/options.js";
import { openDocument, type PromptFileSource, type Syntax } from "../files/document.js";
import { loadPrompt } from "../files/load.js";
import { localDisk } from "../io/read.js";
import type { Settings } from "../render/draft.js";
import type { Assignment } from "../slots/layer.js";
import { fromCode } from "../value/from-code.js";

/** What `loadYamlPrompt()` and `loadJsonPrompt()` take. */
export interface LoadOptions<Args = object> {
  /** Values for `${name}` that never change. For a request's own, use `args()`. */
  readonly mappings?: Args;
  /** Which prompt to load from a file of several, such as `support.triage`. */
  readonly promptKeyPath?: string;
  /** The files' encoding, as `TextDecoder` names it. The default is UTF-8. */
  readonly encoding?: string;
  /** The folder that `.extends`, `$include` and other paths in the file may not leave. */
  readonly root?: string | URL;
}

export function loadFile(
  source: PromptFileSource,
  syntax: Syntax,
  options: LoadOptions<unknown>,
  { limits, templates, prompts }: Settings,
): readonly Assignment[] {
  checkOptions(options, ["mappings", "promptKeyPath", "encoding", "root"], "the loader");
  const mappings = fromCode(options.mappings ?? {}, { name: "mappings", as: "sealed", limits });
  if (mappings.kind !== "dict")
    fail("invalid-value", `mappings is ${excerpt(options.mappings)}.`, "Pass an object of names and values.");
  const context = { ...options, mappings, disk: localDisk, limits, templates, prompts };
  return loadPrompt(openDocument(source, syntax, context), context).assignments;
}
