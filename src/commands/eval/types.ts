// What an evaluation takes and gives. The report is plain data, and is also its stored JSON.
import type { Issue } from "../../core/errors.js";
import type { Json } from "../../core/json.js";
import type { PromptRecord, Trimmed, Usage } from "../../core/model.js";

/** One request, and what its result should be. */
export interface Case {
  /** By default its place in the list, counted from 1. */
  readonly id?: string | number;
  readonly input?: unknown;
  readonly args?: Readonly<Record<string, unknown>>;
  /** As for `info()`. */
  readonly info?: unknown;
  /** Earlier messages, as for `chatHistory()`. */
  readonly chat_history?: unknown;
  /** Media, as for `attachment()`. */
  readonly attachment?: unknown;
  /** By a tool's name, what it answers to each call. It replaces the tool's own `run`. */
  readonly tool_results?: Readonly<Record<string, unknown>>;
  /** The fields to check or, without an object output, the whole value. */
  readonly expect?: unknown;
}

/**
 * `unreadable` is a refused reply, which scores 0. `failed` is no reply, a judge that could not
 * answer, or a `score()` that threw. It scores 0 where a retry would fail too, as when the request
 * is too long, and else has no score.
 */
export type Outcome = "passed" | "wrong" | "unreadable" | "failed";

/** `unclear` means that chance, or the cases without a score, could explain the difference. */
export type Verdict = "better" | "worse" | "unclear";

/** The two ends of a 95% interval. */
export type Interval = readonly [low: number, high: number];

/** How one check of a case went. */
export interface CheckResult {
  /** The path of the field that it is about; empty for the whole result and for tool calls. */
  readonly field: string;
  /** What a matcher asks for, such as `has at most 80 words`. A plain value has none. */
  readonly criterion?: string;
  /** From 0 to 1. It passed where this is 1. */
  readonly score: number;
  /** Why it failed. A judge also says why it passed. */
  readonly reason?: string;
}

/** How the cases did on one criterion. */
export interface CriterionScore {
  /** As in a case's `checks`. */
  readonly field: string;
  readonly criterion: string;
  /** The mean of its scores. */
  readonly score: number;
  /** How many cases have it. */
  readonly cases: number;
}

/** How one case went. With repeats, the scores are means and the rest is the worst repeat's. */
export interface CaseResult {
  readonly id: string | number;
  readonly outcome: Outcome;
  /** From 0 to 1; `null` where the case failed and a retry might succeed. */
  readonly score: number | null;
  readonly input?: Json;
  readonly args?: Json;
  readonly info?: Json;
  /** The case's earlier messages, without the bytes of any media. */
  readonly chatHistory?: Json;
  readonly toolResults?: Json;
  readonly expected: Json;
  /** The result's data; `null` where there is none. */
  readonly got: Json;
  /** The score of each field that the case expects. Empty without an object output. */
  readonly fields: Readonly<Record<string, number>>;
  /** Each criterion, and each plain value that was not met. Absent where there are none. */
  readonly checks?: readonly CheckResult[];
  /** The reason that `score()` gave, if any. */
  readonly reason?: string;
  /** The tool calls that the run made, if any. */
  readonly toolCalls?: readonly { readonly name: string; readonly input: Json }[];
  /** Why it is `unreadable` or `failed`, with any last reply and what was wrong with it. */
  readonly error?: {
    readonly code: string;
    readonly message: string;
    readonly reply?: string;
    readonly issues?: readonly Issue[];
  };
  /** What the prompt's budget cut from the request, if anything. */
  readonly trimmed?: readonly Trimmed[];
}

/** How well one choice was told from the others. */
export interface ChoiceScore {
  readonly choice: string | number | boolean;
  /** How many cases expect it. */
  readonly cases: number;
  /** The share of the cases that got it which expect it; `null` where none got it. */
  readonly precision: number | null;
  /** The share of the cases that expect it which got it; `null` where none expects it. */
  readonly recall: number | null;
  readonly f1: number;
}

/** Which choices were given where each was expected. */
export interface Confusion {
  /** The field's name; empty where the whole output is a choice. */
  readonly field: string;
  /** The choices that occur, in the shape's order. `null` is no value, or an unreadable reply. */
  readonly choices: readonly (string | number | boolean | null)[];
  /** `counts[expected][got]`, by the places in `choices`. */
  readonly counts: readonly (readonly number[])[];
  /** One for each of `choices` but `null`. A stored report may lack it. */
  readonly scores?: readonly ChoiceScore[];
}

/** Requests that went to the model, and those that the cache answered. */
export interface CallCounts {
  readonly made: number;
  readonly cached: number;
}

/**
 * How one version of a prompt did. Scores, rates and `confusion` cover the cases that have a score;
 * in a comparison, those that have one in both versions. Scores and rates run from 0 to 1.
 */
export interface Measurement {
  /** What reports call this version: its name, its file, or a git ref. */
  readonly prompt: string;
  /** The `version` and `hash` that a run's result has under `prompt`. */
  readonly version?: PromptRecord["version"];
  readonly hash?: string;
  /** Where a command chose the model: its name in the config or on its server, or its file. */
  readonly model?: string;
  /** Of all cases. */
  readonly outcomes: Readonly<Record<Outcome, number>>;
  /** The number of cases whose request the prompt's budget cut. Absent where there are none. */
  readonly trimmedCases?: number;
  /** The mean of the cases' scores; 0 where none has one. */
  readonly score: number;
  readonly passRate: number;
  readonly fields: Readonly<Record<string, number>>;
  /** Absent where no case has a matcher. */
  readonly criteria?: readonly CriterionScore[];
  readonly confusion: readonly Confusion[];
  /**
   * Includes cached replies. In a comparison, it covers the cases that failed in neither version.
   */
  readonly usage: Usage;
  /** What the tokens of `usage` cost. It is `null` where the price or the tokens are not known. */
  readonly cost: number | null;
  /** What 1,000 cases like those that got a reply would cost, each run once. */
  readonly costPer1000Cases: number | null;
  /** The time of one request. Cached ones do not count, so it is `null` where all were cached. */
  readonly time: { readonly medianMs: number; readonly p95Ms: number } | null;
  /** The first case's request, as text. */
  readonly request: readonly { readonly role: string; readonly content: string }[];
  /** Its options, and its `tools` and `responseFormat` where it has them. */
  readonly settings: Readonly<Record<string, Json>>;
  /** One for each case, in the cases' order. */
  readonly rows: readonly CaseResult[];
}

/** The `setting` in `untested` that stands for the prompt's model. */
export const MODEL_SETTING = "options.model";

/** The other version's measurement, and how the evaluated one compares with it. */
export interface Comparison extends Measurement {
  /** The number of cases that both versions have a score for. */
  readonly compared: number;
  /**
   * Present where some compared cases have the same request, and so count as one in the test:
   * the number of different requests, and of those whose score differs between the versions.
   */
  readonly distinct?: { readonly requests: number; readonly differing: number };
  /** The ids of the cases on which the evaluated version scores higher than this one. */
  readonly better: readonly (string | number)[];
  /** The ids of those on which it scores lower. */
  readonly worse: readonly (string | number)[];
  /** The evaluated version's score less this one's, on the compared cases. */
  readonly difference: number;
  /** Of the difference, by Bonett and Price. */
  readonly interval: Interval;
  /** Of this version's pass rate, by Wilson. */
  readonly passInterval: Interval;
  /** Of a two-sided sign-flip test. It cannot be below 0.05 unless six or more cases differ. */
  readonly p: number;
  /** Of a clear verdict where cases have no score: `p` if they had all gone against it. */
  readonly worstCaseP?: number;
  /** Where several prompts were compared in one run: their number, and `p` by Holm's method. */
  readonly corrected?: { readonly comparisons: number; readonly p: number };
  readonly verdict: Verdict;
  /**
   * Why the verdict is `unclear` although `p` is below 0.05. `missing-scores`: the cases without a
   * score could overturn it. `repeated-cases`: counting every copy of a case reverses the change.
   * `many-comparisons`: the corrected p is not below 0.05. `judge-at-chance`: the judge is no
   * better than chance.
   */
  readonly reason?: "missing-scores" | "repeated-cases" | "many-comparisons" | "judge-at-chance";
  /** Settings that differ between the two files, but that a flag replaced in both. */
  readonly untested?: readonly { readonly setting: string; readonly flag: string }[];
}

/** A person's decision on whether a value meets a criterion, with the data of the value's case. */
export interface Label extends Case {
  readonly v: 1;
  readonly criterion: string;
  readonly value: unknown;
  readonly pass: boolean;
}

/**
 * `unchecked`: there are fewer than 20 labels, or they are all the same. `at-chance`: the labels do
 * not show the judge to be better than chance, so its scores give no verdict.
 */
export type JudgeStatus = "unchecked" | "above-chance" | "at-chance";

/** How a judge did on the labels. A figure is `null` where the labels cannot give it. */
export interface JudgeAgreement {
  readonly status: JudgeStatus;
  /** The number of different labels. */
  readonly labels: number;
  /** The share of the labels that the judge decided as the person did. */
  readonly agreement: number | null;
  /** That share among the labels that pass. */
  readonly sensitivity: number | null;
  /** That share among the labels that fail. */
  readonly specificity: number | null;
  /** Cohen's kappa, which is 0 for chance and 1 for full agreement. */
  readonly kappa: number | null;
  /** Of kappa, by Fleiss, Cohen and Everitt. */
  readonly interval: Interval | null;
}

/** A label that the judge decided the other way, or did not answer. */
export interface Disagreement {
  /** The label's id, or its place among the labels. */
  readonly id: string | number;
  readonly criterion: string;
  readonly input?: Json;
  readonly value: Json;
  /** The person's decision. */
  readonly expected: boolean;
  /** The judge's; `null` where it gave none. */
  readonly got: boolean | null;
  /** The judge's reason, or why it gave no answer. */
  readonly reason: string;
}

/** How far the judge can be trusted, and what it took. No other figure counts its requests. */
export interface JudgeReport extends JudgeAgreement {
  readonly model?: string;
  /** Present where the judge is the model that is being evaluated. */
  readonly isModelUnderTest?: true;
  /** Where there are labels: the criteria of the cases that no label is about, if any. */
  readonly unlabelledCriteria?: readonly string[];
  readonly disagreements: readonly Disagreement[];
  /** For the labels and for both versions together. */
  readonly calls: CallCounts;
  /** Includes cached replies. */
  readonly usage: Usage;
  /** What the tokens of `usage` cost; `null` where the price or the tokens are not known. */
  readonly cost: number | null;
  /** What the requests in `calls.made` cost; `null` where that is not known. */
  readonly spent: number | null;
}

/** What `evaluate()` gives. */
export interface EvalReport extends Measurement {
  readonly v: 1;
  /** The number of cases. */
  readonly cases: number;
  /** Present where only some of the cases were run: of how many, and the seed that drew them. */
  readonly part?: { readonly of: number; readonly seed?: number };
  /** The keys of cases from code that had no effect, if any. */
  readonly unusedKeys?: readonly string[];
  readonly repeat: number;
  /** The number of a spreadsheet's expected cells that were empty, and so not scored, if any. */
  readonly emptyCells?: number;
  /** Of the pass rate, by Wilson. Copies of a case do not narrow it. */
  readonly interval: Interval;
  /** Of both versions together. */
  readonly calls: CallCounts;
  /** What the requests in `calls.made` cost; `null` where that is not known. */
  readonly spent: number | null;
  /** Why the run ended early, if it did. The cases that were left are `failed`. */
  readonly stopped?: string;
  /** Present where a case has a `$judge`. */
  readonly judge?: JudgeReport;
  readonly against?: Comparison;
}
