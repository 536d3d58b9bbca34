// Sends requests to an MCP server, through version 1 or 2 of its SDK.
import { throwIfAborted } from "../core/abort.js";
import { DeadlineError, LONGEST_TIMER_MS, withDeadline } from "../core/deadline.js";
import { describeCause, fail, PromptError } from "../core/errors.js";
import { excerpt } from "../core/json.js";

export type McpRequestOptions = { signal?: AbortSignal; timeout?: number };

function suggestFix(cause: unknown): string {
  if (cause instanceof DeadlineError)
    return "It may still carry the request out; raise timeoutMs to wait longer.";
  const isUnreachable = /not connected|connection closed|fetch failed/i.test(describeCause(cause));
  return isUnreachable
    ? "Check that it is running and that the client is connected."
    : "See this error's cause.";
}

/** Sends one request with a deadline. `task` completes "The MCP server failed to ...". */
export async function sendRequest<T>(
  task: string,
  timeoutMs: number,
  runSignal: AbortSignal | undefined,
  work: (options: McpRequestOptions) => Promise<T>,
): Promise<T> {
  // The SDK's own timeout, a minute by default, must not fire before this deadline.
  const timeout = Math.min(2 * timeoutMs, LONGEST_TIMER_MS);
  try {
    return await withDeadline(timeoutMs, runSignal, (signal) => work({ signal, timeout }));
  } catch (cause) {
    throwIfAborted(runSignal);
    const problem = `The MCP server failed to ${task}: ${describeCause(cause)}`;
    throw new PromptError({ code: "mcp-failed", problem, fix: suggestFix(cause), cause });
  }
}

/** Every page of a list. Version 1 of the SDK gives one at a time, and version 2 all at once. */
export async function listAllPages<Page extends { readonly nextCursor?: string }>(
  what: "prompts" | "tools",
  timeoutMs: number,
  signal: AbortSignal | undefined,
  list: (params: { cursor: string } | undefined, options: McpRequestOptions) => Promise<Page>,
): Promise<Page[]> {
  const pages: Page[] = [];
  const seen = new Set<string>();
  let cursor: string | undefined;
  while (true) {
    const params = cursor === undefined ? undefined : { cursor };
    const page: Page = await sendRequest(`list its ${what}`, timeoutMs, signal, (options) =>
      list(params, options),
    );
    pages.push(page);
    cursor = page.nextCursor;
    if (!cursor) return pages;
    if (seen.has(cursor)) {
      const problem = `The MCP server gave the cursor ${excerpt(cursor)} twice, so its list of ${what} never ends.`;
      fail("mcp-failed", problem, "Correct the server's paging.");
    }
    seen.add(cursor);
  }
}
