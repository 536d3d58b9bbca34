// Reads a case that was passed to `evaluate()`.
import { writeSlot } from "../../../agent/write-slot.js";
import { fail, PromptError } from "../../../core/errors.js";
import { excerpt, isRecord } from "../../../core/json.js";
import { checkToolResults, type RequestValues } from "../../../loader/request-values.js";
import { requireAnsweredTools } from "../../../project/tool-results.js";
import type { Draft } from "../../../render/draft.js";
import { mergedValue, NO_LAYERS } from "../../../slots/layer.js";
import { testsIn } from "../../../value/conditions.js";
import { fromCode } from "../../../value/from-code.js";
import { toJson, type Value } from "../../../value/value.js";
import { asJson } from "../run/run-case.js";
import { functionScorer } from "../score/function-scorer.js";
import type { Case } from "../types.js";
import { type CommonExpect, caseError } from "./case.js";
import type { UncheckedCase } from "./check.js";
import { checkKeys } from "./keys.js";

export interface CodeCaseContext {
  readonly draft: Draft;
  readonly commonExpect?: CommonExpect;
  /** The user's `score()`, for this case. With it, a case may hold anything. */
  readonly score?: (data: unknown) => unknown;
  /** Receives the keys that have no part in a case. */
  readonly unusedKeys: Set<string>;
}

export function caseFromCode(one: Case, position: number, context: CodeCaseContext): UncheckedCase {
  const { draft, commonExpect, score, unusedKeys } = context;
  if (!isRecord(one as unknown))
    throw caseError(
      { id: position },
      `It is ${excerpt(one)}.`,
      "Pass { id, input, args, expect }.",
    );
  const { id = position, expect } = one;
  if (!score) for (const key of checkKeys(Object.keys(one), "case", id)) unusedKeys.add(key);
  if (one.args != null && !isRecord(one.args))
    throw caseError({ id }, "Its args are not an object.", "Pass { name: value }.");

  const { limits } = draft.settings;
  const copy = (value: unknown, name: string): Value =>
    fromCode(value, { name: `The ${name} of case ${JSON.stringify(id)}`, as: "sealed", limits });
  const copyKey = (key: keyof Case): Value | undefined =>
    one[key] == null ? undefined : copy(one[key], key);
  const values = {
    id,
    input: copyKey("input"),
    args: copyKey("args"),
    info: copyKey("info"),
    ...checkedValues(one, id, copyKey("tool_results"), draft),
  };
  if (score) return { ...values, scorer: functionScorer(score, id, asJson(expect)) };
  const own = expect === undefined ? undefined : toJson(copy(expect, "expect"));
  return { ...values, expect: own, commonExpect };
}

/** The values that have a form to be checked. An error names the case. */
function checkedValues(
  one: Case,
  id: string | number,
  results: Value | undefined,
  draft: Draft,
): RequestValues {
  const empty = { ...draft, layers: NO_LAYERS };
  const read = (name: "chat_history" | "attachment"): Value | undefined => {
    const layers = writeSlot(empty, "execution", { name, path: [] }, one[name] ?? null);
    const value = mergedValue(layers, name);
    if (testsIn(value).length === 0) return value;
    return fail(
      "invalid-case",
      `Its ${name} has a when(), but a case is data.`,
      "Remove the when().",
    );
  };
  try {
    const toolResults = checkToolResults(results);
    requireAnsweredTools(draft, toolResults);
    return { chatHistory: read("chat_history"), attachment: read("attachment"), toolResults };
  } catch (cause) {
    if (!(cause instanceof PromptError)) throw cause;
    const problem = `Case ${JSON.stringify(id)} gives no request.`;
    throw new PromptError({ code: cause.code, problem, fix: cause.message, cause });
  }
}
