// Describes the changes of a prompt that the text of its requests does not show.
import { tryOrReport } from "../../core/errors.js";
import { mapKeys } from "../../loader/detect-format.js";
import { readBytes } from "../../loader/disk/read.js";
import type { ProjectPrompt } from "../../project/project.js";
import { BUDGET_SLOT } from "../../slots/definitions/budget.js";
import { EXPECT_SLOT } from "../../slots/definitions/expect.js";
import { MODEL_SLOT } from "../../slots/definitions/model.js";
import { mergedValue } from "../../slots/layer.js";
import { child, toJson, type Value } from "../../value/value.js";
import { isSameBytes } from "./same-files.js";

const toJsonText = (value: Value | undefined): string | undefined =>
  value && JSON.stringify(toJson(value));

function describeChange(
  name: string,
  before: string | undefined,
  after: string | undefined,
): string[] {
  return before === after
    ? []
    : [`${name} was ${before ?? "not set"}, and is now ${after ?? "not set"}`];
}

function describeEntryChanges(
  name: string,
  before: Value | undefined,
  after: Value | undefined,
): string[] {
  const keys = new Set([before, after].flatMap((map) => (map ? mapKeys(map) : [])));
  return [...keys].flatMap((key) =>
    describeChange(`${name}.${key}`, toJsonText(child(before, key)), toJsonText(child(after, key))),
  );
}

/** A budget decides what long requests lose, even where every sample is too short to show it. */
export function budgetNotes(before: ProjectPrompt, after: ProjectPrompt): string[] {
  const [old, now] = [before, after].map(({ draft }) => mergedValue(draft.layers, BUDGET_SLOT));
  return describeEntryChanges(".budget", old, now);
}

/** The same request gets another answer from another model. */
export function modelNotes(before: ProjectPrompt, after: ProjectPrompt): string[] {
  const [old, now] = [before, after].map(({ draft }) => mergedValue(draft.layers, MODEL_SLOT));
  return describeChange(MODEL_SLOT, toJsonText(old), toJsonText(now));
}

/** The kinds of file that a prompt names for `eval`. */
type EvalFile = "cases" | "labels";

function readEvalFile(prompt: ProjectPrompt, kind: EvalFile): Uint8Array {
  const { project } = prompt;
  const read = (): Uint8Array | undefined => {
    const path = kind === "cases" ? prompt.casesFile() : prompt.labelsFile();
    return path === undefined
      ? undefined
      : readBytes(path, "attachmentBytes", { ...project.settings, disk: project.disk });
  };
  // A file that cannot be read is for check to report.
  return tryOrReport(() => {}, read) ?? new Uint8Array();
}

function evalFileNotes(before: ProjectPrompt, after: ProjectPrompt, kind: EvalFile): string[] {
  const [oldPath, newPath] = [before[kind], after[kind]].map(
    (file) => file && JSON.stringify(file.path),
  );
  if (oldPath !== newPath || !newPath) return describeChange(`.${kind}`, oldPath, newPath);
  const isSame = isSameBytes(readEvalFile(before, kind), readEvalFile(after, kind));
  return isSame ? [] : [`the ${kind} in ${newPath} changed`];
}

/** Changes of `.meta`, the cases, the labels and what is expected. None of these is ever sent. */
export function unsentNotes(before: ProjectPrompt, after: ProjectPrompt): string[] {
  const expectations = after.samples.flatMap(({ name, expect, toolResults }) => {
    const old = before.samples.find((sample) => sample.name === name);
    if (!old) return [];
    const describe = (key: string, was: Value | undefined, now: Value | undefined): string[] =>
      describeChange(`.samples.${name}.${key}`, toJsonText(was), toJsonText(now));
    return [
      ...describe("expect", old.expect, expect),
      ...describe("tool_results", old.toolResults, toolResults),
    ];
  });
  const [oldExpect, newExpect] = [before, after].map(({ draft }) =>
    toJsonText(mergedValue(draft.layers, EXPECT_SLOT)),
  );
  return [
    ...describeEntryChanges(".meta", before.meta, after.meta),
    ...evalFileNotes(before, after, "cases"),
    ...evalFileNotes(before, after, "labels"),
    ...describeChange(EXPECT_SLOT, oldExpect, newExpect),
    ...expectations,
  ];
}
