// The steps of tuning: split the cases, search for a better candidate on some of them, and compare
// the winner with the unchanged file on cases that the search never saw.

import { fail, type PromptError } from "../../core/errors.js";
import type { Value } from "../../value/value.js";
import { valueToJsonText } from "../../value/write-json.js";
import type { ParsedCase } from "../eval/cases/case.js";
import { type CheckedCase, checkCases } from "../eval/cases/check.js";
import { withJudge } from "../eval/judge/gate.js";
import { type JudgeSource, prepareJudge } from "../eval/judge/prepare.js";
import { fillMissingRuns, type VersionRun } from "../eval/metrics/measure.js";
import { buildReport } from "../eval/pipeline.js";
import { EvalSession } from "../eval/run/session.js";
import type { EvalReport } from "../eval/types.js";
import { type CostEstimate, estimateCost } from "../models/cost.js";
import {
  Candidates,
  exampleInputs,
  type PromptCandidate,
  type PromptStyle,
  type TunedFile,
} from "./candidates.js";
import { type CaseInputs, canBeExample, inputsOf } from "./case-inputs.js";
import {
  caseSize,
  checkForRegression,
  findRegressions,
  longestCase,
  type Regression,
} from "./regressions.js";
import { search, stylesFor } from "./search.js";
import { type InputGroup, type Split, splitCases, testRunsFor } from "./split.js";
import { Trials } from "./trials.js";

/** How many cases each part of the split has, and the most calls that tuning can make. */
export interface TunePlan {
  readonly examples: number;
  readonly choose: number;
  readonly test: number;
  readonly maxCalls: number;
  /** Of all those calls, if none is cached and each request is as long as a candidate may be. */
  readonly cost: CostEstimate;
  /** Whether a judge is asked too. Its calls and their cost are extra. */
  readonly hasJudge: boolean;
}

export interface TuneOptions {
  /** Decides how the cases are split. */
  readonly seed: number;
  readonly maxCalls: number;
  readonly maxPromptTokens?: number;
  readonly concurrency: number;
  readonly judgeSource?: JudgeSource;
  /** Called with every problem in the cases, even if there are none. It throws to stop the run. */
  refuse(problems: readonly PromptError[]): void;
  /** Receives a warning, such as that no case can become an example. */
  note?(message: string): void;
  /** Called before the first request. */
  onStart?(plan: TunePlan): void;
  /** Called after each run of a case. */
  onProgress?(calls: number, stage: string): void;
}

export interface Tuning {
  readonly current: PromptCandidate;
  /** `current` itself, where nothing did better in the search. */
  readonly winner: PromptCandidate;
  /** The candidates that were run, the file as it is included. */
  readonly tried: readonly PromptCandidate[];
  readonly split: Split;
  /** The winner against the unchanged file, on the test cases. `calls` covers all of the tuning. */
  readonly report: EvalReport;
  /** The cases that fail only with the winner. Where there is one, the winner is not to be used. */
  readonly regressions: readonly Regression[];
}

/** Whether the winner may replace the file. */
export const isImprovement = ({ report, regressions }: Tuning): boolean =>
  report.against?.verdict === "better" && regressions.length === 0;

const firstOfEach = (groups: readonly InputGroup[]): CheckedCase[] =>
  groups.map(([first]) => first);

export async function tune(
  file: TunedFile,
  parsedCases: readonly ParsedCase[],
  options: TuneOptions,
): Promise<Tuning> {
  const { seed, maxCalls, maxPromptTokens, concurrency } = options;
  const problems: PromptError[] = [];
  const report = (problem: PromptError): void => void problems.push(problem);
  const cases = checkCases(file.draft, parsedCases, report);
  const judge = await prepareJudge(cases, options, report);
  let calls = 0;
  let stage = "";
  const session = new EvalSession({
    concurrency,
    repeat: 1,
    judge: judge?.decide,
    // The plan leaves room for every correction, but it cannot foresee rounds of tool calls.
    beforeCall() {
      if (calls >= maxCalls)
        fail(
          "aborted",
          `The ${maxCalls} calls ran out before the test ended.`,
          "Raise `maxCalls`.",
        );
      calls++;
    },
    onRun() {
      options.onProgress?.(calls, stage);
    },
  });
  await session.dryRun(file, cases, report);
  options.refuse(problems);

  const callsPerRun = file.draft.settings.maxRetries + 1;
  const inputs = inputsOf(file.draft, cases);
  const split = splitCases(cases, {
    seed,
    inputs,
    maxCalls,
    callsPerRun,
    exampleInputs: exampleInputs(file.draft),
  });
  const candidates = new Candidates(file, longestCase(cases), maxPromptTokens);
  const { current } = candidates;
  checkTokenCap(candidates);
  const pool = examplePool(candidates, inputs, split);
  if (pool.size === 0) explainNoExamples(whyNoExamples(inputs, split), candidates, options);
  const mostCalls = (split.searchRuns + testRunsFor(split.test.length)) * callsPerRun;
  options.onStart?.({
    examples: split.examples.flat().length,
    choose: split.choose.flat().length,
    test: split.test.flat().length,
    maxCalls: mostCalls,
    cost: estimateCost(file.connection?.price, () => candidates.maxTokens, mostCalls),
    hasJudge: judge !== undefined,
  });
  if ((await judge?.testOnLabels())?.status === "at-chance")
    options.note?.("The judge is no better than chance, so no change will be written.");

  const trials = new Trials(session, split.searchRuns);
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
  const { report: result, regressions } = await testWinner({ current, winner, split }, session);
  const tried = [...new Set([current, winner, ...trials.tried])];
  return { current, winner, tried, split, report: withJudge(result, judge?.report()), regressions };
}

/** The cases that may become examples, without those that the prompt already shows. */
function examplePool(candidates: Candidates, inputs: CaseInputs, split: Split): CaseInputs {
  const shown = new Set(
    exampleInputs(candidates.current.draft).map((input) => valueToJsonText(input)),
  );
  const pool = new Map<CheckedCase, Value>();
  for (const one of firstOfEach(split.examples)) {
    const input = inputs.get(one);
    if (!input || !canBeExample(one) || shown.has(valueToJsonText(input))) continue;
    if (candidates.hasRoomFor({ input, output: "" })) pool.set(one, input);
  }
  return pool;
}

function whyNoExamples(inputs: CaseInputs, split: Split): string {
  if (!firstOfEach(split.examples).some(canBeExample))
    return "An example shows only an input and a reply, and each case also has a history, info, an attachment or tool calls.";
  if (inputs.size === 0)
    return "An example shows only an input and a reply, and the cases differ in args that the prompt's input does not hold.";
  return "Each input is too long for an example under `maxPromptTokens`.";
}

/** Warns that only the format can be tuned, or throws if not even that can. */
function explainNoExamples(reason: string, candidates: Candidates, { note }: TuneOptions): void {
  const { current } = candidates;
  const isOther = (style: PromptStyle): boolean =>
    (candidates.make(style, []) ?? current) !== current;
  if (!stylesFor(current).some(isOther))
    fail(
      "invalid-case",
      `There is nothing to try, since no case can become an example and the output has no format to choose. ${reason}`,
      "No model was called. Edit the prompt by hand, and compare the versions with eval.",
    );
  note?.(`No case can become an example, so none is added. ${reason}`);
}

/** Runs the winner and the unchanged file on the test cases. */
async function testWinner(
  { current, winner, split }: Pick<Tuning, "current" | "winner" | "split">,
  session: EvalSession,
): Promise<Pick<Tuning, "report" | "regressions">> {
  const test = firstOfEach(split.test);
  // Examples make every request longer, so the longest case is the first that no longer fits.
  const longest = longestCase([...split.examples, ...split.choose].flat());
  const needsCheck = winner !== current && caseSize(longest) > caseSize(longestCase(test));
  const onLongest = needsCheck
    ? await checkForRegression(longest, { current, winner }, session)
    : [];
  const runTest = async (version: PromptCandidate): Promise<VersionRun> => ({
    version,
    // A request that cannot be made fails its case when it is run.
    dryRun: await session.dryRun(version, test, () => {}),
    runs: fillMissingRuns(await session.run(version, test), 1),
  });
  const old = await runTest(current);
  const evaluated = winner === current ? old : await runTest(winner);
  if (session.stopped)
    fail("model-failed", session.stopped, "The replies so far are in the cache, if it is on.");
  const report = buildReport({ cases: test, evaluated, old, repeat: 1 }, session);
  return { report, regressions: [...findRegressions(report), ...onLongest] };
}

/** Throws if the prompt exceeds the cap on tokens even without its own examples. */
function checkTokenCap(candidates: Candidates): void {
  const { current, maxTokens } = candidates;
  if (current.tokens <= maxTokens || candidates.make({ ...current.style, keepsOwn: false }, []))
    return;
  fail(
    "invalid-value",
    `The prompt already takes about ${current.tokens} tokens with its longest case, which is past the cap of ${maxTokens}.`,
    "Raise `maxPromptTokens`.",
  );
}
