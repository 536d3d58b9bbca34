// The matchers for prose and tool calls, the reason that each gives, and the scores of criteria.
import { createAgent, type Model, oneOf, tool } from "slotwise";
import { evaluate } from "slotwise/eval";
import { scriptedModel } from "slotwise/testing";
import { describe, expect, test } from "vitest";
import { rejectionOf } from "../../support/helpers.js";
import { modelOf, numbered, numberIn } from "./support.js";

const ask = (model: Model) => createAgent({ model, maxRetries: 0 }).input("q");

async function rowOf(wanted: unknown, reply: unknown, output?: string) {
  const plain = ask(modelOf(() => reply));
  const execution = output ? plain.loadYamlPrompt(`output: ${output}`) : plain;
  return (await evaluate(execution, [{ input: "q", expect: wanted }])).rows[0]!;
}

describe("a matcher", () => {
  test.each<[unknown, string, number]>([
    [{ $all_of: [{ $contains: "a" }, { $contains: "b" }] }, "a b", 1],
    [{ $all_of: [{ $contains: "a" }, { $contains: "b" }] }, "a", 0.5],
    [{ $all_of: [{ $all_of: ["x", "x", "x"] }, "y"] }, "x", 0.75],
    [{ $not: "yes" }, "Yes", 0],
    [{ $not: "yes" }, "no", 1],
    [{ $not: { $not: "yes" } }, "yes", 1],
    [{ $not: { $all_of: [{ $contains: "a" }, { $contains: "b" }] } }, "a", 1],
    [{ $not: { $any_of: [{ $contains: "a" }, { $contains: "b" }] } }, "a", 0],
    [{ $words: { min: 3, max: 3 } }, "It's 3.5 km.", 1],
    [{ $words: { max: 2 } }, "one - two !", 1],
    [{ $words: { max: 2 } }, "one\ntwo\u00A0three", 0],
    [{ $words: { min: 2 } }, "one", 0],
    [{ $words: { min: 3 } }, "今日は天気がいいです。", 1],
    [{ $words: { min: 20_000, max: 20_000 } }, "word ".repeat(20_000), 1],
  ])("%j, row %#", async (wanted, reply, score) => {
    expect((await rowOf(wanted, reply)).score).toBe(score);
  });

  test.each<[unknown, string, string]>([
    [{ $contains: "metres" }, 'contains "metres"', '"metres" is not in it.'],
    [{ $not: { $contains: "TALL" } }, 'does not contain "TALL"', 'Found in "500 m tall[1]".'],
    [{ $not: { $regex: "\\[\\d" } }, "does not match /\\[\\d/", 'Found in "500 m tall[1]".'],
    [{ $regex: "^x" }, "matches /^x/", 'The pattern is not found in "500 m tall[1]".'],
    [{ $words: { max: 1 } }, "has at most 1 word", "It has 4 words."],
    [{ $not: { $words: { min: 2, max: 9 } } }, "not (has 2 to 9 words)", "It has 4 words."],
    [{ $exact: "x" }, 'is exactly "x"', 'It is "500 m tall[1]".'],
    [{ $any_of: ["x", "y"] }, 'is "x" or is "y"', '"500 m tall[1]" meets none of these.'],
  ])("%j says why it failed", async (wanted, criterion, reason) => {
    const { checks } = await rowOf(wanted, "500 m tall[1]");
    expect(checks).toEqual([{ field: "", criterion, score: 0, reason }]);
  });

  test("is reported under its field's path, and a plain value only where it fails", async () => {
    const { checks } = await rowOf(
      { a: "x", b: "x", tags: ["p", "q"], c: { d: { $words: { min: 1 } }, e: { $contains: "z" } } },
      { a: "x", b: "y", tags: ["q", "r"], c: { d: "one" } },
      '{ a: str, b: str, tags: "list[str]", c: { d: str, e: str } }',
    );
    expect(checks).toEqual([
      { field: "b", score: 0, reason: 'Expected "x", but got "y".' },
      { field: "tags", score: 0.5, reason: 'It lacks "p". It should not have "r".' },
      { field: "c.d", criterion: "has at least 1 word", score: 1 },
      { field: "c.e", criterion: 'contains "z"', score: 0, reason: "There is no value." },
    ]);
  });
});

describe("$calls", () => {
  type Turn = string | [name: string, input: object][];
  const weather = tool({
    name: "weather",
    input: { city: { $type: "str", $ensure: true }, days: "int" },
  });
  const clock = tool({ name: "clock", run: () => "noon" });

  function agentWith(turns: Turn[]) {
    let count = 0;
    const model: Model = {
      async *stream() {
        const turn = turns[count++] ?? "Done.";
        if (typeof turn === "string") yield { type: "text", text: turn };
        else for (const [name, input] of turn) yield { type: "tool-call", id: "", name, input };
        yield { type: "finish", finishReason: "stop" };
      },
    };
    return ask(model).tools([weather, clock]);
  }
  const run = async (wanted: unknown, turns: Turn[]) =>
    (await evaluate(agentWith(turns), [{ input: "q", expect: wanted }])).rows[0]!;
  const at = (city: string, more = {}): [string, object] => ["weather", { city, ...more }];
  const PORTO = { weather: { city: "porto" } };

  test.each<[string, unknown[], Turn[], number]>([
    ["the call", [PORTO], [[at("Porto")]], 1],
    ["an argument that is not named", [PORTO], [[at("Porto", { days: 2 })]], 1],
    ["another argument", [PORTO], [[at("Faro")]], 0],
    ["a matcher", [{ weather: { city: { $contains: "port" } } }], [[at("Porto")]], 1],
    ["several checks", [{ weather: { city: { $all_of: ["porto"] } } }], [[at("Porto")]], 1],
    ["a name alone", ["weather"], [[at("Faro")]], 1],
    ["any order", [{ weather: {} }, PORTO], [[at("Porto"), at("Faro")]], 1],
    ["one call twice", [PORTO], [[at("Porto"), at("Porto")]], 2 / 3],
    ["several rounds", [PORTO, "clock"], [[["clock", {}]], [at("Porto")]], 1],
    ["a corrected call", [PORTO], [[["weather", {}]], [at("Porto")]], 1],
    ["no call", [PORTO], ["Sunny."], 0],
    ["none", [], ["Hello."], 1],
    ["none, but a tool ran", [], [[["clock", {}]]], 0],
    ["none, but an unknown tool was called", [], [[["search", {}]]], 0],
  ])("scores %s", async (_name, $calls, turns, score) => {
    const outcome = score === 1 ? "passed" : "wrong";
    expect(await run({ $calls }, turns)).toMatchObject({ score, outcome });
  });

  test("says which calls were made instead", async () => {
    expect(await run({ $calls: [PORTO] }, [[at("Faro")]])).toMatchObject({
      toolCalls: [{ name: "weather", input: { city: "Faro" } }],
      checks: [
        { reason: 'It called weather({"city":"Faro"}) instead of weather({"city":"porto"}).' },
      ],
    });
  });

  test("passes no check of the reply, not even a $not, where the run ends at a call", async () => {
    const wanted = { $all_of: [{ $calls: [PORTO] }, { $not: { $contains: "x" } }] };
    const { score, checks } = await run(wanted, [[at("Porto")]]);
    expect([score, checks?.[1]?.reason]).toEqual([0.5, expect.stringContaining("tool_results")]);
  });

  test.each<[string, object, string]>([
    [
      "is scored where tool_results answers the call",
      { tool_results: { weather: "rain" } },
      "wrong",
    ],
    ["is skipped where the run ends at the call", {}, "passed"],
  ])("with a common check of the reply, which %s", async (_name, more, outcome) => {
    const execution = agentWith([[at("Porto")]]).loadYamlPrompt(".expect: { $contains: rain }");
    const cases = [{ input: "q", expect: { $calls: [PORTO] }, ...more }];
    expect((await evaluate(execution, cases)).rows[0]?.outcome).toBe(outcome);
  });

  test("is suggested where a case did not expect a call", async () => {
    expect(await run("Sunny.", [[at("Porto")]])).toMatchObject({
      outcome: "unreadable",
      error: { message: expect.stringContaining("$calls") },
    });
  });

  test.each<[unknown, string]>([
    [{ $calls: PORTO }, "has no list"],
    [{ $calls: [{ wether: {} }] }, 'Did you mean "weather"?'],
    [{ $calls: [{ weather: { town: "x" } }] }, 'not a field of the tool "weather"'],
    [{ $calls: [{ weather: { days: "many" } }] }, "expect.$calls[0].weather.days"],
    [{ $calls: [{ weather: "Porto" }] }, "names no argument"],
    [{ $calls: [{ weather: {}, clock: {} }] }, "not one call"],
    [{ $not: { $calls: [] } }, "at the top of expect"],
    [{ $any_of: [{ $all_of: [{ $calls: [] }] }] }, "at the top of expect"],
    [{ $calls: [], $contains: "x" }, "under $all_of"],
    [{ $all_of: [] }, "has no list"],
    [{ $words: 5 }, "has no min or max"],
    [{ $words: { maks: 5 } }, '"maks"'],
    [{ $words: { min: 1.5 } }, "whole number"],
    [{ $words: { min: 3, max: 2 } }, "above its max"],
    [{ $judge: " " }, "has no criterion"],
    [{ $exact: { $contains: "x" } }, "holds a matcher"],
  ])("or another matcher, written as %j, is refused before any call", async (wanted, words) => {
    const model = modelOf(() => "x");
    const cases = [
      { input: "q", expect: "x" },
      { input: "q", expect: wanted },
    ];
    const error = await rejectionOf(evaluate(ask(model).tools([weather, clock]), cases));
    expect([error.code, model.requests.length]).toEqual(["invalid-case", 0]);
    expect(error.message).toContain(words);
  });
});

describe("a criterion's score", () => {
  const SHORT = { $words: { max: 1 } };

  test("is its mean over the cases that have it, in which an unreadable reply is 0", async () => {
    const replies = [{ a: "one" }, { a: "one two" }, "?", { a: "one" }];
    const execution = ask(modelOf((request) => replies[numberIn(request)])).output({ a: "str" });
    const cases = numbered(4, (n) => ({ a: n < 3 ? SHORT : "one" }));
    expect((await evaluate(execution, cases)).criteria).toEqual([
      { field: "a", criterion: "has at most 1 word", score: 1 / 3, cases: 3 },
    ]);
  });

  test("is the mean of a case's repeats, with a failed one's reason", async () => {
    const execution = ask(modelOf((_, count) => (count === 2 ? "one two" : "one")));
    const { rows } = await evaluate(execution, [{ input: "q", expect: SHORT }], { repeat: 4 });
    expect(rows[0]?.checks).toMatchObject([{ score: 0.75, reason: "It has 2 words." }]);
  });
});

describe("score()", () => {
  const scored = (returned: unknown) =>
    evaluate(ask(modelOf(() => "x")), [{ input: "q" }], { score: () => returned as number });

  test.each([
    [{ score: 0.25, reason: "Curt." }, 0.25, "Curt."],
    [{ score: true }, 1, undefined],
  ])("may return %j", async (returned, score, reason) => {
    const [row] = (await scored(returned)).rows;
    expect([row?.score, row?.reason]).toEqual([score, reason]);
  });

  test.each([{ score: 2 }, { reason: "x" }, { score: 1, reason: 5 }])(
    "may not return %j",
    async (returned) => {
      expect((await rejectionOf(scored(returned))).code).toBe("invalid-value");
    },
  );
});

test("each choice has its precision, recall and F1", async () => {
  const wanted = ["a", "a", "a", "b", "b", "c"];
  const given = ["a", "a", "b", "b", "?", "d"];
  const execution = ask(modelOf((request) => ({ x: given[numberIn(request)] }))).output({
    x: oneOf(["a", "b", "c", "d"]),
  });
  // A choice counts beside other checks too.
  const cases = numbered(6, (n) => ({ $all_of: [{ $calls: [] }, { x: wanted[n] }] }));
  expect((await evaluate(execution, cases)).confusion[0]?.scores).toEqual([
    { choice: "a", cases: 3, precision: 1, recall: 2 / 3, f1: 0.8 },
    { choice: "b", cases: 2, precision: 0.5, recall: 0.5, f1: 0.5 },
    { choice: "c", cases: 1, precision: null, recall: 0, f1: 0 },
    { choice: "d", cases: 0, precision: 0, recall: null, f1: 0 },
  ]);
});

test.each([
  ["count separately where the tool is called", true, "better"],
  ["are copies where it is not", false, "unclear"],
])("cases that differ only in a tool's result %s", async (_name, callsTool, verdict) => {
  const replying = (reply: string) => {
    const model = modelOf(() => reply);
    const stream: Model["stream"] = (request, options) => {
      const isCalling = callsTool && request.messages.at(-1)?.role !== "tool";
      const calling = scriptedModel([{ toolCalls: [{ name: "look" }] }]);
      return (isCalling ? calling : model).stream(request, options);
    };
    return ask({ ...model, stream }).loadYamlPrompt("tools: [{ name: look }]");
  };
  const cases = Array.from({ length: 12 }, (_, n) => ({
    input: "What do you see?",
    tool_results: { look: `thing ${n}` },
    expect: "right",
  }));

  const report = await evaluate(replying("right"), cases, { against: replying("wrong") });

  expect(report.against?.verdict).toBe(verdict);
});
