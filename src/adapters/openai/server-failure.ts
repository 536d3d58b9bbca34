// The error that carries a failed request to the code that retries it or reports it.
import {
  isFetchTimeout,
  isRefusedSchema,
  type ProviderFailure,
  readErrorBody,
} from "../failure.js";

/** Such as `rate_limit_exceeded`, in a stream's error that has no status. */
const TRANSIENT_CODE = /rate_limit|overloaded|server_error|unavailable/i;

export class ServerFailure extends Error {
  readonly failure: ProviderFailure;

  constructor(failure: ProviderFailure) {
    super(failure.reason);
    this.failure = failure;
  }

  static fromBody(body: unknown): ServerFailure {
    return new ServerFailure(readErrorBody(body));
  }

  /** Whether the same request could succeed a little later. */
  get isTransient(): boolean {
    const { failure } = this;
    const { status, providerCode = "", hasAnswered } = failure;
    if (
      isFetchTimeout(failure) ||
      isRefusedSchema(failure) ||
      providerCode === "insufficient_quota"
    )
      return false;
    if (status !== undefined) return status === 408 || status === 429 || status >= 500;
    const isConnectionFailure = hasAnswered !== undefined;
    return isConnectionFailure || TRANSIENT_CODE.test(providerCode);
  }
}
