// Stands between a peer and the model: it keeps the replies on disk, and counts calls and tokens.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";

async function replyTo(body, { baseURL, id, cache }) {
  const file = join(cache, `${createHash("sha256").update(`${id}\n${body}`).digest("hex")}.json`);
  if (existsSync(file)) return JSON.parse(readFileSync(file, "utf8"));
  const headers = { "content-type": "application/json" };
  const response = await fetch(`${await baseURL()}/chat/completions`, {
    method: "POST",
    headers,
    body,
  });
  const reply = {
    status: response.status,
    type: response.headers.get("content-type"),
    body: await response.text(),
  };
  if (response.ok) writeFileSync(file, JSON.stringify(reply));
  return reply;
}

export async function startProxy(target) {
  mkdirSync(target.cache, { recursive: true });
  const totals = { calls: 0, inputTokens: 0, outputTokens: 0 };
  const server = createServer(async (request, response) => {
    const failure = (error) => ({ status: 502, type: "text/plain", body: String(error) });
    const { status, type, body } = await replyTo(await text(request), target).catch(failure);
    totals.calls++;
    totals.inputTokens += Number(/"prompt_tokens":\s*(\d+)/.exec(body)?.[1] ?? 0);
    totals.outputTokens += Number(/"completion_tokens":\s*(\d+)/.exec(body)?.[1] ?? 0);
    response.writeHead(status, { "content-type": type }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    totals,
    close: () => server.close(),
  };
}
