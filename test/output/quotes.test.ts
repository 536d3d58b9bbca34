import { createAgent, field, quote } from "slotwise";
import { scriptedModel } from "slotwise/testing";
import { expect, test } from "vitest";
import { errorOf } from "../support/helpers.js";

const draft = createAgent()
  .info({ policy: ["Refunds take 5 days.", "Große Straße", "İZMİR"], limit: 250 })
  .instruct("Find the evidence.")
  .input("I was charged\n  twice.")
  .output({ text: quote("the evidence"), more: [{ text: quote() }], free: "str" });

test.each<[string, object, string[]]>([
  ["the input", { text: "charged" }, []],
  ["other case and white space", { text: "CHARGED twice" }, []],
  ["the info, and a number in it", { text: "take 5 days", more: [{ text: "250" }] }, []],
  ["a letter whose capital is two", { text: "GROSSE STRASSE" }, []],
  ["a capital that has a dot", { text: "izmir" }, []],
  ["nothing, where the field is optional", { free: "anything" }, []],
  ["made-up words", { text: "charged three times" }, ["text"]],
  ["the instructions", { text: "Find the evidence" }, ["text"]],
  ["two sources at once", { text: "5 days. Große" }, ["text"]],
  ["made-up words in a list", { more: [{ text: "twice" }, { text: "never" }] }, ["more[1].text"]],
])("a quotation of %s", (_name, reply, refused) => {
  const result = draft.parse(JSON.stringify(reply));
  expect(result.ok ? [] : result.error.issues.map(({ path }) => path)).toEqual(refused);
});

test("a file marks a list of texts, and the mark survives export", () => {
  const loaded = createAgent()
    .loadYamlPrompt("output:\n  names: { $type: 'list[str]', $quote: true }\n")
    .input("Ada");
  for (const one of [loaded, createAgent().loadYamlPrompt(loaded.getYamlPrompt()).input("Ada")])
    expect(
      ['{"names": ["ada"]}', '{"names": ["Bob"]}'].map((reply) => one.parse(reply).ok),
    ).toEqual([true, false]);
});

test("an invented quotation is corrected like any other fault", async () => {
  const model = scriptedModel(['{"text": "blue"}', '{"text": "red"}']);
  const data = await createAgent({ model })
    .input("A red car.")
    .output({ text: quote("the colour", true) })
    .start();
  expect([data, model.requests[1]!.messages.at(-1)!.content]).toEqual([
    { text: "red" },
    expect.stringContaining('"blue"'),
  ]);
});

test("parse says when there is nothing to quote from", () => {
  expect(createAgent().output({ text: quote() }).parse('{"text": "x"}')).toMatchObject({
    error: { message: expect.stringContaining("no input or info") },
  });
});

test.each([
  [{ ...field("int"), $quote: true }],
  [{ $type: "str", $quote: "yes" }],
  [{ a: "str", $quote: true }],
])("%j is no quotation", (shape) =>
  expect(errorOf(() => createAgent().output({ shape })).code).toBe("invalid-shape"),
);

test.each([
  ["nine", true],
  ["Porto", false],
])("every parser takes a quotation only from what the budget kept: %s", (text, ok) => {
  const fitted = createAgent()
    .info({ pages: ["We open at nine.", `${"Bells are in stock. ".repeat(400)}We are in Porto.`] })
    .input("Tell me of the shop.")
    .output({ text: quote() })
    .budget({ contextTokens: 400, trim: ["info.pages"] });
  const reply = JSON.stringify({ text });
  const stream = fitted.createStreamParser();
  stream.push(reply);
  expect([fitted.parse(reply).ok, fitted.render().parser.parse(reply).ok, stream.end().ok]).toEqual(
    [ok, ok, ok],
  );
});
