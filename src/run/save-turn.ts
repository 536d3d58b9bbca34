// Saves a finished run to its conversation in memory.
import { describeCause, PromptError } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import type { Message } from "../core/messages.js";
import type { RunResult } from "../core/model.js";
import { withoutSignedReasoning } from "../core/provider-data.js";
import type { Conversation } from "../memory/memory.js";
import type { Plan } from "../render/plan.js";
import type { Rendering } from "../render/request.js";
import { joinLines } from "../value/lines.js";
import { isScalar, scalarText } from "../value/value.js";
import { valueToYamlLines } from "../value/write-yaml.js";
import { deepCopy } from "./hook-callbacks.js";

function questionOf({ question }: Plan): Message["content"] {
  if (!question || "message" in question) return question?.message.content ?? "";
  if (question.kind === "list" || question.kind === "dict")
    return joinLines(valueToYamlLines(question));
  return isScalar(question) ? scalarText(question) : "";
}

/**
 * The messages to save: the input, the tool calls and results, and the accepted reply. The rest of
 * the prompt is rendered anew for the next request.
 */
export function buildTurn({ plan, request }: Rendering, result: RunResult<unknown>): Message[] {
  const question = questionOf(plan);
  // Providers want the reasoning of a final reply sent back only when tools are offered.
  const providerData = request.tools.length > 0 ? result.messages.at(-1)?.providerData : undefined;
  const messages: Message[] = [
    ...(question === "" ? [] : [{ role: "user", content: question } as const]),
    ...result.followUp.filter(({ role, toolCalls }) => role === "tool" || toolCalls),
    { role: "assistant", content: result.text, ...(providerData && { providerData }) },
  ];
  return deepCopy(messages.map(withoutSignedReasoning));
}

/**
 * Appends a finished turn in one step. A store that fails or times out may have made the write all
 * the same.
 */
export async function saveTurn(
  { store, options }: Conversation,
  turn: readonly Message[],
  result: RunResult<unknown>,
): Promise<void> {
  try {
    await store.append(options.id, turn);
  } catch (cause) {
    const problem = `The run succeeded, but the conversation ${excerpt(options.id)} may or may not have its turn: ${describeCause(cause)}`;
    const fix =
      "The finished result is in this error's result; read the conversation before you add the turn again.";
    throw Object.assign(new PromptError({ code: "memory-failed", problem, fix, cause }), {
      result,
    });
  }
}
