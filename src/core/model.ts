// What a model is given and what it answers, and the result of a run.
import type { Json, JsonObject } from "./json.js";
import type { Message, ToolCall } from "./messages.js";

/** A tool as the model sees it. */
export interface ToolDefinition {
  readonly name: string;
  readonly description?: string;
  /** The arguments, as a JSON Schema. */
  readonly parameters: JsonObject;
}

/** Whether the model may, must or must not call a tool; `{ name }` forces that one. */
export type ToolChoice = "auto" | "none" | "required" | { readonly name: string };

/** A JSON Schema that the provider is asked to enforce. */
export interface ResponseFormat {
  readonly type: "json_schema";
  readonly name: string;
  readonly schema: JsonObject;
  readonly strict: true;
}

/** Sampling settings. Adapters translate these names, and pass other keys on unchanged. */
export interface ModelOptions {
  readonly temperature?: number;
  readonly topP?: number;
  readonly topK?: number;
  readonly maxTokens?: number;
  readonly stop?: string | readonly string[];
  readonly seed?: number;
  readonly presencePenalty?: number;
  readonly frequencyPenalty?: number;
  readonly [providerOption: string]: unknown;
}

/** Everything that a model is given. `metadata` is for your own code, and is never sent. */
export interface ModelRequest {
  readonly messages: Message[];
  readonly tools: readonly ToolDefinition[];
  readonly toolChoice?: ToolChoice;
  readonly responseFormat?: ResponseFormat;
  readonly options: ModelOptions;
  readonly metadata: JsonObject;
}

/** Why a model stopped. `length` is a cut-off reply; `refusal` includes content filters. */
export type FinishReason = "stop" | "length" | "tool-calls" | "refusal";

/** Tokens, as the provider counted them. */
export interface Usage {
  /** Includes the tokens that were read from a cache or written to one. */
  readonly inputTokens: number;
  /** Includes the tokens that were spent on reasoning. */
  readonly outputTokens: number;
  /** The input tokens that were read from the provider's cache. */
  readonly cachedTokens?: number;
  /** The input tokens that were written to the provider's cache. */
  readonly cacheWriteTokens?: number;
  /** The output tokens that were spent on reasoning. */
  readonly reasoningTokens?: number;
}

/** What a provider says about one of its replies. */
export interface ResponseDetails {
  /** The model that answered. */
  readonly model?: string;
  /** Who answered, where that is not the model's own `provider`. */
  readonly provider?: string;
  readonly responseId?: string;
  readonly usage?: Usage;
}

/**
 * A piece of the arguments of a call, as text that has not been checked. The whole call follows as
 * `tool-call`, unless the reply is refused.
 */
export interface ToolDelta {
  readonly type: "tool-delta";
  readonly id: string;
  readonly name: string;
  readonly delta: string;
}

/** What a model streams. A tool call's `input` is JSON text or data. `finish` comes last. */
export type ModelEvent =
  | { readonly type: "text"; readonly text: string }
  | { readonly type: "reasoning"; readonly text: string }
  | ToolDelta
  | ({ readonly type: "tool-call" } & ToolCall)
  | ({
      readonly type: "finish";
      readonly finishReason: FinishReason;
      readonly providerData?: JsonObject;
      /** Why the server rejected the model's tool call, where it checks calls itself. */
      readonly rejectedCall?: string;
    } & ResponseDetails);

/** What a model gets beside the request. A model that wraps another hands all of it on. */
export interface StreamOptions {
  readonly signal?: AbortSignal;
  /** The size limit of a reply. A model that buffers tool arguments stops when they exceed it. */
  readonly replyBytes?: number;
  /**
   * Whether `tool-delta` events are wanted. A model that sends none can still retry a request that
   * breaks off in the middle of a call.
   */
  readonly toolDeltas?: boolean;
  /** A model calls this when output arrives that it buffers, such as the start of a tool call. */
  readonly onOutput?: () => void;
  /**
   * Takes a listener that is called once when the run ends, with its error if it failed. A cache
   * uses it to keep only the replies of runs that succeed. It is absent outside a run.
   */
  readonly onRunEnd?: (listener: (error?: Error & { readonly code: string }) => void) => void;
  /**
   * A model that is about to retry awaits this in place of its own delay. The commands use it to
   * pace retries too, and to hold back their other requests after a 429.
   */
  readonly waitToRetry?: (retry: {
    readonly status?: number;
    readonly delayMs: number;
    readonly signal: AbortSignal;
  }) => Promise<void>;
}

/** Anything that answers a request. A model does its own retries of failed connections. */
export interface Model {
  /** The model's name, for records and traces. */
  readonly id?: string;
  /** Who serves it, such as `openai`. */
  readonly provider?: string;
  /**
   * Tells this model from others that have the same `provider` and `id`, such as one on another
   * port. A cache keeps their replies apart by it. It holds no secret.
   */
  readonly identity?: string;
  /**
   * `false` if a native schema stops this model from calling tools. A request that offers tools
   * is then sent without the schema.
   */
  readonly nativeWithTools?: boolean;
  stream(request: ModelRequest, options: StreamOptions): AsyncIterable<ModelEvent>;
}

/** One request of a run. One that failed has no `finishReason`. */
export interface CallRecord {
  /** The model that answered, as the provider names it, or else the one that was asked. */
  readonly model?: string;
  readonly responseId?: string;
  readonly finishReason?: FinishReason;
  readonly usage?: Usage;
  readonly durationMs: number;
  /** The wait for the first text, reasoning or tool call. */
  readonly firstTokenMs?: number;
}

/** Which prompt a run used. */
export interface PromptRecord {
  readonly name?: string;
  readonly version?: string;
  /** Of the authored text, examples, shape, tools and options, with placeholders unfilled. */
  readonly hash: string;
}

/** What a budget took from one part of the prompt. */
export interface Trimmed {
  readonly path: string;
  /** How many items or messages were left out. */
  readonly dropped: number;
  /** Whether a text was cut short. */
  readonly cut: boolean;
  /**
   * For a list, the original position of each item that was sent, counted from 0. It is absent for
   * a text and for the conversation.
   */
  readonly kept?: readonly number[];
}

/** A mistake in a reply that could be corrected in only one way, such as a trailing comma. */
export interface Repair {
  readonly path: string;
  readonly message: string;
}

interface RunDetails {
  /** The last reply, without its reasoning. */
  readonly text: string;
  readonly reasoning: string;
  /** With status `tool-calls`, the calls for you to answer; with `done`, every call that was run. */
  readonly toolCalls: ToolCall[];
  readonly repairs: Repair[];
  /** The sum over all of the run's requests. */
  readonly usage: Usage;
  /** Each request to the model, in order. */
  readonly calls: CallRecord[];
  /** Which prompt was used. */
  readonly prompt: PromptRecord;
  /** What the budget left out. */
  readonly trimmed: readonly Trimmed[];
  /** One, plus the number of corrections. */
  readonly attempts: number;
  /** The whole conversation: the last request's messages, then what followed them. */
  readonly messages: Message[];
  /** The tool calls and results so far. Add your own results, and pass them to `followUp()`. */
  readonly followUp: Message[];
}

/** How a run ended: with the data, or with calls to tools that have no `run`. */
export type RunResult<T = string> = RunDetails &
  (
    | { readonly status: "done"; readonly data: T }
    | { readonly status: "tool-calls"; readonly data: undefined }
  );

/** Progress in reading a reply. `reset` withdraws everything that was shown before it. */
export type FieldEvent =
  | { readonly type: "delta"; readonly path: string; readonly delta: string }
  | { readonly type: "field"; readonly path: string; readonly value: Json }
  | { readonly type: "reset" };
