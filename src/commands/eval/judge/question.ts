// The input of the judge's prompt. A case and a label with the same data give the same one.
import type { Limits } from "../../../core/limits.js";
import type { RequestValues } from "../../../loader/request-values.js";
import { fromCode } from "../../../value/from-code.js";
import { data, dictOf, type Value } from "../../../value/value.js";
import { historyAsJson } from "../cases/history.js";

/** All of it is data. It leaves out what the case expects, and its attachments. */
export function questionFor(
  criterion: string,
  value: Value,
  { input, args, info, chatHistory, toolResults }: RequestValues,
  limits: Limits,
): Value {
  const history = historyAsJson(chatHistory, limits);
  return dictOf([
    ["criterion", data(criterion)],
    ["input", input],
    ["args", args],
    ["info", info],
    [
      "chat_history",
      history === undefined
        ? undefined
        : fromCode(history, { name: "chat_history", as: "sealed", limits }),
    ],
    ["tool_results", toolResults],
    ["value", value],
  ]);
}
