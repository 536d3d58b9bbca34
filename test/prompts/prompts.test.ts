import { join } from "node:path";
import { createAgent, createRegistry, Prompt } from "slotwise";
import { describe, expect, test } from "vitest";
import { contents, errorOf, scratch } from "../support/helpers.js";

test.each<[string, object, string]>([
  [
    'Like {"id": 1, "tags": {"a": []}}: {row}',
    { row: "R" },
    'Like {"id": 1, "tags": {"a": []}}: R',
  ],
  ["{{row}} {unknown} {constructor}", { row: "R" }, "{{row}} {unknown} {constructor}"],
  ["{a} {b}", { a: "{b}", b: "$& $1" }, "{b} $& $1"],
  ["{n} {o}", { n: 0, o: { k: [1] } }, '0 {"k":[1]}'],
])("formatText of %j", (text, args, expected) =>
  expect(Prompt.fromText(text).formatText(args)).toBe(expected),
);

const turns = (topic: string, question: string): any[] => [
  { role: "system", content: `Answer about ${topic}.` },
  { role: "user", content: "Example?" },
  { role: "assistant", content: "", toolCalls: [{ id: "a", name: "look", input: { q: "x" } }] },
  { role: "tool", toolCallId: "a", content: "found" },
  { role: "assistant", content: "Answer." },
  { role: "user", content: question },
];

test("few-shot turns stay turns, alone and in a request", () => {
  const prompt = Prompt.fromMessages(turns("{topic}", "{question}"));
  const args = { topic: "birds", question: "Owls?" };
  expect(prompt.formatMessages(args)).toEqual(turns("birds", "Owls?"));
  const draft = createAgent()
    .role("Guide.")
    .prompt(prompt)
    .args(args)
    .chatHistory({ role: "user", content: "History." })
    .instruct("Be brief.");
  expect(contents(draft)).toEqual([
    "Guide.\n\nAnswer about birds.",
    "Example?",
    "",
    "found",
    "Answer.",
    "History.",
    "Owls?\n\n[INSTRUCT]:\nBe brief.",
  ]);
});

test("in a Prompt, {input} is an argument and not the slot", () => {
  const draft = createAgent().prompt(Prompt.fromText("Q: {input}")).input("slot");
  expect([contents(draft), contents(draft.args({ input: "arg" }))]).toEqual([
    ["Q: {input}\n\n[INPUT]:\nslot"],
    ["Q: arg\n\n[INPUT]:\nslot"],
  ]);
});

test("from() takes text, a file or an MCP result, which is data", () => {
  const path = join(scratch({ "p.md": "\uFEFFHi {a}\r\n" }), "p.md");
  const mcp = { messages: [{ role: "user", content: { type: "text", text: "Hi {a} ${a}" } }] };
  expect(
    [Prompt.from("Hi {a}", { role: "system" }), Prompt.from({ path }), Prompt.from(mcp)].flatMap(
      (prompt) => prompt.formatMessages({ a: "A" }),
    ),
  ).toEqual([
    { role: "system", content: "Hi A" },
    { role: "user", content: "Hi A\n" },
    { role: "user", content: "Hi {a} ${a}" },
  ]);
});

test("the prompt slot of a file is text or messages", () => {
  const load = (text: string) => createAgent().loadYamlPrompt(text).args({ a: "A" }).getMessages();
  expect(load("prompt: Hi {a}")).toEqual([{ role: "user", content: "Hi A" }]);
  expect(load(`prompt: ${JSON.stringify(turns("{a}", "Q {a}"))}`)).toEqual(turns("A", "Q A"));
});

describe("a registry", () => {
  const filled = () =>
    createRegistry()
      .add("greet", Prompt.fromText("Hi {a}"))
      .addDirectory(
        scratch({
          "team/note.md": "Note {a}",
          "turns.json": '[{"role": "user", "content": "Turn {a}"}]',
          "whole.yaml": "$role: Editor.\ninstruct: Edit ${a}",
          "package.json": '{"dependencies": {}}',
          ".hidden.md": "x",
        }),
      );

  test.each([
    ["greet", ["Hi A"]],
    ["team/note", ["Note A"]],
    ["turns", ["Turn A"]],
    ["whole", ["Editor.", "[INSTRUCT]:\nEdit A"]],
  ])("serves %s to any agent", (name, expected) => {
    const prompts = filled();
    for (const agent of [createAgent({ prompts }), createAgent({ prompts })])
      expect(contents(agent.prompt(name).args({ a: "A" }))).toEqual(expected);
  });

  test("lists its prompts, and serves a file that names one", async () => {
    expect(await filled().list()).toEqual(["greet", "team/note", "turns", "whole"]);
    expect(
      contents(createAgent({ prompts: filled() }).loadYamlPrompt("prompt: { name: greet }")),
    ).toEqual(["Hi {a}"]);
  });

  test.each<[string, () => unknown, string, string]>([
    [
      "an unknown name",
      () => createAgent({ prompts: filled() }).prompt("gret"),
      "unknown-prompt",
      '"greet"',
    ],
    [
      "a name without a registry",
      () => createAgent().prompt("greet"),
      "unknown-prompt",
      "Prompt.fromText",
    ],
    ["a name given twice", () => filled().add("turns", "x"), "duplicate-name", "turns.json"],
    [
      "two files of one name",
      () => createRegistry().addDirectory(scratch({ "a.md": "x", "a.yaml": "instruct: x" })),
      "duplicate-name",
      "a.yaml",
    ],
    [
      "a missing folder",
      () => createRegistry().addDirectory("nowhere"),
      "file-not-found",
      "nowhere",
    ],
  ])("%s is an error", (_name, work, code, words) =>
    expect(errorOf(work)).toMatchObject({ code, message: expect.stringContaining(words) }),
  );
});
