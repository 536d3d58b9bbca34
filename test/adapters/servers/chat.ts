// Four servers that speak Chat Completions, each with rules of its own.
import { openaiCompatible } from "slotwise/openai";
import { isStrict, nodesOf, type Provider, signatureOf, type Turn } from "./provider.js";

const FINISH: Record<string, string> = {
  length: "length",
  filter: "content_filter",
  unknown: "cancelled",
};
const USAGE = {
  prompt_tokens: 30,
  completion_tokens: 12,
  total_tokens: 42,
  prompt_tokens_details: { cached_tokens: 20 },
  completion_tokens_details: { reasoning_tokens: 5 },
};

const assistants = (body: any): any[] =>
  body.messages.filter(({ role }: any) => role === "assistant");

/** The rules of chat templates and of local servers, which no server minds being kept. */
function commonObjection({
  messages,
  tools,
  tool_choice,
  response_format,
}: any): string | undefined {
  const roles = messages.map(({ role, tool_calls }: any) => (tool_calls ? "call" : role)).join(" ");
  if (!/^(system )?user( call( tool)+)*( assistant user( call( tool)+)*)*$/.test(roles))
    return `Roles: ${roles}`;
  const [asked, answered] = [
    messages.flatMap((one: any) => one.tool_calls ?? []),
    messages.filter((one: any) => one.role === "tool"),
  ];
  if (asked.map(({ id }: any) => id).join() !== answered.map((one: any) => one.tool_call_id).join())
    return "Unanswered call";
  if (typeof tool_choice === "object") return "Invalid tool_choice type";
  if (nodesOf(tools).some(({ $ref }) => $ref)) return "A tool has a $ref";
  if (nodesOf([tools, response_format]).some(({ pattern }) => /\(\?|\\d/.test(pattern ?? "")))
    return "Bad pattern";
  if (nodesOf(messages).some(({ type }) => type === "file")) return "Unsupported content type";
  if (response_format && !isStrict(response_format.json_schema.schema))
    return "The schema is not strict";
  return undefined;
}

interface Flavour {
  objection(body: any): string | false;
  reasoning(text: string, body: any): object[];
  call?: object;
  finish?: Record<string, string>;
  usage?: object;
  errorBody?: Provider["errorBody"];
}

function chatServer(name: string, flavour: Flavour): Provider {
  const deltasOf = (
    { reasoning, text, calls }: Required<Turn>,
    body: any,
    number: number,
  ): object[] => [
    ...(reasoning ? flavour.reasoning(reasoning, body) : []),
    ...text.map((content) => ({ content })),
    ...calls.flatMap(({ name, input }, index) => [
      {
        tool_calls: [
          {
            index,
            id: `call${number}x${index}`,
            function: { name },
            ...(index === 0 && flavour.call),
          },
        ],
      },
      ...[...JSON.stringify(input)].map((piece) => ({
        tool_calls: [{ index, function: { arguments: piece } }],
      })),
    ]),
  ];
  return {
    name: `openaiCompatible, as on ${name}`,
    model: (baseURL) => openaiCompatible({ baseURL, model: "model-1", maxRetries: 0 }),
    objection: (body) => commonObjection(body) ?? flavour.objection(body),
    events(turn, body, number) {
      const chunk = (choice: object) => ({
        id: `response${number}`,
        model: "model-1",
        choices: [{ index: 0, ...choice }],
      });
      const chunks = deltasOf(turn, body, number).map((delta) => chunk({ delta }));
      if (turn.end === "cut" || turn.end === "hang") return chunks;
      if (turn.end === "error")
        return [...chunks, { error: { message: "Overloaded", type: "server_error" } }];
      const finish_reason =
        { ...FINISH, ...flavour.finish }[turn.end] ??
        (turn.calls.length > 0 ? "tool_calls" : "stop");
      return [
        ...chunks,
        chunk({ delta: {}, finish_reason }),
        { choices: [], usage: flavour.usage ?? USAGE },
        "[DONE]",
      ];
    },
    errorBody: flavour.errorBody ?? ((message) => ({ error: { message, code: "too_long" } })),
    schemaOf: (body) => body.response_format.json_schema.schema,
  };
}

export const deepseek = chatServer("DeepSeek", {
  objection: (body) =>
    Boolean(body.tools) &&
    assistants(body).some((message) => message.reasoning_content === undefined) &&
    "The reasoning_content in the thinking mode must be passed back to the API.",
  reasoning: (text) => [{ reasoning_content: text }],
  usage: { ...USAGE, prompt_tokens_details: undefined, prompt_cache_hit_tokens: 20 },
});

export const gemini = chatServer("Gemini", {
  objection: (body) =>
    assistants(body).some(
      ({ tool_calls }) =>
        tool_calls && tool_calls[0].extra_content?.google.thought_signature !== "signed",
    ) && "Function call is missing a thought_signature",
  reasoning: (text) => [{ reasoning: text }],
  call: { extra_content: { google: { thought_signature: "signed" } } },
  finish: { filter: "content_filter: RECITATION" },
  usage: { ...USAGE, completion_tokens: 7, completion_tokens_details: undefined },
  errorBody: (message) => [{ error: { code: 400, message, status: "too_long" } }],
});

export const mistral = chatServer("Mistral", {
  objection: (body) =>
    assistants(body).some((message) =>
      Object.keys(message).some((key) => !["role", "content", "tool_calls"].includes(key)),
    ) && "Extra inputs are not permitted",
  reasoning: (text) => [{ content: [{ type: "thinking", thinking: [{ type: "text", text }] }] }],
  finish: { length: "model_length" },
  errorBody: (message) => ({ object: "error", message, type: "too_long" }),
});

const signed = (body: any, end: number, text: string): string =>
  signatureOf(body.tools, body.messages.slice(0, end), text);

export const openRouter = chatServer("OpenRouter with Claude", {
  objection: (body) =>
    body.messages.some(({ reasoning_details = [] }: any, index: number) =>
      reasoning_details.some(({ text, signature }: any) => signature !== signed(body, index, text)),
    ) && "Invalid signature in thinking block",
  reasoning(text, body) {
    const block = { type: "reasoning.text", index: 0 };
    const pieces = [...text].map((piece) => ({
      reasoning: piece,
      reasoning_details: [{ ...block, text: piece }],
    }));
    return [
      ...pieces,
      { reasoning_details: [{ ...block, signature: signed(body, body.messages.length, text) }] },
    ];
  },
});
