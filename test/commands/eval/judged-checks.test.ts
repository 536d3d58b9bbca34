// Where a `$judge` may stand, and what becomes of the judge's answers. The judge is a function here.
import { createAgent } from "slotwise";
import { expect, test } from "vitest";
import { runEvaluation } from "../../../src/commands/eval/pipeline.js";
import { modelOf } from "./support.js";

const KIND = { $judge: "It is kind." };

async function judged(wanted: unknown, reply: object, commonExpect?: unknown) {
  const asked: unknown[] = [];
  const judge = async (_criterion: string, value: unknown) => {
    asked.push(value);
    if (value === "?") throw new Error("The judge is down.");
    const pass = JSON.stringify(value).includes("please");
    return { pass, reason: pass ? "It asks." : "It orders." };
  };
  const { draft } = createAgent({ model: modelOf(() => reply) })
    .input("q")
    .loadYamlPrompt('output: { a: str, items: "list[str]" }');
  const cases = [{ id: 1, expect: wanted, commonExpect: commonExpect && { value: commonExpect } }];
  const options = { repeat: 1, concurrency: 1, judge };
  const { rows } = await runEvaluation({ name: "p", draft }, cases, options);
  return { ...rows[0], asked };
}

test.each<[string, unknown, object, number, unknown[]]>([
  ["the whole result", KIND, { a: "please" }, 1, [{ a: "please" }]],
  ["a field", { a: KIND }, { a: "go" }, 0, ["go"]],
  ["an absent field", { a: KIND }, { items: ["x"] }, 0, []],
  ["a $not", { a: { $not: KIND } }, { a: "go" }, 1, ["go"]],
  ["an $all_of", { a: { $all_of: [KIND, "go"] } }, { a: "go" }, 0.5, ["go"]],
  ["an $any_of", { a: { $any_of: ["x", KIND] } }, { a: "please" }, 1, ["please"]],
  ["an $any_of that has passed", { a: { $any_of: ["go", KIND] } }, { a: "go" }, 1, []],
  ["an item", { items: [KIND, KIND] }, { items: ["go", "please"] }, 0.5, ["go", "please"]],
  ["a $contains", { items: { $contains: KIND } }, { items: ["go", "go"] }, 0, ["go"]],
])("a $judge in %s asks once about each value", async (_name, wanted, reply, score, asked) => {
  expect(await judged(wanted, reply)).toMatchObject({ score, asked });
});

test.each([
  [KIND, "please", "It asks."],
  [KIND, "go", "It orders."],
  [{ $not: KIND }, "please", "It asks."],
])("%j keeps the judge's reason about %j", async (a, reply, reason) => {
  expect((await judged({ a }, { a: reply })).checks).toMatchObject([{ field: "a", reason }]);
});

test.each([KIND, { $not: KIND }])("%j fails its case if the judge cannot answer", async (a) => {
  expect(await judged({ a }, { a: "?" })).toMatchObject({
    outcome: "failed",
    score: null,
    got: { a: "?" },
    error: { code: "judge-failed" },
  });
});

test("a field that the case and .expect both name has the mean of the two", async () => {
  expect(await judged({ a: "go", items: [] }, { a: "go" }, { a: KIND })).toMatchObject({
    score: 2 / 3,
    fields: { a: 0.5, items: 1 },
    expected: { a: { $all_of: ["go", KIND] }, items: [] },
  });
});
