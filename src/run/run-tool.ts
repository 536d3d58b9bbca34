// Runs a checked call, inside the `tool` hooks.
import { abortable, linkedController, throwIfAborted } from "../core/abort.js";
import { describeCause, PromptError } from "../core/errors.js";
import type { Hooks, RunContext } from "../core/hooks.js";
import { type JsonObject, tryParseJson } from "../core/json.js";
import type { Limits } from "../core/limits.js";
import type { Message, ToolCall } from "../core/messages.js";
import { copyJson } from "../prompts/messages.js";
import type { ToolContext } from "../tools/tools.js";
import type { CheckedCall } from "./check-call.js";
import { deepCopy, hookError } from "./hook-callbacks.js";

/** An agent's hooks, with the context of the run that they are called for. */
export interface RunHooks {
  readonly hooks: readonly Hooks[];
  readonly run: RunContext;
}

interface ToolCallSetup {
  readonly hooked: RunHooks | undefined;
  readonly metadata: JsonObject;
  readonly messages: readonly Message[];
  readonly limits: Limits;
  readonly signal: AbortSignal;
}

export interface ToolAnswer {
  /** The result as text, or `undefined` for a call that the caller has to answer. */
  readonly content: string | undefined;
  /** Whether the tool itself ran, which a hook may prevent. */
  readonly hasRun: boolean;
  /** Whether the result was text that could be mistaken for data, such as `"42"`. */
  readonly looksLikeData?: boolean;
}

/** Runs the tool and returns its result as text. A refused call gets its error message instead. */
export async function answerCall(checked: CheckedCall, setup: ToolCallSetup): Promise<ToolAnswer> {
  const { call, tool, input, errorMessage } = checked;
  const { hooked, limits, signal } = setup;
  const run = tool?.run?.bind(tool);
  if (!run) return { content: errorMessage, hasRun: false };
  // A hook may replace the result or the error. These show whether the tool or a hook is to blame.
  const thrownByTool = new Set<unknown>();
  const returnedByTool = new Set<unknown>();
  let hasRun = false;

  async function runTool(): Promise<unknown> {
    throwIfAborted(signal);
    hasRun = true;
    try {
      const result = await run?.(input as never, createToolContext(call, setup));
      returnedByTool.add(result);
      return result;
    } catch (cause) {
      thrownByTool.add(cause);
      throw cause;
    }
  }

  let result: unknown;
  try {
    throwIfAborted(signal);
    result = await abortable(
      hooked ? throughHooks(hooked, call, () => abortable(runTool(), signal)) : runTool(),
      signal,
    );
  } catch (cause) {
    throwIfAborted(signal);
    throw thrownByTool.has(cause) ? toolError(call, cause) : hookError("tool", cause);
  }
  if (typeof result === "string")
    return { content: result, hasRun, looksLikeData: tryParseJson(result) !== undefined };
  try {
    return { content: JSON.stringify(copyJson(result ?? null, "its result", limits)), hasRun };
  } catch (cause) {
    throw returnedByTool.has(result) ? toolError(call, cause) : hookError("tool", cause);
  }
}

/**
 * A tool that reads `signal` gets one of its own, so that many calls can listen without Node's
 * warning about too many listeners.
 */
function createToolContext(
  { id }: ToolCall,
  { metadata, messages, signal: runSignal }: ToolCallSetup,
): ToolContext {
  let own: AbortSignal | undefined;
  return {
    get signal() {
      own ??= linkedController(runSignal).controller.signal;
      return own;
    },
    metadata,
    toolCallId: id,
    messages,
  };
}

/** Runs a tool inside the `tool` hooks, of which the first is the outermost. */
function throughHooks(
  { hooks, run }: RunHooks,
  call: ToolCall,
  runTool: () => Promise<unknown>,
): Promise<unknown> {
  const wrapping = hooks.filter(({ tool }) => tool);
  async function callFrom(index: number): Promise<unknown> {
    const set = wrapping[index];
    if (!set) return runTool();
    return set.tool?.(
      { name: call.name, input: deepCopy(call.input), toolCallId: call.id },
      () => callFrom(index + 1),
      run,
    );
  }
  return callFrom(0);
}

const toolError = ({ name, id }: ToolCall, cause: unknown): PromptError =>
  new PromptError({
    code: "tool-failed",
    problem: `The tool "${name}" (call ${id}) failed: ${describeCause(cause)}`,
    fix: "To let the model carry on after such a failure, catch it in the tool and return its description.",
    cause,
  });
