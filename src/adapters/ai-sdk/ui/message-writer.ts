// Turns a run's events into the chunks of one assistant message for `useChat`.
import type { UIMessageChunk } from "ai";
import { fail } from "../../../core/errors.js";
import type { RunResult } from "../../../core/model.js";
import type { RunStream, StreamEvent } from "../../../run/events.js";
import { metadataWith } from "./marks.js";
import { ResultPart } from "./result-part.js";
import { TextGate } from "./text-gate.js";
import { ToolParts } from "./tool-parts.js";

type Chunks = Generator<UIMessageChunk, void>;

interface WriterSettings {
  readonly sendReasoning: boolean;
  readonly bufferText: boolean;
  readonly canResetStep: boolean;
}

/** Version 6 of `ai` has no type for this chunk. */
const RESET_STEP = { type: "reset-step" } as unknown as UIMessageChunk;

/** A step is one reply of the model, with the results of its tool calls. */
export class MessageWriter {
  readonly #stream: RunStream<unknown>;
  readonly #settings: WriterSettings;
  readonly #result: ResultPart;
  #tools = new ToolParts();
  #step: "none" | "replying" | "answered" = "none";
  /** The part that is still growing. */
  #open: { readonly type: "text" | "reasoning"; readonly id: string } | undefined;
  #partCount = 0;
  #hasSentText = false;
  #bufferedText = "";
  #gate: TextGate | undefined;

  constructor(stream: RunStream<unknown>, settings: WriterSettings) {
    this.#stream = stream;
    this.#settings = settings;
    this.#result = new ResultPart(() => stream.snapshot());
  }

  *write(event: StreamEvent<unknown>): Chunks {
    if (event.type !== "tool-result" && event.type !== "done") yield* this.#enterStep();
    switch (event.type) {
      case "text":
        return yield* this.#text(event.text);
      case "reasoning":
        if (this.#settings.sendReasoning) yield* this.#append("reasoning", event.text);
        return;
      case "delta":
      case "field":
        return yield* this.#result.update();
      case "reset":
        return yield* this.#withdraw();
      case "retry":
        return yield* this.#endStep();
      case "tool-delta":
        return yield* this.#tools.delta(event);
      case "tool-call":
        yield* this.#flushText();
        return yield* this.#tools.call(event, this.#runsOnServer(event.name));
      case "tool-result":
        this.#step = "answered";
        return yield* this.#tools.result(event);
      case "done":
        return yield* this.#finish(event.result);
    }
  }

  /** Ends the message of a failed run, so that it shows no unchecked data and no pending call. */
  *breakOff(): Chunks {
    yield* this.#result.clear();
    yield* this.#tools.failUnanswered();
    yield* this.#endStep();
  }

  /** The server also answers a call to a tool that does not exist. */
  #runsOnServer(name: string): boolean {
    const offered = this.#stream.control.tools.get(name);
    return !offered || offered.tool.run !== undefined;
  }

  *#enterStep(): Chunks {
    if (this.#step === "answered") yield* this.#endStep();
    if (this.#step === "none") yield { type: "start-step" };
    this.#step = "replying";
  }

  *#endStep(): Chunks {
    if (this.#step === "none") return;
    yield* this.#closePart();
    yield* this.#tools.failUnfinished();
    yield { type: "finish-step" };
    this.#step = "none";
    this.#hasSentText = false;
    this.#gate = undefined;
  }

  *#text(text: string): Chunks {
    if (this.#stream.control.replyKind === "data") return this.#result.noteText(text);
    this.#bufferedText += text;
    if (this.#maySend(text)) yield* this.#sendText();
  }

  /** Whether the text up to this piece can be sent before the reply has been accepted. */
  #maySend(text: string): boolean {
    const { replyKind, tools } = this.#stream.control;
    if (replyKind === "checked-text" || this.#settings.bufferText) return false;
    if (this.#settings.canResetStep) return true;
    this.#gate ??= new TextGate([...tools.keys()]);
    return this.#gate.admits(text);
  }

  *#sendText(): Chunks {
    yield* this.#append("text", this.#bufferedText);
    this.#bufferedText = "";
  }

  *#flushText(): Chunks {
    yield* this.#sendText();
    yield* this.#closePart();
  }

  *#append(type: "text" | "reasoning", delta: string): Chunks {
    if (delta === "") return;
    if (this.#open?.type !== type) {
      yield* this.#closePart();
      this.#open = { type, id: `${type}-${++this.#partCount}` };
      yield { type: `${type}-start`, id: this.#open.id };
    }
    this.#hasSentText ||= type === "text";
    yield { type: `${type}-delta`, id: this.#open.id, delta };
  }

  *#closePart(): Chunks {
    if (this.#open) yield { type: `${this.#open.type}-end`, id: this.#open.id };
    this.#open = undefined;
  }

  /** Takes back the reply so far. Where that is impossible, no second version may follow it. */
  *#withdraw(): Chunks {
    this.#bufferedText = "";
    this.#gate = undefined;
    yield* this.#result.clear();
    if (!this.#hasSentText) return;
    if (!this.#settings.canResetStep) {
      yield* this.#markWithdrawn();
      fail(
        "model-failed",
        "Text that the browser already has turned out not to be the answer, and version 6 of ai cannot take it back.",
        "Pass { bufferText: true } to toUIMessageResponse(), or upgrade to ai 7.",
      );
    }
    yield RESET_STEP;
    this.#open = undefined;
    this.#hasSentText = false;
    this.#tools = new ToolParts();
  }

  /** Ends the step's text with a mark, so that it is not sent to the model as its own reply. */
  *#markWithdrawn(): Chunks {
    if (this.#open?.type !== "text") yield* this.#closePart();
    const id = this.#open?.id ?? "withdrawn";
    if (!this.#open) yield { type: "text-start", id };
    this.#open = undefined;
    yield { type: "text-end", id, providerMetadata: metadataWith("withdrawn") };
  }

  *#finish({ status, data }: RunResult<unknown>): Chunks {
    if (status === "done" && this.#stream.control.replyKind === "data")
      yield* this.#result.finish(data);
    yield* this.#flushText();
    yield* this.#endStep();
    yield { type: "finish", finishReason: status === "done" ? "stop" : "tool-calls" };
  }
}
