import { randomUUID } from "node:crypto";
import { createAgent, type MemoryStore, type Message, tool } from "slotwise";
import { scriptedModel } from "slotwise/testing";
import { expect, test } from "vitest";
import { contents, rejectionOf } from "./helpers.js";

const said = (...texts: string[]): Message[] => texts.map((content) => ({ role: "user", content }));

/** What every store must do. */
export function testStore(open: () => MemoryStore): void {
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
