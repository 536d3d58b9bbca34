import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Received {
  url: string;
  headers: IncomingMessage["headers"];
  body: any;
}

type Handler = (response: ServerResponse, request: Received, count: number) => unknown;

/** An HTTP server on loopback, which records its requests and stops after the test. */
export async function serve(handle: Handler) {
  const requests: Received[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => "");
    const received = {
      url: request.url ?? "",
      headers: request.headers,
      body: body && JSON.parse(body),
    };
    await handle(response, received, requests.push(received));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const stop = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(stop);
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { host, url: `http://${host}`, baseURL: `http://${host}/v1`, requests, stop };
}

/** Starts a stream of chat completion chunks, and leaves it open. */
export function sendDeltas(response: ServerResponse, ...deltas: object[]): ServerResponse {
  if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
  for (const delta of deltas)
    response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta }] })}\n\n`);
  return response;
}

/** Sends a whole streamed completion. */
export function complete(
  response: ServerResponse,
  reply: string | object[],
  finishReason = "stop",
): void {
  sendDeltas(
    response,
    ...(typeof reply === "string" ? [{ role: "assistant", content: reply }] : reply),
  );
  const last = [
    { choices: [{ index: 0, delta: {}, finish_reason: finishReason }] },
    { choices: [], usage: { prompt_tokens: 7, completion_tokens: 3 } },
  ];
  response.end(
    `${last.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`,
  );
}

export const callDelta = (id: string, name: string, input: string, index = 0) => ({
  tool_calls: [{ index, id, type: "function", function: { name, arguments: input } }],
});
