// Runs a draft to its end, and lists the tool calls that it made on the way.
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
  const calls = new Map<string, MadeCall>();
  const refused: { id: string; name: string }[] = [];
  let result: RunResult<unknown> | undefined;
  for await (const event of new Run(draft, false, { signal }).events()) {
    if (event.type === "done") result = event.result;
    if (event.type === "tool-result" && event.isError) refused.push(event);
    if (event.type !== "tool-call") continue;
    const corrected = refused.findIndex(({ name }) => name === event.name);
    if (corrected >= 0) for (const { id } of refused.splice(corrected, 1)) calls.delete(id);
    calls.set(event.id, { name: event.name, input: event.input });
  }
  return { result: result as RunResult<unknown>, toolCalls: [...calls.values()] };
}
