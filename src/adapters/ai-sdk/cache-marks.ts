// Marks the parts of a request that the next one will repeat, for Anthropic's prompt cache.
// The provider's own `cacheControl` marks the last block. That is the input, which changes, so
// every call would pay to write the cache and none would read it.
import type { CacheControl } from "../claude-blocks.js";
import type { AiSdkParams } from "./params.js";

/**
 * The marks go on the last tool, the system message, the end of the history, and a tool result that
 * ends the request, since the next round repeats all of it. Anthropic allows four.
 */
export function withCacheMarks(params: AiSdkParams, cacheControl: CacheControl): AiSdkParams {
  const marked = <Part extends object>(part: Part): Part => ({
    ...part,
    providerOptions: { anthropic: { cacheControl } },
  });
  const endOfHistory = params.messages.findLastIndex(({ role }) => role === "user") - 1;
  const messages = params.messages.map((message, index) => {
    const isSystem = index === 0 && message.role === "system";
    const isLast = index === params.messages.length - 1;
    // The SDK merges neighbouring tool messages, so their marks go on the result itself.
    if (message.role === "tool" && (isLast || index === endOfHistory))
      return { ...message, content: message.content.map(marked) };
    return isSystem || index === endOfHistory ? marked(message) : message;
  });
  const [name, lastTool] = Object.entries(params.tools ?? {}).at(-1) ?? [];
  if (name === undefined || lastTool === undefined) return { ...params, messages };
  return { ...params, messages, tools: { ...params.tools, [name]: marked(lastTool) } };
}
