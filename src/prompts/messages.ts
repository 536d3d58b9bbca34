// Checks and copies the messages that callers and stores give.
import { fail } from "../core/errors.js";
import {
  deepFreeze,
  excerpt,
  isRecord,
  type Json,
  type JsonObject,
  tryParseJson,
} from "../core/json.js";
import type { Limits } from "../core/limits.js";
import {
  type MediaPart,
  type Message,
  ROLES,
  type Role,
  type TextPart,
  type ToolCall,
  textOf,
} from "../core/messages.js";
import { suggestName } from "../core/suggest.js";
import { type Media, readPart } from "../media/media.js";
import { fromCode } from "../value/from-code.js";
import { toJson } from "../value/value.js";

/** A message as you may write it. A tool's result may be data. */
export interface MessageInput extends Omit<Message, "content"> {
  readonly content?: Json | readonly (string | Media | TextPart | MediaPart)[];
}

const KEYS = ["role", "content", "toolCalls", "toolCallId", "providerData"];
const ACCEPTED_KEYS = new Set([...KEYS, "tool_calls", "tool_call_id", "provider_data"]);

export function copyJson(value: unknown, name: string, limits: Limits): Json {
  return toJson(fromCode(value, { name, as: "sealed", limits }));
}

/** Checks and copies one message. The keys of Chat Completions are accepted too. */
export function readMessage(input: unknown, name: string, limits: Limits): Message {
  if (!isRecord(input))
    fail(
      "invalid-value",
      `${name} holds ${excerpt(input)}, which is not a message.`,
      'Write { role: "user", content: "..." }.',
    );
  for (const key in input)
    if (!ACCEPTED_KEYS.has(key))
      fail("unknown-key", `"${key}" is not a key of a message in ${name}.`, suggestName(key, KEYS));
  const role = input.role as Role;
  if (!ROLES.includes(role))
    fail(
      "invalid-value",
      `${excerpt(role)} is not a role, in ${name}.`,
      suggestName(String(role), ROLES),
    );
  const calls = input.toolCalls ?? input.tool_calls ?? undefined;
  const message: Message = {
    role,
    content: readContent(input.content ?? (calls && ""), role, name, limits),
  };
  if (calls !== undefined) {
    if (role !== "assistant" || !Array.isArray(calls))
      fail(
        "invalid-value",
        `A ${role} message in ${name} has toolCalls that it cannot have.`,
        "Give a list, on an assistant message.",
      );
    if (calls.length > 0)
      message.toolCalls = deepFreeze(calls.map((call) => readToolCall(call, name, limits)));
  }
  const id = input.toolCallId ?? input.tool_call_id ?? undefined;
  if (id !== undefined) {
    if (role !== "tool" || typeof id !== "string")
      fail(
        "invalid-value",
        `A ${role} message in ${name} has the toolCallId ${excerpt(id)}.`,
        "Give a string, on a tool message.",
      );
    message.toolCallId = id;
  }
  const providerData = input.providerData ?? input.provider_data ?? undefined;
  if (providerData !== undefined)
    message.providerData = deepFreeze(
      copyJson(providerData, `${name}.providerData`, limits) as JsonObject,
    );
  return message;
}

/** A tool's result may be any data, so there a list holds parts only if each item says so. */
function isPartList(content: unknown, role: Role): content is unknown[] {
  if (!Array.isArray(content)) return false;
  if (role !== "tool") return true;
  const isPart = (item: unknown): boolean =>
    isRecord(item) && /^(?:text|image|audio|video)$/.test(String(item.type));
  return content.length > 0 && content.every(isPart);
}

function readContent(
  content: unknown,
  role: Role,
  name: string,
  limits: Limits,
): Message["content"] {
  if (typeof content === "string") return content;
  if (content === undefined)
    fail("invalid-value", `A ${role} message in ${name} has no content.`, "Give it text.");
  if (!isPartList(content, role))
    return JSON.stringify(copyJson(content, `${name}.content`, limits));
  const parts = content.map((part) =>
    readPart(typeof part === "string" ? { type: "text", text: part } : part, limits),
  );
  return parts.every(({ type }) => type === "text") ? textOf(parts) : Object.freeze(parts);
}

function readToolCall(call: unknown, where: string, limits: Limits): ToolCall {
  // Chat Completions has the name and the arguments under `function`.
  const fields: Record<string, unknown> = isRecord(call)
    ? { ...call, ...(call.function as object) }
    : {};
  const { id, name } = fields;
  if (typeof id !== "string" || typeof name !== "string")
    fail(
      "invalid-value",
      `${where} has a tool call without an id or a name.`,
      "Write { id, name, input }.",
    );
  const input = fields.input ?? fields.arguments ?? {};
  if (typeof input === "string") return { id, name, input: tryParseJson(input) ?? input };
  return { id, name, input: copyJson(input, `${where}.toolCalls`, limits) };
}

/**
 * Checks that each tool call has its result, and each result its call. Providers refuse both
 * mistakes, often without saying where.
 */
export function checkToolPairs(messages: readonly Message[]): void {
  const unanswered = new Set<string>();
  const checkAnswered = (): void => {
    for (const id of unanswered)
      fail(
        "unpaired-tool-call",
        `The tool call "${id}" has no result after it.`,
        `Follow it with { role: "tool", toolCallId: "${id}", content }.`,
      );
  };
  for (const { role, toolCalls, toolCallId } of messages) {
    if (role !== "tool") checkAnswered();
    else if (!unanswered.delete(toolCallId ?? "")) {
      const result = toolCallId === undefined ? "without a toolCallId" : `"${toolCallId}"`;
      fail(
        "unpaired-tool-call",
        `The tool result ${result} answers no open call.`,
        "Put it, once, right after the assistant message that made the call.",
      );
    }
    for (const { id } of toolCalls ?? []) {
      if (unanswered.has(id))
        fail(
          "unpaired-tool-call",
          `Two tool calls in one message have the id "${id}".`,
          "Give each its own.",
        );
      unanswered.add(id);
    }
  }
  checkAnswered();
}
