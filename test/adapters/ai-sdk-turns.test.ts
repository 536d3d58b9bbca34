// What the AI SDK's providers put in a turn beside the answer, and need back.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createAgent, createMemory, tool } from "slotwise";
import { fromAiSdk } from "slotwise/ai-sdk";
import { toAnthropic } from "slotwise/anthropic";
import { expect, test } from "vitest";
import { rejectionOf } from "../support/helpers.js";
import { anthropic, blockEvents, textBlock, thinkingBlock, useBlock } from "./servers/anthropic.js";
import { google } from "./servers/google.js";
import { nodesOf, type Provider, type Reply, scripted } from "./servers/provider.js";
import { callEvents, completed, messageEvents, responses } from "./servers/responses.js";

const sending =
  (events: object[]): Reply =>
  (response) =>
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));

async function asking(provider: Provider, replies: Reply[]) {
  const server = await scripted(provider, replies);
  const look = tool({ name: "look", run: () => "seen" });
  return { ...server, draft: createAgent({ model: server.model }).tools([look]).input("Go.") };
}
const lenient: Provider = { ...anthropic, objection: () => undefined };

test("commentary is not the answer, and goes back with its phase", async () => {
  const { draft, requests } = await asking(responses, [
    sending([
      ...messageEvents(0, "m1", "commentary", ["Let me look."]),
      ...callEvents(1, "c", "look", {}),
      completed,
    ]),
    sending([
      ...messageEvents(0, "m2", "commentary", ["Nearly."]),
      ...messageEvents(1, "m3", "final_answer", ["Paris"]),
      completed,
    ]),
  ]);
  expect(await draft.run()).toMatchObject({ data: "Paris", reasoning: "Let me look.\n\nNearly." });
  expect(requests[1]!.body.input[1]).toMatchObject({
    phase: "commentary",
    content: [{ text: "Let me look." }],
  });
});

test("memory keeps no reference to an item that will expire", async () => {
  const turn = { reasoning: "hm", text: ["Looking."], calls: [{ name: "look", input: {} }] };
  const { draft, requests } = await asking(responses, [
    turn,
    { reasoning: "hm", text: ["One."] },
    "Two.",
  ]);
  const chat = draft.memory(createMemory(), { id: "a" });
  await chat.start();
  await chat.start();
  expect(requests.map(({ body }) => JSON.stringify(body).includes("item_reference"))).toEqual([
    false,
    true,
    false,
  ]);
});

test("Claude's blocks go back unchanged and in order", async () => {
  const redacted = { type: "redacted_thinking", data: "sealed" };
  const blocks = [
    thinkingBlock("a", "s1"),
    textBlock("First."),
    [redacted],
    thinkingBlock("b", "s2"),
    useBlock("c", "look", {}),
  ];
  const { draft, requests } = await asking(lenient, [
    sending(blockEvents(blocks, "tool_use")),
    "done",
  ]);
  const { followUp } = await draft.run();
  const expected = [
    { type: "thinking", thinking: "a", signature: "s1" },
    { type: "text", text: "First." },
    redacted,
    { type: "thinking", thinking: "b", signature: "s2" },
    { type: "tool_use", id: "c", name: "look", input: {} },
  ];
  expect(requests[1]!.body.messages[1].content).toEqual(expected);
  expect(toAnthropic(draft.followUp(followUp).render()).messages[1]!.content).toEqual(expected);
});

test("a paused turn is sent back to go on, with the provider's own calls, which are not run here", async () => {
  const search = [
    { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: {} },
    { type: "input_json_delta", partial_json: '{"query":"q"}' },
  ];
  const { draft, requests } = await asking(lenient, [
    sending(blockEvents([textBlock("One, "), search], "pause_turn")),
    "two.",
  ]);
  expect(await draft.run()).toMatchObject({
    data: "One, two.",
    toolCalls: [],
    usage: { outputTokens: 24 },
  });
  expect(requests[1]!.body.messages[1].content).toMatchObject([
    { text: "One, " },
    { type: "server_tool_use", input: { query: "q" } },
  ]);
});

test("a turn that pauses for ever is an error", async () => {
  const { draft } = await asking(
    lenient,
    Array(20).fill(sending(blockEvents([textBlock("a")], "pause_turn"))),
  );
  expect((await rejectionOf(draft.start())).message).toContain(
    "paused its turn more than 10 times",
  );
});

const storedBy01 = (aiSdk: object): any[] => [
  { role: "user", content: "Earlier." },
  {
    role: "assistant",
    content: "",
    toolCalls: [{ id: "c", name: "look", input: {} }],
    providerData: { aiSdk },
  },
  { role: "tool", toolCallId: "c", content: "seen" },
  { role: "assistant", content: "Seen." },
];

test.each<[string, Provider, object]>([
  [
    "Claude's stale thinking",
    anthropic,
    {
      reasoning: [{ text: "hm", providerOptions: { anthropic: { signature: "old" } } }],
      calls: {},
    },
  ],
  [
    "Gemini's signature",
    google,
    { reasoning: [], calls: { c: { google: { thoughtSignature: "signed" } } } },
  ],
])("a conversation that 0.1 stored with %s goes on", async (_name, provider, kept) => {
  const store = createMemory();
  store.append("a", storedBy01(kept));
  expect(await (await asking(provider, ["ok"])).draft.memory(store, { id: "a" }).start()).toBe(
    "ok",
  );
});

test("a prompt may name the model that it goes to, and no other", async () => {
  const { draft } = await asking(google, ["ok"]);
  expect(await draft.options({ model: "model-1" }).start()).toBe("ok");
  expect((await rejectionOf(draft.options({ model: "other" }).start())).message).toContain(
    "start({ model })",
  );
});

test("a server that is down is called so", async () => {
  const { draft, stop } = await asking(google, []);
  stop();
  expect((await rejectionOf(draft.options({ maxRetries: 0 }).start())).message).toMatch(
    /ECONNREFUSED.*is up/,
  );
});

test("cache marks the tools, the system message, the history and the last tool result", async () => {
  const { baseURL, requests, draft } = await asking(lenient, [
    { calls: [{ name: "look", input: {} }] },
    "Done.",
  ]);
  const model = fromAiSdk(createAnthropic({ baseURL, apiKey: "k" })("claude-sonnet-5-6"), {
    cache: "1h",
  });
  const history = [
    { role: "user", content: "Earlier." },
    { role: "assistant", content: "Reply." },
  ] as const;
  await draft.system("Rules.").chatHistory(history).start({ model });
  const marks = requests.map(({ body }) =>
    nodesOf(body)
      .flatMap(({ cache_control, name, text, type }) =>
        cache_control ? `${name ?? text ?? type} ${cache_control.ttl}` : [],
      )
      .sort(),
  );
  const everyRound = ["Reply. 1h", "Rules. 1h", "look 1h"];
  expect(marks).toEqual([everyRound, [...everyRound, "tool_result 1h"]]);
});
