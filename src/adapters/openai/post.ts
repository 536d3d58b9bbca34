// Sends a request until the server accepts it, or the attempts run out.
import pRetry from "p-retry";
import { abortable } from "../../core/abort.js";
import { sleep } from "../../core/deadline.js";
import { readErrorBody, readThrown } from "../failure.js";
import type { Endpoint } from "./endpoint.js";
import { piecesOf } from "./read-body.js";
import { ServerFailure } from "./server-failure.js";

const FIRST_DELAY_MS = 500;
const LONGEST_ERROR_BODY = 65_536;

export function post(endpoint: Endpoint, body: object, signal: AbortSignal): Promise<Response> {
  const text = JSON.stringify(body);
  return pRetry(() => postOnce(endpoint, text, signal), {
    retries: endpoint.maxRetries,
    minTimeout: 0,
    async shouldRetry({ error, attemptNumber }) {
      if (signal.aborted || !(error instanceof ServerFailure && error.isTransient)) return false;
      const backoff = FIRST_DELAY_MS * 2 ** (attemptNumber - 1) * (1 - Math.random() / 4);
      await sleep(Math.min(error.waitMs || backoff, endpoint.maxRetryDelayMs), signal);
      return true;
    },
  });
}

async function postOnce({ url, headers, fetch }: Endpoint, body: string, signal: AbortSignal): Promise<Response> {
  // A redirect would carry the headers, and the prompt, to a host that they were not given for.
  const init = { method: "POST", headers: new Headers(headers), body, signal, redirect: "manual" } as const;
  let response: Response;
  try {
    response = await abortable((fetch ?? globalThis.fetch)(url, init), signal);
  } catch (thrown) {
    throw new ServerFailure({ ...readThrown(thrown), hasAnswered: false });
  }
  if (response.ok) return response;
  // A browser hides all of a redirect but the fact.
  const status = response.type === "opaqueredirect" ? 302 : response.status;
  const said = readErrorBody((await startOf(response, signal)) || response.statusText);
  throw new ServerFailure({ ...said, status }, requestedWait(response.headers));
}

async function startOf(response: Response, signal: AbortSignal): Promise<string> {
  let text = "";
  try {
    for await (const piece of piecesOf(response, signal)) {
      text += piece;
      if (text.length > LONGEST_ERROR_BODY) break;
    }
  } catch {
    // The status says more than the fact that its body broke off.
  }
  return text;
}

/** Azure gives milliseconds; the standard header holds seconds or a date. */
function requestedWait(headers: Headers): number {
  const standard = headers.get("retry-after") ?? "";
  const asked = Number(headers.get("retry-after-ms")) || Number(standard) * 1000 || Date.parse(standard) - Date.now();
  return Math.max(asked || 0, 0);
}
