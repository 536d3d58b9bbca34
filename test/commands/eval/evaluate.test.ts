import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as tick } from "node:timers/promises";
import { createAgent, createMemory, type Model, oneOf } from "slotwise";
import { cachedModel, evaluate } from "slotwise/eval";
import { scriptedModel } from "slotwise/testing";
import { describe, expect, test } from "vitest";
import { rejectionOf, scratch } from "../../support/helpers.js";
import { modelOf, numbered, numberIn } from "./support.js";

const promptOn = (model: Model, maxRetries = 0) =>
  createAgent({ model, maxRetries })
    .instruct("Sort it.")
    .output({ kind: oneOf(["a", "b"]), n: "int" });
const cases = numbered(8, (n) => ({ kind: "a", n }));
const right = () => modelOf((request) => ({ kind: "a", n: numberIn(request) }));

test("each case passes, is wrong, is unreadable or fails", async () => {
  const replies = [{ kind: "a", n: 0 }, { kind: "b", n: 1 }, "I cannot say."];
  const model = modelOf(
    (request) => replies[numberIn(request)] ?? Promise.reject(new Error("down")),
  );
  expect(await evaluate(promptOn(model), cases.slice(0, 4))).toMatchObject({
    v: 1,
    cases: 4,
    outcomes: { passed: 1, wrong: 1, unreadable: 1, failed: 1 },
    score: 0.5,
    passRate: 1 / 3,
    fields: { kind: 1 / 3, n: 2 / 3 },
    calls: { made: 4, cached: 0 },
    usage: { inputTokens: 21, outputTokens: 9 },
    confusion: [
      {
        field: "kind",
        choices: ["a", "b", null],
        counts: [[1, 1, 1], expect.anything(), expect.anything()],
      },
    ],
    rows: [
      { id: "c0", outcome: "passed", score: 1, input: "case-0" },
      { outcome: "wrong", score: 0.5, expected: { kind: "a", n: 1 }, got: replies[1] },
      { outcome: "unreadable", score: 0, error: { reply: "I cannot say." } },
      { outcome: "failed", score: null, error: { code: "model-failed" } },
    ],
  });
});

test("a comparison names the cases that moved, and leaves out those without a score on either side", async () => {
  const old = modelOf((request) =>
    numberIn(request) === 9 ? Promise.reject(new Error("down")) : { kind: "b" },
  );
  const cases = numbered(10, (n) => ({ kind: "a", n }));
  const ids = cases.slice(0, 9).map(({ id }) => id);
  const [better, worse] = [promptOn(right()), promptOn(old)];
  expect((await evaluate(better, cases, { against: worse })).against).toMatchObject({
    verdict: "better",
    score: 0,
    compared: 9,
    better: ids,
    worse: [],
    difference: 1,
    p: 1 / 256,
  });
  expect((await evaluate(worse, cases, { against: better })).against).toMatchObject({
    verdict: "worse",
    worse: ids,
  });
});

test("a choice that the other version lacks is a case that it gets wrong", async () => {
  const old = createAgent({ model: modelOf(() => ({ kind: "b" })) }).output({
    kind: oneOf(["b", "c"]),
  });
  expect((await evaluate(promptOn(right()), cases, { against: old })).against?.outcomes.wrong).toBe(
    8,
  );
});

test("a case passes only if every repeat does, and each repeat has its own place in the cache", async () => {
  const dir = scratch();
  const model = modelOf((_, count) => ({ kind: count === 2 ? "b" : "a" }));
  const run = (repeat: number) =>
    evaluate(promptOn(cachedModel(model, { dir })), [{ input: "x", expect: { kind: "a" } }], {
      repeat,
    });
  expect(await run(2)).toMatchObject({ score: 0.5, passRate: 0, rows: [{ got: { kind: "b" } }] });
  expect(await run(4)).toMatchObject({ score: 0.75, calls: { made: 2, cached: 2 } });
});

test("score() replaces the scoring, and gets the case as it was given", async () => {
  const own = [1, 2].map((limit) => ({ input: "case-2", limit }));
  const prompt = promptOn(right());
  expect(
    (await evaluate(prompt, own, { score: async ({ n }, { limit }) => n! <= limit })).score,
  ).toBe(0.5);
  expect((await rejectionOf(evaluate(prompt, own, { score: () => 7 }))).message).toContain(
    "gave 7 for case 1",
  );
});

test.each<[string, unknown, string]>([
  ["expects nothing", { input: "x" }, "Case 9: It expects nothing"],
  ["expects no field", { input: "x", expect: {} }, "expects nothing"],
  ["misspells a key", { input: "x", expected: { n: 1 } }, 'Did you mean "expect"?'],
  ["repeats an id", cases[0], "the same id"],
  ["is no object", "text", 'It is "text"'],
])("nothing is sent if the last case %s", async (_name, last, words) => {
  const model = right();
  const error = await rejectionOf(evaluate(promptOn(model), [...cases, last as never]));
  expect([error.code, error.message, model.requests]).toEqual([
    "invalid-case",
    expect.stringContaining(words),
    [],
  ]);
});

test("nothing is sent if the other version lacks a value", async () => {
  const model = right();
  const against = promptOn(model).instruct("For ${plan}.");
  const error = await rejectionOf(evaluate(promptOn(model), cases, { against }));
  expect([error.message, error.issues.length, model.requests]).toEqual([
    expect.stringContaining("${plan}"),
    8,
    [],
  ]);
});

test("a conversation that would take in the cases is refused", async () => {
  const remembering = promptOn(right()).memory(createMemory(), { id: "one" });
  expect((await rejectionOf(evaluate(remembering, cases))).message).toContain("record: false");
});

test("the first request goes alone, and the rest as many at once as is allowed", async () => {
  const inFlightAtStart: number[] = [];
  let inFlight = 0;
  const model = modelOf(async () => {
    inFlightAtStart.push(++inFlight);
    await tick();
    inFlight--;
    return {};
  });
  await evaluate(promptOn(model), cases, { concurrency: 3 });
  expect([inFlightAtStart.slice(0, 4), Math.max(...inFlightAtStart)]).toEqual([[1, 1, 2, 3], 3]);
});

test("it stops after 25 failures in succession, and says why", async () => {
  const model = modelOf(() => Promise.reject(new Error("no such model")));
  const many = numbered(100, (n) => ({ n }));
  const report = await evaluate(promptOn(model), many, {
    concurrency: 1,
    against: promptOn(model),
  });
  expect([model.requests.length, report.outcomes.failed]).toEqual([25, 100]);
  expect(report.stopped).toContain("no such model");
});

test("scattered failures do not stop a rerun whose other replies are cached", async () => {
  const flaky = modelOf((request) =>
    numberIn(request) % 2 ? Promise.reject(new Error("too long")) : {},
  );
  const prompt = promptOn(cachedModel(flaky, { dir: scratch() }));
  const many = numbered(80, (n) => ({ n }));
  await evaluate(prompt, many);
  expect((await evaluate(prompt, many)).calls).toEqual({ made: 40, cached: 40 });
});

test("an abort ends it", async () => {
  const controller = new AbortController();
  const model = modelOf((_, count) => (count === 2 ? controller.abort() : undefined) ?? {});
  const error = await rejectionOf(
    evaluate(promptOn(model), cases, { signal: controller.signal, concurrency: 1 }),
  );
  expect([error.code, model.requests.length]).toEqual(["aborted", 2]);
});

describe("cachedModel", () => {
  const ask = (model: Model, input = "q") => createAgent({ model }).input(input).start();

  test("an unchanged side costs nothing, and cached calls have no time", async () => {
    const prompt = promptOn(cachedModel(right(), { dir: scratch() }));
    expect(await evaluate(prompt, cases, { against: prompt })).toMatchObject({
      calls: { made: 8, cached: 8 },
      time: { medianMs: expect.any(Number) },
      against: { time: null, usage: { inputTokens: 56 }, verdict: "unclear" },
    });
  });

  test("replays a run with its correction, offline, and a miss is an error", async () => {
    const dir = scratch();
    const recorded = scriptedModel(["no", { text: ['{"n"', ": 1}"], reasoning: "Hm." }]);
    const first = await promptOn(cachedModel(recorded, { dir }), 1).run();
    const offline = cachedModel(scriptedModel([]), { dir, offline: true });
    expect(await promptOn(offline, 1).run()).toMatchObject({
      data: first.data,
      reasoning: "Hm.",
      attempts: 2,
    });
    expect((await rejectionOf(ask(offline))).code).toBe("cache-miss");
    expect((await rejectionOf(evaluate(promptOn(offline), cases))).code).toBe("cache-miss");
  });

  test("the model and the options are in the key, metadata is not, and none of them is stored", async () => {
    const dir = scratch();
    const model = modelOf((_, count) => `reply ${count}`);
    const on = (id: string) =>
      createAgent({ model: cachedModel(model, { dir, id }) }).input("secret");
    const runs = [
      on("secret"),
      on("b"),
      on("b").options({ user: "secret" }),
      on("b").metadata({ trace: 1 }),
    ];
    const replies = [];
    for (const one of runs) replies.push(await one.start());
    expect(replies).toEqual(["reply 1", "reply 2", "reply 3", "reply 2"]);
    expect(
      readdirSync(dir)
        .map((name) => readFileSync(join(dir, name), "utf8"))
        .join(),
    ).not.toContain("secret");
  });

  test("equal requests at once get one reply, and a failure is not kept", async () => {
    const model = modelOf((_, count) =>
      count === 1 ? Promise.reject(new Error("down")) : `reply ${count}`,
    );
    const cached = cachedModel(model, { dir: scratch() });
    const replies = await Promise.all([1, 2, 3].map(() => ask(cached).catch(({ code }) => code)));
    expect(replies).toEqual(["model-failed", "reply 2", "reply 2"]);
  });

  test.each<[string, (entry: string) => string]>([
    ["empty", () => ""],
    ["cut short", (entry) => entry.slice(0, -9)],
    ["altered", (entry) => entry.replace("reply 1", "reply 7")],
    ["of a later version", (entry) => entry.replace('"v":1', '"v":2')],
  ])("an entry that is %s is a miss, and is replaced", async (_name, damage) => {
    const dir = scratch();
    const cached = cachedModel(
      modelOf((_, count) => `reply ${count}`),
      { dir },
    );
    await ask(cached);
    const path = join(dir, readdirSync(dir)[0]!);
    writeFileSync(path, damage(readFileSync(path, "utf8")));
    expect([await ask(cached), await ask(cached)]).toEqual(["reply 2", "reply 2"]);
  });

  test("a folder that cannot be written is found before a reply is paid for", async () => {
    const model = right();
    const error = await rejectionOf(
      ask(cachedModel(model, { dir: join(scratch({ file: "" }), "file", "cache") })),
    );
    expect([error.code, model.requests]).toEqual(["file-unwritable", []]);
  });
});
