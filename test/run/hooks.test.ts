import { getEventListeners } from "node:events";
import { createAgent, createMemory, field, type Hooks, tool } from "slotwise";
import { scriptedModel } from "slotwise/testing";
import { describe, expect, test, vi } from "vitest";
import { errorOf, rejectionOf } from "../support/helpers.js";

const usage = { inputTokens: 5, outputTokens: 2 };
const CALL = { toolCalls: [{ id: "c1", name: "pay", input: { amount: "7" } }], usage };

function hooked(
  hooks: Hooks[],
  replies: any[] = [CALL, { text: "Paid.", usage }],
  pay: any = () => "ok",
) {
  const model = Object.assign(scriptedModel(replies), { id: "m", provider: "p" });
  const [store, run] = [createMemory(), vi.fn(pay)];
  const draft = createAgent({ model, hooks })
    .memory(store, { id: "a" })
    .meta({ name: "cashier", version: "2" })
    .metadata({ tenant: "t" })
    .tools([tool({ name: "pay", input: { amount: field("int", undefined, true) }, run })])
    .input("Pay.");
  return { model, store, run, draft };
}

function logging(name: string, log: string[]): Hooks {
  const watch = (kind: string) => async () => {
    await new Promise((resolve) => setImmediate(resolve));
    log.push(`${name}:${kind}`);
    return async ({ error }: any) => {
      await new Promise((resolve) => setImmediate(resolve));
      log.push(`/${name}:${kind}${error ? `(${error.code})` : ""}`);
    };
  };
  return {
    run: watch("run"),
    call: watch("call"),
    async tool(_call, next) {
      log.push(`${name}:tool`);
      return next().finally(() => log.push(`/${name}:tool`));
    },
  };
}

test("hooks are awaited, and nest with the first outermost", async () => {
  const log: string[] = [];
  await hooked([logging("a", log), logging("b", log)]).draft.start();
  const call = "a:call b:call /b:call /a:call";
  expect(log.join(" ")).toBe(
    `a:run b:run ${call} a:tool b:tool /b:tool /a:tool ${call} /b:run /a:run`,
  );
});

test("each hook is told what it watches", async () => {
  const [afterRun, afterCall] = [vi.fn(), vi.fn()];
  const hooks = {
    run: vi.fn(() => afterRun),
    call: vi.fn(() => afterCall),
    tool: vi.fn((_call, next) => next()),
  };
  const { draft, model } = hooked([hooks]);
  const result = await draft.run();
  const run = {
    prompt: result.prompt,
    model: "m",
    provider: "p",
    conversationId: "a",
    metadata: { tenant: "t" },
  };
  expect(result.prompt).toMatchObject({ name: "cashier", version: "2" });
  expect(hooks.run.mock.calls).toMatchObject([[run]]);
  expect(hooks.call.mock.calls).toMatchObject(
    model.requests.map((request) => [{ request, model: "m" }, run]),
  );
  expect(hooks.tool.mock.calls[0]![0]).toEqual({
    name: "pay",
    input: { amount: 7 },
    toolCallId: "c1",
  });
  expect(afterCall.mock.calls).toMatchObject([
    [{ ...result.calls[0], toolCalls: [{ id: "c1" }] }],
    [{ text: "Paid.", usage }],
  ]);
  expect(afterRun.mock.calls).toEqual([[{ result }]]);
});

test("no hook can change the request, or a tool's arguments", async () => {
  const meddling: Hooks = {
    run: ({ metadata }) => void Object.assign(metadata, { tenant: "other" }),
    call({ request }) {
      request.messages[0]!.content = "Changed.";
      Object.assign(request.options, { seed: 1 });
      return ({ toolCalls }) => Object.assign(toolCalls[0]?.input ?? {}, { amount: 1 });
    },
    tool: ({ input }, next) => Object.assign(input as object, { amount: 2 }) && next(),
  };
  const [plain, watched] = [hooked([]), hooked([meddling])];
  await Promise.all([plain.draft.start(), watched.draft.start()]);
  expect(watched.model.requests).toEqual(plain.model.requests);
  expect(watched.run.mock.calls[0]![0]).toEqual({ amount: 7 });
});

describe("a tool hook", () => {
  const fails = () => Promise.reject(new Error("no funds"));
  test.each<[string, Hooks["tool"], any, string, number]>([
    ["declines by not calling next", () => "Not allowed.", undefined, "Not allowed.", 0],
    [
      "replaces the result",
      async (_call, next) => ({ was: await next() }),
      undefined,
      '{"was":"ok"}',
      1,
    ],
    [
      "turns a failure into a result",
      (_call, next) => next().catch((error) => error.message),
      fails,
      "no funds",
      1,
    ],
  ])("%s", async (_name, hook, pay, content, runs) => {
    const { draft, model, run } = hooked([{ tool: hook }], undefined, pay);
    expect((await draft.run()).toolCalls).toHaveLength(runs);
    expect([model.requests[1]!.messages.at(-1)!.content, run.mock.calls.length]).toEqual([
      content,
      runs,
    ]);
  });

  test("that passes the tool's failure on leaves it the tool's", async () => {
    const error = await rejectionOf(
      hooked([{ tool: (_call, next) => next() }], undefined, fails).draft.start(),
    );
    expect(error).toMatchObject({ code: "tool-failed", cause: { message: "no funds" } });
  });

  test("that approves after an abort runs nothing", async () => {
    const controller = new AbortController();
    let approve = async (): Promise<unknown> => "never asked";
    const waiting: Hooks["tool"] = (_call, next) => {
      approve = next;
      controller.abort();
      return new Promise(() => {});
    };
    const { draft, run } = hooked([{ tool: waiting }]);
    expect((await rejectionOf(draft.start({ signal: controller.signal }))).code).toBe("aborted");
    expect([(await rejectionOf(approve())).code, run.mock.calls]).toEqual(["aborted", []]);
  });
});

describe("failures", () => {
  const cause = new Error("log is full");
  const throws = () => {
    throw cause;
  };
  const rejects = () => Promise.reject(cause);

  test.each<[string, Hooks]>([
    ["before the run", { run: throws }],
    ["after the run", { run: () => rejects }],
    ["before a request", { call: rejects }],
    ["after a request", { call: () => throws }],
    ["around a tool", { tool: throws }],
  ])(
    "a hook that throws %s fails the run with its cause, and leaves memory as it was",
    async (_name, hooks) => {
      const log: string[] = [];
      const { draft, store } = hooked([logging("outer", log), hooks]);
      expect(await rejectionOf(draft.start())).toMatchObject({
        code: "hook-failed",
        cause,
        prompt: { name: "cashier" },
      });
      expect([store.read("a"), log.at(-1)]).toEqual([[], "/outer:run(hook-failed)"]);
      expect(log.filter((line) => line.startsWith("/"))).toHaveLength(log.length / 2);
    },
  );

  test("a hook that throws at a failure does not hide it", async () => {
    const error = await rejectionOf(
      hooked([{ run: () => throws }], [new Error("down")]).draft.start(),
    );
    expect(error).toMatchObject({ code: "model-failed", hookError: cause });
  });

  test("a run that fails before any request is watched too", async () => {
    const log: string[] = [];
    const error = await rejectionOf(
      hooked([logging("a", log)])
        .draft.instruct("${missing}")
        .start(),
    );
    expect([log, error.calls]).toEqual([["a:run", "/a:run(unfilled-placeholder)"], []]);
  });

  test("a stream that is left tells its hooks", async () => {
    const log: string[] = [];
    for await (const _event of hooked(
      [logging("a", log)],
      [{ text: ["one", "two"] }],
    ).draft.stream())
      break;
    expect(log).toEqual(["a:run", "a:call", "/a:call(aborted)", "/a:run(aborted)"]);
  });

  test("a hook that never answers does not hold up an abort", async () => {
    const controller = new AbortController();
    const told = vi.fn(() => new Promise(() => {}));
    const stuck = () => new Promise<void>(() => controller.abort());
    const error = await rejectionOf(
      hooked([{ run: () => told, call: stuck }]).draft.start({ signal: controller.signal }),
    );
    expect(told.mock.calls).toEqual([[{ error }]]);
    expect(error.code).toBe("aborted");
  });

  test.each<[unknown, string]>([
    [{ run() {} }, "not a list"],
    [[() => {}], "hooks[0] is a function"],
    [[{ tools() {} }], 'Did you mean "tool"?'],
    [[{}, { call: true }], "hooks[1].call"],
  ])("hooks of the wrong form are refused: %#", (hooks, words) =>
    expect(errorOf(() => createAgent({ hooks } as any)).message).toContain(words),
  );
});

test("many runs and many tools can share one signal, which is left clean", async () => {
  const { signal } = new AbortController();
  const listeners: number[] = [];
  const listening = tool({
    name: "listen",
    run(_input, context) {
      context.signal.addEventListener("abort", () => {});
      listeners.push(
        ...[signal, context.signal].map((one) => getEventListeners(one, "abort").length),
      );
    },
  });
  const many = Array.from({ length: 30 }, () => ({ name: "listen" }));
  const run = () =>
    createAgent({ model: scriptedModel([{ toolCalls: many }, "ok"]) })
      .tools([listening])
      .input("x")
      .start({ signal });
  await Promise.all(many.map(run));
  expect(Math.max(...listeners)).toBeLessThanOrEqual(2);
  expect(getEventListeners(signal, "abort")).toEqual([]);
});
