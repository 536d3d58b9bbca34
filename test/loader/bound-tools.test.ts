import { createAgent } from "slotwise";
import { scriptedModel } from "slotwise/testing";
import { expect, test } from "vitest";
import { errorOf, rejectionOf, scratch } from "../support/helpers.js";

const WEATHER = "{ name: weather, input: { city: str } }";
const callsWeather = () =>
  scriptedModel([{ toolCalls: [{ name: "weather", input: { city: "Oslo" } }] }, "Rain."]);

function fileWith(text: string): string {
  const folder = scratch({
    "a.yaml": `instruct: Answer.\n${text}`,
    "tools.yaml": `- ${WEATHER}`,
    "base.yaml": `tools: [${WEATHER}]`,
  });
  return `${folder}/a.yaml`;
}

test.each([
  `tools: [${WEATHER}]`,
  `$tools: [${WEATHER}]`,
  `tools: [{ name: outdoors, when: rain, tools: [${WEATHER}] }]`,
  "tools: { $include: tools.yaml }",
  "tools: [{ name: outdoors, tools: [{ $include: tools.yaml }] }]",
  ".extends: base.yaml",
  `tools: [{ $if: online, $then: ${WEATHER} }]`,
  `tools: { $if: online, $then: [${WEATHER}] }`,
])("load() gives a run to the tool in %s", async (text) => {
  const path = fileWith(text);
  const seen: unknown[] = [];
  const weather = ({ city }: any, { metadata, signal }: any) => {
    seen.push(city, metadata, signal.aborted);
    return "wet";
  };
  const ask = (request: any) => request.args({ online: true }).metadata({ user: 7 }).input("rain?");
  const bound = ask(createAgent().load(path, { tools: { weather } }));
  const unbound = ask(createAgent().load(path));

  const result = await bound.run({ model: callsWeather() });
  expect([result.data, seen]).toEqual(["Rain.", ["Oslo", { user: 7 }, false]]);
  expect(bound.getPromptText()).toBe(unbound.getPromptText());
  const pending = await rejectionOf(unbound.start({ model: callsWeather() }));
  expect([pending.code, pending.prompt]).toEqual(["tool-calls-pending", result.prompt]);
});

test("loadYamlPrompt() binds tools too", async () => {
  const path = fileWith(`tools: [${WEATHER}]`);
  const agent = createAgent().loadYamlPrompt({ path }, { tools: { weather: () => "wet" } });
  expect(await agent.start({ model: callsWeather() })).toBe("Rain.");
});

test.each([
  [`tools: [${WEATHER}]`, { wether: () => 1 }, 'Did you mean "weather"?'],
  [`tools: [{ name: outdoors, tools: [${WEATHER}] }]`, { outdoors: () => 1 }, "one of: weather"],
  [".extends: base.yaml\ntools: [{ name: clock }]", { weather: () => 1 }, "one of: clock"],
  ["", { weather: () => 1 }, "Declare it under tools"],
  [`tools: [${WEATHER}]`, { weather: "wet" }, "is not a function"],
  [`tools: [${WEATHER}]`, [() => 1], "an object of functions"],
])("with %j, the tools %o are refused", (text, tools: any, words) => {
  expect(errorOf(() => createAgent().load(fileWith(text), { tools })).message).toContain(words);
});
