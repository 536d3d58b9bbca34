// Anthropic's Messages API.
import { createAnthropic } from "@ai-sdk/anthropic";
import { fromAiSdk } from "slotwise/ai-sdk";
import { nodesOf, type Provider, signatureOf } from "./provider.js";

const STOP: Record<string, string> = {
  length: "max_tokens",
  filter: "refusal",
  unknown: "schema_enforcement_failed",
};

/** A signature binds a block to all that came before it. */
const signed = (body: any, end: number, text: string): string =>
  signatureOf(body.system, body.tools, body.messages.slice(0, end), text);

function messageObjection({ role, content }: any, index: number, body: any): string | undefined {
  if (role !== (index % 2 === 0 ? "user" : "assistant")) return "Roles must alternate";
  if (content.length === 0 || content.some(({ text }: any) => text?.trim() === ""))
    return "Blank text";
  if (
    content.some(
      ({ type, thinking, signature }: any) =>
        type === "thinking" && signature !== signed(body, index, thinking),
    )
  )
    return "Invalid signature in thinking block";
  const uses = content.filter(({ type }: any) => type === "tool_use").map(({ id }: any) => id);
  const results =
    body.messages[index + 1]?.content
      .slice(0, uses.length)
      .map((block: any) => block.tool_use_id) ?? [];
  return uses.join() === results.join() ? undefined : "tool_result blocks must follow tool_use";
}

export function schemaObjection(schema: any): string | undefined {
  const nodes = nodesOf(schema);
  if (nodes.filter(({ anyOf, type }) => anyOf || Array.isArray(type)).length > 16)
    return "Too many unions";
  if (nodes.some((node) => node.enum && Array.isArray(node.type)))
    return "An enum beside a list of types";
  const isBounded = (node: any) =>
    ["minimum", "maximum", "minLength", "maxLength"].some((key) => typeof node[key] === "number");
  return nodes.some((node) => isBounded(node) || /\(\?<?[=!]/.test(node.pattern ?? ""))
    ? "Unsupported keyword"
    : undefined;
}

export function blockEvents(blocks: object[][], stop_reason?: string, id = "response1"): object[] {
  const usage = { input_tokens: 10, cache_read_input_tokens: 20 };
  const ending = [
    {
      type: "message_delta",
      delta: { stop_reason },
      usage: { output_tokens: 12, output_tokens_details: { thinking_tokens: 5 } },
    },
    { type: "message_stop" },
  ];
  return [
    {
      type: "message_start",
      message: { id, model: "model-1", role: "assistant", content: [], usage },
    },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    ...(stop_reason ? ending : []),
  ];
}

export const textBlock = (...pieces: string[]): object[] => [
  { type: "text", text: "" },
  ...pieces.map((text) => ({ type: "text_delta", text })),
];

export const thinkingBlock = (thinking: string, signature: string): object[] => [
  { type: "thinking", thinking: "" },
  { type: "thinking_delta", thinking },
  { type: "signature_delta", signature },
];

export const useBlock = (id: string, name: string, input: object): object[] => [
  { type: "tool_use", id, name, input: {} },
  { type: "input_json_delta", partial_json: JSON.stringify(input) },
];

export const anthropic: Provider = {
  name: "fromAiSdk, on Anthropic",
  model: (baseURL) => fromAiSdk(createAnthropic({ baseURL, apiKey: "none" })("claude-sonnet-4-5")),
  objection: (body) =>
    body.messages
      .map((message: any, index: number) => messageObjection(message, index, body))
      .find(Boolean) ?? schemaObjection(body.output_config?.format?.schema),
  events({ reasoning, text, calls, end }, body, number) {
    const blocks = [
      ...(reasoning
        ? [thinkingBlock(reasoning, signed(body, body.messages.length, reasoning))]
        : []),
      ...(text.length > 0 ? [textBlock(...text)] : []),
      ...calls.map(({ name, input }, index) => useBlock(`call${number}x${index}`, name, input)),
    ];
    if (end === "cut" || end === "hang") return blockEvents(blocks);
    if (end === "error")
      return [
        ...blockEvents(blocks),
        { type: "error", error: { type: "overloaded_error", message: "Overloaded" } },
      ];
    return blockEvents(
      blocks,
      STOP[end] ?? (calls.length > 0 ? "tool_use" : "end_turn"),
      `response${number}`,
    );
  },
  errorBody: (message) => ({ type: "error", error: { type: "too_long", message } }),
  schemaOf: (body) => body.output_config.format.schema,
};
