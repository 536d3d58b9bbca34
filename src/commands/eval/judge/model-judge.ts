// A model as judge: asks each question once, counts its calls, and is tested on the labels.

import { createHash } from "node:crypto";
import { fail } from "../../../core/errors.js";
import { withoutUndefined } from "../../../core/json.js";
import { totalUsage } from "../../../core/usage.js";
import { LoadLimits } from "../../../loader/load-limits.js";
import { parseJson } from "../../../loader/parse-json.js";
import { withValues } from "../../../project/project.js";
import { fromCode } from "../../../value/from-code.js";
import { child, toJson, type Value } from "../../../value/value.js";
import { valueToJsonText } from "../../../value/write-json.js";
import { totalCost } from "../../models/cost.js";
import type { CheckedCase } from "../cases/check.js";
import { type CaseRun, type ModelCallRecord, runCase } from "../run/run-case.js";
import type { PromptVersion } from "../run/session.js";
import { WorkerPool } from "../run/worker-pool.js";
import type { Judgement } from "../score/common.js";
import { functionScorer } from "../score/function-scorer.js";
import type { Judge } from "../score/scorer.js";
import type { Disagreement, JudgeAgreement, JudgeReport } from "../types.js";
import { sum } from "../verdict/statistics.js";
import { countDecisions, measureAgreement } from "./agreement.js";
import type { ParsedLabel } from "./labels.js";
import { questionFor } from "./question.js";

/** The judge's prompt on the judge's model. */
export interface JudgeVersion extends Pick<PromptVersion, "draft" | "connection"> {
  /** What reports call the model. */
  readonly model?: string;
  readonly isModelUnderTest: boolean;
}

export interface JudgeSetup {
  readonly version: JudgeVersion;
  readonly labels: readonly ParsedLabel[];
  /** The criteria that the cases ask about. */
  readonly criteria: readonly string[];
  readonly concurrency: number;
  readonly signal?: AbortSignal;
  /** Called once for each question, whether a case or a label asks it. */
  onJudgeAnswer?(question: Value, answer: JudgeAnswer): void;
}

/** The judge's decision, or why it gave none. */
export type JudgeAnswer = Judgement | Unanswered;

interface Unanswered {
  readonly pass: null;
  readonly reason: string;
  /** Whether the fault is not the question's, as when the server is down. */
  readonly isOutage: boolean;
}

/** A question runs like a case, for its retries, its cache and its record of calls. */
const ANY_ANSWER = { id: "judge", scorer: functionScorer(() => true, "judge", null) };

export class ModelJudge {
  readonly #setup: JudgeSetup;
  /** By a hash of the question. */
  readonly #answers = new Map<string, Promise<JudgeAnswer>>();
  readonly #calls: ModelCallRecord[] = [];
  /** The answers to the labels, in their order. */
  readonly #labelAnswers: JudgeAnswer[] = [];

  constructor(setup: JudgeSetup) {
    this.#setup = setup;
  }

  /** Answers a `$judge` check. */
  readonly decide: Judge = async (criterion, value, testCase) => {
    const { limits } = this.#setup.version.draft.settings;
    const judged = fromCode(value, { name: "The judged value", as: "sealed", limits });
    const answer = await this.#askOnce(questionFor(criterion, judged, testCase, limits));
    if (answer.pass === null) throw new Error(answer.reason);
    return answer;
  };

  /** About how many questions the labels and so many runs of these cases will make. */
  countQuestions(cases: readonly CheckedCase[], runs: number): number {
    return this.#setup.labels.length + runs * sum(cases.map(({ scorer }) => scorer.judged.length));
  }

  /** Asks the judge about every label. It throws if the judge's model is down. */
  async testOnLabels(): Promise<JudgeAgreement> {
    const { labels, concurrency } = this.#setup;
    const pool = new WorkerPool({
      concurrency: Math.min(concurrency, labels.length),
      sendsFirstAlone: true,
    });
    await pool.run(labels.entries(), async ([index, label]) => {
      const answer = await this.#askOnce(this.#questionOf(label));
      this.#labelAnswers[index] = answer;
      const isOutage = answer.pass === null && answer.isOutage;
      return { calledModel: true, failure: isOutage ? answer.reason : undefined };
    });
    const outages = this.#labelAnswers.filter((one) => one.pass === null && one.isOutage);
    const failure = outages.length === labels.length ? outages[0]?.reason : pool.stoppedBy;
    if (failure !== undefined)
      fail("model-failed", "The judge does not answer, so no case was run.", failure);
    return this.#agreement();
  }

  /** How the judge did on the labels, and all its calls so far. */
  report(): JudgeReport {
    const { version, labels, criteria } = this.#setup;
    const labelled = new Set(labels.map(({ criterion }) => criterion));
    const unlabelled = criteria.filter((criterion) => !labelled.has(criterion));
    const made = this.#calls.filter(({ isCached }) => !isCached);
    const costOf = (calls: readonly ModelCallRecord[]): number | null =>
      version.connection?.price
        ? totalCost(calls.flatMap(({ cost }) => (cost === undefined ? [] : [cost])))
        : null;
    return withoutUndefined({
      model: version.model,
      isModelUnderTest: version.isModelUnderTest || undefined,
      ...this.#agreement(),
      unlabelledCriteria: labels.length > 0 && unlabelled.length > 0 ? unlabelled : undefined,
      disagreements: this.#disagreements(),
      calls: { made: made.length, cached: this.#calls.length - made.length },
      usage: totalUsage(this.#calls.map(({ usage }) => usage)),
      cost: costOf(this.#calls),
      spent: costOf(made),
    });
  }

  #agreement(): JudgeAgreement {
    const decisions = this.#setup.labels.map(({ pass }, index) => ({
      person: pass,
      judge: this.#labelAnswers[index]?.pass ?? null,
    }));
    return measureAgreement(countDecisions(decisions));
  }

  #disagreements(): Disagreement[] {
    return this.#setup.labels.flatMap((label, index) => {
      const answer = this.#labelAnswers[index];
      if (!answer || answer.pass === label.pass) return [];
      const { id, criterion, pass: expected } = label;
      const question = this.#questionOf(label);
      const [input, value] = ["input", "value"].map((key) => child(question, key));
      return withoutUndefined({
        id,
        criterion,
        input: input && toJson(input),
        value: value ? toJson(value) : null,
        expected,
        got: answer.pass,
        reason: answer.reason,
      });
    });
  }

  #questionOf({ question }: ParsedLabel): Value {
    return parseJson({ text: question }, new LoadLimits(this.#setup.version.draft.settings.limits));
  }

  #askOnce(question: Value): Promise<JudgeAnswer> {
    const key = createHash("sha256").update(valueToJsonText(question)).digest("base64");
    const answer = this.#answers.get(key) ?? this.#ask(question);
    this.#answers.set(key, answer);
    return answer;
  }

  async #ask(input: Value): Promise<JudgeAnswer> {
    const { version, signal } = this.#setup;
    const context = { repeat: 0, signal, price: version.connection?.price };
    const run = await runCase(withValues(version.draft, { input }), ANY_ANSWER, context);
    this.#calls.push(...run.calls);
    const answer = answerOf(run);
    this.#setup.onJudgeAnswer?.(input, answer);
    return answer;
  }
}

function answerOf({ got, error, score }: CaseRun): JudgeAnswer {
  const { pass, reason } = Object(got);
  if (typeof pass === "boolean") return { pass, reason: typeof reason === "string" ? reason : "" };
  const why = error?.message ?? 'Its reply has no "pass".';
  return { pass: null, reason: why, isOutage: score === null };
}
