import { createAgent, createMemory, type MemoryStore, type Message } from "slotwise";
import { redisMemory } from "slotwise/redis";
import { expect, test } from "vitest";
import { errorOf } from "../support/helpers.js";
import { sharedPrefixRate, turnOf } from "../support/store-suite.js";

const countTokens = (text: string) => text.length;
const budget = (step?: number, contextTokens = 900) => ({
  contextTokens,
  countTokens,
  trim: ["examples", { path: "memory", ...(step && { step }) }],
});
const withoutCount = (): MemoryStore => ({ ...createMemory(), count: undefined });
const agent = createAgent();

test.each([
  ["maxMessages", createMemory, { maxMessages: 60, step: 30 }, undefined],
  ["an odd step", createMemory, { maxMessages: 61, step: 25 }, undefined],
  ["maxTokens", createMemory, { maxTokens: 700, countTokens, step: 30 }, undefined],
  ["a store without count", withoutCount, { maxMessages: 60, step: 30 }, undefined],
  ["a budget", createMemory, {}, budget(25)],
  ["a budget that the window fits in", createMemory, { maxMessages: 60 }, budget(30, 9000)],
])(
  "with steps, most requests repeat the last one's history: %s",
  async (_name, open, options, limit) => {
    const store = open();
    const chat = agent.memory(store, { id: "c", ...options });
    expect(
      await sharedPrefixRate(store, "c", limit ? chat.budget(limit) : chat),
    ).toBeGreaterThanOrEqual(0.8);
  },
);

test("without steps, a full window starts anew in most turns", async () => {
  const store = createMemory();
  expect(
    await sharedPrefixRate(store, "c", agent.memory(store, { id: "c", maxMessages: 20 })),
  ).toBeLessThan(0.4);
});

test("a Redis client needs only lRange, del and eval, even for steps", async () => {
  const items = said(10).map((message) => JSON.stringify({ v: 1, message }));
  const store = redisMemory({
    lRange: async (_key, start) => items.slice(start),
    del: async () => 1,
    eval: async () => items.length,
  });
  const chat = await agent
    .memory(store, { id: "c", maxMessages: 8, step: 4 })
    .input("Hi")
    .resolve();
  expect(chat.getMessages().slice(0, -1)).toEqual(said(10).slice(4));
});

const said = (count: number): Message[] =>
  Array.from({ length: count }, (_, n) => ({
    role: n % 2 ? "assistant" : "user",
    content: `${n}`,
  }));

test.each([
  [8, "0"],
  [10, "4"],
  [12, "4"],
  [14, "8"],
])("of %i messages, a window of 8 in steps of 4 starts at %s", (count, first) => {
  const store = createMemory();
  store.append("c", said(count));
  const stored = agent.memory(store, { id: "c", maxMessages: 8, step: 4 }).input("?");
  const given = agent.chatHistory(said(count)).input("?").budget(budget(4, 54));
  expect([stored, given].map((chat) => chat.getMessages()[0]?.content)).toEqual([first, first]);
  expect(store.read("c")).toEqual(said(count));
});

test("a step larger than what fits still sends what fits", () => {
  const chat = agent.chatHistory(said(10)).input("?");
  expect(chat.budget(budget(50, 40)).getMessages()).toEqual(
    chat.budget(budget(1, 40)).getMessages(),
  );
});

test("the room that a step frees does not go to parts that were trimmed before it", () => {
  const history = said(40).map((message) => ({ ...message, content: "x".repeat(96) }));
  const chat = agent
    .chatHistory(history)
    .examples(["An example."])
    .input("?")
    .budget(budget(20, 3500));
  expect(chat.render().trimmed).toMatchObject([
    { path: "examples", dropped: 1 },
    { path: "memory", dropped: 20 },
  ]);
});

test("an export sends what the budget's steps kept of a stored conversation", () => {
  const store = createMemory();
  for (let turn = 0; turn < 30; turn++) {
    store.append("c", turnOf(turn));
    const chat = agent
      .memory(store, { id: "c", maxMessages: 30 })
      .input("?")
      .budget({ contextTokens: 150, trim: [{ path: "memory", step: 7 }] });
    expect(agent.loadYamlPrompt(chat.getYamlPrompt()).getMessages()).toEqual(chat.getMessages());
  }
});

test.each([
  [() => agent.memory(createMemory(), { id: "c", step: 0 }), "step is 0"],
  [() => agent.memory(createMemory(), { id: "c", step: 101 }), "does not fit in the 100"],
  [() => agent.budget(budget(1.5)), 'step for "memory" is 1.5'],
  [
    () =>
      agent
        .input("?")
        .budget({ contextTokens: 9, trim: [{ path: "input", step: 2 }] })
        .render(),
    "only memory",
  ],
])("refuses a bad step (%#)", (work, expected) => {
  expect(errorOf(work).message).toContain(expected);
});
