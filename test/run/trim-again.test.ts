import { createAgent, tool } from "slotwise";
import { scriptedModel } from "slotwise/testing";
import { expect, test } from "vitest";
import { rejectionOf } from "../support/helpers.js";

const CALL = { toolCalls: [{ name: "read" }] };
const documents = Array.from({ length: 10 }, (_, n) => `Document ${n}. ${"x".repeat(180)}`);

function setUp(replies: any[], resultLength: number, providerData?: any) {
  const scripted = scriptedModel(replies);
  const model = {
    async *stream(request: any) {
      for await (const event of scripted.stream(request, {}))
        yield event.type === "finish" ? { ...event, providerData } : event;
    },
  };
  const chat = createAgent({ model })
    .tools([tool({ name: "read", run: () => "r".repeat(resultLength) })])
    .info({ documents })
    .input("Hi")
    .budget({ contextTokens: 2000, countTokens: (text) => text.length, trim: ["info.documents"] });
  return { chat, requests: scripted.requests };
}

test("each large result takes its room from what may be trimmed", async () => {
  const { chat, requests } = setUp([CALL, CALL, "Done."], 600);
  const { trimmed, messages } = await chat.run();
  const sent = requests.map(
    ({ messages }) => String(messages[0]?.content).match(/Document/g)?.length,
  );
  expect(sent).toEqual([9, 6, 2]);
  expect(trimmed).toMatchObject([{ path: "info.documents", dropped: 8 }]);
  expect(messages.map(({ role }) => role).join()).toBe(
    "user,assistant,tool,assistant,tool,assistant",
  );
});

test("a correction from before the call stays on the question", async () => {
  const { chat, requests } = setUp(["", CALL, "Done."], 600);
  await chat.budget({ headroomTokens: 300 }).run();
  const [, corrected, trimmed] = requests.map(({ messages }) => String(messages[0]?.content));
  expect(trimmed!.length).toBeLessThan(corrected!.length);
  expect(trimmed!.split("[INPUT]:")[1]).toBe(corrected!.split("[INPUT]:")[1]);
});

test("a result that can never fit ends the run", async () => {
  const { chat, requests } = setUp([CALL], 2000);
  expect([(await rejectionOf(chat.run())).code, requests.length]).toEqual(["over-budget", 1]);
});

const reasoning = { type: "reasoning", text: "Hm" };

test.each([
  [
    { aiSdk: { parts: [{ ...reasoning, providerOptions: { anthropic: { signature: "s" } } }] } },
    "signed reasoning",
  ],
  [{ anthropic: { thinking: [] } }, "signed reasoning"],
  [{ openai: { reasoning_details: [{ signature: "s" }] } }, "signed reasoning"],
  [{ aiSdk: { parts: [reasoning, { type: "text", text: "" }] } }, "Done."],
  [{ openai: { reasoning_content: "Hm" } }, "Done."],
])("only signed reasoning forbids it: %j", async (providerData, expected) => {
  const { chat } = setUp([CALL, "Done."], 600, providerData);
  expect(await chat.start().catch((error) => error.message)).toContain(expected);
});
