// The type of what an entry point can do.
import type { AttachmentReader } from "../media/media.js";
import type { SchemaCompiler } from "../output/shape/shape.js";
import type { ReadDirectory } from "../prompts/registry.js";
import type { Assignment } from "../slots/layer.js";
import type { PromptFileSource, Syntax } from "./document.js";
import type { LoadContext } from "./load-prompt.js";

/**
 * The operations that need the disk, a parser for prompt files, or ajv. An entry point passes its
 * host to the agents, registries, tools and media that it makes. Nothing else imports these
 * operations, so a bundle of `slotwise/runtime` does not hold them.
 */
export interface Host {
  readonly compileSchema: SchemaCompiler;
  readonly readAttachment: AttachmentReader;
  readonly readDirectory: ReadDirectory;
  loadPromptFile(
    source: PromptFileSource,
    syntax: Syntax,
    context: Omit<LoadContext, "disk">,
  ): readonly Assignment[];
}
