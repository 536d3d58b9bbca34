import { createAgent, image, tool } from "slotwise";
import { evaluate } from "slotwise/eval";
import { scriptedModel } from "slotwise/testing";
import { expect, test } from "vitest";
import { modelOf } from "./support.js";

const PIXEL = "data:image/png;base64,iVBORw0KGgo=";
const HISTORY = [
  { role: "user", content: "I live in ${town}." },
  { role: "assistant", content: "Noted." },
] as const;

test("a case sends what the setters of the same names would send", async () => {
  const model = modelOf(() => "Porto");
  const prompt = createAgent({ model }).instruct("Answer.").args({ town: "never" });
  const values = { input: "Where?", info: { plan: "team" }, attachment: image(PIXEL) };
  await evaluate(prompt, [{ ...values, chat_history: HISTORY, expect: "Porto" }]);
  await prompt
    .input("Where?")
    .info(values.info)
    .attachment(image(PIXEL))
    .chatHistory(HISTORY)
    .run();
  expect(model.requests[0]?.messages).toEqual(model.requests[1]?.messages);
  expect(model.requests[0]?.messages[0]?.content).toBe("I live in ${town}.");
});

test("tool_results answers a tool in place of its run, and the final reply is scored", async () => {
  const model = scriptedModel([{ toolCalls: [{ name: "weather", input: {} }] }, "Take a coat."]);
  const weather = tool({ name: "weather", run: () => expect.unreachable() });
  const report = await evaluate(createAgent({ model }).tools([weather]), [
    { input: "Coat?", tool_results: { weather: { rain: true } }, expect: { $contains: "coat" } },
  ]);
  expect(report.score).toBe(1);
  expect(model.requests[1]?.messages.at(-1)).toMatchObject({ content: '{"rain":true}' });
});

test.each([
  [{ chat_history: [{ role: "narrator", content: "x" }] }, /Case 2 .*narrator/s],
  [{ chatHistory: [] }, /Did you mean "chat_history"/],
  [{ attachment: { image: "secret.png" } }, /cannot be read from here/],
  [{ tool_results: { wether: "rain" } }, /Did you mean "weather"/],
  [{ tool_results: "rain" }, /not a map/],
])("%j is refused before any call", async (keys, words) => {
  const model = modelOf(() => "x");
  const prompt = createAgent({ model }).tools([tool({ name: "weather" })]);
  const good = { input: "a", expect: "x" };
  await expect(evaluate(prompt, [good, { ...good, ...keys }])).rejects.toThrow(words);
  expect(model.requests).toEqual([]);
});

test("other keys are listed once", async () => {
  const cases = ["a", "b"].map((input) => ({ input, expect: "x", note: "n", idx: 1 }));
  const report = await evaluate(createAgent({ model: modelOf(() => "x") }).instruct("Go."), cases);
  expect(report.unusedKeys).toEqual(["note", "idx"]);
});

test(".expect holds for every case, survives an export, and has an option in code", async () => {
  const agent = createAgent({ model: modelOf(() => "one two") });
  const loaded = agent.load({ text: "instruct: Go.\n.expect: { $contains: one }\n" });
  const cases = [{ input: "a" }, { input: "b", expect: { $contains: "three" } }];
  const outcomes = async (...given) => (await evaluate(...given)).rows.map((row) => row.outcome);
  expect(await outcomes(loaded, cases)).toEqual(["passed", "wrong"]);
  const exported = agent.load({ text: loaded.getYamlPrompt() });
  expect(await outcomes(exported, cases)).toEqual(["passed", "wrong"]);
  expect(await outcomes(loaded, cases, { expect: { $contains: "x" } })).toEqual(["wrong", "wrong"]);
});
