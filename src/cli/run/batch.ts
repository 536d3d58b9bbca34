import { SingleBar } from "cli-progress";
import { Execution } from "../../agent/execution.js";
import { exportDraft } from "../../agent/export.js";
import { fail, PromptError } from "../../core/errors.js";
import type { Draft } from "../../render/draft.js";
import { toJson } from "../../value/value.js";
import { writeJson } from "../../value/write-json.js";
import { counted, printableLine, say } from "../shared/terminal.js";
import { withValues } from "../shared/workspace.js";
import { type FileLine, linesIn } from "../../eval/batch/lines.js";
import { type Outcome, Results } from "../../eval/batch/results.js";
import { fingerprintOf, type Row, readRow, shortHash } from "../../eval/cases/row.js";

interface BatchOptions {
  readonly inputs: string;
  readonly out: string;
  readonly concurrency: number;
  readonly retryFailed: boolean;
  readonly allowMixed: boolean;
  /** The model's name, or the stored reply that stands in for one. */
  readonly answerer: string;
}

/** After this many rows in a row that could not reach the model, the rest would fail too. */
const MOST_UNREACHED = 25;

export async function runBatch(draft: Draft, options: BatchOptions): Promise<void> {
  const { inputs, out, concurrency, retryFailed } = options;
  const setup = shortHash(options.answerer + writeJson(exportDraft(draft)));
  const { total, lastRow } = await measure(inputs);
  const results = await Results.read(out, lastRow);
  if (results.finished > 0) await checkSameRows(results, inputs, out);
  if (!options.allowMixed && [...results.setups].some((other) => other !== setup))
    fail(
      "invalid-value",
      `${out} holds results of another prompt or model.`,
      "Give --out another file, or add --allow-mixed.",
    );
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
  let unreached = 0;
  const lines = linesIn(inputs);
  // Each worker takes its next line from the one shared stream, so only the rows in flight are in memory.
  const work = async (): Promise<void> => {
    for await (const line of lines) {
      if (results.fingerprintAt(line.number) !== undefined) continue;
      const outcome = await runRow(draft, line, inputs);
      results.add({ ...outcome, setup });
      if (!outcome.ok) firstFailure ??= outcome;
      bar.update(results.finished, { failed: results.failed });
      unreached = isUnreached(outcome) ? unreached + 1 : 0;
      if (unreached >= MOST_UNREACHED) return;
    }
  };
  try {
    await Promise.all(Array.from({ length: concurrency }, work));
  } finally {
    bar.stop();
  }
  results.close();
  if (firstFailure) say(`Row ${firstFailure.row} failed: ${printableLine(firstFailure.error?.message ?? "")}`);
  const resumed = earlier > 0 ? ` (${earlier} from an earlier run)` : "";
  say(
    `${counted(total, "row")}${resumed}: ${results.finished - results.failed} succeeded, ${results.failed} failed. The results are in ${printableLine(out)}.`,
  );
  if (results.finished < total)
    say(
      `Stopped with ${counted(total - results.finished, "row")} to go, after ${MOST_UNREACHED} in a row could not reach the model.`,
    );
  if (results.failed === 0) return;
  say("Add --retry-failed to run the failed rows again.");
  process.exitCode = 1;
}

/** A server that is down, a wrong key or a wrong model, as opposed to a fault of the row. */
const isUnreached = ({ error }: Outcome): boolean =>
  error?.code === "model-failed" && [undefined, 401, 403, 404].includes(error.status);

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
    return outcome(false, {
      error: { code: error.code, status: error.status, message: error.message, reply: error.attempts?.at(-1)?.text },
    });
  }
}
