// Distinguishes a failure that the request itself causes from one that a retry might cure.
import { describeCause, type ErrorCode, type PromptError } from "../../../core/errors.js";

/** The request could not be made, and never will be. */
const UNSENDABLE: readonly ErrorCode[] = ["over-budget", "unsupported-media", "native-unsupported"];

/** Bad request, content too large, unsupported media type, and unprocessable content. */
const REJECTED_REQUEST = [400, 413, 415, 422];

/** Some providers report an empty account or a wrong key with status 400. */
const ACCOUNT_PROBLEM = /credit balance|quota|usage limit|api.key/i;

/** "maximum context length" or "exceeds the context", but not "context deadline exceeded". */
const TOO_LONG =
  /context.(?:length|size|window)|(?:exceeds|fit) (?:the|its) context|(?:prompt|input) is too long/i;

/**
 * The HTTP status. A custom model throws its client's error, which has the status as a property or
 * at the start of its message.
 */
export function statusOf({ status, cause }: PromptError): number | undefined {
  const thrown = Object(cause);
  const candidates = [
    status,
    thrown.status,
    thrown.statusCode,
    Number(/^[45]\d\d\b/.exec(describeCause(cause))?.[0]),
  ];
  return candidates.find(Number.isInteger);
}

/**
 * Whether the same request would fail again, so that the failure counts against the prompt. When in
 * doubt, the answer is no: the case then has no score, and a verdict must hold whatever the score
 * would have been.
 */
export function isPermanent(error: PromptError): boolean {
  if (UNSENDABLE.includes(error.code)) return true;
  if (error.code !== "model-failed" || ACCOUNT_PROBLEM.test(error.message)) return false;
  const status = statusOf(error);
  if (status !== undefined && status >= 400 && status < 500)
    return REJECTED_REQUEST.includes(status);
  return TOO_LONG.test(`${error.providerCode} ${error.message}`);
}
