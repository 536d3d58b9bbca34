// `slotwise eval`: its flags, its progress, and its exit status.
import { type Command, Option } from "commander";
import type { CaseRun } from "../commands/eval/run/run-case.js";
import type { Forecast, PromptVersion } from "../commands/eval/run/session.js";
import { type EvalReport, MODEL_SETTING } from "../commands/eval/types.js";
import { mean } from "../commands/eval/verdict/statistics.js";
import { type CaseFlags, targetOptions, withCaseOptions } from "./shared/case-options.js";
import { sayEstimate, sayNote } from "./shared/messages.js";
import {
  nativeOption,
  numberUpTo,
  rethrowAsUsageError,
  wholeNumber,
  withModelOptions,
} from "./shared/model-options.js";
import { parseCount, promptCommand } from "./shared/options.js";
import type { ProgressBar } from "./shared/progress.js";
import { projectFor } from "./shared/project.js";
import { chooseReportFormat, colorsOf, outputReport } from "./shared/report-output.js";
import { counted, jsonText, printableLine, say } from "./shared/terminal.js";

interface EvalFlags extends CaseFlags {
  readonly against?: string;
  readonly againstModel?: string;
  readonly repeat: number;
  readonly limit?: number;
  readonly seed?: number;
  readonly minScore?: number;
  readonly failOnWorse?: boolean;
}

/** A mean of thirds may fall short of 0.35 in its last digit. */
const ROUNDING = 1e-9;

const command = promptCommand(
  "eval",
  "Score a prompt on labelled cases, and tell whether a change made it better.",
  "eval prompts/triage.yaml --cases tickets.csv --base-url http://localhost:11434/v1 --model qwen3:8b --against main",
);

export const evalCommand: Command = withCaseOptions(withModelOptions(command, 3))
  .argument("<file>")
  .addOption(nativeOption())
  .option(
    "--against <ref-or-file>",
    "compare with the file at a git ref, with another file, or with REF:FILE",
  )
  .addOption(
    new Option(
      "--against-model <name>",
      "compare with the same version on a model of the config, or of --base-url",
    ).conflicts("against"),
  )
  .option("--repeat <n>", "run each case this often, and average", parseCount, 1)
  .option("--limit <n>", "run only the first cases", wholeNumber(1))
  .option("--seed <n>", "shuffle the cases, so that --limit draws a random sample", wholeNumber(0))
  .option(
    "--min-score <x>",
    "exit with 1 where the score is below this, from 0 to 1",
    numberUpTo(1, "0.85"),
  )
  .option("--fail-on-worse", "exit with 1 where the verdict is worse")
  .action(runEval);

async function runEval(file: string, flags: EvalFlags, command: Command): Promise<void> {
  const { against, againstModel, repeat, limit, seed } = flags;
  if (flags.failOnWorse && (against ?? againstModel) === undefined)
    command.error("error: --fail-on-worse needs --against or --against-model");
  const options = targetOptions(flags, command);
  const { evaluateProject } = await import("../commands/eval/evaluate-project.js");
  const { ProgressBar } = await import("./shared/progress.js");

  const display = new RunningScore(new ProgressBar());
  const report = await evaluateProject(await projectFor(flags, "request"), file, {
    ...options,
    against,
    againstModel,
    repeat,
    limit,
    seed,
    onStart(forecast) {
      say(forecastSentence(forecast));
      sayEstimate(forecast.cost);
      display.start(forecast.cached + forecast.toRequest + forecast.repeated);
    },
    onRun: (run, version) => display.add(run, version),
  })
    .finally(() => display.clear())
    .catch((error) => rethrowAsUsageError(error, command));

  outputReport(await reportText(report, flags), flags);
  for (const reason of reasonsToFail(report, flags)) {
    sayNote(reason);
    process.exitCode = 1;
  }
}

async function reportText(report: EvalReport, flags: EvalFlags): Promise<string> {
  const format = chooseReportFormat(flags);
  if (format === "json") return jsonText(report);
  const { renderReport: formatReport } = await import("../commands/report/eval/index.js");
  return formatReport(report, format, colorsOf(flags));
}

function forecastSentence({ cached, toRequest: toAsk, repeated }: Forecast): string {
  const shared = repeated > 0 ? `, which also answer ${counted(repeated, "equal request")}` : "";
  return `${cached} ${cached === 1 ? "reply is" : "replies are"} cached; asking for ${toAsk}${shared}.`;
}

function reasonsToFail(report: EvalReport, { minScore = 0, failOnWorse }: EvalFlags): string[] {
  const { stopped, against } = report;
  const failures = [...(against ? [against] : []), report].flatMap(({ prompt, outcomes, rows }) => {
    const first = rows.find(({ outcome }) => outcome === "failed");
    return first
      ? [`${counted(outcomes.failed, "case")} of ${prompt} got no reply. ${first.error?.message}`]
      : [];
  });
  const reasons = stopped === undefined ? failures : [stopped];

  // The report's score leaves out the cases without one. Here they count as 0, so that a failure
  // cannot help to pass the gate.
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
  readonly #progress: ProgressBar;
  #total = 0;
  #done = 0;
  #tally?: { version: PromptVersion; points: number; scored: number };

  constructor(progress: ProgressBar) {
    this.#progress = progress;
  }

  start(total: number): void {
    this.#total = total;
    this.#progress.show(0, total, "replies");
  }

  add({ score }: CaseRun, version: PromptVersion): void {
    if (this.#tally?.version !== version) this.#tally = { version, points: 0, scored: 0 };
    const tally = this.#tally;
    if (score !== null) {
      tally.points += score;
      tally.scored++;
    }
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
