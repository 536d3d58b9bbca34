// Reads a provider's failure from a response or a network error, and picks the advice for it.
import { describeCause, PromptError } from "../core/errors.js";
import { isRecord, tryParseJson } from "../core/json.js";

/** A failed request, as far as it is understood. */
export interface ProviderFailure {
  readonly reason: string;
  readonly status?: number;
  readonly providerCode?: string;
  /** The parameter that the server blames, where it names one in a field of its own. */
  readonly parameter?: string;
  /** How long the server asks to wait before another request. */
  readonly retryAfterMs?: number;
  /** The code of the system's or of `fetch`'s own error, such as `ECONNREFUSED`. */
  readonly networkCode?: string;
  /** Whether the server had begun to answer. In a browser, nothing more is known of a failure. */
  readonly hasAnswered?: boolean;
}

const LONGEST_REASON = 600;
const UNREACHABLE_CODES = [
  "ECONNREFUSED",
  "ENOTFOUND",
  "EAI_AGAIN",
  "EHOSTUNREACH",
  "ENETUNREACH",
  "ETIMEDOUT",
  "UND_ERR_CONNECT_TIMEOUT",
];
/** Node's `fetch` gives up after 300 seconds of silence, whatever its caller's timeout. */
const FETCH_TIMEOUT_CODES = ["UND_ERR_HEADERS_TIMEOUT", "UND_ERR_BODY_TIMEOUT"];

export const isFetchTimeout = ({ networkCode = "" }: ProviderFailure): boolean =>
  FETCH_TIMEOUT_CODES.includes(networkCode);

/** Ollama answers a schema that it cannot compile with status 500, which looks like an outage. */
export const isRefusedSchema = ({ reason }: ProviderFailure): boolean =>
  /schema in format|required for format|response_format|output_config\.format|grammar/i.test(
    reason,
  );

/** Groq checks a model's tool call itself, and fails the request where it is malformed. */
export const isRejectedCall = ({ providerCode }: ProviderFailure): boolean =>
  providerCode === "tool_use_failed";

function isUnreachable({ networkCode, hasAnswered }: ProviderFailure): boolean {
  if (networkCode === undefined) return hasAnswered === false;
  return !hasAnswered && UNREACHABLE_CODES.includes(networkCode);
}

const isTooLong = ({ reason, providerCode }: ProviderFailure): boolean =>
  /context.(?:length|size|window)|prompt is too long/i.test(`${providerCode} ${reason}`);

const hasStatus =
  (...statuses: number[]) =>
  ({ status = 0 }: ProviderFailure): boolean =>
    statuses.includes(status);

/** The advice for each kind of failure. The first match is used. */
const FIXES: readonly (readonly [applies: (failure: ProviderFailure) => boolean, fix: string])[] = [
  [isUnreachable, "Check that the server is up at baseURL, and try again."],
  [
    isFetchTimeout,
    "Node's fetch waits at most 300 s for the next byte; pass a fetch of your own that waits longer.",
  ],
  [
    ({ reason }) => /v1\/responses|Responses API/i.test(reason),
    'Use the Responses API: fromAiSdk(openai("model-name")), from "slotwise/ai-sdk" and "@ai-sdk/openai".',
  ],
  [isRefusedSchema, "Simplify the shape, or turn native off; the reply is checked either way."],
  [isTooLong, "Shorten the prompt, or let budget() trim it."],
  [hasStatus(401, 403), "Check the key (`apiKey`); none is sent to a base URL unless it is given."],
  [hasStatus(404), "Check the model's name, and that baseURL ends in the API's root, often /v1."],
  [
    hasStatus(301, 302, 303, 307, 308),
    "Redirects are not followed; give the final address as baseURL.",
  ],
  [hasStatus(400, 413, 422), "Change the request as the server asks."],
  [hasStatus(402, 429), "Check your quota and rate limits, and try again later."],
  [
    ({ networkCode = "" }) => /CERT|TLS|SSL|SIGNATURE/.test(networkCode),
    "Check baseURL's scheme and certificate.",
  ],
];

export function shortReason(failure: ProviderFailure): string {
  const reason = failure.reason.replace(/\s+/g, " ");
  return reason.length > LONGEST_REASON ? `${reason.slice(0, LONGEST_REASON)}...` : reason;
}

export function requestError(
  server: string,
  failure: ProviderFailure,
  cause?: unknown,
): PromptError {
  const { status, providerCode, retryAfterMs } = failure;
  const reason = shortReason(failure);
  const wait =
    retryAfterMs === undefined ? "" : ` It asks for a wait of ${Math.ceil(retryAfterMs / 1000)} s.`;
  return new PromptError({
    code: isFetchTimeout(failure) ? "timeout" : "model-failed",
    problem: `The request to ${server} failed: ${describeCause(status ? `${status} ${reason}` : reason)}${wait}`,
    fix:
      FIXES.find(([applies]) => applies(failure))?.[1] ??
      "Try again; the server's log may say more.",
    status,
    providerCode,
    retryAfterMs,
    cause,
  });
}

/** Azure gives milliseconds; the standard header holds seconds or a date. */
export function retryAfterOf(headers: Headers): number | undefined {
  const standard = headers.get("retry-after") ?? "";
  const asked =
    Number(headers.get("retry-after-ms")) ||
    Number(standard) * 1000 ||
    Date.parse(standard) - Date.now();
  return asked > 0 ? asked : undefined;
}

const isErrorStatus = (status: number): boolean => status >= 400 && status < 600;

/** Reads `{ error }`, a list of those, `{ message }`, `{ detail }` or plain text. */
export function readErrorBody(body: unknown): ProviderFailure {
  const parsed = typeof body === "string" ? (tryParseJson(body.trim()) ?? body) : body;
  const outer = Array.isArray(parsed) ? parsed[0] : parsed;
  const error = isRecord(outer) && isRecord(outer.error) ? outer.error : outer;
  if (!isRecord(error)) return { reason: String(error ?? "").trim() || "no reason was given" };
  const message = error.message ?? error.detail ?? error.error ?? error;
  // OpenRouter's own message is only "Provider returned error".
  const upstream =
    isRecord(error.metadata) && typeof error.metadata.raw === "string"
      ? ` ${error.metadata.raw}`
      : "";
  const names = [error.code, error.status, error.type, error.error_type];
  return {
    reason: (typeof message === "string" ? message : JSON.stringify(message)) + upstream,
    providerCode: names.find(
      (name): name is string => typeof name === "string" && name !== "" && name !== "error",
    ),
    // An error inside a stream has its status in the body, since the response began with 200.
    status: [error.code, error.status, error.status_code].map(Number).find(isErrorStatus),
    parameter: typeof error.param === "string" && error.param !== "" ? error.param : undefined,
  };
}

/** `fetch` says only "fetch failed" or "terminated"; the reason is at the end of its causes. */
export function readNetworkError(thrown: unknown): ProviderFailure {
  const chain = new Set([thrown]);
  for (const link of chain)
    if (link instanceof Error && link.cause instanceof Error) chain.add(link.cause);
  const codes = [...chain].map((link) => Object(link).code);
  return {
    reason: describeCause([...chain].at(-1)),
    networkCode: codes.findLast((code) => typeof code === "string"),
  };
}

export const describeUnfinishedReply = (finishReason: string | undefined): string =>
  finishReason === undefined
    ? "its stream ended before the reply did"
    : `it gave the finish reason "${finishReason}", so the reply may be incomplete`;
