// Saves the values of a request, with a corrected result, as a case of its prompt.
import { commonExpectOf, type ParsedCase } from "../../../../commands/eval/cases/case.js";
import { checkCases, renderCase } from "../../../../commands/eval/cases/check.js";
import { nestValues, type Row } from "../../../../commands/eval/cases/row.js";
import { previewDraft } from "../../../../commands/preview.js";
import { fail, throwError } from "../../../../core/errors.js";
import { isSameJson, type Json, pathSteps } from "../../../../core/json.js";
import type { RequestValues } from "../../../../loader/request-values.js";
import { type DraftedPrompt, openPrompt, textValue } from "../../../../project/open-prompt.js";
import { type Project, withValues } from "../../../../project/project.js";
import type { Draft } from "../../../../render/draft.js";
import { heldAsData } from "../../../../slots/definitions/shared.js";
import { mergeMaps } from "../../../../slots/merge.js";
import { fromCode } from "../../../../value/from-code.js";
import { data, dictOf, EMPTY_DICT, toJson } from "../../../../value/value.js";
import type { SaveCaseRequest, SavedCase } from "../../api.js";
import { requestOptions } from "../request-options.js";
import { appendRow } from "./append-row.js";
import { fileToSaveIn } from "./target.js";

/** A case that `eval` would refuse is not saved. */
export function saveCase(project: Project, request: SaveCaseRequest): SavedCase {
  const { file, key, expect } = request;
  const opened = openPrompt(project, file, requestOptions(request));
  const { draft } = opened.prompt;
  const { limits } = draft.settings;
  const values = valuesOf(opened, request);
  requireValues(opened.draft, values);
  const newCase = { id: "new", commonExpect: commonExpectOf(draft) };
  const meant = meaningOf(opened.draft, { ...newCase, expect });

  const target = fileToSaveIn({ ...opened, key }, "cases");
  const sampleIds = opened.prompt.samples.map(({ id, name }) => (id ? toJson(id) : name));
  appendRow(target, {
    make(earlier) {
      const id = nextId(earlier, sampleIds);
      return dictOf([
        ["id", id === undefined ? undefined : data(id)],
        ["input", values.input],
        ["args", values.args],
        ["info", values.info],
        ["chat_history", heldAsData(values.chatHistory, limits)],
        ["attachment", heldAsData(values.attachment, limits)],
        ["tool_results", values.toolResults],
        ["expect", fromCode(expect, { name: "expect", as: "sealed", limits })],
      ]);
    },
    isSame: (row) => isSameJson(meaningOf(withValues(draft, row), { ...row, ...newCase }), meant),
  });
  return target.saved;
}

/** The sample's values, with those that were typed in their place. */
function valuesOf({ draft, sample }: DraftedPrompt, request: SaveCaseRequest): RequestValues {
  const { input, args = {} } = request;
  const typed = Object.entries(args).map(([name, text]) => {
    const target = pathSteps(name);
    return { target, value: textValue(draft, ["args", ...target], text) };
  });
  return {
    ...sample,
    input: input === undefined ? sample?.input : textValue(draft, ["input"], input),
    args:
      typed.length > 0 ? mergeMaps(sample?.args ?? EMPTY_DICT, nestValues(typed)) : sample?.args,
  };
}

/** The reader of cases refuses these too, but its advice is about files and options. */
function requireValues(draft: Draft, values: RequestValues): void {
  const { unfilled } = previewDraft(draft, {});
  if (unfilled.length > 0)
    fail("invalid-case", `The case has no value for ${unfilled.join(", ")}.`, "Fill in the form.");
  const { input, args, info, chatHistory, attachment, toolResults } = values;
  if (!(input ?? args ?? info ?? chatHistory ?? attachment ?? toolResults))
    fail("invalid-case", "The case has no value of its own.", "Type an input, or pick a sample.");
}

/** What a case sends and what it expects. `draft` has its values. It throws if it is invalid. */
function meaningOf(draft: Draft, { id, expect, sheet, commonExpect }: ParsedCase): unknown {
  const one = { id, expect, sheet, commonExpect };
  const [checked] = checkCases(draft, [one], throwError);
  const { metadata: _, ...sent } = renderCase(draft, one).request;
  return JSON.parse(JSON.stringify([sent, checked?.scorer.expected]));
}

/** Rows without ids are known by their place, so the new one needs an id only if others have one. */
function nextId(
  rows: readonly (Row | undefined)[],
  sampleIds: readonly Json[],
): number | undefined {
  const taken = new Set([...rows.map((row, i) => row?.id ?? i + 1), ...sampleIds].map(String));
  let id = rows.length + 1;
  if (!taken.has(String(id)) && rows.every((row) => row?.id === undefined)) return undefined;
  for (const other of taken) if (/^\d{1,15}$/.test(other)) id = Math.max(id, Number(other) + 1);
  return id;
}
