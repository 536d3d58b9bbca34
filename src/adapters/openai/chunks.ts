import type { ChatCompletionChunk } from "openai/resources/chat/completions";
import { GAVE_UP, unfinishedBy } from "../../core/finish-reasons.js";
import type { Json, JsonObject } from "../../core/json.js";
import type { ModelEvent, Usage } from "../../core/model.js";

/** The fields in which compatible servers put reasoning. */
interface Delta extends ChatCompletionChunk.Choice.Delta {
  readonly reasoning_content?: unknown;
  readonly reasoning?: unknown;
  readonly reasoning_details?: unknown;
}

/** Turns the chunks of one streamed completion into events. */
export class ChunkReader {
  #finishReason: string | undefined;
  #usage: Usage | undefined;
  #isRefusal = false;
  readonly #calls: { index: number | undefined; id: string; name: string; input: string }[] = [];
  readonly #reasoning: Record<string, string> = {};
  readonly #details: Json[] = [];

  /** Why the stream so far is not a whole reply. */
  get problem(): string | undefined {
    if (this.#finishReason === undefined) return "its stream ended before the reply did";
    return GAVE_UP.includes(this.#finishReason)
      ? `it gave up, with the finish reason "${this.#finishReason}"`
      : undefined;
  }

  *read({ choices, usage }: ChatCompletionChunk): Generator<ModelEvent> {
    if (usage) this.#usage = { inputTokens: usage.prompt_tokens ?? 0, outputTokens: usage.completion_tokens ?? 0 };
    const [choice] = choices ?? [];
    const delta: Delta = choice?.delta ?? {};
    const field = (["reasoning_content", "reasoning"] as const).find(
      (name) => typeof delta[name] === "string" && delta[name] !== "",
    );
    if (field) {
      this.#reasoning[field] = (this.#reasoning[field] ?? "") + delta[field];
      yield { type: "reasoning", text: delta[field] as string };
    }
    if (Array.isArray(delta.reasoning_details)) this.#details.push(...delta.reasoning_details);
    this.#isRefusal ||= Boolean(delta.refusal);
    if (delta.content || delta.refusal) yield { type: "text", text: (delta.content || delta.refusal) as string };
    for (const { index, id, function: part } of delta.tool_calls ?? []) {
      let call = this.#calls.findLast((known) => known.index === index);
      // Some servers give every call the same index, or none, and only the id tells them apart.
      if (!call || (id && call.id && id !== call.id && part?.name)) {
        call = { index, id: "", name: "", input: "" };
        this.#calls.push(call);
      }
      call.id ||= id ?? "";
      if (part?.name !== call.name) call.name += part?.name ?? "";
      call.input += part?.arguments ?? "";
    }
    this.#finishReason = choice?.finish_reason || this.#finishReason;
  }

  *end(): Generator<ModelEvent> {
    const calls = this.#calls.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0));
    for (const { id, name, input } of calls) yield { type: "tool-call", id, name, input };
    const finishReason = this.#isRefusal
      ? "refusal"
      : (unfinishedBy(this.#finishReason) ?? (calls.length > 0 ? "tool-calls" : "stop"));
    const openai: JsonObject = {
      ...this.#reasoning,
      ...(this.#details.length > 0 && { reasoning_details: this.#details }),
    };
    yield {
      type: "finish",
      finishReason,
      usage: this.#usage,
      providerData: Object.keys(openai).length > 0 ? { openai } : undefined,
    };
  }
}
