// Writes a run's tool calls as the tool parts of a message, and leaves none of them pending.
import type { UIMessageChunk } from "ai";
import { tryParseJson } from "../../../core/json.js";
import type { ToolCall } from "../../../core/messages.js";
import type { ToolDelta } from "../../../core/model.js";
import { UNFINISHED_CALL_TEXT } from "../../../output/instructions/tool-text.js";
import type { StreamEvent } from "../../../run/events.js";
import { metadataWith } from "./marks.js";

type Chunks = Generator<UIMessageChunk, void>;
type ToolResult = Extract<StreamEvent, { type: "tool-result" }>;

export class ToolParts {
  /** The names of the calls whose arguments are still arriving, by their ids. */
  readonly #unfinished = new Map<string, string>();
  readonly #unanswered = new Set<string>();

  *delta({ id, name, delta }: ToolDelta): Chunks {
    if (!this.#unfinished.has(id))
      yield { type: "tool-input-start", toolCallId: id, toolName: name };
    this.#unfinished.set(id, name);
    yield { type: "tool-input-delta", toolCallId: id, inputTextDelta: delta };
  }

  /** After Stop nothing more can be sent, so a call says beforehand who was to answer it. */
  *call({ id, name, input }: ToolCall, runsOnServer: boolean): Chunks {
    this.#unfinished.delete(id);
    this.#unanswered.add(id);
    const mark = runsOnServer && { providerMetadata: metadataWith("serverCall") };
    yield { type: "tool-input-available", toolCallId: id, toolName: name, input, ...mark };
  }

  *result(event: ToolResult): Chunks {
    const { id, content, isError } = event;
    this.#unanswered.delete(id);
    if (isError) yield { type: "tool-output-error", toolCallId: id, errorText: content };
    else yield { type: "tool-output-available", toolCallId: id, output: outputOf(event) };
  }

  /** Ends the calls whose arguments broke off or were refused. */
  *failUnfinished(): Chunks {
    const errorText = UNFINISHED_CALL_TEXT;
    for (const [toolCallId, toolName] of this.#unfinished)
      yield { type: "tool-input-error", toolCallId, toolName, input: null, errorText };
    this.#unfinished.clear();
  }

  /** Answers the calls of a failed run, so that the conversation can go on. */
  *failUnanswered(): Chunks {
    for (const toolCallId of this.#unanswered)
      yield { type: "tool-output-error", toolCallId, errorText: UNFINISHED_CALL_TEXT };
    this.#unanswered.clear();
  }
}

/** What the tool returned. The model is given data as JSON text, and the browser as data. */
function outputOf({ content, isText }: ToolResult): unknown {
  const data = isText ? undefined : tryParseJson(content);
  return data === undefined ? content : data;
}
