// Runs a draft to its end, and lists the tool calls that it made on the way.
import type { ToolCall } from "../../../core/messages.js";
import type { RunResult } from "../../../core/model.js";
import type { Draft } from "../../../render/draft.js";
import { Run } from "../../../run/run.js";
import type { MadeCall } from "../score/common.js";

export interface FinishedRun {
  readonly result: RunResult<unknown>;
  readonly toolCalls: readonly MadeCall[];
}

/**
 * A call that was refused, as for a missing argument, is left out if the model calls that tool
 * again, just as a reply that was corrected does not count.
 */
export async function runWithToolCalls(draft: Draft, signal?: AbortSignal): Promise<FinishedRun> {
  const calls: ToolCall[] = [];
  const refused: ToolCall[] = [];
  const corrected = new Set<ToolCall>();
  let result: RunResult<unknown> | undefined;
  for await (const event of new Run(draft, false, { signal }).events()) {
    if (event.type === "done") result = event.result;
    if (event.type === "tool-result" && event.isError) {
      // Some servers start their ids afresh in each round, so a result is for the latest such call.
      const call = calls.findLast(({ id }) => id === event.id);
      if (call) refused.push(call);
    }
    if (event.type !== "tool-call") continue;
    const earlier = refused.find((call) => call.name === event.name && !corrected.has(call));
    if (earlier) corrected.add(earlier);
    calls.push(event);
  }
  const toolCalls = calls
    .filter((call) => !corrected.has(call))
    .map(({ name, input }) => ({ name, input }));
  return { result: result as RunResult<unknown>, toolCalls };
}
