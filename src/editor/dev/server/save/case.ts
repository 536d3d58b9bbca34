// Saves the values of a request, with a corrected result, as a case of its prompt.
import { commonExpectOf, type ParsedCase } from "../../../../commands/eval/cases/case.js";
import { checkCases, renderCase } from "../../../../commands/eval/cases/check.js";
import type { Row } from "../../../../commands/eval/cases/row.js";
import { previewDraft } from "../../../../commands/preview.js";
import { fail, throwError } from "../../../../core/errors.js";
import { isSameJson, type Json } from "../../../../core/json.js";
import type { RequestValues } from "../../../../loader/request-values.js";
import { type Project, withValues } from "../../../../project/project.js";
import type { Draft } from "../../../../render/draft.js";
import { heldAsData } from "../../../../slots/definitions/shared.js";
import { fromCode } from "../../../../value/from-code.js";
import { data, dictOf, toJson } from "../../../../value/value.js";
import type { SaveCaseRequest, SavedCase } from "../../api.js";
import { openRequest } from "../open-request.js";
import { appendRow } from "./append-row.js";
import { fileToSaveIn } from "./target.js";

/** A case that `eval` would refuse is not saved. */
export function saveCase(project: Project, request: SaveCaseRequest): SavedCase {
  const { expect } = request;
  const opened = openRequest(project, request);
  const { draft } = opened.prompt;
  const { limits } = draft.settings;
  const { values } = opened;
  requireValues(opened.draft, values);
  const newCase = { id: "new", commonExpect: commonExpectOf(draft) };
  const meant = meaningOf(opened.draft, { ...newCase, expect });

  const target = fileToSaveIn(opened, "cases");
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
        [
          "expect",
          expect === undefined
            ? undefined
            : fromCode(expect, { name: "expect", as: "sealed", limits }),
        ],
      ]);
    },
    isSame: (row) => isSameJson(meaningOf(withValues(draft, row), { ...row, ...newCase }), meant),
  });
  return target.saved;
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

/** A row without an id is known by its place, so the new one needs none unless others have one. */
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
