// A failure on its way from where it is seen to where it is retried or reported.
import { type Failure, isRefusedSchema, isSilence, readErrorBody } from "../failure.js";

export class ServerFailure extends Error {
  readonly failure: Failure;
  /** How long the server asks to be left alone. */
  readonly waitMs: number;

  constructor(failure: Failure, waitMs = 0) {
    super(failure.reason);
    this.failure = failure;
    this.waitMs = waitMs;
  }

  static fromBody(body: unknown): ServerFailure {
    return new ServerFailure(readErrorBody(body));
  }

  /** Whether the same request could succeed a little later. */
  get isTransient(): boolean {
    const { failure } = this;
    const { status, providerCode } = failure;
    if (isSilence(failure) || isRefusedSchema(failure) || providerCode === "insufficient_quota") return false;
    return status === undefined || status === 408 || status === 429 || status >= 500;
  }
}
