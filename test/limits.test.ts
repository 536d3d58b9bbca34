import { join } from "node:path";
import { createAgent, image, jsonSchema, template, tool } from "slotwise";
import { nunjucksTemplates } from "slotwise/nunjucks";
import { scriptedModel } from "slotwise/testing";
import { describe, expect, test } from "vitest";
import { errorOf, scratch } from "./support/helpers.js";
import { chunksOf, FORMATS } from "./support/replies.js";

const MB = 1024 * 1024;
const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);

function parsed(shape: any, reply: string) {
  const result = createAgent().output(shape).parse(reply);
  if (!result.ok) throw result.error;
}

function chain(links: number, write: (next: string) => string, last: string) {
  const files = Array.from({ length: links + 1 }, (_, index) => [
    `${index}.yaml`,
    index < links ? write(`${index + 1}.yaml`) : last,
  ]);
  return scratch(Object.fromEntries(files));
}

function toolRounds(rounds: number) {
  const model = scriptedModel([...Array(rounds).fill({ toolCalls: [{ name: "t" }] }), "done"]);
  return createAgent({ model })
    .input("x")
    .tools([tool({ name: "t", run: () => "ok" })])
    .start();
}

test.each<[string, string, number, (size: number) => unknown]>([
  [
    "promptFileBytes",
    "a file",
    4 * MB,
    (size) =>
      createAgent().loadYamlPrompt(
        join(scratch({ "p.yaml": "input: ".padEnd(size, "a") }), "p.yaml"),
      ),
  ],
  [
    "promptFileBytes",
    "text",
    4 * MB,
    (size) => createAgent().loadJsonPrompt({ text: `${'{input: "é'.padEnd(size - 3, "a")}"}` }),
  ],
  [
    "expandedBytes",
    "aliases",
    15,
    (size) =>
      createAgent().loadYamlPrompt(`input: [&a ${"a".repeat(MB)}${", *a".repeat(size - 1)}]`),
  ],
  [
    "expandedBytes",
    "includes",
    15,
    (size) =>
      createAgent().loadYamlPrompt(`input:${"\n  - $include: a.md".repeat(size)}`, {
        root: scratch({ "a.md": "a".repeat(MB) }),
      }),
  ],
  [
    "nesting",
    "a value",
    100,
    (size) =>
      createAgent()
        .input(JSON.parse(nested(size)))
        .getMessages(),
  ],
  ["nesting", "YAML", 100, (size) => createAgent().loadYamlPrompt(`input: ${nested(size - 1)}`)],
  ["nesting", "JSON", 100, (size) => createAgent().loadJsonPrompt(`{input: ${nested(size - 1)}}`)],
  ["nesting", "a reply", 100, (size) => parsed("list", nested(size))],
  [
    "includeDepth",
    ".extends",
    32,
    (size) =>
      createAgent().loadYamlPrompt(
        join(
          chain(size, (next) => `.extends: ${next}`, "input: x"),
          "0.yaml",
        ),
      ),
  ],
  [
    "includeDepth",
    "templates",
    32,
    (size) =>
      createAgent({
        templates: nunjucksTemplates({
          root: chain(size, (next) => `{% include "${next}" %}`, "x"),
        }),
      })
        .system(template({ path: "0.yaml" }))
        .getMessages(),
  ],
  [
    "replyBytes",
    "parse",
    16 * MB,
    (size) => parsed({ a: "str" }, `${'{"a": "é'.padEnd(size - 3, "a")}"}`),
  ],
  [
    "replyBytes",
    "a run",
    16 * MB,
    (size) =>
      createAgent({ model: scriptedModel(["a".repeat(size)]) })
        .input("x")
        .start(),
  ],
  [
    "attachmentBytes",
    "bytes",
    32 * MB,
    (size) => createAgent().attachment(image(new Uint8Array(size), { mediaType: "image/png" })),
  ],
  ["toolRounds", "a run", 16, toolRounds],
])("%s, for %s, allows %i and no more", async (limit, _name, most, work) => {
  await work(most);
  await expect(async () => work(most + 1)).rejects.toMatchObject({
    code: "limit-exceeded",
    message: expect.stringContaining(limit),
  });
});

test("a limit can be changed, and its name is checked", () => {
  expect(
    createAgent({ limits: { nesting: 200 } })
      .output("list")
      .parse(nested(150)).ok,
  ).toBe(true);
  expect(errorOf(() => createAgent({ limits: { nestng: 1 } } as any)).message).toContain(
    '"nesting"',
  );
});

test.each<[string, () => unknown]>([
  [
    "nested aliases",
    () =>
      createAgent().loadYamlPrompt(
        `input:\n  - &a0 []\n${Array.from({ length: 30 }, (_, n) => `  - &a${n + 1} [${`*a${n}, `.repeat(9)}]\n`).join("")}`,
      ),
  ],
  [
    "one object, referred to without end",
    () =>
      createAgent().input(Array.from({ length: 40 }).reduce<object>((inner) => [inner, inner], [])),
  ],
  [
    "a repeated reference",
    () => createAgent().input("x".repeat(MB)).instruct("{input}".repeat(1000)).getMessages(),
  ],
  [
    "a repeated mapping",
    () =>
      createAgent().loadYamlPrompt(`input: [${"'${a}',".repeat(1000)}]`, {
        mappings: { a: ["x".repeat(MB)] },
      }),
  ],
  [
    "an endless dotted key",
    () => createAgent().setExecutionPrompt(`info${".a".repeat(10_000)}`, 1),
  ],
  ["a flood of YAML brackets", () => createAgent().loadYamlPrompt(`input: ${"[".repeat(MB)}`)],
  ["a flood of JSON brackets", () => createAgent().loadJsonPrompt({ text: "[".repeat(MB) })],
  [
    "a YAML file of a million values",
    () => createAgent().loadYamlPrompt(`input: [${"1,".repeat(MB)}]`),
  ],
  [
    "a JSON file of a million values",
    () => createAgent().loadJsonPrompt(`{input: [${"1,".repeat(MB)}]}`),
  ],
])("%s is refused", (_name, work) => expect(errorOf(work).code).toBe("limit-exceeded"));

test.each([
  ["loadYamlPrompt", (marks: string) => `# ${marks}\ninput: "${marks}"`],
  ["loadJsonPrompt", (marks: string) => `{/* ${marks} */ input: "${marks}"} // ${marks}`],
  ["loadJsonPrompt", (marks: string) => `{/* " */ input: '${marks}'}`],
] as const)("%s counts no mark in a string or a comment as a value", (load, write) => {
  const marks = "[{,:".repeat(1000);
  const agent = createAgent({ limits: { expandedBytes: 10_000 } });
  expect(agent[load]({ text: write(marks) }).getPromptText()).toContain(marks);
});

test.each([
  ["written out", (text: string) => `input: "${text.repeat(4)}"`],
  ["in aliases", (text: string) => `input: [&a "${text}", *a, *a, *a]`],
  ["in includes", () => `input:${"\n  - $include: a.md".repeat(4)}`],
])("placeholders %s weigh more than their text", (_name, write) => {
  const load = (text: string) =>
    createAgent({ limits: { expandedBytes: 10_000 } }).loadYamlPrompt(write(text), {
      root: scratch({ "a.md": text }),
    });
  expect(load("(a) ".repeat(200)).getPromptText()).toContain("(a) (a)");
  expect(errorOf(() => load("{a} ".repeat(200))).message).toContain("The number of placeholders");
});

test("a JSON Schema may list more values than a call may have arguments", () => {
  const examples = Array(150_000).fill(0);
  const draft = createAgent().output(
    jsonSchema({
      type: "object",
      examples,
      properties: { n: { $ref: "#n" } },
      $defs: { n: { $anchor: "n", type: "integer" } },
    }),
  );
  expect(draft.parse('{"n": "7"}')).toMatchObject({ ok: true, data: { n: 7 } });
});

const MARKERS = [
  "[",
  "{",
  "`",
  "```\n",
  '"',
  "'",
  "<think>",
  "</think>",
  "<output>",
  '<field name="a">',
  "</field>",
  "<b>",
  "### a\n",
  "<<<BEGIN YAML>>>\n",
  '{"a":',
  "- ",
];

describe.each(FORMATS)("in %s", (format) => {
  test.each(MARKERS)("a flood of %j gives no data, whole or streamed", (marker) => {
    const draft = createAgent().output({ a: "str", b: "int" }, { format, ensureAllKeys: true });
    const flood = marker.repeat(100_000 / marker.length);
    const parser = draft.createStreamParser();
    for (const chunk of chunksOf(flood, [64])) parser.push(chunk);
    expect([draft.parse(flood).ok, parser.end().ok]).toEqual([false, false]);
  });
});
