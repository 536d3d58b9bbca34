// Sends a request once.
import { abortable } from "../../core/abort.js";
import { readErrorBody, readNetworkError, retryAfterOf } from "../failure.js";
import type { Endpoint } from "./endpoint.js";
import { readTextChunks } from "./read-body.js";
import { ServerFailure } from "./server-failure.js";

const LONGEST_ERROR_BODY = 65_536;

export async function post(
  { url, headers, fetch }: Endpoint,
  body: string,
  signal: AbortSignal,
): Promise<Response> {
  // A redirect would carry the headers, and the prompt, to a host that they were not given for.
  const init = {
    method: "POST",
    headers: new Headers(headers),
    body,
    signal,
    redirect: "manual",
  } as const;
  let response: Response;
  try {
    response = await abortable((fetch ?? globalThis.fetch)(url, init), signal);
  } catch (thrown) {
    throw new ServerFailure({ ...readNetworkError(thrown), hasAnswered: false });
  }
  if (response.ok) return response;
  // A browser hides a redirect's status.
  const status = response.type === "opaqueredirect" ? 302 : response.status;
  const failure = readErrorBody((await readStartOfBody(response, signal)) || response.statusText);
  throw new ServerFailure({ ...failure, status, retryAfterMs: retryAfterOf(response.headers) });
}

async function readStartOfBody(response: Response, signal: AbortSignal): Promise<string> {
  let text = "";
  try {
    for await (const piece of readTextChunks(response, signal)) {
      text += piece;
      if (text.length > LONGEST_ERROR_BODY) break;
    }
  } catch {
    // The status says more than the fact that its body broke off.
  }
  return text;
}
