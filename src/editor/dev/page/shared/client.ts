// Calls the server, with the token of the page's own address.
import type { Failure, Routes, RunEvent, RunRequest } from "../../api.js";

export function serverUrl(path: string, query: Record<string, string> = {}): string {
  const token = new URLSearchParams(location.search).get("token") ?? "";
  return `${path}?${new URLSearchParams({ ...query, token })}`;
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

async function post(name: string, body: unknown, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(serverUrl(`/api/${name}`), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    signal,
  }).catch((cause) => {
    throw new Error("slotwise dev does not answer. Is it still running?", { cause });
  });
  if (response.ok) return response;
  const failure: Failure = await response.json();
  throw new Error(failure.error);
}

export async function call<Name extends keyof Routes>(
  name: Name,
  request: Routes[Name]["request"],
): Promise<Routes[Name]["response"]> {
  return (await post(name, request)).json();
}

export async function* streamRun(
  request: RunRequest,
  signal: AbortSignal,
): AsyncGenerator<RunEvent> {
  const { body } = await post("run", request, signal);
  if (!body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}
