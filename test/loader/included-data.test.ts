import { join } from "node:path";
import { createAgent } from "slotwise";
import { expect, test } from "vitest";
import { slotwise } from "../support/command.js";
import { errorOf, scratch, userText } from "../support/helpers.js";

const SCHEMA = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  type: "object",
  properties: {
    count: { $ref: "#/$defs/count" },
    prompt: { type: "string", pattern: "^[A-Z]{3}$" },
  },
  required: ["count"],
  $defs: { count: { type: "integer" } },
};
const FILES = {
  "parts/schema.json": `\uFEFF${JSON.stringify(SCHEMA, null, 2).replaceAll("\n", "\r\n")}`,
  "parts/shape.yaml":
    "count: { $type: int, $desc: { $include: note.md }, $ensure: true }\nrole: { $desc: who is speaking }",
  "parts/nested.yaml":
    "type: object\nrequired: [count]\nproperties: { count: { $include: integer.json } }",
  "parts/integer.json": '{ "type": "integer" }',
  "parts/note.md": "how many bells",
  "parts/tools.yaml": "- { name: ring, input: { $include: schema.json } }\n- { name: rest }",
};
const MISTAKES = {
  "schema.txt": JSON.stringify(SCHEMA),
  "list.json": "[1, 2]",
  "empty.yaml": "",
  "loop.yaml": "\na: { $include: loop.yaml }",
  "typo.yaml": "a: str\nb: { $type: strr }",
  "tool.yaml": "name: ring\nparameters: { a: str }",
};

const load = (text: string) =>
  createAgent().load(join(scratch({ ...FILES, ...MISTAKES, "p.yaml": text }), "p.yaml"));

test.each([
  ["output: { $include: parts/schema.json }", "%"],
  ["output: { $include: parts/shape.yaml }", "%"],
  ["output: { $json_schema: { $include: parts/schema.json } }", "%"],
  ["output: { $json_schema: { $include: parts/nested.yaml } }", "%"],
  ["$output: { $format: json, $type: { $include: parts/shape.yaml } }", "%"],
  ["output: { bells: [{ $include: parts/schema.json }] }", '{"bells": [%]}'],
  ["output.bells: { $include: parts/shape.yaml }", '{"bells": %}'],
  ["output: { $entries: [[bells, { $include: parts/shape.yaml }]] }", '{"bells": %}'],
])("%s is enforced, in an export too", (text, reply) => {
  const prompt = load(text);
  for (const one of [prompt, createAgent().load({ text: prompt.getYamlPrompt() })]) {
    const accepts = (bells: string) => one.parse(reply.replace("%", bells)).ok;
    expect(['{"count": 2}', '{"count": "many"}', '{"colour": "red"}'].map(accepts)).toEqual([
      true,
      false,
      false,
    ]);
  }
});

test.each([
  "tools: { $include: parts/tools.yaml }",
  "tools: [{ $include: parts/tools.yaml }]",
  "tools: [{ name: group, tools: { $include: parts/tools.yaml } }]",
  "tools: [{ name: ring, input: { $json_schema: { $include: parts/schema.json } } }, { name: rest }]",
])("%s offers the tools", (text) => {
  const { tools } = load(`input: Hi\n${text}`).render();
  expect(tools?.map(({ name }) => name)).toEqual(["ring", "rest"]);
  expect(JSON.stringify(tools?.[0])).toContain('"required":["count"]');
});

test("elsewhere, a data file is text", () => {
  const sent = userText(
    load("info: { $include: parts/integer.json }\noutput: { a: { $include: parts/note.md } }"),
  );
  expect(sent).toContain('{ "type": "integer" }');
  expect(sent).toContain("how many bells");
});

test.each([
  ["output: { $include: schema.txt }", "invalid-value", "p.yaml:2"],
  ["output: { $include: empty.yaml }", "invalid-value", "p.yaml:2"],
  ["output: { $json_schema: { $include: parts/note.md } }", "invalid-value", "p.yaml:2"],
  ["output: { $json_schema: { $include: list.json } }", "invalid-value", "p.yaml:2"],
  ["output: { $json_schema: { $include: parts/shape.yaml } }", "invalid-value", "p.yaml:2"],
  ["output: { $json_schema: { $include: tool.yaml } }", "invalid-value", "p.yaml:2"],
  ["tools: { $include: parts/schema.json }", "invalid-value", "schema.json:1"],
  ["tools: { $include: parts/note.md }", "invalid-value", "p.yaml:2"],
  ["output: { $include: none.json }", "file-not-found", "p.yaml:2"],
  ["output: { $include: loop.yaml }", "include-cycle", "loop.yaml:2"],
  ["output: { $include: typo.yaml }", "unknown-type", "typo.yaml:2"],
  ["tools: { $include: tool.yaml }", "unknown-key", "tool.yaml:2"],
])("%s is an error with its line", (text, expected, place) => {
  const { code, at } = errorOf(() => load(`input: Hi\n${text}`));
  expect([code, `${at?.file?.split(/[\\/]/).at(-1)}:${at?.line}`]).toEqual([expected, place]);
});

test("check takes no included shape or schema for a prompt", async () => {
  const prompt =
    "instruct: Count.\noutput: { $include: parts/shape.yaml }\ntools: { $include: parts/tools.yaml }";
  const { status, stdout, stderr } = await slotwise(
    scratch({ ...FILES, "p.yaml": prompt }),
    "check --strict",
  );
  expect([status, stdout + stderr]).toEqual([0, expect.stringMatching(/\b1 prompt\b/)]);
});

test("an attached text file is the same with either line end, and a PDF is left as it is", () => {
  const sent = (name: string, content: string) => {
    const folder = scratch({ [name]: content, "p.yaml": `attachment: { file: ${name} }` });
    return createAgent().load(join(folder, "p.yaml")).getMessages();
  };
  expect(sent("a.txt", "one\r\ntwo\r\n")).toEqual(sent("a.txt", "one\ntwo\n"));
  expect(sent("a.pdf", "%PDF-1.4\r\nx")).not.toEqual(sent("a.pdf", "%PDF-1.4\nx"));
});

const GROUPS =
  "shop:\n  mail:\n    sort: { instruct: Sort it., output: { bin: { $type: int } } }\n    sum: { instruct: Sum it. }";

test.each([
  [GROUPS, undefined, '"shop.mail.sort", "shop.mail.sum"'],
  [GROUPS, "shop", '"shop.mail.sort", "shop.mail.sum"'],
  ["a: { instruct: Sort it. }\nb: { instruct: Sum it. }", undefined, '"a", "b"'],
  ["shop:\n  instruct: Go.\n  mail: { .execution: Hi }", "shop", '"shop.mail"'],
])("a group of prompts is refused with whole key paths: %j at %s", (text, promptKeyPath, paths) => {
  expect(errorOf(() => createAgent().load({ text }, { promptKeyPath })).message).toContain(paths);
});
