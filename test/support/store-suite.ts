import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { createAgent, type Execution, type MemoryStore, type Message, tool } from "slotwise";
import { scriptedModel } from "slotwise/testing";
import { expect, test } from "vitest";
import { contents, rejectionOf } from "./helpers.js";

const said = (...texts: string[]): Message[] => texts.map((content) => ({ role: "user", content }));

/** A question and its answer. Every third has a tool call between them. */
export function turnOf(number: number): Message[] {
  const id = `c${number}`;
  const toolRound: Message[] = [
    { role: "assistant", content: "", toolCalls: [{ id, name: "t", input: {} }] },
    { role: "tool", toolCallId: id, content: "found" },
  ];
  return [
    ...said(`Question ${number}`),
    ...(number % 3 === 0 ? toolRound : []),
    { role: "assistant", content: `Answer ${number}` },
  ];
}

/** Of 100 requests with a full window, the share that start with the previous one's history. */
export async function sharedPrefixRate(store: MemoryStore, id: string, chat: Execution) {
  let previous: Message[] = [];
  let shared = 0;
  for (let turn = -50; turn < 100; turn++) {
    await store.append(id, turnOf(turn + 50));
    const history = (await chat.input("Next").resolve()).getMessages().slice(0, -1);
    expect(history[0]?.role).toBe("user");
    if (turn >= 0 && isDeepStrictEqual(history.slice(0, previous.length), previous)) shared++;
    previous = history;
  }
  return shared / 100;
}

/** What every store must do. */
export function testStore(open: () => MemoryStore): void {
  test("a window moves in steps, and the store keeps everything", async () => {
    const [store, id] = [open(), randomUUID()];
    const chat = createAgent().memory(store, { id, maxMessages: 40, step: 20 });
    expect(await sharedPrefixRate(store, id, chat)).toBeGreaterThanOrEqual(0.8);
    expect(await store.read(id)).toEqual(Array.from({ length: 150 }, (_, n) => turnOf(n)).flat());
  });

  test("reads the last messages, oldest first, and keeps conversations apart", async () => {
    const [store, id] = [open(), randomUUID()];
    await store.append(id, said("a", "b"));
    await store.append(id, []);
    await store.append(id, said("c"));
    await store.append(`${id}*`, said("other"));
    const windows = await Promise.all([2, 0, 9, undefined].map((limit) => store.read(id, limit)));
    expect(windows).toEqual([said("b", "c"), [], said("a", "b", "c"), said("a", "b", "c")]);
    await store.clear(id);
    expect([await store.read(id, 9), await store.read(`${id}*`, 9)]).toEqual([[], said("other")]);
  });

  test("keeps any message whole, and gives copies", async () => {
    const [store, id] = [open(), `名前 ${randomUUID()}\r\n`];
    const messages: Message[] = [
      {
        role: "user",
        content: [
          { type: "text", text: "\0\uD83D 😀\r\n" },
          { type: "image", mediaType: "image/png", data: "AAAA" },
        ],
      },
      {
        role: "assistant",
        content: "",
        toolCalls: [{ id: "a", name: "t", input: JSON.parse('{"__proto__": 1}') }],
        providerData: { p: "sig" },
      },
    ];
    await store.append(id, messages);
    (await store.read(id, 9))[0]!.content = "changed";
    expect(JSON.stringify(await store.read(id, 9))).toBe(JSON.stringify(messages));
  });

  test("concurrent appends are not interleaved", async () => {
    const [store, id] = [open(), randomUUID()];
    await Promise.all(Array.from({ length: 50 }, (_, n) => store.append(id, said(`${n}`, `${n}`))));
    const texts = (await store.read(id, 100)).map(({ content }) => content);
    expect(texts).toEqual([...new Set(texts)].flatMap((text) => [text, text]));
    expect(texts).toHaveLength(100);
  });

  test("a run records its input, tool traffic and accepted reply, and a failed one nothing", async () => {
    const [store, id] = [open(), randomUUID()];
    const model = scriptedModel([
      { toolCalls: [{ id: "c", name: "t" }] },
      "wrong",
      '{"n": 1}',
      new Error("down"),
    ]);
    const chat = createAgent({ model }).role("Rules.").memory(store, { id });
    await chat
      .info("private")
      .instruct("Count.")
      .input("Hi")
      .tools([tool({ name: "t", run: () => "found" })])
      .output({ n: "int" })
      .start();
    await rejectionOf(chat.input("Lost").start());
    expect(contents(await chat.input("Next").resolve())).toEqual([
      "Rules.",
      "Hi",
      "",
      "found",
      '{"n": 1}',
      "Next",
    ]);
  });
}
