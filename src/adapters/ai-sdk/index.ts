export { fromAiSdk } from "./model.js";
export { type AiSdkParams, toAiSdk } from "./params.js";
