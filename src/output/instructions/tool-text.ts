// What slotwise adds to a tool's description, and to the result of an MCP tool.
import type { JsonObject } from "../../core/json.js";

/**
 * The author's description, followed by the rules that the tool's parameters cannot express.
 * Providers refuse keywords such as `anyOf` at the root of the parameters, so
 * `tools/portable-schema.ts` takes them out. Calls are still checked against them.
 */
export function describeTool(
  description: string | undefined,
  rules: readonly JsonObject[],
): string | undefined {
  if (rules.length === 0) return description;
  const schema = rules.length === 1 ? rules[0] : { allOf: rules };
  const sentence = `The arguments must also match this JSON Schema: ${JSON.stringify(schema)}`;
  return description ? `${description}\n\n${sentence}` : sentence;
}

/** A failure that an MCP tool reports is for the model to read, and does not end the run. */
export const describeMcpFailure = (text: string): string => `Error: ${text}`;

/** Providers take only text as a tool's result, so media in a result is named but not sent. */
export const describeOmittedMedia = (name: string): string => `${name} (not shown)`;

/** The result of a call whose run failed. The cause is left out, since a browser shows this too. */
export const UNFINISHED_CALL_TEXT = "The call did not finish.";

/** The result of a call that the user did not approve. */
export function describeDeniedCall(reason: unknown): string {
  return typeof reason === "string" ? `The call was denied: ${reason}` : "The call was denied.";
}
