// `slotwise eval`: progress, the report and the exit status.
import type { Command } from "commander";
import { runEvaluation } from "../../commands/eval/pipeline.js";
import type { CaseRun } from "../../commands/eval/run/run-case.js";
import type { Forecast, PromptVersion } from "../../commands/eval/run/session.js";
import { mean } from "../../commands/eval/statistics.js";
import type { EvalReport } from "../../commands/eval/types.js";
import { fail } from "../../core/errors.js";
import { withValues } from "../../project/project.js";
import { Progress } from "../run/progress.js";
import { colorsOf, deliver, formatOf } from "../shared/report-output.js";
import { counted, jsonText, printableLine, say } from "../shared/terminal.js";
import type { CaseOptions } from "./case-options.js";
import { openSubject } from "./subject.js";
import { MODEL_SETTING, untestedChanges } from "./untested.js";

interface EvalOptions extends CaseOptions {
  readonly against?: string;
  readonly repeat: number;
  readonly limit?: number;
  readonly minScore?: number;
  readonly failOnWorse?: boolean;
}

/** A mean of thirds may fall short of 0.35 in its last digit. */
const ROUNDING = 1e-9;

export async function evaluateFile(
  file: string,
  options: EvalOptions,
  command: Command,
): Promise<void> {
  const { repeat, limit, concurrency } = options;
  if (options.failOnWorse && options.against === undefined)
    command.error("error: --fail-on-worse needs --against");
  const { draft, asWritten, cases, refuse } = await openSubject(file, options, command);
  const against =
    options.against === undefined
      ? undefined
      : await (await import("./against.js")).openAgainst(options.against, file, options, command);
  const display = new RunningScore();
  const untested =
    against &&
    untestedChanges(
      withValues(asWritten, cases[0]),
      withValues(against.asWritten, cases[0]),
      options,
    );
  const measured = await runEvaluation({ name: file, draft }, cases, {
    against,
    repeat,
    limit,
    concurrency,
    refuse,
    onStart(forecast) {
      announce(forecast, options);
      display.start(forecast.cached + forecast.toAsk + forecast.repeated);
    },
    onRun: (run, version) => display.add(run, version),
  }).finally(() => display.clear());
  const report =
    untested && measured.against
      ? { ...measured, against: { ...measured.against, untested } }
      : measured;

  const format = formatOf(options);
  const text =
    format === "json"
      ? jsonText(report)
      : (await import("../../commands/report/eval/index.js")).formatReport(
          report,
          format,
          colorsOf(options),
        );
  deliver(text, options);
  for (const reason of reasonsToFail(report, options)) {
    say(printableLine(reason));
    process.exitCode = 1;
  }
}

function announce({ cached, toAsk, repeated }: Forecast, options: EvalOptions): void {
  if (options.offline && toAsk > 0)
    fail(
      "cache-miss",
      `The cache lacks ${toAsk} of the ${cached + toAsk} replies.`,
      "Run it once without --offline, with the same model and options.",
    );
  const shared = repeated > 0 ? `, which also answer ${counted(repeated, "equal request")}` : "";
  say(
    `${cached} ${cached === 1 ? "reply is" : "replies are"} cached; asking for ${toAsk}${shared}.`,
  );
}

function reasonsToFail(report: EvalReport, { minScore = 0, failOnWorse }: EvalOptions): string[] {
  const { stopped, against } = report;
  const failures = [...(against ? [against] : []), report].flatMap(({ prompt, outcomes, rows }) => {
    const first = rows.find(({ outcome }) => outcome === "failed");
    return first
      ? [`${counted(outcomes.failed, "case")} of ${prompt} got no reply. ${first.error?.message}`]
      : [];
  });
  const reasons = stopped === undefined ? failures : [stopped];

  // The report's score leaves out the cases without one, and a failure must not help to pass the gate.
  const score = mean(report.rows.map((row) => row.score ?? 0));
  if (score < minScore - ROUNDING)
    reasons.push(
      `The score over all cases, ${score.toFixed(4)}, is below --min-score ${minScore}.`,
    );

  if (!failOnWorse || !against) return reasons;
  if (against.verdict === "worse") reasons.push(`The prompt is worse than ${against.prompt}.`);
  if (against.untested?.some(({ setting }) => setting === MODEL_SETTING))
    reasons.push(
      `The prompt may be worse than ${against.prompt}: they differ in ${MODEL_SETTING}, but both ran on the model of --model-file. Use --base-url to run each on its own model.`,
    );
  return reasons;
}

/** The progress bar, with the score so far of the version that is being run. */
class RunningScore {
  readonly #progress = new Progress();
  #total = 0;
  #done = 0;
  #tally?: { version: PromptVersion; points: number; scored: number };

  start(total: number): void {
    this.#total = total;
    this.#progress.show(0, total, "replies");
  }

  add({ score }: CaseRun, version: PromptVersion): void {
    if (this.#tally?.version !== version) this.#tally = { version, points: 0, scored: 0 };
    const tally = this.#tally;
    if (score !== null) [tally.points, tally.scored] = [tally.points + score, tally.scored + 1];
    const soFar =
      tally.scored === 0
        ? "no score yet"
        : `${((100 * tally.points) / tally.scored).toFixed(1)} so far`;
    this.#progress.show(
      ++this.#done,
      this.#total,
      `replies, ${printableLine(version.name)}: ${soFar}`,
    );
  }

  clear(): void {
    this.#progress.clear();
  }
}
