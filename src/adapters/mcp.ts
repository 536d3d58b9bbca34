// The entry point `slotwise/mcp`: an MCP server's prompts as a prompt source, and its tools.
import { fail } from "../core/errors.js";
import { excerpt, getOwn, setOwn } from "../core/json.js";
import { checkOptions } from "../core/options.js";
import { suggestName } from "../core/suggest.js";
import type { McpPromptResult } from "../media/mcp-content.js";
import { Prompt } from "../prompts/prompt.js";
import type { PromptSource } from "../prompts/registry.js";
import { listAllPages, type McpRequestOptions, sendRequest } from "./mcp-request.js";

export { type McpToolClient, type McpToolsOptions, mcpTools } from "./mcp-tools.js";

interface ListedPrompt {
  readonly name: string;
  readonly arguments?: readonly { readonly name: string; readonly required?: boolean }[];
}

/** The part of an MCP client that is used, which versions 1 and 2 of the SDK share. */
export interface McpClient {
  listPrompts(
    params?: { cursor?: string },
    options?: McpRequestOptions,
  ): Promise<{ prompts: readonly ListedPrompt[]; nextCursor?: string }>;
  getPrompt(
    params: { name: string; arguments?: Record<string, string> },
    options?: McpRequestOptions,
  ): Promise<McpPromptResult>;
}

/**
 * The prompts of a connected MCP client. `timeoutMs` is for each call, by default 10 seconds.
 *
 * @example
 * registry.addSource(mcpPrompts(client));
 */
export function mcpPrompts(
  client: McpClient,
  options: { readonly timeoutMs?: number } = {},
): PromptSource {
  checkOptions(options, ["timeoutMs"], "mcpPrompts()");
  if (typeof client?.getPrompt !== "function")
    fail("invalid-value", "mcpPrompts() was not given an MCP client.", "Pass a connected Client.");
  const { timeoutMs = 10_000 } = options;
  let listed = new Map<string, ListedPrompt>();

  async function list({ signal }: { readonly signal?: AbortSignal } = {}): Promise<string[]> {
    const pages = await listAllPages("prompts", timeoutMs, signal, (params, request) =>
      client.listPrompts(params, request),
    );
    const prompts = pages.flatMap((page) => page.prompts);
    listed = new Map(prompts.map((prompt) => [prompt.name, prompt]));
    return prompts.map(({ name }) => name);
  }

  return {
    list,
    async get(name, args = {}, { signal } = {}) {
      if (!listed.has(name)) await list({ signal });
      const declared =
        listed.get(name) ??
        fail(
          "unknown-prompt",
          `The MCP server has no prompt named ${excerpt(name)}.`,
          suggestName(name, listed.keys()),
        );
      const params = { name, arguments: pickArguments(declared, args) };
      const result = await sendRequest(`give the prompt "${name}"`, timeoutMs, signal, (request) =>
        client.getPrompt(params, request),
      );
      return Prompt.from(result);
    },
  };
}

/** The arguments that the prompt declares, as text. Others may be private, and are not sent. */
function pickArguments(
  prompt: ListedPrompt,
  args: Readonly<Record<string, unknown>>,
): Record<string, string> {
  const picked: Record<string, string> = {};
  const missing: string[] = [];
  for (const { name, required } of prompt.arguments ?? []) {
    const value = getOwn(args, name) ?? undefined;
    if (value !== undefined)
      setOwn(picked, name, typeof value === "string" ? value : JSON.stringify(value));
    else if (required) missing.push(`"${name}"`);
  }
  if (missing.length > 0)
    fail(
      "missing-argument",
      `The MCP prompt "${prompt.name}" needs ${missing.join(" and ")}.`,
      "Pass it in args().",
    );
  return picked;
}
