import { createAgent, field, image, oneOf, Prompt, tool, verbatim, when } from "slotwise";
import { scriptedModel } from "slotwise/testing";
import { describe, expect, test } from "vitest";
import { contents, errorOf, PNG, rejectionOf, userText } from "../support/helpers.js";

const load = (text: string, options?: object): any => createAgent().load({ text }, options);
const TYPES = `.types:
  args:
    mode: Optional[Literal[fast, thorough]]
    city: Optional[str]
    count: Optional[int]
    user: { name: str, nick: "Optional[str]" }
args: { user: { name: Ada } }
`;

test.each<[any, unknown, boolean]>([
  ...[undefined, null, false, "", []].map((value): any => ["x", value, false]),
  ...[true, 0, " ", "false", [null], {}].map((value): any => ["x", value, true]),
  ["x.a[1]", { a: [null, 1] }, true],
  ["x.b", { a: 1 }, false],
  ["x.constructor", {}, false],
  [{ x: "a" }, "a", true],
  [{ x: "a" }, "A", false],
  [{ x: "a" }, ["a"], false],
  [{ x: 1 }, "1", false],
  [{ x: ["a", 2] }, 2, true],
  [{ x: null }, undefined, true],
  [{ x: false }, undefined, false],
  [{ x: "a", y: "b" }, "a", false],
])("%j with x = %j is %s", (condition, x, expected) => {
  const file = load(JSON.stringify({ input: { $if: condition, $then: "T", $else: "F" } }));
  for (const prompt of [file, createAgent().input(when(condition, "T", "F"))])
    expect(userText(prompt.args({ x }))).toBe(expected ? "T" : "F");
});

test("a branch that is not taken needs no value, and one that is taken does", async () => {
  const prompt = createAgent({ model: scriptedModel(["ok"]) }).instruct([
    "Go.",
    when("deep", "Read ${pages} pages."),
  ]);
  expect(await prompt.start()).toBe("ok");
  expect((await rejectionOf(prompt.args({ deep: true }).start())).message).toContain("${pages}");
});

test("data that looks like a condition stays data, in an export too", () => {
  const lookalike = { $if: "vip", $then: "${secret}", $else: "no" };
  const prompts = [
    createAgent().input(lookalike),
    createAgent().input(when("vip", lookalike)),
    load("input: ${given}").args({ given: lookalike }),
    load(`input: \${given}\nargs: { given: ${JSON.stringify(lookalike)} }`),
  ];
  for (const prompt of prompts.map((one) => one.args({ vip: true, secret: "S" })))
    for (const one of [prompt, load(prompt.getYamlPrompt())])
      expect(userText(one)).toMatch(/\$if"?: vip\n.*\$\{secret\}.*\n.*no/);
});

test("a JSON Schema's $id is no misspelt $if", () => {
  const prompt = load("output: { $json_schema: { $id: a, type: integer } }");
  expect(prompt.parse("3").data).toBe(3);
});

test("the mappings of a load decide a condition, and leave the hash as it is", async () => {
  const text = "input: { $if: city, $then: 'In ${city}', $else: Anywhere }";
  const mapped = load(text, { mappings: { city: "Oslo" } });
  expect([mapped, load(mapped.getYamlPrompt())].map(userText)).toEqual(["In Oslo", "In Oslo"]);
  expect(await hashOf(mapped)).toBe(await hashOf(load(text)));
});

const hashOf = async (prompt: any) =>
  (await prompt.run({ model: scriptedModel(["ok"]) })).prompt.hash;

test("the hash covers every branch and the condition, whichever is taken", async () => {
  const prompt = (condition: any, then: any, otherwise: any) =>
    createAgent().instruct(["Go.", when(condition, then, otherwise)]);
  const variants = [
    prompt("a", "x", "y"),
    prompt("a", "z", "y"),
    prompt("a", "y", null),
    prompt("a", null, "y"),
    prompt("b", "x", "y"),
    prompt({ a: 1 }, "x", "y"),
  ];
  expect(new Set(await Promise.all(variants.map(hashOf))).size).toBe(variants.length);
  expect(await hashOf(variants[0]?.args({ a: true }))).toBe(await hashOf(variants[0]));
});

test("explain lists the conditions that were reached", () => {
  const prompt = load(`instruct:
  - { $if: city, $then: { $if: vip, $then: Hidden } }
  - { $if: { mode: [fast, brief] }, $then: Short, $else: Long }
tools: [{ $if: mode, $then: [{ name: a }, { name: b }] }]`);
  const { conditions } = prompt.args({ mode: "slow" }).explain();
  expect(conditions.toSorted((a: any, b: any) => a.line - b.line)).toMatchObject([
    { condition: "city", isTrue: false, branch: "none", line: 2 },
    { condition: 'mode is "fast" or "brief"', isTrue: false, branch: "else", line: 3 },
    { condition: "mode", isTrue: true, branch: "then", line: 4 },
  ]);
});

describe("a condition stands for any authored value", () => {
  const find = tool({ name: "find" });
  const book = tool({ name: "book" });
  const base = createAgent().input("Hi");
  const merge = { mode: "merge" } as const;
  const turn = (content: any) => ({ role: "user", content }) as const;

  test.each<[string, (choose: (then: any, otherwise?: any) => any) => any]>([
    ["tools", (choose) => base.tools(choose([find, book], [book]))],
    ["a tool choice", (choose) => base.tools([find]).toolChoice(choose("required", "none"))],
    ["media", (choose) => base.attachment(choose(image(PNG), image("https://a.example/b.png")))],
    ["a format", (choose) => base.output({ $format: choose("xml_field", "json"), a: "str" })],
    ["an output", (choose) => base.output(choose({ a: "int" }, ["str"]), { format: "json" })],
    ["a rule", (choose) => base.output({ a: field("int", choose("A", "B"), choose(true)) })],
    ["a choice", (choose) => base.output({ a: oneOf(["x", choose("y", "z")]) })],
    ["paths", (choose) => base.output({ a: "int", b: "int" }).ensureKeys(choose(["a", "b"], "b"))],
    ["a Prompt", (choose) => base.prompt(choose(Prompt.fromText("A"), Prompt.fromText("B")))],
    ["a message", (choose) => base.prompt(Prompt.fromMessages([choose(turn("A"), turn("B"))]))],
    ["its text", (choose) => base.prompt(Prompt.fromMessages([turn(choose("A", "B"))]))],
    ["an example", (choose) => base.examples([choose({ input: "a", output: "b" }, "c")])],
    ["null", (choose) => base.info({ a: choose(verbatim(null), 1) })],
    ["later options", (choose) => base.options({ seed: 1 }).options(choose({ seed: 2 }, {}))],
    ["a later option", (choose) => base.options({ seed: 1 }).options({ seed: choose(2) })],
    ["earlier options", (choose) => base.options(choose({ seed: 2 }, {})).options({ topK: 1 })],
    ["added items", (choose) => base.instruct("A").instruct(choose(["B", "C"], "D"), merge)],
    ["an entry", (choose) => base.info(choose({ a: 1 }, { b: 2 })).setExecutionPrompt("info.c", 3)],
  ])("%s", (_name, build) => {
    const prompt = build((then, otherwise) => when("on", then, otherwise));
    const texts = [true, false].map((on) => {
      const expected = build((then, otherwise) => (on ? then : otherwise)).getPromptText();
      for (const one of [prompt, load(prompt.getYamlPrompt())])
        expect(one.args({ on }).getPromptText()).toBe(expected);
      return expected;
    });
    expect(texts[0]).not.toBe(texts[1]);
  });

  test("a Prompt that is formatted on its own", () => {
    const prompt = Prompt.fromMessages([when("vip", [turn("A"), turn("B {vip}")]), turn("C")]);
    expect([{}, { vip: 1 }].map((args) => prompt.formatText(args))).toEqual([
      "C",
      "user: A\nuser: B 1\nuser: C",
    ]);
  });

  test("the budget, and a list that it trims", () => {
    const prompt = load(`.budget:
  context_tokens: { $if: small, $then: 60, $else: 9000 }
  trim: [info.pages]
info: { pages: { $if: pages, $then: "\${pages}" } }
input: Hi`).args({ pages: ["word ".repeat(300), "short"] });
    expect(prompt.render().trimmed).toEqual([]);
    expect(prompt.args({ small: true }).render().trimmed).toMatchObject([{ dropped: 1 }]);
  });
});

describe.each([undefined, null])("an optional argument that is %s", (city) => {
  test.each([
    ["instruct: [A, '${city}']", "instruct: [A]"],
    ["info: { a: 1, b: '${city}', c: '{city}', d: '${user.nick}' }", "info: { a: 1 }"],
    ["notes: ${city}\nrole: ${city}", ""],
    ["options: { seed: '${count}' }", ""],
    ["instruct: { $join: [A, { $if: city, $then: ' in ${city}' }, .] }", "instruct: A."],
  ])("leaves %s without it", (text, plain) => {
    const prompt = load(`${TYPES}input: Hi\n${text}`).args({ city });
    for (const one of [prompt, load(prompt.getYamlPrompt())]) {
      expect(one.getPromptText()).toBe(load(`input: Hi\n${plain}`).getPromptText());
      expect(one.render().unfilled).toEqual([]);
    }
  });

  test.each(["In ${city}", "In {city}", "{ $join: [In, '${city}'] }"])(
    "stops a run where it is inside text: %s",
    async (text) => {
      const prompt = load(`${TYPES}input: ${text}`).args({ city });
      const error = await rejectionOf(prompt.run({ model: scriptedModel([]) }));
      expect(error.message).toMatch(/city\} is optional.*\$if: city/);
      expect(String(contents(prompt))).not.toContain("null");
    },
  );
});

test.each([
  ["{ $then: A }", "$then has no $if"],
  ["{ $else: A, b: 1 }", "$else has no $if"],
  ["{ $iff: city, $then: A }", 'Did you mean "$if"?'],
  ["{ $if: city, then: A }", 'Did you mean "$then"?'],
  ["{ $if: city, $then: A, $esle: B }", 'Did you mean "$else"?'],
  ["{ $if: city, $then: A, tone: B }", "Move it under $then"],
  ["{ $if: city }", "Add $then"],
  ["{ $if: '${city}', $then: A }", "Write the name alone: city."],
  ["{ $if: mode == fast, $then: A }", "There are no expressions"],
  ["{ $if: not city, $then: A }", "There are no expressions"],
  ["{ $if: [city], $then: A }", "is not a condition"],
  ["{ $if: {}, $then: A }", "is not a condition"],
  ["{ $if: { mode: [] }, $then: A }", "one or more"],
  ["{ $if: { user: { name: Ada } }, $then: A }", "write its path"],
  ["{ $if: ctiy, $then: A }", 'Did you mean "city"?'],
  ["{ $if: user.nmae, $then: A }", 'Did you mean "name"?'],
  ["{ $if: city, $then: { $if: mood, $then: A } }", 'Did you mean "mode"?'],
  ["{ $if: { mode: thorogh }, $then: A }", 'Did you mean "thorough"?'],
  ["{ $if: { count: '3' }, $then: A }", "its type does not allow"],
  ["{ $if: { user.name: null }, $then: A }", "its type does not allow"],
])("%s is an error with its line", (value, expected) => {
  const { message, at } = errorOf(() => load(`${TYPES}instruct: ${value}`).getMessages());
  expect([message, at?.line]).toEqual([expect.stringContaining(expected), 8]);
});

test.each([
  ["$if: city\n$then: A", "not for a whole prompt"],
  ["output: { a: { $if: x, $then: { $type: strr } } }", 'Did you mean "str"?'],
  ["tools: [{ $if: x, $then: { name: a, descripton: b } }]", 'Did you mean "description"?'],
  ["tools: [{ name: g, tools: [{ $if: x, $then: { name: a } }] }]", "around the whole entry"],
  [".types: { args: { a: { $if: x, $then: str } } }", "cannot depend on a condition"],
  ["args: { a: { $join: [{ $if: x, $then: A }] } }", "cannot hold a condition"],
])("%j is refused at load, in any branch", (text, expected) => {
  expect(errorOf(() => load(text)).message).toContain(expected);
});

test.each<[() => unknown, string]>([
  [() => createAgent().instruct(when("a", null)), "no value to choose"],
  [() => createAgent().instruct(when(true as any, "A")), "true is not a condition"],
  [() => createAgent().instruct(when({ a: undefined, b: 1 } as any, "A")), "undefined"],
  [() => createAgent().args({ a: when("b", "A") }), "args.a is a condition"],
])("a wrong when() is refused: %#", (work, expected) => {
  expect(errorOf(work).message).toContain(expected);
});
