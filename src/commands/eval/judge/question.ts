// The input of the judge's prompt. A case and a label with the same data give the same one.
import type { Limits } from "../../../core/limits.js";
import type { RequestValues } from "../../../loader/request-values.js";
import { heldAsData } from "../../../slots/definitions/shared.js";
import { data, dictOf, type Value } from "../../../value/value.js";

/** All of it is data. It leaves out what the case expects, and its attachments. */
export function questionFor(
  criterion: string,
  value: Value,
  { input, args, info, chatHistory, toolResults }: RequestValues,
  limits: Limits,
): Value {
  return dictOf([
    ["criterion", data(criterion)],
    ["input", input],
    ["args", args],
    ["info", info],
    ["chat_history", heldAsData(chatHistory, limits)],
    ["tool_results", toolResults],
    ["value", value],
  ]);
}
