// Tuning: search on some cases, then compare the winner with the file as it is, on cases that the search never saw.

import { fail, type PromptError } from "../../core/errors.js";
import { writeJson } from "../../value/write-json.js";
import type { ParsedCase } from "../eval/cases/case.js";
import { fillMissingRuns, type VersionRun } from "../eval/metrics/measure.js";
import { buildReport } from "../eval/pipeline.js";
import { type CheckedCase, checkCases } from "../eval/prepare.js";
import { EvalSession } from "../eval/run/session.js";
import type { EvalReport } from "../eval/types.js";
import { type Candidate, Candidates, exampleInputs, type TunedFile } from "./candidates.js";
import {
  caseSize,
  checkForRegression,
  findRegressions,
  longestCase,
  type Regression,
} from "./regressions.js";
import { search } from "./search.js";
import { type CaseGroup, inputsVary, type Split, splitCases, testRunsFor } from "./split.js";
import { Trials } from "./trials.js";

export interface TuneOptions {
  readonly seed: number;
  readonly maxCalls: number;
  readonly maxPromptTokens?: number;
  readonly concurrency: number;
  /** Gets all that is wrong with the cases, even if that is nothing, and throws to refuse them. */
  refuse(problems: readonly PromptError[]): void;
  /** Called before the first request. */
  onStart(split: Split, mostCalls: number): void;
  onProgress(calls: number, stage: string): void;
}

export interface Tuning {
  readonly current: Candidate;
  /** `current` itself, where nothing did better in the search. */
  readonly winner: Candidate;
  /** The candidates that were run, the file as it is included. */
  readonly tried: readonly Candidate[];
  readonly split: Split;
  /** Of the winner against the file as it is, on the test cases. Its `calls` are those of the whole tuning. */
  readonly report: EvalReport;
  /** The cases that fail only with the winner. Where there is one, the winner is not to be used. */
  readonly regressions: readonly Regression[];
}

/** Whether the winner may replace the file. */
export const isImprovement = ({ report, regressions }: Tuning): boolean =>
  report.against?.verdict === "better" && regressions.length === 0;

const firstOfEach = (groups: readonly CaseGroup[]): CheckedCase[] => groups.map(([first]) => first);

export async function tune(
  file: TunedFile,
  written: readonly ParsedCase[],
  options: TuneOptions,
): Promise<Tuning> {
  const { seed, maxCalls, maxPromptTokens, concurrency } = options;
  let [calls, stage] = [0, ""];
  const session = new EvalSession({
    concurrency,
    repeat: 1,
    // The plan leaves room for every correction, but it cannot foresee rounds of tool calls.
    beforeCall() {
      if (calls >= maxCalls)
        fail(
          "aborted",
          `The ${maxCalls} calls ran out before the test ended.`,
          "Raise --max-calls.",
        );
      calls++;
    },
    onRun() {
      options.onProgress(calls, stage);
    },
  });
  const problems: PromptError[] = [];
  const report = (problem: PromptError): void => void problems.push(problem);
  const cases = checkCases(file.draft, written, report);
  await session.dryRun(file, cases, report);
  options.refuse(problems);

  const callsPerRun = file.draft.settings.maxRetries + 1;
  const split = splitCases(cases, {
    seed,
    maxCalls,
    callsPerRun,
    exampleInputs: exampleInputs(file.draft),
  });
  const candidates = new Candidates(file, longestCase(cases), maxPromptTokens);
  const { current } = candidates;
  refuseLowCap(candidates);
  options.onStart(split, (split.searchRuns + testRunsFor(split.test.length)) * callsPerRun);

  const trials = new Trials(session, split.searchRuns);
  const shown = new Set(exampleInputs(file.draft).map((input) => writeJson(input)));
  // An example shows no arguments, so those of one input would contradict each other.
  const offered = inputsVary(cases) ? firstOfEach(split.examples) : [];
  const pool = offered.filter(({ input }) => !input || !shown.has(writeJson(input)));
  const onStage = (name: string): void => {
    stage = name;
  };
  const winner = await search({
    candidates,
    trials,
    pool,
    choose: firstOfEach(split.choose),
    onStage,
  });

  onStage("testing");
  const test = firstOfEach(split.test);
  // Examples make every request longer, so the longest case is the first that no longer fits.
  const longest = longestCase([...split.examples, ...split.choose].flat());
  const needsCheck = winner !== current && caseSize(longest) > caseSize(longestCase(test));
  const onLongest = needsCheck
    ? await checkForRegression(longest, { current, winner }, session)
    : [];
  const tested = async (version: Candidate): Promise<VersionRun> => ({
    version,
    // A request that cannot be made fails its case when it is run.
    dryRun: await session.dryRun(version, test, () => {}),
    runs: fillMissingRuns(await session.run(version, test), 1),
  });
  const old = await tested(current);
  const evaluated = winner === current ? old : await tested(winner);
  if (session.stopped)
    fail("model-failed", session.stopped, "The replies so far are in the cache, if it is on.");
  const result = buildReport({ cases: test, evaluated, old, repeat: 1 }, session);
  return {
    current,
    winner,
    tried: [...new Set([current, winner, ...trials.tried])],
    split,
    report: result,
    regressions: [...findRegressions(result), ...onLongest],
  };
}

function refuseLowCap(candidates: Candidates): void {
  const { current, maxTokens } = candidates;
  if (current.tokens <= maxTokens || candidates.make({ ...current.style, keepsOwn: false }, []))
    return;
  fail(
    "invalid-value",
    `The prompt already takes about ${current.tokens} tokens with its longest case, which is past the cap of ${maxTokens}.`,
    "Raise --max-prompt-tokens.",
  );
}
