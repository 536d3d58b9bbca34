import { PromptError, reasonOf } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import type { Message } from "../core/messages.js";
import type { RunResult } from "../core/model.js";
import type { Conversation } from "../memory/memory.js";
import type { Composition } from "../render/compose.js";
import { joinLines } from "../value/lines.js";
import { isScalar, written } from "../value/value.js";
import { writeYaml } from "../value/write-yaml.js";

function questionOf({ question }: Composition): Message["content"] {
  if (!question || "message" in question) return question?.message.content ?? "";
  if (question.kind === "list" || question.kind === "dict") return joinLines(writeYaml(question));
  return isScalar(question) ? written(question) : "";
}

/** Appends a finished turn in one step: the input, the tool traffic and the accepted reply. */
export async function record(
  { store, options }: Conversation,
  composition: Composition,
  result: RunResult<unknown>,
): Promise<void> {
  const question = questionOf(composition);
  const messages: Message[] = [
    ...(question === "" ? [] : [{ role: "user", content: question } as const]),
    ...result.followUp.filter(({ role, toolCalls }) => role === "tool" || toolCalls),
    { role: "assistant", content: result.text },
  ];
  try {
    await store.append(options.id, messages);
  } catch (cause) {
    const problem = `The run succeeded, but could not be added to the conversation ${excerpt(options.id)}: ${reasonOf(cause)}`;
    throw Object.assign(
      new PromptError({ code: "memory-failed", problem, fix: "The finished result is in this error's result.", cause }),
      { result },
    );
  }
}
