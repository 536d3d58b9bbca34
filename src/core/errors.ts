// `PromptError`, its codes, and the helpers that throw it or collect it.
import type { Message } from "./messages.js";
import type {
  CallRecord,
  PromptRecord,
  ResponseDetails,
  RunResult,
  Trimmed,
  Usage,
} from "./model.js";
import { formatLocation, lineText, locate, type Origin, type SourceLocation } from "./source.js";

/** What went wrong. The first four describe a model's reply. */
export type ErrorCode =
  | "no_payload"
  | "truncated"
  | "missing"
  | "invalid"
  | "aborted"
  | "async-rule"
  | "cache-miss"
  | "download-failed"
  | "duplicate-name"
  | "empty-prompt"
  | "file-not-found"
  | "file-unreadable"
  | "file-unwritable"
  | "foreign-file"
  | "git-failed"
  | "hook-failed"
  | "include-cycle"
  | "invalid-case"
  | "invalid-encoding"
  | "invalid-shape"
  | "invalid-value"
  | "key-path-not-found"
  | "limit-exceeded"
  | "mappings-after-spawn"
  | "mcp-failed"
  | "memory-failed"
  | "missing-argument"
  | "missing-model"
  | "model-failed"
  | "native-unsupported"
  | "needs-resolve"
  | "outside-root"
  | "over-budget"
  | "refused"
  | "rule-failed"
  | "syntax-error"
  | "template-failed"
  | "templates-disabled"
  | "timeout"
  | "tool-calls-pending"
  | "tool-failed"
  | "tool-not-called"
  | "unfilled-placeholder"
  | "unknown-format"
  | "unknown-key"
  | "unknown-prompt"
  | "unknown-type"
  | "unpaired-tool-call"
  | "unsupported-media"
  | "wrong-type";

/** One problem in a reply. `path` is like `items[0].name`, or empty for the whole reply. */
export interface Issue {
  readonly path: string;
  readonly message: string;
}

/** A reply that was not accepted. */
export interface FailedAttempt {
  readonly text: string;
  readonly code: ErrorCode;
  readonly issues: readonly Issue[];
}

/** What `new PromptError()` takes. */
export interface ErrorDetails {
  readonly code: ErrorCode;
  readonly problem: string;
  readonly fix: string;
  /** @internal */
  readonly origin?: Origin;
  readonly at?: SourceLocation;
  readonly issues?: readonly Issue[];
  readonly status?: number;
  readonly providerCode?: string;
  readonly retryAfterMs?: number;
  readonly cause?: unknown;
}

/** Every error that slotwise raises. The message holds the place, the cause and the fix. */
export class PromptError extends Error {
  override readonly name = "PromptError";
  readonly code: ErrorCode;
  readonly issues: readonly Issue[];
  /** The place in a prompt file, where there is one. */
  declare readonly at?: SourceLocation;
  /** The HTTP status, where a model's server refused the request. */
  declare readonly status?: number;
  /** The provider's own code, such as `context_length_exceeded`. */
  declare readonly providerCode?: string;
  /** How long the server asked to wait before another request. */
  declare readonly retryAfterMs?: number;
  /** After a failed run: which prompt it used. */
  declare prompt?: PromptRecord;
  /** After a failed run: each request to the model. */
  declare calls?: readonly CallRecord[];
  /** After a failed run: the sum over its requests. */
  declare usage?: Usage;
  /** After a failed run: what the budget left out. */
  declare trimmed?: readonly Trimmed[];
  /** What a hook threw when it was told of this failure. */
  declare hookError?: unknown;
  /** After a failed run: each reply that was not accepted. */
  declare attempts?: readonly FailedAttempt[];
  /** After a failed run: the conversation so far. */
  declare messages?: readonly Message[];
  /** The finished result, where only saving it to memory failed. */
  declare result?: RunResult<unknown>;
  readonly #details: ErrorDetails;
  #response: ResponseDetails = {};

  constructor(details: ErrorDetails) {
    const { code, problem, fix, issues = [], status, providerCode, retryAfterMs, cause } = details;
    const at = details.at ?? locate(details.origin);
    const place = at ? `${formatLocation(at)}: ` : "";
    super(`${place}${problem} ${fix}`, cause === undefined ? undefined : { cause });
    this.code = code;
    this.issues = issues;
    if (at) this.at = at;
    if (status !== undefined) this.status = status;
    if (providerCode !== undefined) this.providerCode = providerCode;
    if (retryAfterMs !== undefined) this.retryAfterMs = retryAfterMs;
    this.#details = details;
  }

  /** @internal The message without its place. */
  get summary(): string {
    return `${this.#details.problem} ${this.#details.fix}`;
  }

  /** @internal What the provider had said of its reply before it failed, such as its usage. */
  get response(): ResponseDetails {
    return this.#response;
  }

  /** @internal Sets `response`, which goes into the run's record of the failed request. */
  withResponse(response: ResponseDetails): this {
    this.#response = response;
    return this;
  }

  /** @internal */
  get origin(): Origin | undefined {
    return this.#details.origin;
  }

  /** @internal The text of the line that the error is on. */
  get sourceLine(): string | undefined {
    const source = this.#details.origin?.span?.source;
    return source && this.at && lineText(source, this.at.line);
  }

  /** @internal */
  withLocation(at: SourceLocation): PromptError {
    return errorFrom({ ...this.#details, at, origin: undefined });
  }

  /** @internal */
  withFix(fix: string): PromptError {
    return errorFrom({ ...this.#details, fix });
  }

  /** @internal This error, at `origin` unless it already has a place. */
  withOrigin(origin: Origin | undefined): PromptError {
    return this.at || !origin?.span ? this : errorFrom({ ...this.#details, origin });
  }
}

// This is outside the class because the bundler renames a class that refers to itself, and Node
// would then print "_PromptError".
const errorFrom = (details: ErrorDetails): PromptError => new PromptError(details);

/** Throws a `PromptError`. `problem` and `fix` are whole sentences. */
export function fail(code: ErrorCode, problem: string, fix: string, origin?: Origin): never {
  throw new PromptError({ code, problem, fix, origin });
}

/** Runs `work`, and gives a place to any error that has none. */
export function withErrorOrigin<T>(origin: Origin | undefined, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof PromptError ? error.withOrigin(origin) : error;
  }
}

/** Handles an error that need not stop the work. A load throws it, and `check` collects it. */
export type ErrorHandler = (error: PromptError) => void;

export const throwError: ErrorHandler = (error) => {
  throw error;
};

/** Runs `work`. If it throws a `PromptError`, reports that error and returns `undefined`. */
export function tryOrReport<T>(report: ErrorHandler, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof PromptError)) throw error;
    report(error);
    return undefined;
  }
}

/** What another library threw, as one sentence. */
export function describeCause(error: unknown): string {
  const message =
    typeof error === "object" && error !== null && "message" in error ? error.message : error;
  const code = error instanceof Error && "code" in error ? error.code : undefined;
  const text = String(message || code || "no reason was given").trim();
  return /[.!?]$/.test(text) ? text : `${text}.`;
}
