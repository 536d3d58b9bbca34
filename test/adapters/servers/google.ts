// Gemini's own API.
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { fromAiSdk } from "slotwise/ai-sdk";
import type { Provider } from "./provider.js";

const FINISH: Record<string, string> = {
  stop: "STOP",
  length: "MAX_TOKENS",
  filter: "RECITATION",
  unknown: "OTHER",
};
const usageMetadata = {
  promptTokenCount: 30,
  cachedContentTokenCount: 20,
  candidatesTokenCount: 7,
  thoughtsTokenCount: 5,
};

function contentObjection(
  { role, parts }: any,
  index: number,
  contents: any[],
): string | undefined {
  if (role !== (index % 2 === 0 ? "user" : "model")) return "Roles must alternate";
  if (parts.length === 0) return "contents.parts must not be empty";
  const calls = parts.filter((part: any) => part.functionCall);
  if (calls.length === 0) return undefined;
  if (calls[0].thoughtSignature !== "signed") return "Function call is missing a thought_signature";
  const answers = contents[index + 1]?.parts.filter((part: any) => part.functionResponse) ?? [];
  return answers.length === calls.length ? undefined : "The number of function responses is wrong";
}

export const google: Provider = {
  name: "fromAiSdk, on Gemini",
  model: (baseURL) => fromAiSdk(createGoogleGenerativeAI({ baseURL, apiKey: "none" })("model-1")),
  objection: ({ contents }) => contents.map(contentObjection).find(Boolean),
  events({ reasoning, text, calls, end }, _body, number) {
    const parts = [
      ...(reasoning ? [{ text: reasoning, thought: true }] : []),
      ...text.map((piece) => ({ text: piece })),
      ...calls.map(({ name, input }, index) => ({
        functionCall: { name, args: input },
        ...(index === 0 && { thoughtSignature: "signed" }),
      })),
    ];
    const responseId = `response${number}`;
    const chunks = parts.map((part) => ({
      responseId,
      candidates: [{ content: { role: "model", parts: [part] } }],
    }));
    if (end === "cut" || end === "hang") return chunks;
    if (end === "error")
      return [...chunks, { error: { code: 503, message: "Overloaded", status: "UNAVAILABLE" } }];
    return [...chunks, { responseId, candidates: [{ finishReason: FINISH[end] }], usageMetadata }];
  },
  errorBody: (message) => ({ error: { code: 400, message, status: "too_long" } }),
  schemaOf: (body) => body.generationConfig.responseSchema,
};
