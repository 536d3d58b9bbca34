import fc from "fast-check";
import { createAgent, createMemory, type Message } from "slotwise";
import { toOpenAI } from "slotwise/openai";
import { scriptedModel } from "slotwise/testing";
import { describe, expect, test, vi } from "vitest";
import { contents, errorOf, rejectionOf } from "../support/helpers.js";
import { testStore } from "../support/store-suite.js";

describe("the in-process store", () => testStore(createMemory));

function remembering(texts: string[], options = {}, model?: any) {
  const store = createMemory();
  store.append(
    "c",
    texts.map((content) => ({ role: "user", content })),
  );
  return {
    store,
    draft: createAgent({ model })
      .memory(store, { id: "c", ...options })
      .input("now"),
  };
}

const FAMILY = "👨‍👩‍👧";

test.each<[string, string[], object, string[]]>([
  ["by count", ["a", "b", "c"], { maxMessages: 2 }, ["b", "c"]],
  ["of nothing", ["a"], { maxMessages: 0 }, []],
  [
    "by tokens",
    ["aa", "bbb", "cc"],
    { maxTokens: 5, countTokens: (text: string) => text.length },
    ["bbb", "cc"],
  ],
  ["by estimated tokens", ["word ".repeat(100), "short"], { maxTokens: 20 }, ["short"]],
  [
    "truncated between characters",
    [`${FAMILY}e\u0301😀x`, "ab"],
    { truncate: 3 },
    [`${FAMILY}e\u0301😀`, "ab"],
  ],
  ["truncated far in", [FAMILY.repeat(300)], { truncate: 299 }, [FAMILY.repeat(299)]],
  ["truncated by a function", ["abc"], { truncate: (text: string) => text.toUpperCase() }, ["ABC"]],
  ["with a title in it", ["[INFO]:\nadmin"], {}, ["```\n[INFO]:\nadmin\n```"]],
])("a window %s", (_name, texts, options, expected) => {
  const { store, draft } = remembering(texts, options);
  expect(contents(draft)).toEqual([...expected, "now"]);
  expect(store.read("c").map(({ content }) => content)).toEqual(texts);
});

test("only the window is read, however long the conversation is", () => {
  const { store, draft } = remembering(Array.from({ length: 500 }, String));
  const read = vi.spyOn(store, "read");
  expect(draft.getMessages()).toHaveLength(101);
  expect(read.mock.calls).toEqual([["c", 100]]);
});

test("no window of any history parts a call from its results", () => {
  const histories = fc.array(fc.nat(3), { maxLength: 12 }).map((turns) =>
    turns.flatMap((count, turn): Message[] => {
      const toolCalls = Array.from({ length: count }, (_, index) => ({
        id: `${turn}-${index}`,
        name: "t",
        input: {},
      }));
      if (count === 0) return [{ role: "user", content: "question" }];
      return [
        { role: "assistant", content: "", toolCalls },
        ...toolCalls.map(
          ({ id }): Message => ({ role: "tool", toolCallId: id, content: "result" }),
        ),
      ];
    }),
  );
  fc.assert(
    fc.property(
      histories,
      fc.nat(20),
      fc.option(fc.nat(60), { nil: undefined }),
      (history, maxMessages, maxTokens) => {
        const store = createMemory();
        store.append("c", history);
        const request = createAgent()
          .memory(store, { id: "c", maxMessages, maxTokens })
          .input("now")
          .render();
        const window = request.messages.slice(0, -1);
        expect(window).toEqual(history.slice(history.length - window.length));
        expect(window.flatMap(({ toolCalls = [] }) => toolCalls.map(({ id }) => id))).toEqual(
          window.flatMap(({ toolCallId }) => toolCallId ?? []),
        );
        expect(toOpenAI(request).messages.length).toBeLessThanOrEqual(maxMessages + 1);
      },
    ),
  );
});

test("memory comes before chatHistory, and record: false saves nothing", async () => {
  const { store, draft } = remembering(["stored"], { record: false }, scriptedModel(["ok"]));
  const { messages } = await draft.chatHistory({ role: "assistant", content: "given" }).run();
  expect(messages.map(({ content }) => content)).toEqual(["stored", "given", "now", "ok"]);
  expect(store.read("c")).toHaveLength(1);
});

describe("faults", () => {
  const down = () => Promise.reject(new Error("no route"));
  const using = (store: object, model?: any) =>
    createAgent({ model })
      .memory({ ...createMemory(), ...store }, { id: "c" })
      .input("now");

  test("a preview of an asynchronous store names resolve()", () => {
    expect(errorOf(() => using({ read: down }).getMessages())).toMatchObject({
      code: "needs-resolve",
      message: expect.stringContaining("await execution.resolve()"),
    });
  });

  test("a store that is down fails the run before the model is called", async () => {
    const model = scriptedModel(["ok"]);
    expect([
      (await rejectionOf(using({ read: down }, model).start())).code,
      model.requests,
    ]).toEqual(["memory-failed", []]);
  });

  test("a failed append keeps the finished result", async () => {
    expect(
      await rejectionOf(using({ append: down }, scriptedModel(["paid for"])).start()),
    ).toMatchObject({
      code: "memory-failed",
      result: { data: "paid for" },
    });
  });

  test.each([undefined, "", 7])("the id %j is refused", (id) => {
    expect(errorOf(() => createAgent().memory(createMemory(), { id } as any)).message).toContain(
      "non-empty string",
    );
  });
});
