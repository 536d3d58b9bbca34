// Runs a prompt once, and tells the page what happens.
import { Execution } from "../../../agent/execution.js";
import { asJson } from "../../../commands/eval/run/run-case.js";
import { connectionFor } from "../../../commands/models/choose.js";
import { costOf } from "../../../commands/models/cost.js";
import { withOverrides } from "../../../commands/models/overrides.js";
import type { RunResult } from "../../../core/model.js";
import { formatIssue } from "../../../output/parse/parser.js";
import type { Price } from "../../../project/config/config.js";
import type { RunEvent, RunRequest, RunResultView } from "../api.js";
import { errorText } from "./error-text.js";
import { openRequest } from "./open-request.js";
import type { DevWorkspace } from "./workspace.js";

/** It never throws: a failure is its last event. The reply cache is not used. */
export async function* runEvents(
  workspace: DevWorkspace,
  request: RunRequest,
  signal: AbortSignal,
): AsyncGenerator<RunEvent> {
  try {
    const project = await workspace.openFor(request);
    const { draft: opened } = openRequest(project, request);
    const connection = connectionFor(project.config, opened, request.file, {
      model: request.model,
    });
    workspace.refuseChangedModules(project, [connection.file]);
    const draft = withOverrides(opened, await connection.open(), {}, connection);
    const start = performance.now();
    for await (const event of new Execution<unknown>(draft).stream({ signal })) {
      if (event.type === "text") yield { type: "text", text: event.text };
      if (event.type === "retry") {
        const [issue] = event.error.issues;
        yield { type: "retry", reason: issue ? formatIssue(issue) : errorText(event.error) };
      }
      if (event.type === "done") {
        const ms = Math.round(performance.now() - start);
        yield { type: "done", result: resultView(event.result, ms, connection.price) };
      }
    }
  } catch (error) {
    yield { type: "error", error: errorText(error) };
  }
}

function resultView(result: RunResult<unknown>, ms: number, price?: Price): RunResultView {
  const { status, data, usage } = result;
  const toolCalls =
    status === "tool-calls"
      ? result.toolCalls.map(({ name, input }) => ({ name, input }))
      : undefined;
  return { value: asJson(data), toolCalls, ms, usage, cost: costOf(usage, price) };
}
