// Drops a native schema that would block tool calls. A local server holds every token of a reply to
// the native schema, so the model cannot start a call.
import type { Model, ModelRequest } from "../core/model.js";

/** The request without its native schema, if that would stop this model from calling its tools. */
export function withCallableTools(
  request: ModelRequest,
  model: Pick<Model, "nativeWithTools"> = {},
): ModelRequest {
  const { responseFormat, ...withoutSchema } = request;
  const mayCallTools = request.tools?.length > 0 && request.toolChoice !== "none";
  return responseFormat && mayCallTools && model.nativeWithTools === false
    ? withoutSchema
    : request;
}
