import { createAgent, field } from "slotwise";
import { scriptedModel } from "slotwise/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { collect, rejectionOf } from "../support/helpers.js";

const SHAPE = { name: field("str", undefined, true), age: field("int", undefined, true) };
const GOOD = '{"name": "Rex", "age": 3}';

function asking(replies: any[], options = {}) {
  const model = scriptedModel(replies);
  return {
    model,
    draft: createAgent({ model, ...options })
      .input("Who?")
      .output(SHAPE),
  };
}

test("run() gives the data with how it came about", async () => {
  const usage = { inputTokens: 5, outputTokens: 2 };
  const { model, draft } = asking([
    { text: "<think>hm</think>{name: 'Rex', age: 3}", reasoning: "first", usage },
  ]);
  expect(await draft.run()).toMatchObject({
    status: "done",
    data: { name: "Rex", age: 3 },
    text: "{name: 'Rex', age: 3}",
    reasoning: "first\n\nhm",
    repairs: [expect.anything(), expect.anything()],
    usage,
    attempts: 1,
    messages: [...draft.getMessages(), { role: "assistant" }],
  });
  expect(model.requests[0]!.messages).toEqual(draft.getMessages());
});

test("without an output, the result is the text as it was written", async () => {
  const agent = createAgent({ model: scriptedModel([' {"a": 1,} \n']) }).input("Hi", {
    always: true,
  });
  expect(await agent.start()).toBe(' {"a": 1,} \n');
});

describe("retries", () => {
  test("a bad reply goes back with every issue named", async () => {
    const { model, draft } = asking(['{"age": "many"}', GOOD]);
    expect(await draft.run()).toMatchObject({ data: { age: 3 }, attempts: 2 });
    expect(model.requests[1]!.messages.slice(1)).toEqual([
      { role: "assistant", content: '{"age": "many"}' },
      {
        role: "user",
        content: expect.stringMatching(/- age: must be a whole number.*\n- name: is missing/),
      },
    ]);
  });

  test("the final error keeps the last code, each reply and the messages", async () => {
    const error = await rejectionOf(
      asking(["No.", '{"name": "Rex", "age": 3.5}'], { maxRetries: 1 }).draft.start(),
    );
    expect(error).toMatchObject({
      code: "invalid",
      attempts: [{ text: "No.", code: "no_payload" }, { code: "invalid" }],
    });
    expect(error.messages!.map(({ role }) => role)).toEqual([
      "user",
      "assistant",
      "user",
      "assistant",
    ]);
  });

  test.each([
    ["a reply at the token limit", { text: GOOD, finishReason: "length" }, "truncated"],
    ["a refusal", { text: "I cannot.", finishReason: "refusal" }, "refused"],
    ["a model's exception", new Error("boom"), "model-failed"],
  ])("%s is not retried", async (_name, reply, code) => {
    const { model, draft } = asking([reply, GOOD]);
    expect([(await rejectionOf(draft.start())).code, model.requests.length]).toEqual([code, 1]);
  });

  test.each([() => JSON.parse("{"), async () => JSON.parse("{")])(
    "a rule that throws fails the run, with its cause",
    async (rule) => {
      expect(await rejectionOf(asking([GOOD]).draft.validate(rule).start())).toMatchObject({
        code: "rule-failed",
        cause: expect.any(SyntaxError),
      });
    },
  );

  test("asynchronous rules and refinements run, and their reasons go back", async () => {
    const { model, draft } = asking(['{"n": 1}', '{"n": 2}', '{"n": 4}']);
    const even = z.object({ n: z.number().refine(async (n) => n % 2 === 0, "must be even") });
    const checked = draft.output(even).validate(async ({ n }) => n > 2 || "too small");
    expect(await checked.start()).toEqual({ n: 4 });
    expect(model.requests.map(({ messages }) => messages.at(-1)!.content).join()).toMatch(
      /n: must be even[\s\S]*too small/,
    );
    expect(checked.parse('{"n": 4}')).toMatchObject({ error: { code: "async-rule" } });
    expect(await checked.render().parser.parseAsync('{"n": 4}')).toMatchObject({ data: { n: 4 } });
  });
});

test("a missing model, a stream without finish, and an abort are errors", async () => {
  const unfinished = {
    async *stream() {
      yield { type: "text", text: "half" } as const;
    },
  };
  const deaf = {
    async *stream(): AsyncGenerator<any> {
      yield await new Promise(() => {});
    },
  };
  const runs = [
    createAgent().input("x").start(),
    createAgent({ model: unfinished }).input("x").start(),
    createAgent({ model: deaf })
      .input("x")
      .start({ signal: AbortSignal.timeout(5) }),
  ];
  expect(await Promise.all(runs.map(async (run) => (await rejectionOf(run)).code))).toEqual([
    "missing-model",
    "model-failed",
    "aborted",
  ]);
});

test("a store that fails is not said to lack the turn, since it may have it", async () => {
  const store = {
    read: () => [],
    clear() {},
    append: () => Promise.reject(new Error("no answer")),
  };
  expect(await rejectionOf(asking([GOOD]).draft.memory(store, { id: "a" }).start())).toMatchObject({
    code: "memory-failed",
    message: expect.stringContaining("may or may not have its turn"),
    result: { data: { age: 3 } },
    calls: [{ finishReason: "stop" }],
  });
});

describe("stream()", () => {
  test("yields text and fields as they arrive, and ends with the result", async () => {
    const stream = asking([
      { reasoning: "hm", text: ['{"name": "R', 'ex", "age"', ": 3}"] },
    ]).draft.stream();
    const [events, snapshots]: any[][] = [[], []];
    for await (const event of stream) {
      if (event.type !== "text") events!.push(event);
      if (event.type === "delta") snapshots!.push(stream.snapshot());
    }
    expect(events).toMatchObject([
      { type: "reasoning", text: "hm" },
      { type: "delta", path: "name", delta: "R" },
      { type: "delta", path: "name", delta: "ex" },
      { type: "field", path: "name", value: "Rex" },
      { type: "field", path: "age", value: 3 },
      { type: "done", result: { data: { name: "Rex", age: 3 } } },
    ]);
    expect(snapshots).toEqual([{ name: "R" }, { name: "Rex" }]);
  });

  test("withdraws a failed attempt before the retry", async () => {
    const events = await collect(asking(['{"name": "Max"}', GOOD]).draft.stream());
    expect(events.map(({ type }) => type).join(" ")).toBe(
      "text delta field reset retry text delta field field done",
    );
  });

  test("plain text comes without its reasoning tags", async () => {
    const model = scriptedModel([{ text: ["<thi", "nk>hm</think>\n", "Hel", "lo"] }]);
    expect(await collect(createAgent({ model }).input("x").stream())).toMatchObject([
      { type: "reasoning", text: "hm" },
      { type: "text", text: "Hel" },
      { type: "text", text: "lo" },
      { type: "done", result: { data: "Hello" } },
    ]);
  });

  test("a failure throws", async () => {
    expect(
      (
        await rejectionOf(
          collect(asking([{ text: '{"name', finishReason: "length" }]).draft.stream()),
        )
      ).code,
    ).toBe("truncated");
  });
});

test("a snapshot shares the finished parts, and partial is updated in place", () => {
  const parser = createAgent()
    .output({ items: [{ name: "str" }] })
    .createStreamParser();
  const { partial } = parser;
  parser.push('{"items": [{"name": "a"}, {"name": "b');
  const before = parser.snapshot()!;
  expect(parser.push("c")).toEqual([{ type: "delta", path: "items[1].name", delta: "c" }]);
  expect(before).toEqual({ items: [{ name: "a" }, { name: "b" }] });
  expect(parser.snapshot()!.items![0]).toBe(before.items![0]);
  expect(partial).toEqual({ items: [{ name: "a" }, { name: "bc" }] });
});
