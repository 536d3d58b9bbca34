// The parts of a reply that `fromAiSdk` stores in `providerData.aiSdk`, to send them back unchanged.
import { getOwn, type Json, type JsonObject, withoutUndefined } from "../../core/json.js";
import type { Message } from "../../core/messages.js";

export type ProviderOptions = Record<string, JsonObject>;

interface TextWithOptions {
  text: string;
  providerOptions?: ProviderOptions;
}

interface CallPart {
  type: "tool-call";
  toolCallId: string;
  toolName: string;
  input: Json;
  /** The provider ran it itself. */
  providerExecuted?: boolean;
  providerOptions?: ProviderOptions;
}

interface ResultPart {
  type: "tool-result";
  toolCallId: string;
  toolName: string;
  output: { type: "json" | "error-json"; value: Json };
  providerOptions?: ProviderOptions;
}

export type TextOrReasoningPart =
  ({ type: "text" } & TextWithOptions) | ({ type: "reasoning" } & TextWithOptions);
export type AssistantPart = TextOrReasoningPart | CallPart | ResultPart;

/** Marks where one of the message's `toolCalls` stood. Its id or arguments may have been repaired. */
interface CallMarker {
  type: "tool-call";
  providerExecuted?: undefined;
  toolCallId?: undefined;
  providerOptions?: ProviderOptions;
}

export type StoredPart = AssistantPart | CallMarker;

interface StoredTurn {
  /** In the order of the reply. */
  readonly parts?: readonly StoredPart[];
  /** Version 1 of stored conversations may have these two in place of `parts`. */
  readonly reasoning?: readonly TextWithOptions[];
  readonly calls?: Record<string, ProviderOptions>;
}

/** Text that is not the answer: OpenAI's commentary, and Claude's summary of a long conversation. */
export const isCommentary = ({ providerOptions = {} }: TextWithOptions): boolean =>
  Object.values(providerOptions).some(
    ({ phase, type }) => phase === "commentary" || type === "compaction",
  );

const isAnswer = (part: StoredPart): part is TextOrReasoningPart =>
  part.type === "text" && !isCommentary(part);
const isCallMarker = (part: StoredPart): part is CallMarker =>
  part.type === "tool-call" && !part.providerExecuted;

/** Puts in the message's current text, which may have been shortened or lost its reasoning tags. */
function withText(parts: readonly StoredPart[], text: string): readonly StoredPart[] {
  const kept = parts.filter(isAnswer).map((part) => part.text);
  if (kept.join("") === text) return parts;
  const others: StoredPart[] = parts.filter((part) => !isAnswer(part));
  const firstCall = others.findIndex(isCallMarker);
  return others.toSpliced(firstCall < 0 ? others.length : firstCall, 0, { type: "text", text });
}

/** The parts of an assistant message with this text. */
export function assistantParts(
  { toolCalls = [], providerData }: Message,
  text: string,
): AssistantPart[] {
  const kept = (providerData?.aiSdk ?? {}) as StoredTurn;
  const stored =
    kept.parts ?? (kept.reasoning ?? []).map((part) => ({ type: "reasoning" as const, ...part }));
  const calls = toolCalls.map(({ id, name, input }): CallPart => {
    const providerOptions = getOwn(kept.calls ?? {}, id);
    return withoutUndefined({
      type: "tool-call",
      toolCallId: id,
      toolName: name,
      input,
      providerOptions,
    });
  });
  const placed = withText(stored, text).flatMap((part): AssistantPart[] => {
    if (isCallMarker(part)) return calls.splice(0, 1).map((call) => Object.assign(call, part));
    // Anthropic refuses blank text.
    return part.type === "text" && part.text.trim() === "" ? [] : [part];
  });
  return [...placed, ...calls];
}
