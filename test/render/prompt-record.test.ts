import {
  authored,
  createAgent,
  createMemory,
  type Execution,
  template,
  tool,
  verbatim,
} from "slotwise";
import { nunjucksTemplates } from "slotwise/nunjucks";
import { scriptedModel } from "slotwise/testing";
import { describe, expect, test } from "vitest";
import { errorOf, scratch } from "../support/helpers.js";

const agent = () => createAgent({ model: scriptedModel(['{"a": "b", "c": "d"}']) });
const recordOf = async (draft: Execution<unknown>) => (await draft.run()).prompt;

describe("the hash", () => {
  const base = () =>
    agent()
      .role("You answer for ${shop}.", { always: true })
      .instruct("Answer.")
      .output({ a: "str" })
      .args({ shop: "a" })
      .input("Why?");
  type Change = (draft: Execution<unknown>) => Execution<unknown>;
  const differs = async (change: Change) =>
    (await recordOf(base())).hash !== (await recordOf(change(base()))).hash;

  test.each<[string, Change]>([
    ["instructions", (draft) => draft.instruct("Answer!")],
    ["authored text among data", (draft) => draft.info({ rule: authored("Be kind.") })],
    ["examples", (draft) => draft.examples([{ input: "q", output: { a: "b" } }])],
    ["the shape", (draft) => draft.output({ a: "str", c: "str" })],
    ["required keys", (draft) => draft.ensureKeys("a")],
    ["tools", (draft) => draft.tools(tool({ name: "t" }))],
    ["options", (draft) => draft.options({ seed: 1 })],
    ["a slot that is removed", (draft) => draft.role(null)],
  ])("changes with %s", async (_name, change) => expect(await differs(change)).toBe(true));

  test.each<[string, Change]>([
    ["the input", (draft) => draft.input({ text: "How?" })],
    ["arguments", (draft) => draft.args({ shop: "b" })],
    ["documents", (draft) => draft.info({ documents: [{ id: 1, text: "Bells." }], none: [] })],
    ["a custom slot of data", (draft) => draft.setExecutionPrompt("notes", ["a"])],
    ["data in an authored slot", (draft) => draft.developer(verbatim("a user's words"))],
    [
      "history",
      (draft) =>
        draft.chatHistory({ role: "user", content: "Hi" }).memory(createMemory(), { id: "c" }),
    ],
    ["metadata and a name", (draft) => draft.metadata({ user: 1 }).meta({ name: "n" })],
    [
      "the order of the calls",
      (draft) => draft.instruct(null).output({ a: "str" }).instruct("Answer."),
    ],
  ])("does not change with %s", async (_name, change) => expect(await differs(change)).toBe(false));

  test("of a file covers its facts and how examples are sent, but not its mappings", async () => {
    const hashOf = async (text: string, word = "a") =>
      (
        await recordOf(
          agent().load(`instruct: Say \${word}.\ninput: \${word}\n${text}`, { mappings: { word } }),
        )
      ).hash;
    const variants = [
      "",
      "info: { most: 50 }",
      "info: { most: 500 }",
      "examples: []",
      "examples: { $turns: [] }",
    ];
    expect(new Set(await Promise.all(variants.map((text) => hashOf(text)))).size).toBe(
      variants.length,
    );
    expect(await hashOf("", "b")).toBe(await hashOf(""));
  });

  test("of a template is that of its text, wherever it is kept", async () => {
    const root = scratch({ "a.md": "One {{ 1 }}.", "b.md": "Two." });
    const hashOf = async (source: Parameters<typeof template>[0]) => {
      const drafting = createAgent({
        model: scriptedModel(["ok"]),
        templates: nunjucksTemplates({ root }),
      });
      return (await recordOf(drafting.instruct(template(source)))).hash;
    };
    const [inline, same, other] = await Promise.all(
      ["One {{ 1 }}.", { path: "a.md" }, { path: "b.md" }].map(hashOf),
    );
    expect([same === inline, other === inline]).toEqual([true, false]);
  });
});

describe("the name", () => {
  const FILES = {
    "base.yaml": ".meta: { name: base, version: 3 }\ninput: x",
    "child.yaml": ".extends: base.yaml",
    "several.yaml": "ask: { input: x }\ntell: { input: y }",
  };

  test.each<[string, (folder: string) => Execution<unknown>, object]>([
    [
      "is that of .meta",
      (folder) => agent().load(`${folder}/base.yaml`),
      { name: "base", version: "3" },
    ],
    ["is not handed down", (folder) => agent().load(`${folder}/child.yaml`), { name: "child" }],
    [
      "is the last file's",
      (folder) => agent().load(`${folder}/base.yaml`).load(`${folder}/child.yaml`),
      { name: "child" },
    ],
    [
      "has the key path",
      (folder) => agent().load(`${folder}/several.yaml`, { promptKeyPath: "ask" }),
      { name: "several.ask" },
    ],
    [
      "is code's before a file's default",
      (folder) => agent().meta({ name: "mine" }).load(`${folder}/child.yaml`),
      { name: "mine" },
    ],
    [
      "takes a version from code",
      (folder) => agent().load(`${folder}/base.yaml`).meta({ version: "4" }),
      { name: "base", version: "4" },
    ],
    ["is absent for code", () => agent().input("x"), {}],
  ])("%s", async (_name, draft, expected) => {
    expect(await recordOf(draft(scratch(FILES)))).toEqual({
      ...expected,
      hash: expect.stringMatching(/^[\da-f]{16}$/),
    });
  });

  test("is never sent, and is exported unless it is the default", () => {
    const named = agent().input("x").meta({ name: "n", description: "For ${you}." });
    expect(named.getPromptText()).toBe("=== user ===\nx");
    expect(createAgent().load(named.getYamlPrompt()).getYamlPrompt()).toBe(
      ".meta:\n  name: n\n  description: For ${you}.\n.execution:\n  input: x\n",
    );
    expect(
      agent()
        .load(`${scratch(FILES)}/child.yaml`)
        .getYamlPrompt(),
    ).toBe(".execution:\n  input: x\n");
  });

  test("mistakes are named", () => {
    expect(errorOf(() => agent().meta({ nmae: "n" } as object)).message).toContain(
      'Did you mean "name"',
    );
    expect(errorOf(() => agent().meta({ name: "" })).message).toContain("Give text");
    expect(errorOf(() => agent().load("input: x\n.meta: { version: 1.10 }")).message).toMatch(
      /:2:\d+: .*quotes/,
    );
  });
});
