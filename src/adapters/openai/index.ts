export type { OpenAICompatibleOptions } from "./endpoint.js";
export { openaiCompatible } from "./model.js";
export { type OpenAIDialect, type OpenAIParams, toOpenAI } from "./wire.js";
