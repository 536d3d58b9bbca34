// What the page of `slotwise dev` and its server say to each other. The page imports this file, so
// it holds only types.
//
// Every request has the token in its query, as `?token=`. Besides the routes below:
//   GET /              the page, which is one file with its script and style inside
//   GET /report?id=    an HTML report, which the page shows in a sandboxed frame
//   GET /api/events    server-sent events, each with one `ServerEvent` as its data
//   POST /api/run      takes a `RunRequest`, and gives one `RunEvent` on each line. Closing the
//                      connection stops the run.
import type { JudgeAgreement } from "../../commands/eval/types.js";
import type { Json } from "../../core/json.js";
import type { Usage } from "../../core/model.js";
import type { Diagnostic } from "../../project/diagnostics.js";
import type { Explanation } from "../../render/explain.js";

/** Each is `POST /api/NAME`, with JSON both ways. Any status but 200 comes with a `Failure`. */
export interface Routes {
  project: { request: Record<string, never>; response: ProjectView };
  prompt: { request: PromptRequest; response: PromptView };
  "save-case": { request: SaveCaseRequest; response: SavedCase };
  changes: { request: { readonly ref: string }; response: ChangesView };
  /** The prompt's latest eval. The server keeps it, so that it survives a reload of the page. */
  eval: { request: PromptId; response: EvalState };
  /** Answers at once. An `eval` event follows each change of the state. */
  "start-eval": { request: StartEvalRequest; response: EvalState };
  "stop-eval": { request: PromptId; response: EvalState };
  label: { request: LabelRequest; response: LabelResult };
}

export interface Failure {
  readonly error: string;
}

/** `ready` opens each connection. `files` follows a change on disk. */
export type ServerEvent = { readonly type: "ready" | "files" | "eval" };

export interface PromptId {
  /** From the project's root, with forward slashes. */
  readonly file: string;
  /** The key path, in a file of several prompts. */
  readonly key?: string;
}

export interface ProjectView {
  /** The name of the project's folder. */
  readonly name: string;
  /** A file that does not load is listed too. */
  readonly prompts: readonly PromptId[];
  /** The names of the config's models. */
  readonly models: readonly string[];
  /** The config's default judge. */
  readonly judge?: string;
  /** Why the config cannot be read, if so. */
  readonly error?: string;
}

/** A prompt with the values of one request. `input` and `args` override the sample's. */
export interface PromptRequest extends PromptId {
  readonly sample?: string;
  /** As typed. Each text is read as the kind of its `FormField`. */
  readonly input?: string;
  readonly args?: Readonly<Record<string, string>>;
}

/** One control of a form. */
export interface FormField {
  readonly name: string;
  /** `json` is anything that is written as JSON, such as a list. */
  readonly kind: "text" | "number" | "boolean" | "choice" | "json";
  readonly choices?: readonly Json[];
  readonly description?: string;
  readonly isRequired: boolean;
  /** What the sample or the prompt's default gives, without anything that was typed. */
  readonly value?: Json;
}

/** What a prompt that loads offers. */
export interface PromptForm {
  readonly samples: readonly string[];
  readonly input: FormField;
  /** The declared arguments, and the placeholders that are not declared. */
  readonly args: readonly FormField[];
  /** The fields of an object output. Any other output has none. */
  readonly output: readonly FormField[];
  /** The model that it runs on by default. */
  readonly model?: string;
  /** Where a saved case goes. */
  readonly casesFile?: string;
  /** Whether the prompt has `.expect`, so that a case needs no `expect` of its own. */
  readonly hasCommonExpect?: boolean;
}

export interface PreviewView {
  readonly explanation: Explanation;
  /** What the budget left out, as sentences. */
  readonly cuts: readonly string[];
  readonly unfilled: readonly string[];
}

/** A mistake in the file or in the values is no `Failure`: it is one of the `diagnostics`. */
export interface PromptView {
  /** Absent where the file does not load. */
  readonly form?: PromptForm;
  /** Absent where no request can be made. */
  readonly preview?: PreviewView;
  readonly diagnostics: readonly Diagnostic[];
}

export interface RunRequest extends PromptRequest {
  /** By default the prompt's own. */
  readonly model?: string;
}

export interface RunResultView {
  /** The data, or the text where the prompt has no output. */
  readonly value: Json;
  /** Present where the model called tools instead of answering. */
  readonly toolCalls?: readonly { readonly name: string; readonly input: Json }[];
  readonly ms: number;
  readonly usage?: Usage;
  /** `null` where the price or the tokens are not known. */
  readonly cost: number | null;
}

/** A run ends with `done` or `error`. After `retry`, the text starts again. */
export type RunEvent =
  | { readonly type: "text"; readonly text: string }
  | { readonly type: "retry"; readonly reason: string }
  | { readonly type: "done"; readonly result: RunResultView }
  | { readonly type: "error"; readonly error: string };

export interface SaveCaseRequest extends PromptRequest {
  /** The corrected result, or only the fields of it that the case checks. */
  readonly expect?: Json;
}

export interface SavedCase {
  readonly file: string;
  /** What the user must still do, such as naming a new file with `.cases`. */
  readonly note?: string;
}

export interface ChangesView {
  /** The number of prompts that changed or could not be compared. */
  readonly changes: number;
  /** The id for `/report`. */
  readonly report: string;
}

export interface StartEvalRequest extends PromptId {
  readonly model?: string;
  readonly judge?: string;
  /** A git ref to compare with. */
  readonly against?: string;
  readonly limit?: number;
}

export type EvalState =
  | { readonly status: "idle" }
  /** `total` is 0 until the cases have been read. */
  | { readonly status: "running"; readonly finished: number; readonly total: number }
  | { readonly status: "stopped"; readonly finished: number; readonly total: number }
  | { readonly status: "failed"; readonly error: string }
  | {
      readonly status: "done";
      /** The id for `/report`. */
      readonly report: string;
      /** Present where a case has a `$judge`. */
      readonly labelling?: Labelling;
    };

export interface Labelling {
  /** Over the labels that the eval read, and those that were added since. */
  readonly agreement: JudgeAgreement;
  /** The judged values without a label, in an order that does not tell the judge's decisions. */
  readonly unlabelled: readonly JudgedValue[];
}

/** What the judge was asked. Its decision is left out, so that it cannot sway the person's. */
export interface JudgedValue {
  readonly id: string;
  readonly criterion: string;
  /** The rest of what the judge saw, by name: `input`, `args`, `info` and so on. */
  readonly context: Readonly<Record<string, Json>>;
  readonly value: Json;
}

export interface LabelRequest extends PromptId {
  readonly id: string;
  readonly pass: boolean;
}

/** No model is called: the judge's decision is the one from the eval. */
export interface LabelResult extends SavedCase {
  readonly judge: { readonly pass: boolean; readonly reason?: string };
  readonly labelling: Labelling;
}
