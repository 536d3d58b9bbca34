import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { createAgent, tool } from "slotwise";
import { fromAiSdk } from "slotwise/ai-sdk";
import { toAnthropic } from "slotwise/anthropic";
import { openaiCompatible } from "slotwise/openai";
import { describe, expect, test } from "vitest";
import { collect, rejectionOf } from "../support/helpers.js";
import { callDelta, complete, serve } from "../support/server.js";

const tools = [tool({ name: "t", input: { n: "int" } })];
const more = (input: string, index = 0) => ({
  tool_calls: [{ index, function: { arguments: input } }],
});
const direct = (baseURL: string) => openaiCompatible({ baseURL, model: "m" });

async function eventsFor(connect: typeof direct, deltas: object[]) {
  const { baseURL } = await serve((response) => complete(response, deltas, "tool_calls"));
  const events: any[] = await collect(
    createAgent({ model: connect(baseURL) })
      .tools(tools)
      .input("Hi")
      .stream(),
  );
  return events.slice(0, -1).map(({ type, id, name, delta }) => `${id} ${name} ${delta ?? type}`);
}

describe("tool-delta", () => {
  test.each([
    ["openaiCompatible", direct],
    [
      "fromAiSdk",
      (baseURL: string) => fromAiSdk(createOpenAICompatible({ name: "x", baseURL })("m")),
    ],
  ])("%s streams the arguments of parallel calls", async (_name, connect) => {
    const deltas = [
      callDelta("a", "t", '{"n"'),
      callDelta("b", "t", "", 1),
      more(":1}"),
      more('{"n":2}', 1),
    ];
    expect(await eventsFor(connect, deltas)).toEqual([
      'a t {"n"',
      "a t :1}",
      'b t {"n":2}',
      "a t tool-call",
      "b t tool-call",
    ]);
  });

  test.each([
    [
      "a late id",
      [callDelta("", "t", '{"n"'), callDelta("a", "", ":1}")],
      ['a t {"n":1}', "a t tool-call"],
    ],
    ["no id", [callDelta("", "t", "{}")], ["call00001 t tool-call"]],
    [
      "a shared id",
      [callDelta("a", "t", "{}"), callDelta("a", "t", '{"n":2}', 1)],
      ["a t {}", "a t tool-call", "call00001 t tool-call"],
    ],
  ])("a delta has the id of its call, with %s", async (_name, deltas, expected) => {
    expect(await eventsFor(direct, deltas)).toEqual(expected);
  });
});

test("both ways to Claude mark the last result of a tool loop, within the four marks allowed", async () => {
  const { baseURL, requests } = await serve((response) => response.writeHead(400).end("{}"));
  const model = fromAiSdk(createAnthropic({ baseURL, apiKey: "k" })("claude-sonnet-4-5"), {
    cache: "1h",
  });
  const round = (...ids: string[]): any[] => [
    { role: "assistant", toolCalls: ids.map((id) => ({ id, name: "t", input: {} })) },
    ...ids.map((id) => ({ role: "tool", toolCallId: id, content: id })),
  ];
  const chat = createAgent({ model })
    .system("Rules")
    .tools(tools)
    .chatHistory([
      { role: "user", content: "Hi" },
      { role: "assistant", content: "Hello" },
    ])
    .input("Count")
    .followUp([...round("a"), ...round("b", "c")]);
  await rejectionOf(chat.run());
  for (const body of [requests[0]!.body, toAnthropic(chat.render(), { cache: "1h" })]) {
    const blocks = [
      ...body.tools,
      ...body.system,
      ...body.messages.flatMap(({ content }: any) => content),
    ];
    const marked = blocks.filter(({ cache_control }) => cache_control?.ttl === "1h");
    expect(marked.map((block) => block.name ?? block.text ?? block.tool_use_id)).toEqual([
      "t",
      "Rules",
      "Hello",
      "c",
    ]);
  }
});
