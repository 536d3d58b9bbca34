// Defines where a loaded prompt keeps its file's `.labels`, so that `evaluate()` can read them.
import type { SlotDefinition } from "../definition.js";

export const LABELS_SLOT = ".labels";

/** What the slot holds. Loading does not open the file, so an app does not need it. */
export interface LabelsFile {
  /** As it is written in the prompt file. */
  readonly path: string;
  /** The prompt file, unless the prompt was loaded from text. */
  readonly from?: string;
  /** The folder that the path may not leave. */
  readonly root?: string;
}

// The path is relative to the prompt's own file, so an export cannot keep it.
export const LABELS: SlotDefinition = {
  name: LABELS_SLOT,
  merge: "never",
  hashed: "never",
  write: () => undefined,
};
