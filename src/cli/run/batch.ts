import { SingleBar } from "cli-progress";
import { Execution } from "../../agent/execution.js";
import { fail, PromptError } from "../../core/errors.js";
import type { Draft } from "../../render/draft.js";
import { toJson } from "../../text/value.js";
import { counted, printableLine, say } from "../shared/terminal.js";
import { withValues } from "../shared/workspace.js";
import { type FileLine, linesIn } from "./lines.js";
import { type Outcome, Results } from "./results.js";
import { fingerprintOf, type Row, readRow } from "./rows.js";

interface BatchOptions {
  readonly inputs: string;
  readonly out: string;
  readonly concurrency: number;
  readonly retryFailed: boolean;
}

export async function runBatch(draft: Draft, { inputs, out, concurrency, retryFailed }: BatchOptions): Promise<void> {
  const { total, lastRow } = await measure(inputs);
  const results = await Results.read(out, lastRow);
  if (results.finished > 0) await checkSameRows(results, inputs, out);
  await results.open(retryFailed);
  const earlier = results.finished;
  // The bar draws only on a terminal.
  const bar = new SingleBar({
    format: "{bar} {value}/{total} rows, {failed} failed, {eta_formatted} left",
    barsize: 30,
    clearOnComplete: true,
    linewrap: true,
    barCompleteChar: "█",
    barIncompleteChar: "░",
  });
  bar.start(total, earlier, { failed: results.failed });
  let firstFailure: Outcome | undefined;
  const lines = linesIn(inputs);
  // Each worker takes its next line from the one shared stream, so only the rows in flight are in memory.
  const work = async (): Promise<void> => {
    for await (const line of lines) {
      if (results.fingerprintAt(line.number) !== undefined) continue;
      const outcome = await runRow(draft, line, inputs);
      results.add(outcome);
      if (!outcome.ok) firstFailure ??= outcome;
      bar.update(results.finished, { failed: results.failed });
    }
  };
  try {
    await Promise.all(Array.from({ length: concurrency }, work));
  } finally {
    bar.stop();
  }
  results.close();
  if (firstFailure) say(`Row ${firstFailure.row} failed: ${printableLine((firstFailure.error as Error).message)}`);
  const resumed = earlier > 0 ? ` (${earlier} from an earlier run)` : "";
  say(
    `${counted(total, "row")}${resumed}: ${results.finished - results.failed} succeeded, ${results.failed} failed. The results are in ${printableLine(out)}.`,
  );
  if (results.failed === 0) return;
  say("Add --retry-failed to run the failed rows again.");
  process.exitCode = 1;
}

async function measure(inputs: string): Promise<{ total: number; lastRow: number }> {
  let [total, lastRow] = [0, 0];
  for await (const { number, bytes } of linesIn(inputs)) {
    if (total++ === 0 && bytes.includes(0))
      fail("invalid-encoding", `${inputs} is not UTF-8 text; it looks like UTF-16.`, "Save it as UTF-8.");
    if (total === 1 && /^\s*(?:\[|\{\s*$)/.test(bytes.toString("utf8", 0, 100)))
      fail(
        "syntax-error",
        `${inputs} is JSON, not JSON Lines.`,
        "Put one whole object on each line, without brackets or commas around them.",
      );
    lastRow = number;
  }
  return total > 0
    ? { total, lastRow }
    : fail("invalid-value", `${inputs} has no rows.`, 'Write one {"input": ..., "args": {...}} on each line.');
}

async function checkSameRows(results: Results, inputs: string, out: string): Promise<void> {
  let matched = 0;
  let changed: number | undefined;
  for await (const line of linesIn(inputs)) {
    const known = results.fingerprintAt(line.number);
    if (known === fingerprintOf(line)) matched++;
    else if (known !== undefined) changed ??= line.number;
  }
  if (matched === results.finished) return;
  const problem =
    changed === undefined
      ? `${out} has results that match no row of ${inputs}.`
      : `${inputs}:${changed} is not the row that ${out} has a result for.`;
  fail("invalid-value", problem, "Give --out another file; to add rows to a batch, put them at the end.");
}

async function runRow(draft: Draft, line: FileLine, file: string): Promise<Outcome> {
  let row: Row | undefined;
  const outcome = (ok: boolean, details: object): Outcome => ({
    row: line.number,
    id: row?.id && toJson(row.id),
    ok,
    ...details,
    fingerprint: fingerprintOf(line),
  });
  try {
    row = readRow(line, file, draft.settings.limits);
    const { status, data, toolCalls, attempts, usage } = await new Execution<unknown>(withValues(draft, row)).run();
    return outcome(true, { ...(status === "done" ? { data } : { toolCalls }), attempts, usage });
  } catch (error) {
    if (!(error instanceof PromptError)) throw error;
    return outcome(false, { error: { code: error.code, message: error.message, reply: error.attempts?.at(-1)?.text } });
  }
}
