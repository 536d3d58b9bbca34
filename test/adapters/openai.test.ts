import { once } from "node:events";
import { inspect } from "node:util";
import { createAgent, field, tool } from "slotwise";
import { openaiCompatible } from "slotwise/openai";
import { afterEach, describe, expect, test, vi } from "vitest";
import { collect, rejectionOf } from "../support/helpers.js";
import { callDelta, complete, sendDeltas, serve } from "../support/server.js";

afterEach(() => vi.unstubAllEnvs());

async function connected(handle: Parameters<typeof serve>[0], options = {}) {
  const server = await serve(handle);
  const model = openaiCompatible({
    baseURL: server.baseURL,
    model: "m",
    maxRetryDelayMs: 5,
    ...options,
  });
  return { ...server, agent: createAgent({ model }) };
}

test("the preview is the request, and a bad reply is corrected on the next attempt", async () => {
  const replies = ['{"severity": "P9", "reason": "x"}', '{"severity": "P1", "reason": "x"}'];
  const { agent, requests } = await connected((response, _, count) =>
    complete(response, replies[count - 1]!),
  );
  const draft = agent
    .loadYamlPrompt("prompts/triage.yaml")
    .args({ plan: "team" })
    .input("Help.")
    .options({ maxTokens: 9 })
    .metadata({ tenant: "t" });
  expect(await draft.run()).toMatchObject({
    data: { severity: "P1" },
    attempts: 2,
    usage: { inputTokens: 14, outputTokens: 6 },
  });
  expect(requests[0]).toMatchObject({ url: "/v1/chat/completions" });
  expect(requests[0]!.body).toEqual({
    model: "m",
    messages: draft.getMessages(),
    max_tokens: 9,
    stream: true,
    stream_options: { include_usage: true },
  });
  expect(requests[1]!.body.messages.at(-1).content).toContain("severity: must be one of");
});

test("one loaded file serves 200 concurrent requests without mixing them", async () => {
  const waiting: (() => void)[] = [];
  const { agent } = await connected((response, { body }) => {
    const reason = body.messages[1].content.match(/(?:plan|ticket)-\d+/g).join();
    if (waiting.push(() => complete(response, JSON.stringify({ severity: "P2", reason }))) === 200)
      for (const answer of waiting.reverse()) answer();
  });
  const triage = agent.loadYamlPrompt<{ reason: string }>("prompts/triage.yaml");
  const numbers = Array.from({ length: 200 }, (_, index) => index);
  const results = await Promise.all(
    numbers.map((n) =>
      triage
        .args({ plan: `plan-${n}` })
        .input(`ticket-${n}`)
        .start(),
    ),
  );
  expect(results.map(({ reason }) => reason)).toEqual(numbers.map((n) => `plan-${n},ticket-${n}`));
});

describe("failures", () => {
  const status =
    (code: number, headers = {}) =>
    (response: any) =>
      response.writeHead(code, headers).end('{"error": {"message": "why"}}');
  test.each<[string, (response: any) => unknown, string, string, number]>([
    [
      "a stream that ends early",
      (response) => sendDeltas(response, { content: "half" }).end(),
      "model-failed",
      "ended before",
      1,
    ],
    [
      "a cut connection",
      (response) =>
        sendDeltas(response, { content: "half" }).write(":\n\n", () => response.destroy()),
      "model-failed",
      "failed",
      1,
    ],
    [
      "an HTML page",
      (response) =>
        response.writeHead(200, { "content-type": "text/html" }).end("<html>Log in</html>"),
      "model-failed",
      "text/html",
      1,
    ],
    [
      "an error in the stream",
      (response) => sendDeltas(response).end('data: {"error": {"message": "overloaded"}}\n\n'),
      "model-failed",
      "overloaded",
      1,
    ],
    ["a refusal", (response) => complete(response, [{ refusal: "No." }]), "refused", "No.", 1],
    [
      "the token limit",
      (response) => complete(response, "half", "length"),
      "truncated",
      "token limit",
      1,
    ],
    ["status 400", status(400), "model-failed", "400 why", 1],
    ["status 404", status(404), "model-failed", "/v1", 1],
    [
      "status 429, which asks for an hour",
      status(429, { "retry-after": "3600" }),
      "model-failed",
      "429",
      3,
    ],
    ["status 503", status(503), "model-failed", "503", 3],
  ])("%s", async (_name, handle, code, words, count) => {
    const { agent, requests } = await connected(handle);
    expect(await rejectionOf(agent.input("x").start())).toMatchObject({
      code,
      message: expect.stringContaining(words),
    });
    expect(requests).toHaveLength(count);
  });

  test("a retry succeeds once the server does", async () => {
    const { agent } = await connected((response, _, count) =>
      count < 3 ? status(count === 1 ? 429 : 500)(response) : complete(response, "ok"),
    );
    expect(await agent.input("x").run()).toMatchObject({ data: "ok", attempts: 1 });
  });

  test("a server that is down is named", async () => {
    const { agent, stop, url } = await connected(() => {});
    stop();
    expect((await rejectionOf(agent.input("x").start())).message).toMatch(
      new RegExp(`${url}.*ECONNREFUSED`),
    );
  });

  test("the timeout covers the body", async () => {
    const { agent } = await connected((response) => sendDeltas(response, { content: "half" }), {
      timeoutMs: 200,
    });
    expect((await rejectionOf(agent.input("x").start())).code).toBe("timeout");
  });

  test.each<[string, (response: any) => unknown]>([
    ["in the body", (response) => sendDeltas(response, { content: "half" })],
    ["in the wait before a retry", status(429, { "retry-after": "3600" })],
  ])("an abort %s is an error", async (_name, handle) => {
    const controller = new AbortController();
    const { agent } = await connected(
      (response) => {
        handle(response);
        setTimeout(() => controller.abort(), 50);
      },
      {
        maxRetryDelayMs: 3_600_000,
      },
    );
    expect((await rejectionOf(agent.input("x").start({ signal: controller.signal }))).code).toBe(
      "aborted",
    );
  });

  test("leaving the loop closes the connection", async () => {
    let closed: Promise<unknown> | undefined;
    const { agent } = await connected((response) => {
      closed = once(response, "close");
      sendDeltas(response, { content: "half" });
    });
    for await (const _event of agent.input("x").stream()) break;
    await expect(closed).resolves.toEqual([]);
  });
});

describe("the key", () => {
  test("from the environment never goes to a baseURL", async () => {
    for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"])
      vi.stubEnv(`OPENAI_${name}`, "ambient");
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Token: ambient");
    const { agent, requests } = await connected((response) => complete(response, "ok"));
    await agent.input("x").start();
    expect(JSON.stringify(requests[0]!.headers)).not.toMatch(/ambient|authorization/);
  });

  test("never shows in an error, even where the server echoes it", async () => {
    const echo = (response: any, { headers }: any) =>
      response
        .writeHead(401)
        .end(JSON.stringify({ error: { message: `Bad ${headers.authorization}` } }));
    const { agent, requests } = await connected(echo, { apiKey: "sk-private" });
    const error = await rejectionOf(agent.input("x").start());
    expect([requests[0]!.headers.authorization, error.status]).toEqual(["Bearer sk-private", 401]);
    expect(inspect(error, { depth: 9, showHidden: true })).not.toContain("sk-private");
  });

  test("does not follow a redirect", async () => {
    const other = await serve((response) => complete(response, "ok"));
    const { agent } = await connected(
      (response) =>
        response.writeHead(307, { location: `${other.baseURL}/chat/completions` }).end(),
      { apiKey: "sk-private" },
    );
    expect((await rejectionOf(agent.input("x").start())).message).toContain(
      "Redirects are not followed",
    );
    expect(other.requests).toEqual([]);
  });
});

test.each([
  ["reasoning_content", { reasoning_content: "hm" }],
  [
    "reasoning",
    { reasoning: "hm", reasoning_details: [{ type: "reasoning.encrypted", data: "x" }] },
  ],
])("%s is streamed, and sent back in a tool loop", async (_name, reasoning) => {
  const pieces = [
    callDelta("a", "add", '{"n"'),
    callDelta("b", "add", '{"n": 2}', 1),
    { tool_calls: [{ index: 0, function: { arguments: ": 1}" } }] },
  ];
  const { agent, requests } = await connected((response, _, count) =>
    count === 1
      ? complete(response, [reasoning, ...pieces], "tool_calls")
      : complete(response, "done"),
  );
  const add = tool({
    name: "add",
    input: { n: field("int", undefined, true) },
    run: ({ n }) => n + 1,
  });
  expect(await collect(agent.input("x").tools([add]).stream())).toContainEqual({
    type: "reasoning",
    text: "hm",
  });
  expect(requests[1]!.body.messages.slice(1)).toMatchObject([
    {
      role: "assistant",
      ...reasoning,
      tool_calls: [{ id: "a", function: { arguments: '{"n":1}' } }, { id: "b" }],
    },
    { role: "tool", tool_call_id: "a", content: "2" },
    { role: "tool", tool_call_id: "b", content: "3" },
  ]);
});
