// Says what the key under the cursor means, and how many tokens its slot adds to the request.
import { type Hover, MarkupKind } from "vscode-languageserver";
import { tryOrReport } from "../../core/errors.js";
import { type ProjectPrompt, withValues } from "../../project/project.js";
import { explain } from "../../render/explain.js";
import { isCustomSlot, standardName } from "../../slots/names.js";
import { type Cursor, ignoreError, loadLeniently, placeOf, rangeOf } from "./cursor.js";
import { descriptionAt } from "./key-schemas.js";
import { type Step, scalarAt } from "./scalars.js";

const CUSTOM_SLOT_MEANING = "A custom slot. It is sent as a section with this title.";
const SCOPE_KEYS: readonly Step[] = [".agent", ".execution", ".request", ".turn"];

/** The slot that a key sets, if the key is at the top of its prompt or of a scope. */
function slotOf(parents: readonly Step[], key: string): string | undefined {
  if (!parents.every((step) => SCOPE_KEYS.includes(step))) return undefined;
  const [name = ""] = key.replace(/^\$/, "").split(".");
  if (key.startsWith("$")) return standardName(name);
  return name === "" ? undefined : (standardName(name) ?? name);
}

/** Counts the slot in the request of the first sample, with what its parents add to it. */
function describeTokens(prompt: ProjectPrompt, slot: string): string | undefined {
  const [sample] = prompt.samples;
  const explanation = tryOrReport(ignoreError, () => explain(withValues(prompt.draft, sample)));
  const sections = explanation?.sections.filter((section) => section.slot === slot) ?? [];
  const tokens = sections.reduce((sum, section) => sum + section.tokens, 0);
  if (!explanation || tokens === 0) return undefined;
  const count = `${explanation.estimated ? "~" : ""}${tokens} of ${explanation.tokens} tokens`;
  return `${slot}: ${count} in the request${sample ? ` of the sample "${sample.name}"` : ""}.`;
}

export async function hover(cursor: Cursor): Promise<Hover | undefined> {
  const key = scalarAt(cursor.document.getText(), cursor.offset);
  const place = key?.role === "key" ? placeOf(cursor, key.path) : undefined;
  if (!key || !place) return undefined;
  const slot = slotOf(place.path, key.text);
  const prompt = slot === undefined ? undefined : await loadLeniently(cursor, place.key);
  const paragraphs = [
    slot && isCustomSlot(slot) ? CUSTOM_SLOT_MEANING : descriptionAt([...place.path, key.text]),
    slot && prompt && describeTokens(prompt, slot),
  ].filter(Boolean);
  if (paragraphs.length === 0) return undefined;
  // Plain text keeps the user's own names from being read as Markdown.
  const contents = { kind: MarkupKind.PlainText, value: paragraphs.join("\n\n") };
  return { contents, range: rangeOf(cursor, key.start, key.end) };
}
