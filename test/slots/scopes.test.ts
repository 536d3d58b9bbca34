import { Agent, createAgent, Execution, field } from "slotwise";
import { describe, expect, test } from "vitest";
import { contents, errorOf, userText } from "../support/helpers.js";

const always = { always: true } as const;

describe("an agent and its executions", () => {
  test("`always` writes the agent, and any other call spawns an execution", () => {
    const agent = createAgent();
    expect(agent.role("Editor.", always)).toBe(agent);
    expect(agent.setAgentPrompt("info", "x").define({ system: "Be brief." })).toBeInstanceOf(Agent);
    expect(agent.input("Hi")).toBeInstanceOf(Execution);
    expect(agent.getMessages()).toEqual([
      { role: "system", content: "Editor.\n\nBe brief.\n\n[INFO]:\nx" },
    ]);
  });

  test("an execution never changes, and later changes to its agent do not reach it", () => {
    const agent = createAgent().role("Old.", always);
    const draft = agent.input("one");
    draft.input("two");
    agent.role("New.", always);
    expect(contents(draft)).toEqual(["Old.", "one"]);
  });

  test("values are copied when set, and messages when read", () => {
    const info = { tags: ["a"] };
    const draft = createAgent().info(info).chatHistory({ role: "user", content: "earlier" });
    info.tags.push("b");
    draft.getMessages()[0]!.content = "changed";
    expect(contents(draft)).toEqual(["earlier", "[INFO]:\ntags:\n  - a"]);
  });

  test.each(["setExecutionPrompt", "setTurnPrompt", "setRequestPrompt"] as const)(
    "%s",
    (setter) => {
      expect(userText(createAgent()[setter]("input", "Hi"))).toBe("Hi");
    },
  );

  test("both spellings of a key are one slot", () => {
    const said = (content: string) => [{ role: "user", content }];
    const draft = createAgent()
      .setExecutionPrompt("chat_history", said("a"))
      .setExecutionPrompt("chatHistory", said("b"));
    expect(contents(draft)).toEqual(["b"]);
  });

  test("a failed define() sets nothing", () => {
    const agent = createAgent().role("Kept.", always);
    errorOf(() => agent.define({ role: "Lost.", info: { n: Number.NaN } }));
    expect(contents(agent)).toEqual(["Kept."]);
  });
});

describe("merging", () => {
  const base = () =>
    createAgent().define({ instruct: ["a"], examples: { x: { p: 1, q: 2 } }, input: "agent's" });
  test.each<[string, (agent: any) => any, string]>([
    ["lists join, the agent's first", (agent) => agent.instruct(["b"]), "[INSTRUCT]:\n- a\n- b\n"],
    [
      "maps merge deeply",
      (agent) => agent.examples({ x: { q: 3 }, y: 4 }),
      "x:\n  p: 1\n  q: 3\ny: 4\n",
    ],
    ["anything else is replaced", (agent) => agent.instruct("b"), "[INSTRUCT]:\nb\n"],
    [
      "the last set in a scope wins",
      (agent) => agent.instruct(["b"]).instruct(["c"]),
      "- a\n- c\n",
    ],
    [
      "replace hides the agent's",
      (agent) => agent.instruct(["b"], { mode: "replace" }),
      "[INSTRUCT]:\n- b\n",
    ],
    [
      "merge adds in a scope",
      (agent) => agent.instruct(["b"]).instruct("c", { mode: "merge" }),
      "- a\n- b\n- c\n",
    ],
    [
      "a dotted key sets one entry",
      (agent) => agent.setExecutionPrompt("examples.x.p", 9),
      "p: 9\n  q: 2\n",
    ],
    ["0 is a value", (agent) => agent.input(0), "[INPUT]:\n0"],
    ["false is a value", (agent) => agent.input(false), "[INPUT]:\nfalse"],
    [
      "a date is ISO text",
      (agent) => agent.input(new Date(0)),
      "[INPUT]:\n1970-01-01T00:00:00.000Z",
    ],
  ])("%s", (_name, change, expected) => expect(userText(change(base()))).toContain(expected));

  test("null removes a slot of both scopes", () => {
    expect(userText(base().instruct(null).examples(null))).toBe("agent's");
  });

  test("an output is replaced, never merged", () => {
    const text = userText(createAgent().output({ old: "str" }, always).output({ fresh: "int" }));
    expect([text.includes("old"), text.includes("fresh")]).toEqual([false, true]);
  });

  test("options, metadata, args and rules accumulate", () => {
    const draft = createAgent()
      .options({ temperature: 1, seed: 1 }, always)
      .validate(() => "first", always)
      .options({ temperature: 0 })
      .options({ maxTokens: 5 })
      .metadata({ a: 1 })
      .metadata({ b: 2 })
      .args({ x: "X" })
      .args({ y: "Y" })
      .validate(() => "second")
      .instruct("${x}${y}");
    expect(draft.render()).toMatchObject({
      messages: [{ content: "[INSTRUCT]:\nXY" }],
      options: { temperature: 0, seed: 1, maxTokens: 5 },
      metadata: { a: 1, b: 2 },
    });
    expect(draft.parse("text")).toMatchObject({
      error: { issues: [{ message: "first" }, { message: "second" }] },
    });
  });

  test.each([
    [{ a: 1, b: 2 }, { b: 3 }, ["[INFO]:\na: 1", "[INFO]:\nb: 3"]],
    ["lasting", "passing", ["[INFO]:\nlasting", "[INFO]:\npassing"]],
    [["a"], { b: 1 }, ["[INFO]:\n- a", "[INFO]:\nb: 1"]],
  ])("info %j and %j are both shown", (lasting, passing, expected) => {
    expect(contents(createAgent().info(lasting, always).info(passing))).toEqual(expected);
  });
});

describe("rendering", () => {
  const full = createAgent()
    .define({ role: "Role.", system: "Rules.", info: { product: "Acme" } })
    .followUp({ role: "assistant", content: "later" })
    .output({ ok: field("bool", "done?", true) })
    .input("in")
    .examples([{ q: "1", a: 2 }])
    .instruct("do")
    .setExecutionPrompt("style guide", "plain")
    .info({ plan: "team" })
    .chatHistory([{ role: "user", content: "earlier" }])
    .developer("Dev.");

  test("sections keep their order, whatever the order of the calls", () => {
    expect(full.options({ temperature: 0 }).getPromptText()).toMatchInlineSnapshot(`
      "=== system ===
      Role.

      Rules.

      [INFO]:
      product: Acme

      === developer ===
      Dev.

      === user ===
      earlier

      === user ===
      [INFO]:
      plan: team

      [STYLE GUIDE]:
      plain

      [INSTRUCT]:
      do

      [EXAMPLES]:
      - q: "1"
        a: 2

      [INPUT]:
      in

      [OUTPUT REQUIREMENT]:
      - "ok": true or false; done?
      Reply with JSON only, in this form:
      {"ok": ...}

      [OUTPUT]:

      === assistant ===
      later

      === options ===
      temperature: 0"
    `);
  });

  test("explain() gives the lines of the messages", () => {
    const { sections, tokens, estimated } = full.explain({ countTokens: (text) => text.length });
    const rebuilt = full.getMessages().map((_, index) =>
      sections
        .filter(({ message }) => message === index)
        .map(({ lines }) => lines.map(({ text }) => text).join("\n"))
        .join("\n\n"),
    );
    expect(rebuilt).toEqual(contents(full));
    expect(sections[0]).toEqual({
      slot: "role",
      message: 0,
      role: "system",
      tokens: 5,
      lines: [{ text: "Role.", scope: "agent" }],
    });
    expect([tokens > 100, estimated, full.explain().estimated]).toEqual([true, false, true]);
  });

  test("maps keep long lines whole, and other scripts as they are", () => {
    const long = "word ".repeat(60).trim();
    expect(userText(createAgent().input({ long, 名: "値", text: "a\nb" }))).toBe(
      `[INPUT]:\nlong: ${long}\n名: 値\ntext: |-\n  a\n  b`,
    );
  });

  test("titles can be renamed", () => {
    const draft = createAgent({ titles: { input: "QUESTION" } })
      .instruct("See ${INPUT}.")
      .input("[QUESTION]: x");
    expect(userText(draft)).toBe(
      "[INSTRUCT]:\nSee [QUESTION].\n\n[QUESTION]:\n```\n[QUESTION]: x\n```",
    );
  });

  test("__proto__ and constructor are ordinary keys", () => {
    const odd = JSON.parse('{"__proto__": {"x": 1}, "constructor": "c"}');
    const draft = createAgent()
      .input(odd)
      .args(odd)
      .instruct("${constructor} {toString} ${__proto__.x}");
    expect(userText(draft)).toBe(
      "[INSTRUCT]:\nc {toString} 1\n\n[INPUT]:\n__proto__:\n  x: 1\nconstructor: c",
    );
    expect(({} as any).x).toBeUndefined();
  });
});

const circular: any = { list: [] };
circular.list.push(circular);

test.each<[string, (agent: any) => unknown, string, string]>([
  ["an empty prompt", (agent) => agent.getMessages(), "empty-prompt", "input()"],
  [
    "only empty slots",
    (agent) => agent.input("").instruct([]).getMessages(),
    "empty-prompt",
    "nothing in it",
  ],
  ["undefined", (agent) => agent.input(undefined), "invalid-value", "null to remove"],
  ["NaN", (agent) => agent.info({ a: [Number.NaN] }), "invalid-value", "info.a[0] is NaN"],
  ["a function", (agent) => agent.info({ f() {} }), "invalid-value", "info.f"],
  ["a Map", (agent) => agent.input(new Map()), "invalid-value", "a Map"],
  ["a bigint", (agent) => agent.input(1n), "invalid-value", "a bigint"],
  [
    "a circular value",
    (agent) => agent.input(circular),
    "invalid-value",
    "input.list[0] is a circular",
  ],
  ["a misspelt option", (agent) => agent.role("x", { allways: true }), "unknown-key", '"always"'],
  [
    "always on an execution",
    (agent) => agent.input("x").role("y", always),
    "invalid-value",
    "on the agent",
  ],
  [
    "a misspelt format",
    (agent) => agent.output({ a: "str" }, { format: "jsno" }),
    "unknown-format",
    '"json"',
  ],
  ["a misspelt type", (agent) => agent.output({ a: field("strr") }), "unknown-type", '"str"'],
  [
    "a tuple for a field",
    (agent) => agent.output({ a: ["str", "text", true] }),
    "invalid-shape",
    "field(",
  ],
  [
    "a slot name with brackets",
    (agent) => agent.setExecutionPrompt("a]: [b", "x"),
    "invalid-value",
    "cannot name",
  ],
  [
    "an option that replaces messages",
    (agent) => agent.input("x").options({ messages: [] }).render(),
    "invalid-value",
    "chatHistory()",
  ],
  [
    "a word for a number",
    (agent) => agent.input("x").options({ temperature: "hot" }).render(),
    "invalid-value",
    "Give a number",
  ],
  [
    "a misspelt agent option",
    () => createAgent({ maxRetry: 1 } as any),
    "unknown-key",
    '"maxRetries"',
  ],
  [
    "a model's name for a model",
    () => createAgent({ model: "gpt" } as any),
    "missing-model",
    "openaiCompatible",
  ],
])("%s is an error", (_name, work, code, words) => {
  expect(errorOf(() => work(createAgent()))).toMatchObject({
    code,
    message: expect.stringContaining(words),
  });
});
