import { jsonSchema, type ModelMessage, Output, type ToolSet, type UserContent } from "ai";
import { fail } from "../../core/errors.js";
import { getOwn, type JsonObject, withoutUndefined } from "../../core/json.js";
import { type Message, partsOf } from "../../core/messages.js";
import type { ModelRequest } from "../../core/model.js";
import { checkToolPairs } from "../../prompts/messages.js";
import { cannotCarry, onlyText, renameOptions } from "../shared.js";

type ProviderOptions = Record<string, JsonObject>;

/** What `fromAiSdk` keeps of a turn with tool calls, to send it back. */
export interface KeptTurn {
  readonly reasoning: { text: string; providerOptions?: ProviderOptions }[];
  readonly calls: Record<string, ProviderOptions>;
}

/** The parameters of `generateText` and `streamText`, but for `model`. */
export interface AiSdkParams {
  messages: ModelMessage[];
  allowSystemInMessages: true;
  tools?: ToolSet;
  toolChoice?: "auto" | "none" | "required" | { type: "tool"; toolName: string };
  output?: ReturnType<typeof Output.text>;
  /** Leaves every URL to the provider; the SDK would otherwise fetch some itself. */
  experimental_download: (urls: readonly unknown[]) => Promise<null[]>;
  temperature?: number;
  maxOutputTokens?: number;
}

const PROVIDER = "The AI SDK";
const SETTINGS = [
  "temperature",
  "topP",
  "topK",
  "maxOutputTokens",
  "stopSequences",
  "seed",
  "presencePenalty",
  "frequencyPenalty",
  "providerOptions",
  "headers",
  "maxRetries",
  "timeout",
  "reasoning",
];

/** A request as the parameters of `streamText({ model, ...toAiSdk(request) })`. The reply stays text, for the request's parser. */
export function toAiSdk({ messages, tools = [], toolChoice, responseFormat, options = {} }: ModelRequest): AiSdkParams {
  checkToolPairs(messages);
  const settings = renameOptions(options, { maxTokens: "maxOutputTokens", stop: "stopSequences" });
  for (const name of Object.keys(settings)) {
    if (!SETTINGS.includes(name))
      fail(
        "invalid-value",
        `${PROVIDER} would ignore the option "${name}".`,
        "Put it under providerOptions, by the provider's name.",
      );
  }
  const toolNames = new Map<string | undefined, string>();
  return {
    ...settings,
    ...withoutUndefined<AiSdkParams>({
      messages: messages.map((message) => modelMessage(message, toolNames)),
      allowSystemInMessages: true,
      tools:
        tools.length > 0
          ? Object.fromEntries(
              tools.map(({ name, description, parameters }) => [
                name,
                { description, inputSchema: jsonSchema(structuredClone(parameters)) },
              ]),
            )
          : undefined,
      toolChoice: typeof toolChoice === "object" ? { type: "tool", toolName: toolChoice.name } : toolChoice,
      output: responseFormat && {
        ...Output.text(),
        responseFormat: Promise.resolve({
          type: "json",
          name: responseFormat.name,
          schema: structuredClone(responseFormat.schema),
        }),
      },
      experimental_download: async (urls) => urls.map(() => null),
    }),
  };
}

function modelMessage(message: Message, toolNames: Map<string | undefined, string>): ModelMessage {
  const { role, content, toolCalls = [], toolCallId = "", providerData } = message;
  if (role === "user") return { role, content: typeof content === "string" ? content : userParts(content) };
  const text = onlyText(message, PROVIDER);
  if (role === "tool")
    return {
      role,
      content: [
        {
          type: "tool-result",
          toolCallId,
          toolName: toolNames.get(toolCallId) ?? "",
          output: { type: "text", value: text },
        },
      ],
    };
  if (role !== "assistant") return { role: "system", content: text };
  const kept = providerData?.aiSdk as KeptTurn | undefined;
  if (!kept && toolCalls.length === 0) return { role, content: text };
  for (const { id, name } of toolCalls) toolNames.set(id, name);
  return {
    role,
    content: [
      ...(kept?.reasoning ?? []).map((part) => ({ type: "reasoning" as const, ...part })),
      ...(text.trim() === "" ? [] : [{ type: "text" as const, text }]),
      ...toolCalls.map(({ id, name, input }) =>
        withoutUndefined({
          type: "tool-call" as const,
          toolCallId: id,
          toolName: name,
          input,
          providerOptions: kept && getOwn(kept.calls, id),
        }),
      ),
    ],
  };
}

function userParts(content: Message["content"]): UserContent {
  return partsOf(content).map((part) => {
    if (part.type === "text") return { ...part };
    const mediaType =
      part.mediaType ?? (part.type === "image" ? "image/*" : cannotCarry(PROVIDER, part, "Give its mediaType."));
    return withoutUndefined({
      type: "file" as const,
      data: part.data ?? new URL(part.url ?? ""),
      mediaType,
      filename: part.filename,
    });
  });
}
