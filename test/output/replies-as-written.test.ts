// A Standard Schema is offered a reply's values before they are coerced.
import { createAgent } from "slotwise";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { chunksOf, FORMATS, outcome, write } from "../support/replies.js";

const split = (value: unknown) => (typeof value === "string" ? value.split(/[,|]/) : value);
const schema = z.object({
  colours: z.preprocess(split, z.array(z.string())),
  price: z
    .preprocess((value) => (typeof value === "string" ? Number(value.slice(1)) : value), z.number())
    .optional(),
  isSold: z.coerce.boolean().optional(),
  count: z.number().int().optional(),
  maker: z.object({ name: z.string().optional() }).optional(),
  remark: z.string().optional(),
});
const red = { colours: ["red"] };
const both = { colours: ["red", "blue"] };

describe.each(FORMATS)("%s", (format) => {
  const execution = createAgent().output(schema, { format });

  test.each([
    ["a value without a reading", { colours: "red,blue" }, both],
    ["a value that coercion would read otherwise", { colours: "red|blue" }, both],
    ["a number with a sign", { ...red, price: "$12" }, { ...red, price: 12 }],
    [
      "beside a value that only coercion reads",
      { colours: "red,blue", count: "1,200" },
      { ...both, count: 1200 },
    ],
    ["beside a misspelt key", { colours: "red,blue", Remark: "new" }, { ...both, remark: "new" }],
    ["a word for false", { ...red, isSold: "no" }, { ...red, isSold: false }],
    ["a value that neither reads", { colours: "red,blue", count: "many" }, undefined],
    ["beside an echo", { colours: "red,blue", remark: "<string>" }, undefined],
    ["beside a renamed field", { colours: "red,blue", count: 1, remarks: "new" }, undefined],
    ["an object of other keys", { ...red, maker: { id: 1, city: "Porto" } }, undefined],
  ])("%s", (_name, written, data) => {
    const reply = write(format, written);
    const result = execution.parse(reply);
    expect(result.ok ? result.data : undefined).toEqual(data);
    const parser = execution.createStreamParser();
    for (const chunk of chunksOf(reply, [2])) parser.push(chunk);
    expect(outcome(parser.end())).toEqual(outcome(result));
  });
});

test("a schema inside a shape sees its own part, and may supply a required field", () => {
  const person = z.preprocess(
    (value: any) => ({ name: value.name ?? value.who }),
    z.object({ name: z.string() }),
  );
  const execution = createAgent().output({ n: "int", person });
  const data = { n: 2, person: { name: "Ann" } };
  expect(outcome(execution.parse('{"n": "2", "person": {"who": "Ann"}}'))).toEqual({ data });
});

test("ensureKeys holds for a reply that the schema accepts", () => {
  const execution = createAgent().output(schema).ensureKeys(["remark"]);
  expect(outcome(execution.parse('{"colours": ["red"]}'))).toEqual({ error: "missing" });
});

test("a rule is asked once, of the schema's result", () => {
  const seen: unknown[] = [];
  const execution = createAgent()
    .output(schema)
    .validate((data) => seen.push(data) === 0);
  expect(outcome(execution.parse('{"colours": "red|blue"}'))).toEqual({ error: "invalid" });
  expect(seen).toEqual([both]);
});
