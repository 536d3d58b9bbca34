// Opens prompt files for the commands, on the real disk or on a git ref.
import { settingsOf } from "../agent/settings.js";
import { applyAll } from "../agent/write-slot.js";
import { type Report, raise } from "../core/errors.js";
import { type Document, readDocument } from "../files/document.js";
import { type LoadedPrompt, loadPrompt, type Sample } from "../files/load.js";
import type { Disk } from "../io/disk.js";
import { Prompt } from "../prompts/prompt.js";
import { Registry } from "../prompts/registry.js";
import type { Draft, Settings } from "../render/draft.js";
import { type Assignment, NO_LAYERS } from "../slots/layer.js";
import { type Templates, verbatim } from "../value/markers.js";
import { isScalar, type Value, written } from "../value/value.js";
import { writeJson } from "../value/write-json.js";

export interface WorkspaceSetup {
  readonly disk: Disk;
  /** A review shows a registry's prompt by its name; a request cannot do without its text. */
  readonly purpose: "request" | "review";
  /** The folder that paths in prompt files may not leave. */
  readonly root?: string;
  readonly templates?: Templates;
}

export interface OpenPrompt extends LoadedPrompt {
  readonly draft: Draft;
}

/** A registry is filled by the app's code, which no command runs. Reviews show such a prompt by its name. */
class StandInRegistry extends Registry {
  override find(name: string): Prompt {
    return Prompt.fromText(verbatim(`<the registry's prompt ${JSON.stringify(name)}>`));
  }
}

export class Workspace {
  readonly disk: Disk;
  readonly settings: Settings;
  /** The files that some prompt extends. */
  readonly parents = new Map<string, Document>();

  readonly #root: string | undefined;

  constructor({ disk, purpose, root, templates }: WorkspaceSetup) {
    this.#root = root;
    this.disk = disk;
    this.settings = settingsOf({
      templates,
      prompts: purpose === "review" ? new StandInRegistry(() => []) : undefined,
    });
  }

  read(file: string, earlier?: Document): Document {
    return readDocument(this.disk.resolve(file), { disk: this.disk, limits: this.settings.limits }, "yaml", earlier);
  }

  load(document: Document, promptKeyPath: string | undefined, report: Report = raise): OpenPrompt {
    const { disk, settings } = this;
    const loaded = loadPrompt(document, {
      ...settings,
      disk,
      root: this.#root,
      promptKeyPath,
      report,
      documents: this.parents,
    });
    return { ...loaded, draft: { settings, layers: applyAll(NO_LAYERS, loaded.assignments, report) } };
  }
}

/** The draft with one request's input and arguments, both as data. */
export function withValues(draft: Draft, { input, args }: Pick<Sample, "input" | "args"> = {}): Draft {
  const given = [
    ["input", input],
    ["args", args?.kind === "dict" ? args : undefined],
  ] as const;
  const assignments = given.flatMap(([name, value]): Assignment[] =>
    value ? [{ scope: "execution", name, path: [], value, origin: value.origin }] : [],
  );
  return { ...draft, layers: applyAll(draft.layers, assignments) };
}

/** A stored reply as a model would send it. A map or list stands for its JSON. */
export const replyText = (reply: Value): string => (isScalar(reply) ? written(reply) : writeJson(reply));
