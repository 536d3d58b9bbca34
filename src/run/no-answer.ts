// Detects a finished reply that is no answer, whatever the output is: an empty one, only reasoning,
// or a tool call that cannot be run.
import { parseFinishReason } from "../core/finish-reasons.js";
import { DEFAULT_LIMITS } from "../core/limits.js";
import type { FinishReason, ModelEvent, ModelRequest } from "../core/model.js";
import { readReply, TEXT_SHAPE } from "../output/parse/read-reply.js";
import { endsWithClosingTag } from "../output/parse/reading/reasoning.js";
import type { Shape } from "../output/shape/shape.js";
import { findToolCalledInText } from "./text-calls.js";

/** Why a reply is no answer. A `forbidden-call` is written as text while `toolChoice` is "none". */
export type NoAnswer =
  | { readonly kind: "empty" | "only-reasoning" | "lost-call" }
  | { readonly kind: "rejected-call"; readonly reason: string }
  | { readonly kind: "text-call" | "forbidden-call"; readonly tool: string };

/** A reply without tool calls, which was neither cut off nor declined. */
interface FinishedReply {
  readonly text: string;
  readonly reasoning: string;
  readonly finishReason: FinishReason | undefined;
  /** Why the server rejected the model's tool call, where it says so. */
  readonly rejectedCall?: string;
}

/**
 * Why this reply to `request` is no answer, if it is none. `output` is the shape that was asked
 * for.
 */
export function detectNoAnswer(
  request: ModelRequest,
  reply: FinishedReply,
  output?: Shape,
): NoAnswer | undefined {
  if (reply.rejectedCall) return { kind: "rejected-call", reason: reply.rejectedCall };
  const { text, reasoning } = readReply(reply.text, { shape: TEXT_SHAPE, limits: DEFAULT_LIMITS });
  const hasText = text.trim() !== "";
  const thoughts = `${reply.reasoning}\n${reasoning}`.trim();
  // A model that never ends its reasoning writes its call there.
  const tool = findToolCalledInText(hasText ? text : thoughts, request.tools ?? [], output);
  if (tool !== undefined)
    return { kind: request.toolChoice === "none" ? "forbidden-call" : "text-call", tool };
  if (reply.finishReason === "tool-calls") return { kind: "lost-call" };
  if (hasText) return undefined;

  // Providers send no text when the tools did the work. A `<think>` that never ends is different:
  // it may have swallowed the answer.
  const followsToolResults = request.messages.at(-1)?.role === "tool";
  const hasOpenReasoning = reasoning !== "" && !endsWithClosingTag(reply.text);
  if (followsToolResults && !output && !hasOpenReasoning) return undefined;
  return { kind: thoughts === "" ? "empty" : "only-reasoning" };
}

/** Whether a model's events, up to `finish`, are a reply that a run refuses as no answer. */
export function isNoAnswer(request: ModelRequest, events: readonly ModelEvent[]): boolean {
  const finishReason = parseFinishReason(
    events.find((event) => event.type === "finish")?.finishReason,
  );
  if (finishReason === "length" || finishReason === "refusal") return false;
  if (events.some(({ type }) => type === "tool-call")) return false;
  const joined = (type: "text" | "reasoning"): string =>
    events.map((event) => (event.type === type ? event.text : "")).join("");
  return (
    detectNoAnswer(request, {
      text: joined("text"),
      reasoning: joined("reasoning"),
      finishReason,
    }) !== undefined
  );
}
