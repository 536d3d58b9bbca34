// Hashes that show, when a batch resumes, whether its rows, prompt and model are still the same.
import { createHash } from "node:crypto";
import { exportDraft } from "../../agent/export.js";
import type { Draft } from "../../render/draft.js";
import type { TemplateSource } from "../../value/markers.js";
import { eachDynamic } from "../../value/value.js";
import { valueToJsonText } from "../../value/write-json.js";
import { cacheIdsOf } from "../eval/cache/cached-model.js";
import type { FileRow } from "../eval/cases/row.js";

export interface BatchSetup {
  /** Of the prompt and the model's name. */
  readonly setup?: string;
  /** Of all that tells the model from others, as in the cache. */
  readonly model?: string;
  /** Of the text of the prompt's templates, which an export names only by their paths. */
  readonly templates?: string;
}

const shortHash = (text: string): string =>
  createHash("sha256").update(text).digest("hex").slice(0, 8);

export const fingerprintOf = (row: FileRow): string => shortHash(row.content());

/** `modelName` may also be the hash of a model file, or the name of a replayed sample. */
export function hashSetup(draft: Draft, modelName: string): BatchSetup {
  const { layers, settings } = draft;
  const engine = settings.templates as { sourceOf?(source: TemplateSource): string } | undefined;
  const texts: (string | undefined)[] = [];
  for (const { value } of [...layers.agent.values(), ...layers.execution.values()]) {
    if (!value) continue;
    eachDynamic(value, (leaf) => {
      if (leaf.kind === "template") texts.push(engine?.sourceOf?.(leaf.source));
    });
  }
  return {
    setup: shortHash(modelName + valueToJsonText(exportDraft(draft))),
    model: settings.model && shortHash(JSON.stringify(cacheIdsOf(settings.model))),
    templates: texts.length > 0 ? shortHash(JSON.stringify(texts)) : undefined,
  };
}

/**
 * Results of earlier releases lack the `model` and `templates` hashes, which then count as equal.
 */
export function isSameSetup(stored: BatchSetup, current: BatchSetup): boolean {
  const agrees = (key: keyof BatchSetup): boolean => (stored[key] ?? current[key]) === current[key];
  return stored.setup === current.setup && agrees("model") && agrees("templates");
}
