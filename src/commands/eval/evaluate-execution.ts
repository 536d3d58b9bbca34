// `evaluate()`, whose prompt and cases come from code. For files, see evaluate-project.ts.

import type { Execution } from "../../agent/execution.js";
import { fail, type PromptError, tryOrReport } from "../../core/errors.js";
import { excerpt } from "../../core/json.js";
import type { Model } from "../../core/model.js";
import { checkCount, checkOptions } from "../../core/options.js";
import { chosenModel, withModel } from "../../render/chosen-model.js";
import type { Draft } from "../../render/draft.js";
import { promptRecordOf } from "../../render/prompt-record.js";
import { conversationOf } from "../../render/turns.js";
import { resolveDraft } from "../../run/resolve.js";
import { mergedValue } from "../../slots/layer.js";
import { fromCode } from "../../value/from-code.js";
import { toJson } from "../../value/value.js";
import { commonExpectOf } from "./cases/case.js";
import { throwCaseErrors } from "./cases/check.js";
import { caseFromCode } from "./cases/from-code.js";
import { codeJudge } from "./judge/from-code.js";
import { runEvaluation } from "./pipeline.js";
import { requireModel } from "./run/run-case.js";
import type { PromptVersion } from "./run/session.js";
import type { Case, EvalReport, Label } from "./types.js";

/** What `score()` returns: a score from 0 to 1 or a pass, with a reason if you like. */
export type ScoreResult =
  number | boolean | { readonly score: number | boolean; readonly reason?: string };

/** What `evaluate()` takes. */
export interface EvaluateOptions<T = unknown, C extends Case = Case> {
  /** Another version of the prompt, or the same one on another model, to compare with. */
  readonly against?: Execution<unknown, object, unknown>;
  /** What is expected of every case, besides its own `expect`. The default is a file's `.expect`. */
  readonly expect?: unknown;
  /**
   * Replaces the built-in scoring. It gives a number from 0 to 1, or whether the case passed,
   * alone or with a reason. If it throws, that case has `failed`, and the others go on.
   */
  readonly score?: (data: T, testCase: C) => ScoreResult | Promise<ScoreResult>;
  /** The model that decides `$judge` criteria. There is no default. */
  readonly judge?: Model;
  /** Replaces the judge's own prompt. Its output needs a `pass` that is true or false. */
  readonly judgePrompt?: Execution<unknown, object, unknown>;
  /**
   * A person's decisions, to test the judge on: a list, or the path of a JSON Lines file. The
   * default is a file's `.labels`.
   */
  readonly labels?: string | readonly Label[];
  /** How often each case is run. The default is 1. */
  readonly repeat?: number;
  /** How many requests are in flight at once. The default is 4. */
  readonly concurrency?: number;
  readonly signal?: AbortSignal;
}

/**
 * Runs an execution on each case, and scores the results. Nothing is sent until every case is
 * valid.
 */
export async function evaluate<T, Args, Missing, C extends Case>(
  execution: Execution<T, Args, Missing>,
  cases: Iterable<C>,
  options: EvaluateOptions<T, C> = {},
): Promise<EvalReport> {
  checkOptions(
    options,
    [
      "against",
      "expect",
      "score",
      "judge",
      "judgePrompt",
      "labels",
      "repeat",
      "concurrency",
      "signal",
    ],
    "evaluate()",
  );
  const { against, score, repeat = 1, concurrency = 4, signal } = options;
  checkCount(repeat, "repeat", 1);
  checkCount(concurrency, "concurrency", 1);
  if (repeat === Infinity)
    fail("invalid-value", "repeat is Infinity.", "Give a whole number of at least 1.");
  if (score !== undefined && typeof score !== "function")
    fail(
      "invalid-value",
      `score is ${excerpt(score)}.`,
      "Pass a function of the data and the case.",
    );
  if (score && options.expect !== undefined)
    fail(
      "invalid-value",
      "score replaces all built-in scoring, so expect would have no effect.",
      "Leave out one of them.",
    );
  if (typeof cases === "string" || typeof cases?.[Symbol.iterator] !== "function")
    fail(
      "invalid-case",
      `The cases are ${excerpt(cases)}.`,
      "Pass a list of { id, input, args, expect }.",
    );

  const version = await toVersion(execution, "prompt", undefined, signal);
  const other =
    against && (await toVersion(against, "against", version.draft.settings.model, signal));
  const problems: PromptError[] = [];
  const report = (problem: PromptError): void => void problems.push(problem);
  const { draft } = version;
  const commonExpect =
    options.expect === undefined
      ? commonExpectOf(draft)
      : {
          value: toJson(
            fromCode(options.expect, {
              name: "expect",
              as: "sealed",
              limits: draft.settings.limits,
            }),
          ),
        };
  const judgeSource = codeJudge(draft, {
    ...options,
    judgePrompt: options.judgePrompt && draftOf(options.judgePrompt, "judgePrompt"),
  });
  const unusedKeys = new Set<string>();
  const parsedCases = [...cases].flatMap((one, index) => {
    const scoreCase = score && ((data: unknown) => score(data as T, one));
    const context = { draft, commonExpect, score: scoreCase, unusedKeys };
    return tryOrReport(report, () => caseFromCode(one, index + 1, context)) ?? [];
  });
  const result = await runEvaluation(version, parsedCases, {
    against: other,
    repeat,
    concurrency: Math.min(concurrency, parsedCases.length * repeat),
    signal,
    judgeSource,
    refuse: (more) => throwCaseErrors([...problems, ...more]),
  });
  return { ...result, ...(unusedKeys.size > 0 && { unusedKeys: [...unusedKeys] }) };
}

function draftOf(execution: unknown, name: string): Draft {
  return (
    (execution as { draft?: Draft } | undefined)?.draft ??
    fail("invalid-value", `${name} is not an Execution.`, "Pass one, such as agent.load(file).")
  );
}

async function toVersion(
  execution: unknown,
  role: string,
  defaultModel: Model | undefined,
  signal: AbortSignal | undefined,
): Promise<PromptVersion> {
  const given = draftOf(execution, `The ${role} to evaluate`);
  const draft = withModel(given, chosenModel(given) ?? defaultModel ?? requireModel(given));
  const conversation = conversationOf(draft);
  if (conversation && conversation.options.record !== false)
    fail(
      "invalid-value",
      "Each case would be added to the execution's conversation, and so to the cases after it.",
      "Pass memory(store, { id, record: false }).",
    );
  const name = promptRecordOf(draft).name ?? role;
  // Downloads are fetched once for all cases. A registry's prompt may need each case's args, so a
  // draft that has one is resolved for each case instead.
  return {
    name,
    draft: mergedValue(draft.layers, "prompt") ? draft : await resolveDraft(draft, signal),
  };
}
