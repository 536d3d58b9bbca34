export { type OpenAICompatibleOptions, openaiCompatible } from "./model.js";
export { type OpenAIDialect, type OpenAIParams, toOpenAI } from "./wire.js";
