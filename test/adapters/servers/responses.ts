// OpenAI's Responses API.
import { createOpenAI } from "@ai-sdk/openai";
import { fromAiSdk } from "slotwise/ai-sdk";
import { isStrict, type Provider } from "./provider.js";

const INCOMPLETE: Record<string, string> = {
  length: "max_output_tokens",
  filter: "content_filter",
  unknown: "cancelled",
};
const USAGE = {
  input_tokens: 30,
  input_tokens_details: { cached_tokens: 20 },
  output_tokens: 12,
  output_tokens_details: { reasoning_tokens: 5 },
};

const itemEvents = (output_index: number, item: object, inside: object[], done = {}): object[] => [
  { type: "response.output_item.added", output_index, item },
  ...inside.map((event) => ({ output_index, item_id: (item as any).id, ...event })),
  { type: "response.output_item.done", output_index, item: { ...item, ...done } },
];

export const messageEvents = (
  index: number,
  id: string,
  phase: string,
  pieces: string[],
): object[] =>
  itemEvents(
    index,
    { type: "message", id, phase },
    pieces.map((delta) => ({ type: "response.output_text.delta", delta })),
  );

export const callEvents = (index: number, call_id: string, name: string, input: object): object[] =>
  itemEvents(
    index,
    { type: "function_call", id: `fc_${call_id}`, call_id, name, arguments: "" },
    [{ type: "response.function_call_arguments.delta", delta: JSON.stringify(input) }],
    { arguments: JSON.stringify(input), status: "completed" },
  );

export const completed = { type: "response.completed", response: { usage: USAGE } };

export const responses: Provider = {
  name: "fromAiSdk, on OpenAI's Responses",
  model: (baseURL) => fromAiSdk(createOpenAI({ baseURL, apiKey: "none" })("gpt-5.6")),
  objection({ input, tools = [], text }) {
    const idsOf = (type: string) =>
      input.filter((item: any) => item.type === type).map(({ call_id }: any) => call_id);
    if (idsOf("function_call").join() !== idsOf("function_call_output").join())
      return "No tool output found";
    if (tools.some(({ strict, parameters }: any) => strict !== false && !isStrict(parameters)))
      return "Optional arguments are lost";
    const followsReasoning = (index: number) =>
      input[index - 1]?.id === input[index].id.replace("msg_", "rs_");
    if (
      input.some(({ id }: any, index: number) => id?.startsWith("msg_") && !followsReasoning(index))
    )
      return "A message was provided without its required reasoning item";
    return text?.format && !isStrict(text.format.schema) && "The schema is not strict";
  },
  events({ reasoning, text, calls, end }, _body, number) {
    const summary = [
      { type: "response.reasoning_summary_part.added", summary_index: 0 },
      { type: "response.reasoning_summary_text.delta", summary_index: 0, delta: reasoning },
      { type: "response.reasoning_summary_part.done", summary_index: 0 },
    ];
    const events = [
      {
        type: "response.created",
        response: { id: `response${number}`, created_at: 1, model: "model-1" },
      },
      ...(reasoning ? itemEvents(0, { type: "reasoning", id: `rs_${number}` }, summary) : []),
      ...(text.length > 0 ? messageEvents(1, `msg_${number}`, "final_answer", text) : []),
      ...calls.flatMap(({ name, input }, index) =>
        callEvents(2 + index, `call${number}x${index}`, name, input),
      ),
    ];
    if (end === "cut" || end === "hang") return events;
    if (end === "error")
      return [
        ...events,
        {
          type: "error",
          sequence_number: 9,
          error: { type: "server_error", code: "server_error", message: "Overloaded" },
        },
      ];
    const reason = INCOMPLETE[end];
    return [
      ...events,
      reason
        ? {
            type: "response.incomplete",
            response: { usage: USAGE, incomplete_details: { reason } },
          }
        : completed,
    ];
  },
  errorBody: (message) => ({ error: { message, type: "invalid_request_error", code: "too_long" } }),
  schemaOf: (body) => body.text.format.schema,
};
