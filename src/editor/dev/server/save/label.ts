// Reads a prompt's labels, and adds a person's decision to them.
import { type ParsedLabel, readLabels } from "../../../../commands/eval/judge/labels.js";
import { fail } from "../../../../core/errors.js";
import { isSameJson } from "../../../../core/json.js";
import { type Dict, data, dictOf, type Value } from "../../../../value/value.js";
import { valueToJsonText } from "../../../../value/write-json.js";
import type { SavedCase } from "../../api.js";
import { appendRow } from "./append-row.js";
import { fileToSaveIn, type OpenedPrompt } from "./target.js";

/** The valid labels. The prompt's diagnostics name the others. */
export function savedLabels(opened: OpenedPrompt): ParsedLabel[] {
  const { path, reading } = fileToSaveIn(opened, "labels");
  const hasText = reading.disk.kindOf(path) && reading.disk.size(path) > 0;
  return hasText ? readLabels(path, reading, () => {}) : [];
}

/** `question` is what the judge was asked: the criterion, the case's data and the value. */
export function saveLabel(opened: OpenedPrompt, question: Value, pass: boolean): SavedCase {
  const target = fileToSaveIn(opened, "labels");
  const text = valueToJsonText(question);
  const earlier = savedLabels(opened).find((label) => label.question === text);
  if (earlier?.pass === pass) return target.saved;
  if (earlier)
    fail(
      "invalid-case",
      `This value already has the other label, on line ${earlier.at?.line} of ${target.saved.file}.`,
      "Change it there.",
    );

  const parts = [...(question as Dict).entries].map(([name, { value }]) => [name, value] as const);
  appendRow(target, {
    onlyLabels: true,
    make: () => dictOf([["v", data(1)], ...parts, ["pass", data(pass)]]),
    isSame: ({ input, expect }) =>
      input !== undefined && valueToJsonText(input) === text && isSameJson(expect, { pass }),
  });
  return target.saved;
}
