import { createAgent, field, jsonSchema, oneOf } from "slotwise";
import { createAgent as createRuntimeAgent } from "slotwise/runtime";
import { scriptedModel } from "slotwise/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { errorOf, rejectionOf, scratch, userText } from "../support/helpers.js";

const withValue = (type: any, value: unknown) =>
  createAgent()
    .types({ args: { a: type } })
    .instruct("Go.")
    .args({ a: value });

const PAGES = [{ id: "str", note: "Optional[str]" }];
const AGE = jsonSchema({ type: "integer", minimum: 0 });

test.each([
  ["str", ""],
  ["int", -3],
  ["float", 3],
  ["bool", false],
  ["any", null],
  ["a description", [1]],
  ["Optional[int]", null],
  ["Optional[int]", undefined],
  ["int | None", undefined],
  ["Literal[fast, 2]", 2],
  ["list[int | str]", [1, "a"]],
  ["list[int] | list[str]", ["a"]],
  ["dict[str, int]", { a: 1 }],
  ["str", new Date(0)],
  [PAGES, [{ id: "a" }, { id: "b", note: null, more: 1 }]],
  [AGE, 0],
  [z.object({ id: z.string(), note: z.string().optional() }), { id: "a" }],
  [z.string().nullable(), undefined],
])("the type %j takes %j", (type, value) => {
  expect(userText(withValue(type, value))).toContain("Go.");
});

test.each([
  ["int", "3", 'args.a is "3", but its type is int.'],
  ["int", 1.5, "args.a is 1.5"],
  ["str", 3, "args.a is 3"],
  ["str", null, "args.a is null"],
  ["bool", "true", "its type is bool"],
  ["Optional[int]", "", "its type is int | null"],
  ["Literal[fast, 2]", "2", 'its type is Literal["fast", 2]'],
  [oneOf(["fast"]), "Fast", 'args.a is "Fast"'],
  ["list[int]", 1, "its type is list"],
  ["list[int]", [1, "2"], 'args.a[1] is "2"'],
  ["dict", [], "its type is dict"],
  ["dict[str, int]", { "x.y": "1" }, 'args.a["x.y"] is "1"'],
  [PAGES, [{ id: "a" }, { id: 2 }], "args.a[1].id is 2"],
  [field("str", "a name", "not_null"), " ", "args.a is empty"],
  [AGE, -1, "args.a does not fit its schema"],
  [{ age: AGE }, { age: "1" }, "args.a.age does not fit"],
  [z.string().refine((text) => text.length > 3, "too short"), "ab", "too short"],
])("the type %j refuses %j", (type, value, words) => {
  const error = errorOf(() => withValue(type, value).getMessages());
  expect([error.code, error.message]).toEqual(["wrong-type", expect.stringContaining(words)]);
});

test.each([
  ["str", undefined, "args.a"],
  ["any", undefined, "args.a"],
  [PAGES, [{ note: "x" }], "args.a[0].id"],
  [{ constructor: "str" }, {}, "args.a.constructor"],
])("the type %j misses a value in %j", (type, value, path) => {
  const error = errorOf(() => withValue(type, value).getMessages());
  expect([error.code, error.issues[0]?.path]).toEqual(["missing-argument", path]);
});

test("a schema's transform does not change what is sent", () => {
  const upper = z.string().transform((text) => text.toUpperCase());
  expect(userText(withValue(upper, "ada").instruct("Hi ${a}."))).toContain("Hi ada.");
});

test("an asynchronous rule is refused, not skipped", () => {
  const type = z.string().refine(async () => false);
  expect(errorOf(() => withValue(type, "a").getMessages()).code).toBe("async-rule");
});

test.each([createAgent, createRuntimeAgent])(
  "one error names every bad value, and nothing is sent or previewed",
  async (create) => {
    const model = scriptedModel(["Hello."]);
    const request = create({ model })
      .types({ input: "str", args: { count: "int", city: "str" } })
      .instruct("List ${count}.")
      .args({ count: "many" });
    const { issues } = await rejectionOf(request.start());
    expect(issues.map(({ path }) => path)).toEqual(["args.count", "args.city", "input"]);
    for (const preview of ["getMessages", "getPromptText", "render", "explain"] as const)
      expect(errorOf(() => request[preview]()).code).toBe("wrong-type");
    expect(model.requests).toEqual([]);
    expect(await request.args({ count: 2, city: "Oslo" }).input("x").start()).toBe("Hello.");
  },
);

test("declarations accumulate, and a later one of the same name replaces the earlier whole", () => {
  const agent = createAgent().types({ args: { a: { x: "int" }, b: "int" } }, { always: true });
  const request = agent.types({ args: { a: { y: "int" } } }).instruct("Go.");
  expect(userText(request.args({ a: { y: 1 }, b: 1 }))).toContain("Go.");
  expect(errorOf(() => request.args({ a: { y: 1 } }).render()).message).toContain("args.b");
  expect(userText(request.types(null))).toContain("Go.");
});

test.each([
  [{ arg: {} }, 'Did you mean "args"?'],
  [{ args: "str" }, "Give a map of names to types"],
  [{ args: z.object({ a: z.string() }) }, "Give each argument its own type"],
  [{ args: { "a.b": "str" } }, "Nest its parts"],
  [{ args: { a: field("strr") } }, 'Did you mean "str"?'],
])("types(%j) is refused", (types: any, words) => {
  expect(errorOf(() => createAgent().types(types)).message).toContain(words);
});

describe("in a file", () => {
  const text = `.types:
  input: str
  args: { count: int, tone: str }
args: { tone: warm }
instruct: List \${count} in a \${tone} tone.`;
  const load = (mappings?: object) => createAgent().load({ text }, { mappings });

  test("a default, a mapping and an argument of the agent each count as a value", () => {
    const agent = createAgent().args({ count: 2 }, { always: true });
    for (const request of [load().args({ count: 2 }), load({ count: 2 }), agent.load({ text })])
      expect(userText(request.input("x"))).toContain("List 2 in a warm tone.");
  });

  test("a mapping is checked too", () => {
    expect(errorOf(() => load({ count: "2" }).input("x").render()).message).toContain(
      'mappings.count is "2"',
    );
  });

  test("an optional mapping that is null removes its item, even over a default", () => {
    const optional = `.types: { args: { city: "Optional[str]", n: int } }
args: { city: Oslo }
instruct: ["\${city}", "Name \${n}."]`;
    const request = createAgent().load({ text: optional }, { mappings: { city: null, n: 2 } });
    expect(userText(request)).toBe("[INSTRUCT]:\n- Name 2.");
  });

  test.each<[string, string, object, string]>([
    ["a field", "${who.plan}", { who: { name: "Ada", plan: null } }, "- Go."],
    ["its sibling", "${who.name}", { who: { name: "Ada", plan: null } }, "- Ada\n- Go."],
    ["a field with a value", "${who.plan}", { who: { name: "Ada", plan: "Pro" } }, "- Pro\n- Go."],
    ["an item", "${tags[0]}", { tags: [null] }, "- Go."],
    ["a name that is not declared", "${other}", { other: null }, "- null\n- Go."],
  ])("null in mappings, with types from the file or from code: %s", (_, item, mappings, sent) => {
    const types = {
      args: { who: { name: "str", plan: "Optional[str]" }, tags: ["Optional[str]"] },
    } as const;
    const file = { args: { who: { name: "Bo", plan: "Free" }, tags: [] }, instruct: [item, "Go."] };
    const requests = [
      createAgent().load({ text: JSON.stringify({ ".types": types, ...file }) }, { mappings }),
      createAgent()
        .types(types)
        .load({ text: JSON.stringify(file) }, { mappings }),
    ];
    for (const request of requests) expect(userText(request)).toBe(`[INSTRUCT]:\n${sent}`);
  });

  test("a missing value is reported at its declaration", () => {
    expect(errorOf(() => load().input("x").render()).at).toMatchObject({ line: 3, column: 11 });
  });

  test("a parent's types are inherited, and types may be included", () => {
    const folder = scratch({
      "base.yaml": ".types: { args: { a: int, b: { $include: b.yaml } } }",
      "b.yaml": "id: int",
      "child.yaml": ".extends: base.yaml\n.types: { args: { a: str } }\ninstruct: Go.",
    });
    const request = createAgent().load(`${folder}/child.yaml`);
    const { issues } = errorOf(() => request.args({ a: "x", b: { id: "1" } }).render());
    expect(issues.map(({ path }) => path)).toEqual(["args.b.id"]);
  });

  test.each(["getYamlPrompt", "getJsonPrompt"] as const)("%s keeps what is still open", (write) => {
    const reload = (request: any) => createAgent().load({ text: request[write]() });
    const { issues } = errorOf(() => reload(load()).args({ count: "2" }).render());
    expect(issues.map(({ path }) => path)).toEqual(["args.count", "input"]);
    for (const filled of [load().args({ count: 2 }), load({ count: 2 })])
      expect(userText(reload(filled).input("x"))).toContain("List 2 in a warm tone.");
    expect(errorOf(() => load().args({ count: "2" })[write]()).code).toBe("wrong-type");
  });
});
