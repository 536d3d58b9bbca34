import fc from "fast-check";
import { createAgent } from "slotwise";
import { evaluate } from "slotwise/eval";
import { expect, test } from "vitest";
import { z } from "zod";
import { rejectionOf } from "../../support/helpers.js";
import { modelOf, numbered, numberIn } from "./support.js";

function run(
  shape: string,
  wanted: unknown,
  got: unknown,
  model = modelOf(() => ({ a: got, other: "x" })),
) {
  const execution = createAgent({ model, maxRetries: 0 })
    .input("q")
    .loadYamlPrompt(`output:\n  a: ${shape}\n  other: str`);
  return evaluate(execution, [{ input: "q", expect: { a: wanted } }]);
}

const PAIRS = "[{ kind: str, n: int }]";

test.each<[string, unknown, unknown, number]>([
  ["str", "Zürich", " zu\u0308rich ", 1],
  ["str", "a b", "ab", 0],
  ["str", null, undefined, 1],
  ["str", null, "none", 0],
  ["str", "undefined", undefined, 0],
  ["int", 0, 0, 1],
  ["int", 0, undefined, 0],
  ["int", "12", 12, 1],
  ["float", 0.1, 0.10001, 0],
  ["bool", false, false, 1],
  ["bool", false, undefined, 0],
  ["Literal[card_lost, pin]", "Card Lost", "card_lost", 1],
  ["Literal[cafe\u0301, tea]", "caf\u00E9", "cafe\u0301", 1],
  ["Literal[caf\u00E9, tea]", "cafe\u0301", "caf\u00E9", 1],
  ["Literal[tier 1, tier 2]", "Tier\u00A01", "tier 1", 1],
  ["Literal[a, A]", "a", "A", 0],
  ["any", "5", 5, 1],
  ["str", "New\u00A0York", "New York", 1],
  ["str", { $contains: "5 kg" }, "about 5\u202Fkg", 1],
  ["list[str]", ["a b"], ["a\u00A0b"], 1],
  ["any", "12.50", 12.5, 1],
  ["any", 12.5, "12.50", 1],
  ["any", 12.5, 12.51, 0],
  ["any", "1.10", "1.1", 0],
  ["any", "007", 7, 0],
  ["any", "Yes", true, 1],
  ["any", false, "no", 1],
  ["any", "no", true, 0],
  ["any", 1, true, 0],
  ["any", ["12.50", "yes"], [true, 12.5], 1],
  ["any", { $near: 12, $within: 1 }, "12.50", 1],
  ["any", {}, { b: 1 }, 0],
  ["any", {}, [], 0],
  ["dict[str, int]", {}, { b: 1 }, 0],
  ["dict[str, int]", {}, {}, 1],
  ["dict[str, int]", {}, undefined, 1],
  ["dict[str, int]", { "Zu\u0308rich": 1 }, { Zürich: 1 }, 1],
  ["{ b: int }", {}, { b: 1 }, 0],
  ["{ b: int, c: { d: str } }", { b: null, c: { d: null } }, null, 1],
  ["{ b: int, c: int }", { b: 1 }, null, 0],
  ["int | str", "five", "Five", 1],
  ["list[str]", ["a", "b"], ["B", "a"], 1],
  ["list[str]", ["a", "b"], ["a"], 2 / 3],
  ["list[str]", ["a"], ["a", "a", "a"], 0.5],
  ["list[str]", [], [], 1],
  ["list[str]", [], ["a"], 0],
  ["list[str]", ["a"], [], 0],
  [
    PAIRS,
    [{ kind: "x", n: 1 }, { kind: "y" }],
    [
      { kind: "Y", n: 9 },
      { kind: "x", n: 2 },
    ],
    0.5,
  ],
  ["{ b: int, c: int, d: int }", { b: 1, c: 2 }, { b: 1, c: 3, d: 4 }, 0.5],
  ["dict[str, int]", { b: 1 }, { b: 1, c: 2 }, 1],
  ["str", { $contains: "Refund" }, "a refund, please", 1],
  ["str", { $contains: "refund" }, undefined, 0],
  ["list[str]", { $contains: "b" }, ["a", "B"], 1],
  ["str", { $regex: "^INV\\-\\d+$" }, "INV-12", 1],
  ["str", { $regex: "^INV" }, "inv-12", 0],
  ["str", { $regex: "^\\p{Lu}" }, "Éa", 1],
  ["str", { $exact: "OK" }, "ok", 0],
  ["list[int]", { $exact: [1, 2] }, [2, 1], 0],
  ["list[int]", { $exact: [1, 2] }, [1, 2], 1],
  ["str", { $any_of: ["a", null] }, undefined, 1],
  ["list[int]", { $any_of: [[1, 2], [3]] }, [1], 2 / 3],
  ["float", { $near: 1, $within: 0.1 }, 1.1, 1],
  ["float", { $near: 1, $within: 0.1 }, 0.89, 0],
  ["list[str]", [{ $contains: "a" }, "ab"], ["ab", "ac"], 1],
])("%s expecting %j scores %j as %d", async (shape, wanted, got, score) => {
  const report = await run(
    shape.includes("[") && shape !== PAIRS ? JSON.stringify(shape) : shape,
    wanted,
    got,
  );
  expect(report.rows[0]).toMatchObject({
    outcome: score === 1 ? "passed" : "wrong",
    score: expect.closeTo(score),
  });
  expect(report.fields).toEqual({ a: expect.closeTo(score) });
});

test.each<[string, unknown, string]>([
  ['"Literal[bug, billing]"', "bugs", 'Did you mean "bug"?'],
  ['"Literal[bug, billing]"', { $any_of: ["bug", "other"] }, '"other", which is not one of'],
  ["int", 1.5, "a whole number"],
  ["int", "high", "a whole number"],
  ["bool", "perhaps", "true or false"],
  ["str", 3.1, "in quotes"],
  ['"list[int]"', 1, "a list"],
  ['"list[int]"', [1, "x"], "expect.a[1]"],
  ["{ b: int }", { c: 1 }, '"c", which is not a field'],
  ["{ $type: str, $ensure: true }", null, "requires a value"],
  ["{ $json_schema: { type: integer, maximum: 5 } }", 6, "maximum of 5"],
  ["str", { $contain: "x" }, 'Did you mean "$contains"?'],
  ["str", { $regex: "(" }, "cannot be read"],
  ["int", { $contains: "1" }, "for a text or a list"],
  ["float", { $near: 1 }, "$within"],
  ["str", { $near: 1, $within: 1 }, "for a number"],
  ["str", { $any_of: [] }, "no list"],
  ["str", { $exact: "a", $regex: "b" }, "beside it"],
])("%s cannot hold %j", async (shape, wanted, words) => {
  const model = modelOf(() => ({}));
  const error = await rejectionOf(run(shape, wanted, undefined, model));
  expect([error.code, error.message, model.requests]).toEqual([
    "invalid-case",
    expect.stringContaining(words),
    [],
  ]);
});

test("a list's score is the F1 of its items as a multiset", async () => {
  const items = fc.array(fc.integer({ min: 0, max: 3 }), { minLength: 1, maxLength: 8 });
  const property = fc.asyncProperty(items, items, async (wanted, got) => {
    const times = (list: number[], item: number) => list.filter((one) => one === item).length;
    const shared = [0, 1, 2, 3].reduce(
      (sum, item) => sum + Math.min(times(wanted, item), times(got, item)),
      0,
    );
    expect((await run('"list[int]"', wanted, got)).score).toBeCloseTo(
      (2 * shared) / (wanted.length + got.length),
    );
  });
  await fc.assert(property);
});

test("null for each required part of an optional object expects its absence", async () => {
  const buyer = z.object({ name: z.string(), city: z.string() }).nullable();
  const model = modelOf((request) => ({
    buyer: numberIn(request) === 0 ? null : { name: "Ada", city: "Porto" },
  }));
  const cases = numbered(2, () => ({ buyer: { name: null, city: null } }));
  const { rows } = await evaluate(createAgent({ model }).output(z.object({ buyer })), cases);
  expect(rows.map(({ score }) => score)).toEqual([1, 0]);
});

test("an output that is a map can be expected to be empty", async () => {
  const model = modelOf((request) => (numberIn(request) === 0 ? {} : { bell: 2 }));
  const { rows } = await evaluate(
    createAgent({ model }).output(z.record(z.string(), z.number())),
    numbered(2, () => ({})),
  );
  expect(rows.map(({ score }) => score)).toEqual([1, 0]);
});

test("without an object output, expect is the whole value", async () => {
  const text = createAgent({ model: modelOf(() => "Paris\n") }).instruct("Answer.");
  const cases = ["paris", { $contains: "lyon" }].map((wanted) => ({ input: "q", expect: wanted }));
  expect(await evaluate(text, cases)).toMatchObject({ score: 0.5, fields: {} });
});
