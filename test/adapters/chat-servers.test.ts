// The ways in which servers that speak Chat Completions differ.
import fc from "fast-check";
import { createAgent, createMemory, jsonSchema, tool } from "slotwise";
import { openaiCompatible, toOpenAI } from "slotwise/openai";
import { afterEach, describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { errorOf, rejectionOf } from "../support/helpers.js";
import { complete, serve } from "../support/server.js";

afterEach(() => vi.unstubAllGlobals());

const data = (chunk: unknown) => `data: ${JSON.stringify(chunk)}\n\n`;
const delta = (delta: object, finish_reason?: string) =>
  data({ choices: [{ index: 0, delta, finish_reason }] });
const [HALF, STOP, DONE] = [delta({ content: "half" }), delta({}, "stop"), "data: [DONE]\n\n"];
const STREAM = { "content-type": "text/event-stream" };

async function connected(handle: Parameters<typeof serve>[0], options = {}, settings = {}) {
  const server = await serve(handle);
  const model = openaiCompatible({
    baseURL: server.baseURL,
    model: "m",
    maxRetryDelayMs: 1,
    ...options,
  });
  return { ...server, draft: createAgent({ model, ...settings }).input("x") };
}
const streaming = (body: string) =>
  connected((response) => response.writeHead(200, STREAM).end(body));

/** A model whose requests end in this function, whatever its address. */
const answering = (baseURL: string, fetch: (url: string, init: any) => unknown) =>
  openaiCompatible({
    baseURL,
    model: "m",
    apiKey: "key-1",
    maxRetryDelayMs: 1,
    fetch: (async (...given: [any, any]) => fetch(...given)) as any,
  });

describe("streams", () => {
  test.each([
    ["empty data and comments", `: hi\n\ndata:\n\n${HALF}data: \n\n${STOP}${DONE}`],
    ["CRLF and a BOM", `\ufeff${HALF}${STOP}${DONE}`.replaceAll("\n", "\r\n")],
    ["no [DONE] and no last blank line", HALF + STOP.trimEnd()],
    ["an error after [DONE]", `${HALF}${STOP}${DONE}event: error\ndata: late\n\n`],
    ["a first chunk without choices", data({ id: "", choices: [], error: null }) + HALF + STOP],
    ["another word for stop", HALF + delta({}, "eos_token")],
  ])("with %s succeed", async (_name, body) =>
    expect(await (await streaming(body)).draft.start()).toBe("half"),
  );

  test.each([
    [
      "an error event",
      `${HALF}event: error\ndata: {"message":"boom"}\n\n${STOP}`,
      "model-failed",
      "boom",
    ],
    [
      "an error object",
      HALF + data({ object: "error", message: "boom" }) + STOP,
      "model-failed",
      "boom",
    ],
    [
      "an error in a choice",
      HALF + data({ choices: [{ error: { message: "boom" } }] }) + STOP,
      "model-failed",
      "boom",
    ],
    [
      "a list of errors",
      HALF + data([{ error: { message: "boom" } }]) + STOP,
      "model-failed",
      "boom",
    ],
    ["a chunk that is no JSON", `${HALF}data: {"choices\n\n${STOP}`, "model-failed", "no chunk"],
    ["no finish reason", HALF + DONE, "model-failed", "ended before"],
    ["a timeout, then stop", HALF + delta({}, "timeout") + STOP, "model-failed", '"timeout"'],
    ["length, then stop", HALF + delta({}, "length") + STOP, "truncated", "token limit"],
  ])("with %s fail, and keep their text", async (_name, body, code, words) => {
    const error = await rejectionOf((await streaming(body)).draft.start());
    expect(error).toMatchObject({
      code,
      message: expect.stringContaining(words),
      attempts: [{ text: "half" }],
    });
    expect(error.message).not.toContain("is up");
  });

  test("that stay open after [DONE] succeed", async () => {
    const { draft } = await connected((response) =>
      response.writeHead(200, STREAM).write(HALF + STOP + DONE),
    );
    expect(await draft.start()).toBe("half");
  });

  test("that are reset after [DONE] succeed, however slowly they are read", async () => {
    let finish = async (): Promise<unknown> => undefined;
    const { draft } = await connected((response) => {
      response.writeHead(200, STREAM).write(HALF);
      finish = async () => {
        await new Promise((resolve) =>
          response.write(HALF + STOP + DONE, () => setTimeout(resolve, 100)),
        );
        response.destroy();
        return new Promise((resolve) => setTimeout(resolve, 100));
      };
    });
    const types: string[] = [];
    for await (const { type } of draft.stream()) if (types.push(type) === 1) await finish();
    expect(types).toEqual(["text", "text", "done"]);
  });

  test("give the same text wherever their bytes are parted", async () => {
    const bytes = Buffer.from(
      (delta({ content: "né 日本 😀" }) + STOP + DONE).replaceAll("\n", "\r\n"),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(fc.nat(bytes.length)), async (cuts) => {
        const ends = [0, ...cuts.toSorted((a, b) => a - b), bytes.length];
        const pieces = ends.slice(1).map((end, index) => bytes.subarray(ends[index], end));
        const model = answering(
          "http://127.0.0.1/v1",
          () => new Response((ReadableStream as any).from(pieces)),
        );
        expect(await createAgent({ model }).input("x").start()).toBe("né 日本 😀");
      }),
    );
  });

  test("with a line that never ends stop at the limit", async () => {
    const endless = (response: any) =>
      response.writeHead(200, STREAM).write(`data: ${"x".repeat(200_000)}`);
    const { draft } = await connected(endless, {}, { limits: { replyBytes: 100 } });
    expect((await rejectionOf(draft.start())).code).toBe("limit-exceeded");
  });

  const call = (more: object, name?: string, written?: unknown) => ({
    ...more,
    function: { name, arguments: written },
  });
  const SAME = { index: 0, id: "a" };
  test.each<[string[], string[]]>([
    [
      ["get_stock", "get_price"],
      ["get_stock", "get_price"],
    ],
    [["get_", "stock"], ["get_stock"]],
  ])("take the names %j under one index and id for %j", async (pieces, names) => {
    const { draft } = await streaming(
      pieces.map((name) => delta({ tool_calls: [call(SAME, name, "")] })).join("") + STOP,
    );
    const { toolCalls } = await draft
      .tools([tool({ name: "get_stock" }), tool({ name: "get_price" })])
      .run();
    expect(toolCalls.map(({ name }) => name)).toEqual(names);
  });

  test.each<[string, object[]]>([
    [
      "one index for all",
      [call({ index: 0, id: "a" }, "t", '{"n":1}'), call({ index: 0, id: "b" }, "t", '{"n":2}')],
    ],
    ["no index and no id", [call({}, "t", '{"n":1}'), call({ id: "" }, "t", '{"n":2}')]],
    [
      "ids alone, in turns",
      [
        call({ id: "a" }, "t", '{"n"'),
        call({ id: "b" }, "t", '{"n":2}'),
        call({ id: "a" }, undefined, ":1}"),
      ],
    ],
    [
      "the name in every piece",
      [
        call({ index: 0 }, "t", '{"n":'),
        call({ index: 0 }, "t", "1}"),
        call({ index: 1 }, "t", '{"n":2}'),
      ],
    ],
    ["one index and id", [call(SAME, "t", '{"n":1}'), call(SAME, "t", '{"n":2}')]],
    [
      "one index and id, and the name before the arguments",
      [
        call(SAME, "t", ""),
        call(SAME, undefined, '{"n":1}'),
        call(SAME, "t", ""),
        call({ index: 0 }, undefined, '{"n":'),
        call({ index: 0 }, undefined, "2}"),
      ],
    ],
    [
      "a call that is sent twice",
      [call(SAME, "t", '{"n":1}'), call(SAME, "t", '{"n":1}'), call({ index: 1 }, "t", '{"n":2}')],
    ],
    [
      "arguments as data",
      [call({ index: 1, id: "a" }, "t", { n: 2 }), call({ index: 0, id: "a" }, "t", { n: 1 })],
    ],
  ])("tell calls apart with %s", async (_name, calls) => {
    const { draft } = await streaming(
      calls.map((one) => delta({ tool_calls: [one] })).join("") + STOP,
    );
    const { toolCalls } = await draft.tools([tool({ name: "t", input: { n: "int" } })]).run();
    expect(toolCalls).toMatchObject([
      { name: "t", input: { n: 1 } },
      { name: "t", input: { n: 2 } },
    ]);
    expect(toolCalls[0]!.id).not.toBe(toolCalls[1]!.id);
  });
});

describe("errors", () => {
  test.each<[number, unknown, RegExp, string | undefined, number]>([
    [
      400,
      { error: { message: "Too long", code: "context_length_exceeded" } },
      /Too long.*budget/,
      "context_length_exceeded",
      1,
    ],
    [
      400,
      [{ error: { code: 400, message: "Bad part", status: "INVALID_ARGUMENT" } }],
      /Bad part/,
      "INVALID_ARGUMENT",
      1,
    ],
    [400, { error: "Bad choice" }, /400 Bad choice/, undefined, 1],
    [
      400,
      { error: { message: "Provider returned error", metadata: { raw: "Bad block" } } },
      /Bad block/,
      undefined,
      1,
    ],
    [400, { error: { message: "For tools, use /v1/responses" } }, /fromAiSdk/, undefined, 1],
    [422, { message: "Bad role" }, /Bad role/, undefined, 1],
    [422, { detail: [{ msg: "Field required" }] }, /Field required/, undefined, 1],
    [
      429,
      { error: { message: "Pay", code: "insufficient_quota" } },
      /quota/,
      "insufficient_quota",
      1,
    ],
    [500, { error: { message: "invalid JSON schema in format" } }, /native/, undefined, 1],
    [
      500,
      { error: { message: "failed to load model vocabulary required for format" } },
      /native/,
      undefined,
      1,
    ],
    [502, "Bad gateway", /502 Bad gateway/, undefined, 3],
    [200, { error: { message: "No credit" } }, /No credit/, undefined, 1],
  ])("status %i with %j", async (status, body, words, providerCode, count) => {
    const text = typeof body === "string" ? body : JSON.stringify(body);
    const { draft, requests } = await connected((response) => response.writeHead(status).end(text));
    const error = await rejectionOf(draft.start());
    expect(error.message).toMatch(words);
    expect([error.providerCode, requests.length, error.message.includes("is up")]).toEqual([
      providerCode,
      count,
      false,
    ]);
  });

  test("a connection that drops is retried, and the server is not called down", async () => {
    const { draft, requests } = await connected((response) => response.destroy());
    expect([(await rejectionOf(draft.start())).message.includes("is up"), requests.length]).toEqual(
      [false, 3],
    );
  });

  test("the wait is Azure's, where it gives one", async () => {
    const busy = { "retry-after-ms": "1", "retry-after": "3600" };
    const handle = (response: any, _: unknown, count: number) =>
      count === 1 ? response.writeHead(429, busy).end() : complete(response, "ok");
    expect(await (await connected(handle, { maxRetryDelayMs: 3_600_000 })).draft.start()).toBe(
      "ok",
    );
  });

  test("the limit of Node's fetch on silence is a timeout, and is not retried", async () => {
    const cause = Object.assign(new Error("Headers Timeout Error"), {
      code: "UND_ERR_HEADERS_TIMEOUT",
    });
    const fetch = vi.fn(() => Promise.reject(new TypeError("fetch failed", { cause })));
    const error = await rejectionOf(
      createAgent({ model: answering("http://127.0.0.1/v1", fetch) })
        .input("x")
        .start(),
    );
    expect([error.code, error.message.includes("300 s"), fetch.mock.calls.length]).toEqual([
      "timeout",
      true,
      1,
    ]);
  });

  test.each<[string, object]>([
    ["a key with a line break", { apiKey: "private\nkey" }],
    ["a password in the address", { baseURL: "http://user:private@127.0.0.1/v1" }],
  ])("%s is refused, and not shown", (_name, options) => {
    const error = errorOf(() =>
      openaiCompatible({ baseURL: "http://127.0.0.1/v1", model: "m", ...options }),
    );
    expect([error.code, error.message.includes("private")]).toEqual(["invalid-value", false]);
  });

  test("a key in a browser is refused", () => {
    vi.stubGlobal("window", { document: {} });
    vi.stubGlobal("navigator", {});
    expect(
      errorOf(() => openaiCompatible({ baseURL: "http://127.0.0.1/v1", model: "m", apiKey: "k" }))
        .message,
    ).toContain("browser");
  });
});

describe("a prompt that Ollama has cut", () => {
  const [WORDS, CHINESE] = ["one more word ".repeat(2000), "我们公司的用户无法登录。".repeat(2000)];
  test.each<[string, string, string | undefined, number, boolean]>([
    ["to its context", WORDS, "fp_ollama", 4096, true],
    ["to its last messages", WORDS, "fp_ollama", 70, true],
    ["in Chinese", CHINESE, "fp_ollama", 4096, true],
    ["behind a proxy", WORDS, undefined, 4096, true],
    ["not at all", WORDS, "fp_ollama", 6010, false],
    ["on another server, which counts otherwise", WORDS, undefined, 70, false],
  ])("%s", async (_name, input, system_fingerprint, prompt_tokens, isCut) => {
    const { draft } = await streaming(
      HALF + STOP + data({ system_fingerprint, choices: [], usage: { prompt_tokens } }),
    );
    expect(
      await draft
        .input(input)
        .start()
        .catch(({ message }) => message),
    ).toMatch(isCut ? /OLLAMA_CONTEXT_LENGTH/ : /^half$/);
  });
});

describe("requests", () => {
  const tools = [tool({ name: "a" }), tool({ name: "b" })];
  test.each([
    [
      "https://one.openai.azure.com/openai/deployments/d/?api-version=1",
      "/openai/deployments/d/chat/completions?api-version=1",
      true,
    ],
    ["https://api.openai.com/v1", "/v1/chat/completions", true],
    ["http://127.0.0.1", "/chat/completions", false],
  ])("to %s are in its dialect", async (baseURL, path, isOpenAI) => {
    const fetch = vi.fn((_url: string, _init: any) => new Response(HALF + STOP));
    const draft = createAgent({ model: answering(baseURL, fetch) })
      .system("A.")
      .developer("B.")
      .input("x");
    await rejectionOf(draft.tools(tools).toolChoice("b").start());
    const [url, { body }] = fetch.mock.calls[0]!;
    expect(url).toBe(new URL(baseURL).origin + path);
    expect(JSON.parse(body)).toMatchObject(
      isOpenAI
        ? {
            messages: [{}, { role: "developer" }, {}],
            tools: [{}, {}],
            tool_choice: { function: { name: "b" } },
          }
        : {
            messages: [{ content: "A.\n\nB." }, {}],
            tools: [{ function: { name: "b" } }],
            tool_choice: "required",
          },
    );
  });

  const plain = (input: any): any =>
    toOpenAI(
      createAgent()
        .tools([tool({ name: "t", input })])
        .input("x")
        .render(),
      { plainTools: true },
    ).tools![0]!.function.parameters;

  test("a tool's references are written out, but for one that recurs", () => {
    const place = { type: "object", properties: { $ref: { type: "string" } } };
    const properties = {
      from: { $ref: "#/$defs/place", description: "start" },
      to: { $ref: "#/$defs/place" },
    };
    expect(plain(jsonSchema({ type: "object", properties, $defs: { place } }))).toEqual({
      type: "object",
      properties: { from: { ...place, description: "start" }, to: place },
    });
    const node = { type: "object", properties: { next: { $ref: "#/$defs/node" } } };
    const recursive = {
      type: "object",
      properties: { first: { $ref: "#/$defs/node" } },
      $defs: { node },
    };
    expect(plain(jsonSchema(recursive))).toEqual({ ...recursive, properties: { first: node } });
  });

  test("a tool's rule that no grammar can hold is told in words", () => {
    expect(
      plain(z.object({ pattern: z.string().regex(/^\d+$/).describe("The code."), mail: z.email() }))
        .properties,
    ).toEqual({
      pattern: { type: "string", description: String.raw`The code. (pattern: ^\d+$)` },
      mail: { type: "string", format: "email" },
    });
  });

  test("one server's reasoning does not go to another", async () => {
    const fetch = vi.fn(
      (_url: string, _init: any) => new Response(delta({ reasoning_content: "hm" }) + HALF + STOP),
    );
    const chat = createAgent().tools(tools).memory(createMemory(), { id: "a" }).input("x");
    for (const host of ["127.0.0.1", "127.0.0.1", "localhost"])
      await chat.start({ model: answering(`http://${host}`, fetch) });
    expect(fetch.mock.calls.map(([, { body }]) => body.includes("reasoning_content"))).toEqual([
      false,
      true,
      false,
    ]);
  });
});

describe("a native schema", () => {
  const tools = [tool({ name: "t" })];
  test.each<[string, object, (draft: any) => any, boolean]>([
    ["is left out beside tools", {}, (draft) => draft.tools(tools), false],
    ["is sent without tools", {}, (draft) => draft, true],
    [
      "is sent beside tools that may not be called",
      {},
      (draft) => draft.tools(tools).toolChoice("none"),
      true,
    ],
    [
      "is sent to a server that takes both",
      { nativeWithTools: true },
      (draft) => draft.tools(tools),
      true,
    ],
  ])(
    "%s, as the preview shows, and the reply is checked",
    async (_name, options, change, isSent) => {
      const reply = (response: any, _: unknown, count: number) =>
        complete(response, count === 1 ? '{"n": "x"}' : '{"n": 1}');
      const { draft, requests } = await connected(reply, options);
      const asked = change(draft.output({ n: "int" }, { native: true }));
      expect(await asked.start()).toEqual({ n: 1 });
      const sent = requests.map(({ body }) => "response_format" in body);
      expect(["responseFormat" in asked.render(), ...sent]).toEqual([isSent, isSent, isSent]);
    },
  );
});
