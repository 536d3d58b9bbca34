// Turns the chunks of one streamed completion into events.
import { parseFinishReason } from "../../core/finish-reasons.js";
import { GrowingText } from "../../core/growing-text.js";
import { type JsonObject, withoutUndefined } from "../../core/json.js";
import type { FinishReason, ModelEvent, ResponseDetails } from "../../core/model.js";
import { describeUnfinishedReply } from "../failure.js";
import type { CountCharacters } from "../reply-size.js";
import { type Chunk, type ContentChunk, type Delta, toUsage } from "./chunk.js";
import { CallFragments, ReasoningFragments } from "./fragments.js";
import { ServerFailure } from "./server-failure.js";

const REASONING_FIELDS = ["reasoning_content", "reasoning"] as const;

export class Completion {
  readonly details: { -readonly [Key in keyof ResponseDetails]: ResponseDetails[Key] } = {};
  /** Ollama names itself here. */
  fingerprint: string | undefined;
  /** The events that have not been taken yet. */
  readonly events: ModelEvent[] = [];
  readonly #count: CountCharacters;
  readonly #calls: CallFragments;
  readonly #signed = new ReasoningFragments();
  readonly #reasoning = new Map<string, GrowingText>();
  #finishReason: string | undefined;
  #isRefusal = false;

  constructor(count: CountCharacters, toolNames: readonly string[] = [], sendsDeltas = false) {
    this.#count = count;
    this.#calls = new CallFragments(toolNames, (delta) => {
      if (sendsDeltas) this.events.push(delta);
    });
  }

  read(chunk: Chunk): void {
    if (chunk.id) this.details.responseId ??= chunk.id;
    if (chunk.model) this.details.model = chunk.model;
    if (chunk.usage) this.details.usage = toUsage(chunk.usage);
    this.fingerprint ??= chunk.system_fingerprint ?? undefined;
    const choice = chunk.choices?.[0];
    if (choice?.delta) this.#readDelta(choice.delta);
    if (chunk.error || chunk.object === "error") throw ServerFailure.fromBody(chunk);
    if (choice?.error) throw ServerFailure.fromBody(choice);
    // A later "stop" must not hide that the reply was cut off, refused or failed.
    const soFar = parseFinishReason(this.#finishReason ?? "stop");
    const isWholeSoFar = soFar === "stop" || soFar === "tool-calls";
    if (choice?.finish_reason && isWholeSoFar) this.#finishReason = choice.finish_reason;
  }

  /** Adds the last events. `host` marks the data that only this server can take back. */
  end(host: string): void {
    const meaning = parseFinishReason(this.#finishReason);
    if (!meaning)
      throw new ServerFailure({
        reason: describeUnfinishedReply(this.#finishReason),
        providerCode: this.#finishReason,
      });
    const { calls } = this.#calls;
    for (const { id, name, input } of calls)
      this.events.push({ type: "tool-call", id, name, input: input.text });
    const openai = this.#providerData();
    const providerData = Object.keys(openai).length > 0 ? { openai, host } : undefined;
    const finishReason = this.#correctedReason(meaning, calls.length > 0);
    this.events.push(
      withoutUndefined({ type: "finish", finishReason, ...this.details, providerData }),
    );
  }

  /** Gemini says "stop" after calls, and OpenAI after a refusal. */
  #correctedReason(meaning: FinishReason, hasCalls: boolean): FinishReason {
    if (this.#isRefusal) return "refusal";
    return meaning === "stop" && hasCalls ? "tool-calls" : meaning;
  }

  /** The reasoning and signatures that must go back to the server in later requests. */
  #providerData(): JsonObject {
    const kept: JsonObject = {};
    for (const [field, { text }] of this.#reasoning) kept[field] = text;
    if (this.#signed.blocks.length > 0) kept.reasoning_details = this.#signed.blocks;
    // These are stored by position, because a call with a missing or repeated id gets a new id.
    const { calls } = this.#calls;
    if (calls.some(({ extra }) => extra))
      kept.tool_calls = calls.map(
        ({ extra }): JsonObject => (extra ? { extra_content: extra } : {}),
      );
    return kept;
  }

  #readDelta(delta: Delta): void {
    // Some servers send the same text in both fields.
    const field = REASONING_FIELDS.find(
      (name) => typeof delta[name] === "string" && delta[name] !== "",
    );
    if (field) this.#addReasoning(field, delta[field] as string);
    for (const fragment of delta.reasoning_details ?? []) {
      // Beside a reasoning field, it repeats text that has been counted.
      this.#count(field ? 1 : JSON.stringify(fragment).length);
      this.#signed.add(fragment);
    }
    this.#addContent("text", delta.content);
    this.#addContent("text", delta.refusal);
    this.#isRefusal ||= Boolean(delta.refusal);
    for (const fragment of delta.tool_calls ?? []) this.#count(this.#calls.add(fragment));
  }

  #addReasoning(field: string, text: string): void {
    const kept = this.#reasoning.get(field) ?? new GrowingText();
    this.#reasoning.set(field, kept);
    this.#addContent("reasoning", text);
    kept.add(text);
  }

  #addContent(
    type: "text" | "reasoning",
    content: string | readonly ContentChunk[] | null | undefined,
  ): void {
    if (!content) return;
    if (typeof content === "string") {
      this.#count(content.length);
      this.events.push({ type, text: content });
      return;
    }
    for (const piece of content) {
      if (piece.type === "thinking") this.#addContent("reasoning", piece.thinking);
      else this.#addContent(type, piece.text);
    }
  }
}
