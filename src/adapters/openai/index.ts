// `slotwise/openai`: a client for Chat Completions, and the conversion for other clients.
export type { OpenAICompatibleOptions } from "./endpoint.js";
export { openaiCompatible } from "./model.js";
export { type OpenAIDialect, type OpenAIMessage, type OpenAIParams, toOpenAI } from "./params.js";
export type { OpenAIPart } from "./parts.js";
