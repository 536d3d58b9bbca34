// Where a `$judge` may stand, and what becomes of the judge's answers.
import { createAgent } from "slotwise";
import { evaluate } from "slotwise/eval";
import { expect, test } from "vitest";
import { modelOf } from "./support.js";

const KIND = { $judge: "It is kind." };

async function judged(wanted: unknown, reply: object, commonExpect?: unknown) {
  const asked: unknown[] = [];
  const judge = modelOf(({ messages }) => {
    const [value] = JSON.stringify(messages).match(/kindly|begone|mystery/) ?? [];
    asked.push(value);
    if (value === "mystery") throw new Error("The judge is down.");
    const pass = value === "kindly";
    return { reason: pass ? "It asks." : "It orders.", pass };
  });
  const execution = createAgent({ model: modelOf(() => reply) })
    .input("q")
    .loadYamlPrompt('output: { a: str, items: "list[str]" }');
  const cases = [{ input: "q", expect: wanted }];
  const { rows } = await evaluate(execution, cases, { judge, expect: commonExpect });
  return { ...rows[0], asked };
}

test.each<[string, unknown, object, number, unknown[]]>([
  ["the whole result", KIND, { a: "kindly" }, 1, ["kindly"]],
  ["a field", { a: KIND }, { a: "begone" }, 0, ["begone"]],
  ["an absent field", { a: KIND }, { items: ["x"] }, 0, []],
  ["a $not", { a: { $not: KIND } }, { a: "begone" }, 1, ["begone"]],
  ["an $all_of", { a: { $all_of: [KIND, "begone"] } }, { a: "begone" }, 0.5, ["begone"]],
  ["an $any_of", { a: { $any_of: ["x", KIND] } }, { a: "kindly" }, 1, ["kindly"]],
  ["an $any_of that has passed", { a: { $any_of: ["begone", KIND] } }, { a: "begone" }, 1, []],
  ["an item", { items: [KIND, KIND] }, { items: ["begone", "kindly"] }, 0.5, ["begone", "kindly"]],
  ["a $contains", { items: { $contains: KIND } }, { items: ["begone", "begone"] }, 0, ["begone"]],
])("a $judge in %s asks once about each value", async (_name, wanted, reply, score, asked) => {
  expect(await judged(wanted, reply)).toMatchObject({ score, asked });
});

test.each([
  [KIND, "kindly", "It asks."],
  [KIND, "begone", "It orders."],
  [{ $not: KIND }, "kindly", "It asks."],
])("%j keeps the judge's reason about %j", async (a, reply, reason) => {
  expect((await judged({ a }, { a: reply })).checks).toMatchObject([{ field: "a", reason }]);
});

test.each([KIND, { $not: KIND }])("%j fails its case if the judge cannot answer", async (a) => {
  expect(await judged({ a }, { a: "mystery" })).toMatchObject({
    outcome: "failed",
    score: null,
    got: { a: "mystery" },
    error: { code: "judge-failed" },
  });
});

test("a field that the case and .expect both name has the mean of the two", async () => {
  expect(await judged({ a: "begone", items: [] }, { a: "begone" }, { a: KIND })).toMatchObject({
    score: 2 / 3,
    fields: { a: 0.5, items: 1 },
    expected: { a: { $all_of: ["begone", KIND] }, items: [] },
  });
});
