import { abortable, throwIfAborted } from "../core/abort.js";
import { PromptError, reasonOf } from "../core/errors.js";
import { excerpt, type JsonObject } from "../core/json.js";
import type { Limits } from "../core/limits.js";
import { argumentText, type ToolCall } from "../core/messages.js";
import { suggest } from "../core/suggest.js";
import { FORMATS } from "../formats/choose.js";
import { copyJson } from "../prompts/messages.js";
import type { OfferedTool } from "../render/offered-tools.js";
import { issueText, parseLater } from "../reply/parser.js";

export interface CheckedCall {
  /** The call as the conversation keeps it. Its input is always an object, since providers refuse anything else. */
  readonly call: ToolCall;
  readonly tool?: OfferedTool["tool"];
  /** The arguments after any transform of the user's schema. */
  readonly input?: unknown;
  /** What the model is told instead of a result. */
  readonly complaint?: string;
}

export async function checkCall(
  call: ToolCall,
  offered: ReadonlyMap<string, OfferedTool>,
  limits: Limits,
): Promise<CheckedCall> {
  const known = offered.get(call.name);
  const text = argumentText({ ...call, input: call.input ?? {} }).trim() || "{}";
  const shape = known?.shape ?? { kind: "map", value: { kind: "any" } };
  const { result, coerced } = await parseLater(text, { shape, format: FORMATS.json, limits, paths: [], rules: [] });
  if (!result.ok && result.error.code === "rule-failed") throw result.error;
  // The tool may change its input, and the conversation must keep what the model sent.
  if (known && result.ok)
    return { call: { ...call, input: structuredClone(coerced ?? {}) }, tool: known.tool, input: result.data };
  const asWritten = await parseLater(text, {
    shape: { kind: "map", value: { kind: "any" } },
    format: FORMATS.json,
    limits,
    paths: [],
    rules: [],
  });
  const complaint =
    known && !result.ok
      ? `Error: the arguments ${excerpt(text)} were not accepted: ${result.error.issues.map(issueText).join("; ") || result.error.code}. Call the tool again with corrected arguments.`
      : `Error: there is no tool named ${excerpt(call.name)}. ${suggest(call.name, offered.keys())}`;
  return { call: { ...call, input: asWritten.coerced ?? {} }, complaint };
}

/** The result's text, or `undefined` for a call that the caller has to answer. */
export async function answerCall(
  { call, tool, input, complaint }: CheckedCall,
  metadata: JsonObject,
  limits: Limits,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (!tool?.run) return complaint;
  throwIfAborted(signal);
  try {
    const result = await abortable(tool.run(input as never, { signal, metadata, toolCallId: call.id }), signal);
    return typeof result === "string" ? result : JSON.stringify(copyJson(result ?? null, "its result", limits));
  } catch (cause) {
    throwIfAborted(signal);
    const fix = "To let the model carry on after such a failure, catch it in the tool and return its description.";
    throw new PromptError({
      code: "tool-failed",
      problem: `The tool "${call.name}" (call ${call.id}) failed: ${reasonOf(cause)}`,
      fix,
      cause,
    });
  }
}
