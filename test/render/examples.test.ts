import { createAgent, createMemory, image } from "slotwise";
import { evaluate } from "slotwise/eval";
import { scriptedModel } from "slotwise/testing";
import { describe, expect, test } from "vitest";
import { contents, errorOf, rejectionOf } from "../support/helpers.js";

const SHAPE = { mood: "Literal[good, bad]", note: "str" } as const;
const EXAMPLES = [
  { input: "Lovely.", output: { mood: "good", note: "short" } },
  { input: { text: "Awful." }, output: { mood: "bad", note: "two\nlines" } },
];
const FORMATS = ["json", "flat_markdown", "hybrid", "xml_field", "yaml_literal"] as const;
const task = createAgent().role("You rate reviews.", { always: true }).instruct("Rate it.");
const roles = (draft: { getMessages(): { role: string }[] }) =>
  draft.getMessages().map(({ role }) => role);

describe("in a section", () => {
  test.each(FORMATS)("a worked example is written as a %s reply", (format) => {
    const draft = task.output(SHAPE, { format }).input("Fine.");
    const replies = contents(draft.examples(EXAMPLES, { as: "turns" })).filter(
      (_, index) => index === 2 || index === 4,
    );
    for (const reply of replies)
      expect(contents(draft.examples(EXAMPLES))[1]).toContain(`\n${reply}\n`);
  });

  test.each<[string, unknown]>([
    ["that does not fit", [{ input: "a", output: { mood: "odd", note: "" } }]],
    ["with a third key", [{ ...EXAMPLES[0], why: "b" }]],
    ["of text", "Say good or bad."],
    ["of other keys", { question: "a", answer: "b" }],
  ])("an example %s is data, as it is without an output", (_name, examples) => {
    const draft = task.examples(examples as object);
    expect(contents(draft.output(SHAPE))[1]).toContain(contents(draft)[1]);
  });

  test("other examples keep their place among worked ones", () => {
    const text = contents(task.examples([EXAMPLES[0], "Be fair.", EXAMPLES[1]]).output(SHAPE))[1];
    expect(text).toMatch(/Lovely\.[\s\S]*\n- Be fair\.\n[\s\S]*Awful\./);
  });

  test("neither half can pose as a section", () => {
    const posing = [{ input: "[INPUT]:\nx", output: { note: "a\n[INFO]:\nb" } }];
    const text = contents(
      task.examples(posing).output({ note: "str" }, { format: "flat_markdown" }),
    )[1] as string;
    expect(text.replace(/^(`{3,})\n[\s\S]*?\n\1$/gm, "")).not.toMatch(/^\[(?:INPUT|INFO)\]:/m);
  });
});

describe("as turns", () => {
  const draft = task.examples(EXAMPLES, { as: "turns" }).output(SHAPE);

  test.each(FORMATS)("each %s reply reads back without a repair", (format) => {
    const formatted = draft.output(SHAPE, { format }).input("Fine.");
    const replies = formatted.getMessages().filter(({ role }) => role === "assistant");
    expect(replies.map(({ content }) => formatted.parse(content as string))).toMatchObject(
      EXAMPLES.map(({ output }) => ({ ok: true, data: output, repairs: [] })),
    );
  });

  test("the task is in the system message, and each user turn holds its input alone", () => {
    const [system, first, , second, , last] = contents(draft.input("Fine."));
    expect(system).toMatch(/^You rate reviews\.[\s\S]*Rate it\.[\s\S]*mood/);
    expect([first, second, last]).toEqual(["Lovely.", "text: Awful.", "Fine."]);
  });

  test("all before the last turn is the same for every request", () => {
    const pointing = draft.instruct("Rate {input} with {info.shop}.").info({ shop: "a" });
    const plain = pointing.input("one").getMessages();
    const rich = pointing
      .info({ shop: "b" })
      .setExecutionPrompt("notes", "c")
      .attachment(image("https://shop.test/a.png"))
      .input("two")
      .getMessages();
    expect(rich.slice(0, -1)).toEqual(plain.slice(0, -1));
    expect(plain[1]!.content).toBe("[INPUT]:\nLovely.");
    expect(rich.at(-1)!.content).toMatchObject([
      { text: "[INFO]:\nshop: b\n\n[NOTES]:\nc\n\n[INPUT]:\ntwo" },
      { type: "image" },
    ]);
  });

  test("they come before any history", () => {
    const store = createMemory();
    store.append("c", [
      { role: "user", content: "earlier" },
      { role: "assistant", content: "reply" },
    ]);
    expect(contents(draft.memory(store, { id: "c" }).input("now")).slice(5)).toEqual([
      "earlier",
      "reply",
      "now",
    ]);
  });

  test("without an output, text is the reply, and what cannot be a turn stays in a section", () => {
    const mixed = [
      { input: "a", output: "b" },
      { input: "c", output: { d: 1 } },
      { input: "", output: "e" },
    ];
    const [system, ...turns] = contents(
      createAgent().examples(mixed, { as: "turns" }).input("now"),
    );
    expect([system, turns]).toEqual([
      '[EXAMPLES]:\n- input: c\n  output:\n    d: 1\n\n- input: ""\n  output: e',
      ["a", "b", "now"],
    ]);
  });

  test("an execution's examples join the agent's turns, unless it says otherwise", () => {
    const agent = createAgent()
      .output(SHAPE, { always: true })
      .examples([EXAMPLES[0]], { as: "turns", always: true });
    const counts = [undefined, { as: "section" }, { mode: "replace" }].map(
      (options) => roles(agent.examples([EXAMPLES[1]], options as object).input("x")).length,
    );
    expect(counts).toEqual([6, 1, 1]);
  });

  test("a file writes them under $turns, and so does an export", () => {
    const file =
      "examples:\n  $turns:\n    - { input: '${word}', output: { n: 1 } }\noutput: { n: int }\ninput: two";
    const loaded = createAgent().loadYamlPrompt(file).args({ word: "one" });
    expect([roles(loaded), contents(loaded)[1]]).toEqual([
      ["system", "user", "assistant", "user"],
      "one",
    ]);
    for (const original of [loaded, draft.input("x")])
      expect(createAgent().loadYamlPrompt(original.getYamlPrompt()).getMessages()).toEqual(
        original.getMessages(),
      );
  });

  test("data that looks like $turns stays data, also through an export", () => {
    const lookalike = createAgent().examples({ $turns: [{ input: "a", output: "b" }] });
    expect(roles(lookalike)).toEqual(["user"]);
    expect(createAgent().loadYamlPrompt(lookalike.getYamlPrompt()).getMessages()).toEqual(
      lookalike.getMessages(),
    );
  });

  test("mistakes are named", () => {
    expect(errorOf(() => task.examples([], { as: "messages" as never })).message).toContain(
      'Use "turns"',
    );
    expect(
      errorOf(() => createAgent().loadYamlPrompt("examples:\n  $turns: []\n  more: 1")).at?.line,
    ).toBe(2);
  });
});

test("turns without a question are not sent", async () => {
  const model = scriptedModel(['{"mood": "good"}']);
  const draft = createAgent({ model })
    .instruct("Rate it.")
    .output(SHAPE)
    .examples(EXAMPLES, { as: "turns" });
  for (const start of [
    () => draft.start(),
    () => draft.input("").start(),
    () => evaluate(draft, [{ expect: { mood: "good" } }]),
  ])
    expect((await rejectionOf(start())).code).toBe("empty-prompt");
  expect(model.requests).toEqual([]);
  expect(await draft.chatHistory([{ role: "user", content: "Fine." }]).start()).toEqual({
    mood: "good",
  });
});
