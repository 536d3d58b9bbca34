// What openaiCompatible does about a request that the server refuses or fails.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { createAgent, fallback, tool } from "slotwise";
import { fromAiSdk } from "slotwise/ai-sdk";
import { openaiCompatible } from "slotwise/openai";
import { afterEach, describe, expect, test, vi } from "vitest";
import { rejectionOf } from "../support/helpers.js";
import { complete, sendDeltas, serve } from "../support/server.js";

afterEach(() => vi.useRealTimers());

async function connected(handle: Parameters<typeof serve>[0], options = {}) {
  const server = await serve(handle);
  const model = openaiCompatible({
    baseURL: server.baseURL,
    model: "m",
    maxRetryDelayMs: 1,
    ...options,
  });
  return { ...server, model, draft: createAgent({ model }).input("x") };
}

const refuse = (response: any, error: object, status = 400) =>
  response.writeHead(status).end(JSON.stringify({ error }));
const failInStream = (response: any, error: object, ...before: object[]) =>
  sendDeltas(response, ...before).end(`data: ${JSON.stringify({ error })}\n\n`);
const extraKeys = (...keys: string[]) => ({
  message: { detail: keys.map((key) => ({ type: "extra_forbidden", loc: ["body", key] })) },
});

describe("a refused parameter", () => {
  const LONG_NAME = { maxTokensName: "max_completion_tokens" };
  test.each<[string, object, object, object, object]>([
    [
      "max_tokens",
      { maxTokens: 9 },
      {},
      { code: "unsupported_parameter", param: "max_tokens" },
      { max_completion_tokens: 9 },
    ],
    [
      "max_completion_tokens",
      { maxTokens: 9 },
      LONG_NAME,
      extraKeys("max_completion_tokens"),
      { max_tokens: 9 },
    ],
    ["seed", { seed: 0 }, {}, extraKeys("seed"), { random_seed: 0 }],
    ["stream_options", {}, {}, { message: 'json: unknown field "stream_options"' }, {}],
    ["timeout", { timeout: 5 }, {}, { message: "Unknown parameter: 'timeout'." }, {}],
    [
      "reasoning",
      { reasoning: "low" },
      {},
      { message: "Unknown parameter: 'reasoning'." },
      { reasoning_effort: "low" },
    ],
  ])("%s is sent another way, from then on", async (name, options, settings, error, instead) => {
    const { draft, requests } = await connected(
      (response, { body }) => (name in body ? refuse(response, error) : complete(response, "ok")),
      { maxRetries: 0, ...settings },
    );
    const ask = (more = {}) => draft.options({ ...options, ...more }).start();
    expect([
      ...(await Promise.all([ask(), ask()])),
      await ask(),
      await ask({ model: "other" }),
    ]).toEqual(Array(4).fill("ok"));
    expect(requests.slice(4).map(({ body }) => name in body)).toEqual([false, true, false]);
    expect(requests[4]!.body).toMatchObject(instead);
  });

  test("several in one refusal cost one more request", async () => {
    const { draft, requests } = await connected((response, _, count) =>
      count === 1
        ? refuse(response, extraKeys("seed", "stream_options"), 422)
        : complete(response, "ok"),
    );
    await draft.options({ seed: 1 }).start();
    expect(Object.keys(requests[1]!.body).sort()).toEqual([
      "messages",
      "model",
      "random_seed",
      "stream",
    ]);
  });

  test("the developer role joins the system message", async () => {
    const { draft, requests } = await connected(
      (response, _, count) =>
        count === 1
          ? refuse(response, { message: "unknown variant `developer`" })
          : complete(response, "ok"),
      { developerRole: "developer" },
    );
    await draft.system("A.").developer("B.").start();
    expect(requests[1]!.body.messages[0]).toEqual({ role: "system", content: "A.\n\nB." });
  });

  test.each([
    "max_tokens is too large: this model does not support more than 8.",
    "max_tokens must not be odd.",
    "Unsupported value: 'temperature'.",
  ])("is not renamed after %j", async (message) => {
    const { draft, requests } = await connected((response) => refuse(response, { message }));
    expect(
      (await rejectionOf(draft.options({ maxTokens: 9, temperature: 0 }).start())).message,
    ).toContain(message);
    expect(requests).toHaveLength(1);
  });

  test("whose alternative is refused too is the error, and nothing is remembered", async () => {
    const { draft, requests } = await connected((response, { body }) =>
      refuse(response, { message: `Unknown name "${"seed" in body ? "seed" : "random_seed"}"` }),
    );
    for (const _run of [1, 2])
      expect((await rejectionOf(draft.options({ seed: 1 }).start())).message).toContain('"seed"');
    expect(requests.map(({ body }) => "seed" in body)).toEqual([true, false, true, false]);
  });
});

test("the AI SDK's settings do not reach its fallback", async () => {
  const { model, requests } = await connected((response) => complete(response, "ok"));
  const { baseURL } = await serve((response) => refuse(response, { message: "Gone" }, 404));
  const first = fromAiSdk(createAnthropic({ baseURL, apiKey: "k" })("claude-sonnet-5-6"));
  const options = {
    providerOptions: { anthropic: {} },
    headers: { "x-token": "private" },
    maxRetries: 0,
    maxOutputTokens: 9,
  };
  await createAgent({ model: fallback([first, model]) })
    .options(options)
    .input("x")
    .start();
  expect(JSON.stringify(requests)).not.toMatch(
    /private|providerOptions|maxRetries|maxOutputTokens/,
  );
  expect(requests[0]!.body.max_tokens).toBe(9);
});

describe("an error inside a stream", () => {
  test.each<[object, object[], number | undefined, number]>([
    [{ code: 429 }, [], 429, 3],
    [{ code: "502" }, [{ role: "assistant", content: "" }], 502, 3],
    [{ status_code: 503 }, [], 503, 3],
    [{ type: "overloaded_error" }, [], undefined, 3],
    [{ code: 402 }, [], 402, 1],
    [{ code: 1301 }, [], undefined, 1],
    [{ code: 429 }, [{ content: "half" }], 429, 1],
  ])(
    "with %j after %j has the status %s, after %i requests",
    async (error, before, status, count) => {
      const { draft, requests } = await connected((response) =>
        failInStream(response, error, ...before),
      );
      expect([(await rejectionOf(draft.start())).status, requests.length]).toEqual([status, count]);
    },
  );

  test("leaves nothing of its attempt in the next one", async () => {
    const begun = { tool_calls: [{ index: 0, id: "a", function: { name: "t", arguments: "{" } }] };
    const { draft } = await connected((response, _, count) =>
      count === 1 ? failInStream(response, { code: 502 }, begun) : complete(response, "ok"),
    );
    expect(await draft.run()).toMatchObject({ data: "ok", toolCalls: [], attempts: 1 });
  });
});

describe("Retry-After", () => {
  /** The times of the requests, in seconds of a fake clock, and the error. */
  async function limited(headers: Record<string, string>, options = {}) {
    vi.useFakeTimers({ now: 0 });
    const times: number[] = [];
    const fetch = async () => {
      times.push(Date.now() / 1000);
      return new Response(null, { status: 429, headers });
    };
    const model = openaiCompatible({
      baseURL: "http://127.0.0.1/v1",
      model: "m",
      maxRetries: 1,
      fetch,
      ...options,
    });
    const failed = rejectionOf(createAgent({ model }).input("x").start());
    await vi.advanceTimersByTimeAsync(61_000);
    return { times, error: await failed };
  }

  test.each<[Record<string, string>, object, number[]]>([
    [{ "retry-after": "45" }, {}, [0, 45]],
    [{ "retry-after": "60" }, {}, [0, 60]],
    [{ "retry-after": new Date(33_000).toUTCString() }, {}, [0, 33]],
    [{ "retry-after": "61" }, {}, [0]],
    [{ "retry-after": "45" }, { timeoutMs: 30_000 }, [0]],
    [{ "retry-after": "45" }, { maxRetryDelayMs: 2000 }, [0, 2]],
  ])("%j with %j gives requests at %j", async (headers, options, expected) => {
    const { times, error } = await limited(headers, options);
    expect([times, error.status]).toEqual([expected, 429]);
  });

  test("is on the error", async () => {
    const { error } = await limited({ "retry-after": "3600" });
    expect(error).toMatchObject({
      retryAfterMs: 3_600_000,
      message: expect.stringContaining("3600 s"),
    });
  });

  test("is on the error of an AI SDK model", async () => {
    const { baseURL } = await serve((response) =>
      response.writeHead(429, { "retry-after": "7" }).end("{}"),
    );
    const model = fromAiSdk(createAnthropic({ baseURL, apiKey: "k" })("claude-sonnet-5-6"));
    const error = await rejectionOf(
      createAgent({ model }).options({ maxRetries: 0 }).input("x").start(),
    );
    expect(error.retryAfterMs).toBe(7000);
  });
});

describe.each<[string, (baseURL: string) => any]>([
  ["openaiCompatible", (baseURL) => openaiCompatible({ baseURL, model: "m" })],
  ["fromAiSdk", (baseURL) => fromAiSdk(createOpenAICompatible({ baseURL, name: "groq" })("m"))],
])("a tool call that the server rejects, through %s,", (_name, modelAt) => {
  const error = {
    code: "tool_use_failed",
    message: "The call lacks a city.",
    failed_generation: '{"name":"t"}',
  };
  const run = vi.fn();
  const ask = (baseURL: string) =>
    createAgent({ model: modelAt(baseURL), maxRetries: 1 })
      .tools([tool({ name: "t", run })])
      .input("x")
      .start();

  test.each<[string, (response: any) => unknown]>([
    ["with status 400", (response) => refuse(response, error)],
    ["after some text", (response) => failInStream(response, error, { content: "I will look." })],
  ])("%s is corrected, and never run", async (_how, reject) => {
    const { baseURL, requests } = await serve((response, _, count) =>
      count === 1 ? reject(response) : complete(response, "ok"),
    );
    expect([await ask(baseURL), run.mock.calls]).toEqual(["ok", []]);
    expect(requests[1]!.body.messages.at(-1).content).toContain("lacks a city");
  });

  test("every time ends the run with the server's reason", async () => {
    const { baseURL, requests } = await serve((response) => refuse(response, error));
    expect([(await rejectionOf(ask(baseURL))).message, requests.length]).toEqual([
      expect.stringContaining("lacks a city"),
      2,
    ]);
  });
});

test.each<[string, (baseURL: string, model: string) => any]>([
  ["openaiCompatible", (baseURL, model) => openaiCompatible({ baseURL, model })],
  ["Anthropic's provider", (baseURL, model) => fromAiSdk(createAnthropic({ baseURL })(model))],
  ["OpenAI's provider", (baseURL, model) => fromAiSdk(createOpenAI({ baseURL })(model))],
])(
  "the identity of a model of %s follows its address and name, and not its key",
  (_name, create) => {
    const identity = (rest: string, model = "m") =>
      create(`http://127.0.0.1:${rest}`, model).identity;
    const all = [
      identity("1/private"),
      identity("2/private"),
      identity("1/b"),
      identity("1/b", "n"),
      identity("1/b?pool=2"),
    ];
    expect([new Set(all).size, all.join().includes("private")]).toEqual([5, false]);
    expect(identity("1/b?api-key=old")).toBe(identity("1/b?api-key=new"));
  },
);
