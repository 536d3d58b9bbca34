// Reads and checks a model's calls to tools, before any is run.
import type { Limits } from "../core/limits.js";
import { argumentText, type Message, type ToolCall } from "../core/messages.js";
import { FORMATS } from "../output/formats/choose.js";
import {
  invalidArgumentsMessage,
  unknownArgument,
  unknownToolMessage,
} from "../output/instructions/tool-call-errors.js";
import { isDroppedKey } from "../output/parse/coercion/coerce.js";
import { type ParseOutcome, parseReplyAsync } from "../output/parse/parser.js";
import type { Shape } from "../output/shape/shape.js";
import type { OfferedTool } from "../render/offered-tools.js";
import { deepCopy } from "./hook-callbacks.js";

export interface CheckedCall {
  /**
   * The call as the conversation keeps it. Its input is always an object, since providers refuse
   * anything else.
   */
  readonly call: ToolCall;
  readonly tool?: OfferedTool["tool"];
  /** The arguments after any transform of the user's schema. */
  readonly input?: unknown;
  /** What the model is told instead of a result. */
  readonly errorMessage?: string;
}

const ANY_OBJECT: Shape = { kind: "map", value: { kind: "any" } };

/** Parses a call's arguments with its tool's shape. A call that fails gets an `errorMessage`. */
export async function checkCall(
  call: ToolCall,
  offered: ReadonlyMap<string, OfferedTool>,
  limits: Limits,
): Promise<CheckedCall> {
  const text = argumentText({ ...call, input: call.input ?? {} }).trim() || "{}";
  const readAs = (shape: Shape): Promise<ParseOutcome> =>
    parseReplyAsync(text, {
      shape,
      format: FORMATS.json,
      limits,
      paths: [],
      rules: [],
      isFormless: true,
    });
  const refuse = async (errorMessage: string): Promise<CheckedCall> => {
    const { coerced: asWritten } = await readAs(ANY_OBJECT);
    return { call: { ...call, input: asWritten ?? {} }, errorMessage };
  };

  const known = offered.get(call.name);
  if (!known) return refuse(unknownToolMessage(call.name, offered.keys()));
  const { result, coerced } = await readAs(known.shape);
  if (!result.ok && result.error.code === "rule-failed") throw result.error;
  // An unknown key in a reply is dropped, but an unknown argument such as `dry_run` may change what
  // the call means.
  const issues = result.ok
    ? result.repairs.filter(isDroppedKey).map(unknownArgument)
    : result.error.issues;
  // The tool may change its input, and the conversation must keep what the model sent.
  if (result.ok && issues.length === 0)
    return {
      call: { ...call, input: deepCopy(coerced ?? {}) },
      tool: known.tool,
      input: result.data,
    };
  return refuse(invalidArgumentsMessage(text, issues));
}

/**
 * Replaces missing and repeated ids, which some servers send, since a result must name exactly one
 * call. A new id has nine letters and digits, as Mistral requires, and is new to the conversation,
 * as Anthropic requires.
 */
export function withUniqueIds(calls: readonly ToolCall[], earlier: readonly Message[]): ToolCall[] {
  const taken = new Set(
    [...calls, ...earlier.flatMap(({ toolCalls = [] }) => toolCalls)].map(({ id }) => id),
  );
  const seen = new Set<string>();
  let number = 0;
  const newId = (): string => {
    const id = `call${String(++number).padStart(5, "0")}`;
    return taken.has(id) ? newId() : id;
  };
  return calls.map((call) => {
    const id = call.id && !seen.has(call.id) ? call.id : newId();
    seen.add(id);
    return { ...call, id };
  });
}
