import { readdirSync } from "node:fs";
import { createAgent, fallback, type Model, PromptError, tool } from "slotwise";
import { cachedModel, evaluate } from "slotwise/eval";
import { openaiCompatible } from "slotwise/openai";
import { scriptedModel } from "slotwise/testing";
import { expect, test } from "vitest";
import { rejectionOf, scratch } from "../../support/helpers.js";
import { complete, serve } from "../../support/server.js";
import { modelOf, numbered, numberIn } from "./support.js";

const ask = (model: Model) => createAgent({ model, maxRetries: 0 }).input("France").start();
const saying = (reply: string, names: object = {}) =>
  Object.assign(
    modelOf(() => reply),
    names,
  );
const down = (names: object = {}) =>
  Object.assign(
    modelOf(() => Promise.reject(new Error("down"))),
    names,
  );
const counting = (model: Model, maxRetries = 0) =>
  createAgent({ model, maxRetries }).output({ n: "int" });

test("a reply belongs to its port, path and model, whatever the key", async () => {
  const dir = scratch();
  let count = 0;
  const start = () => serve((response) => complete(response, `reply ${++count}`));
  const [one, two] = [await start(), await start()];
  const replies = [];
  for (const options of [
    {},
    { baseURL: two.baseURL },
    { baseURL: `${one.url}/v2` },
    { model: "n" },
    { apiKey: "new" },
  ])
    replies.push(
      await ask(
        cachedModel(openaiCompatible({ baseURL: one.baseURL, model: "m", ...options }), { dir }),
      ),
    );
  expect(replies).toEqual(["reply 1", "reply 2", "reply 3", "reply 4", "reply 1"]);
});

test("a fallback's reply belongs to the model that gave it", async () => {
  const dir = scratch();
  const small = saying("small", { id: "small" });
  const chain = (large: Model, offline = false) =>
    cachedModel(fallback([large, small]), { dir, offline });
  expect(await ask(chain(down({ id: "large" })))).toBe("small");
  expect(await ask(cachedModel(small, { dir }))).toBe("small");
  const offline = createAgent({ model: chain(down({ id: "large" }), true) });
  expect(
    await evaluate(offline.options({ model: "x" }), [{ input: "France", expect: "small" }]),
  ).toMatchObject({
    score: 1,
    calls: { made: 0, cached: 1 },
  });
  expect(await ask(chain(saying("large", { id: "large" })))).toBe("large");
  expect(small.requests).toHaveLength(1);
});

test("a fallback's models without names do not share replies", async () => {
  const dir = scratch();
  await ask(cachedModel(fallback([down(), saying("second")]), { dir }));
  expect(await ask(cachedModel(fallback([saying("first"), down()]), { dir }))).toBe("first");
});

test("a reply from an earlier release is replayed offline, and is not trusted online", async () => {
  const dir = scratch({
    "607a7150db810fae47b66265012fe270.json":
      '{"v":1,"check":"83988afa706e2aa0acd541590f54ab0e","events":[{"type":"text","text":"Paris"},{"type":"finish","finishReason":"stop"}]}\n',
  });
  const model = saying("Lyon", { provider: "local", id: "m" });
  const replies = [];
  for (const offline of [true, false, true])
    replies.push(await ask(cachedModel(model, { dir, offline })));
  expect(replies).toEqual(["Paris", "Lyon", "Lyon"]);
});

test.each([
  ["empty", ""],
  ["only reasoning", "<think>Hm.</think>"],
  ["a tool call as text", '<tool_call>{"name": "lookup", "arguments": {}}</tool_call>'],
])("a reply that is %s is not stored, though its run succeeds", async (_name, reply) => {
  const dir = scratch();
  const model = cachedModel(scriptedModel([reply, "Paris"]), { dir });
  const run = createAgent({ model }).tools([tool({ name: "lookup", run: () => "" })]);
  expect(await run.input("France").start()).toBe("Paris");
  expect(readdirSync(dir)).toHaveLength(1);
});

test("a failed run stores nothing, so the next one asks again", async () => {
  const dir = scratch();
  const run = counting(cachedModel(scriptedModel(["no", "never", '{"n": 1}']), { dir }), 1).input(
    "q",
  );
  await rejectionOf(run.start());
  expect(readdirSync(dir)).toEqual([]);
  expect(await run.start()).toEqual({ n: 1 });
});

test("an unreadable case keeps its replies, and a failed one keeps none", async () => {
  const dir = scratch();
  const model = modelOf((request) =>
    numberIn(request) === 1 && request.messages.length > 2
      ? Promise.reject(new Error("down"))
      : "no",
  );
  const cases = numbered(2, (n) => ({ n }));
  const { rows } = await evaluate(counting(cachedModel(model, { dir }), 1), cases);
  expect([rows.map(({ outcome }) => outcome), readdirSync(dir).length]).toEqual([
    ["unreadable", "failed"],
    2,
  ]);
  const replayed = await evaluate(
    counting(cachedModel(model, { dir, offline: true }), 1),
    cases.slice(0, 1),
  );
  expect(replayed.outcomes.unreadable).toBe(1);
});

test.each([
  ["waits as long as it is asked to", 1, 2, "passed", 3],
  ["gives up on a server that never lets it in", 1, Infinity, "failed", 4],
  ["does not wait more than a minute", 60_001, 1, "failed", 1],
  ["does not repeat a request without Retry-After", undefined, 1, "failed", 1],
])("an evaluation %s", async (_name, retryAfterMs, refusals, outcome, requests) => {
  const busy = new PromptError({
    code: "model-failed",
    problem: "Busy.",
    fix: "Wait.",
    status: 429,
    retryAfterMs,
  });
  const model = modelOf((_, count) => (count <= refusals ? Promise.reject(busy) : { n: 0 }));
  const { rows } = await evaluate(
    counting(model),
    numbered(1, (n) => ({ n })),
  );
  expect([rows[0]?.outcome, model.requests.length]).toEqual([outcome, requests]);
});
