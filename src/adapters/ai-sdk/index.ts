// `slotwise/ai-sdk`: the AI SDK's models, and requests as the AI SDK's parameters.
export { fromAiSdk, type SdkModel } from "./model.js";
export { type AiSdkParams, toAiSdk } from "./params.js";
