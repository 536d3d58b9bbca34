// What an agent's hooks are given, and what they may answer.
import { fail, type PromptError } from "./errors.js";
import { excerpt, isRecord, type Json, type JsonObject } from "./json.js";
import type { ToolCall } from "./messages.js";
import type { CallRecord, ModelRequest, PromptRecord, RunResult } from "./model.js";
import { checkOptions } from "./options.js";

/** A run that is about to start. Every hook of that run gets this same object. */
export interface RunContext {
  readonly prompt: PromptRecord;
  /** The name of the model that will be asked. */
  readonly model?: string;
  readonly provider?: string;
  /** The id that was given to `memory()`. */
  readonly conversationId?: string;
  readonly metadata: JsonObject;
  /** Aborts when the run does, and once it has ended. */
  readonly signal: AbortSignal;
}

/** How a run ended. Both the result and the error hold `prompt`, `usage` and `calls`. */
export type RunOutcome =
  | { readonly result: RunResult<unknown>; readonly error?: undefined }
  | { readonly result?: undefined; readonly error: PromptError };

/** A request that is about to be sent. */
export interface CallContext {
  /** A copy: changing it changes nothing. */
  readonly request: ModelRequest;
  /** The name of the model that will be asked. */
  readonly model?: string;
  readonly provider?: string;
}

/** How a request ended, with as much of the reply as arrived. */
export interface CallOutcome extends CallRecord {
  /** Who answered. */
  readonly provider?: string;
  readonly text: string;
  readonly reasoning: string;
  readonly toolCalls: readonly ToolCall[];
  /** Where the request failed. A reply that arrived whole has none, even if it is then refused. */
  readonly error?: PromptError;
}

/** A call to a tool, with arguments that have passed their check. */
export interface ToolHookCall {
  readonly name: string;
  /** A copy: changing it changes nothing. */
  readonly input: Json;
  readonly toolCallId: string;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a hook need not return anything
type OutcomeListener<Outcome> = void | ((outcome: Outcome) => unknown);

/**
 * For `createAgent({ hooks })`. Each hook is awaited. A hook cannot change the request, and one that
 * throws fails the run.
 */
export interface Hooks {
  /** Called before a run. A function that it returns gets the outcome. */
  run?(run: RunContext): OutcomeListener<RunOutcome> | Promise<OutcomeListener<RunOutcome>>;
  /** Called before each request to the model. A function that it returns gets the outcome. */
  call?(
    call: CallContext,
    run: RunContext,
  ): OutcomeListener<CallOutcome> | Promise<OutcomeListener<CallOutcome>>;
  /** Wraps a tool's `run`, which `next` calls. What it answers is the tool's result. */
  tool?(call: ToolHookCall, next: () => Promise<unknown>, run: RunContext): unknown;
}

const KINDS = ["run", "call", "tool"] as const;

/** A checked copy of the list that `createAgent()` was given. */
export function readHooks(hooks: readonly Hooks[] = []): readonly Hooks[] {
  if (!Array.isArray(hooks))
    fail("invalid-value", "hooks is not a list.", "Write hooks: [{ run, call, tool }].");
  for (const [index, set] of hooks.entries()) checkHooks(set, `hooks[${index}]`);
  return [...hooks];
}

function checkHooks(set: unknown, name: string): void {
  if (!isRecord(set)) {
    const found = typeof set === "function" ? "a function" : excerpt(set);
    fail(
      "invalid-value",
      `${name} is ${found}.`,
      "Pass an object with run, call or tool, such as otel() gives.",
    );
  }
  // Only a plain object is checked for unknown keys, since a class instance may have other fields.
  if (Object.getPrototypeOf(set) === Object.prototype) checkOptions(set, KINDS, name);
  for (const kind of KINDS) {
    if (set[kind] !== undefined && typeof set[kind] !== "function")
      fail(
        "invalid-value",
        `${name}.${kind} is ${excerpt(set[kind])}.`,
        "Pass a function, or leave it out.",
      );
  }
}
