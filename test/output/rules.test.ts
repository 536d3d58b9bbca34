// The rules that hold in every format: escapes, untyped numbers, wrappers, echoes, indentation and heading levels.
import { createAgent, field } from "slotwise";
import { describe, expect, test } from "vitest";
import { chunksOf, FORMATS, outcome, write } from "../support/replies.js";
import { INVALID, MISSING, need, table } from "../support/tables.js";

const { raw } = String;
const yaml = (lines: string) => `<<<BEGIN YAML>>>\n${lines}\n<<<END YAML>>>`;

const ESCAPES: [string, string, any][] = [
  [raw`C:\Users`, raw`D:\temp`, { a: raw`C:\Users`, b: raw`D:\temp` }],
  [raw`\alpha`, raw`2 \times \beta`, { a: raw`\alpha`, b: raw`2 \times \beta` }],
  [raw`\sum x \\ \sum y`, "", { a: raw`\sum x \\ \sum y`, b: "" }],
  [raw`\d+`, raw`One.\nTwo.`, { a: raw`\d+`, b: "One.\nTwo." }],
  [raw`\\d+`, raw`a\tb`, { a: raw`\d+`, b: "a\tb" }],
  [raw`\d+`, raw`a\tb`, INVALID],
  [raw`\d+`, raw`1\t2`, INVALID],
  [raw`C:\Users\sam`, raw`one\ntwo`, INVALID],
];
const PAIR = { a: "str", b: "str" };
table(
  "escapes",
  PAIR,
  ESCAPES.map(([a, b, data]) => [`{"a": "${a}", "b": "${b}"}`, data]),
);
table(
  "escapes in YAML",
  PAIR,
  ESCAPES.map(([a, b, data]) => [yaml(`a: "${a}"\nb: "${b}"`), data]),
  "yaml_literal",
);
table(
  "YAML's rare escapes",
  PAIR,
  [raw`\app\env\var`, raw`\Pictures\Logs\New`, raw`C:\x64\0day`].map((a) => [
    yaml(`a: "${a}"`),
    { a },
  ]),
  "yaml_literal",
);
table(
  "escapes across sections",
  { a: ["str"], b: ["str"] },
  [
    [
      `### a\n["${raw`C:\Users`}"]\n### b\n["${raw`D:\temp`}"]`,
      { a: [raw`C:\Users`], b: [raw`D:\temp`] },
    ],
  ],
  "flat_markdown",
);

const LONG = "12345678901234567890";
table("untyped numbers", { v: "any" }, [
  [`{"v": [${LONG}, -${LONG}, 1e999, 1e-999]}`, { v: [LONG, `-${LONG}`, "1e999", "1e-999"] }],
  [`{v: {id: ${LONG}}}`, { v: { id: LONG } }],
  ['{"v": [3.10, 1e21, 9007199254740991]}', { v: [3.1, 1e21, 9007199254740991] }],
]);
const SPELLINGS = Object.entries({
  "3.10": "3.10",
  "12345e6": "12345e6",
  "1.0": "1.0",
  [LONG]: LONG,
  "3.1": 3.1,
  "-7": -7,
});
for (const [format, wrap] of Object.entries({
  flat_markdown: (text: string) => `### v\n${text}`,
  xml_field: (text: string) => `<field name="v">${text}</field>`,
  yaml_literal: (text: string) => yaml(`v: ${text}`),
}))
  table(
    `untyped numbers in ${format}`,
    { v: "any" },
    SPELLINGS.map(([text, v]) => [wrap(text), { v }]),
    format,
  );

table("wrappers", { message: need("str"), ns: ["int"] }, [
  ['{"a": {"b": {"message": "x"}}}', { message: "x" }],
  ['{"type": "function", "name": "save", "parameters": {"message": "x"}}', { message: "x" }],
  ['{"message": "x", "ns": {"items": [1]}}', { message: "x", ns: [1] }],
  ['{"message": "x", "ns": {"items": [1], "more": true}}', INVALID],
  ['{"message": "x", "ns": {"errors": [404]}}', INVALID],
  ['{"data": {"message": "x"}, "partial": true}', INVALID],
  ['{"error": {"message": "quota"}}', MISSING],
  ['{"errorDetails": {"message": "quota"}}', MISSING],
  ['{"result": {"api_error": {"message": "quota"}}}', MISSING],
]);

const TICKET = {
  level: need("Literal[P0, P1]"),
  reason: field("str", "one sentence"),
  tags: ["str"],
  by: "dict[str, str]",
};
const withLevel = (rest: string) => `{"level": "P1", ${rest}}`;
const reasoned = (reason: string) => ({ level: "P1", reason });
table("echoes", TICKET, [
  ...[
    '"reason": "one sentence"',
    '"reason": "<One sentence.>"',
    '"reason": "<string or null>"',
    '"reason": "..."',
    '"reason": string',
    '"reason": <why>',
    '"tags": [string]',
    '"tags": ["a", <more items, if any>]',
    '"tags": ["a", "<more items, if any>"]',
    '"by": {"<key>": "a"}',
    '"by": {"a": "b", <more keys, if any>}',
  ].map((rest): [string, any] => [withLevel(rest), INVALID]),
  ...["string", "<b>", "<int>", "one sentence is enough", "not one sentence"].map(
    (text): [string, any] => [withLevel(`"reason": "${text}"`), reasoned(text)],
  ),
  [withLevel('"reason": json'), reasoned("json")],
  [withLevel('"tags": ["one sentence"]'), { level: "P1", tags: ["one sentence"] }],
]);
table("a choice that is its own description", { v: field("Literal[yes, no]", "yes") }, [
  ['{"v": "yes"}', { v: "yes" }],
]);

describe.each(FORMATS)("in %s", (format) => {
  const execution = createAgent().output(TICKET, { format });

  test("an echo refuses the reply, and is not streamed", () => {
    const parser = execution.createStreamParser();
    const events = chunksOf(write(format, reasoned("one sentence")), [3]).flatMap((chunk) =>
      parser.push(chunk),
    );
    const result = parser.end();
    expect(outcome(result)).toEqual({ error: "invalid" });
    expect([...events, ...result.events].filter((event: any) => event.path === "reason")).toEqual(
      [],
    );
  });

  describe.each<[any, any]>([
    [{ a: "str" }, { a: "x" }],
    [{ a: "any" }, { a: "x" }],
    [
      { a: "what it is about", b: ["str"] },
      { a: "x", b: ["y"] },
    ],
    [TICKET, reasoned("It is down.")],
    [
      { rows: [{ n: need("int"), ok: "bool", s: "Optional[str]" }], x: "float" },
      { rows: [{ n: 1 }] },
    ],
  ])("the instructions for shape %#", (shape, data) => {
    const own = createAgent().output(shape, { format });
    const told = own
      .getMessages()
      .map(({ content }) => content)
      .join("\n\n");
    test("are no answer", () => expect(own.parse(told).ok, told).toBe(false));
    test("may come before one", () =>
      expect(outcome(own.parse(`${told}\n${write(format, data)}`)), told).toEqual({ data }));
  });
});

const CODE = { code: "if x:\n    go()\nstop()" };
table(
  "indentation",
  { code: "str" },
  [
    ["### code\n\n  if x:\n      go()\n  stop()\n", CODE],
    ["### code\n\tif x:\n\t    go()\n\tstop()", CODE],
    ["### code\n<!-- text -->\n  if x:\n      go()\n  stop()", CODE],
    ["### code\n    go()\nstop()", { code: "    go()\nstop()" }],
    ["### code:  if x:\n    go()\nstop()", CODE],
  ],
  "flat_markdown",
);
table(
  "indentation between tags",
  { code: "str" },
  [
    ['<field name="code">  if x:\n      go()\n  stop()</field>', CODE],
    ['<field name="code"> if x:\n    go()\nstop() </field>', CODE],
  ],
  "xml_field",
);
table(
  "indentation in YAML",
  { code: "str" },
  [[yaml("code: |2\n      go()\n  stop()"), { code: "    go()\nstop()" }]],
  "yaml_literal",
);

table(
  "heading levels",
  { article: need("str"), summary: "str", n: "int" },
  [
    [
      "### article\nA\n## Summary\nB\n### summary\nC",
      { article: "A\n## Summary\nB", summary: "C" },
    ],
    [
      "## article\nA\n### Summary\nB\n## summary\nC",
      { article: "A\n### Summary\nB", summary: "C" },
    ],
    ["### article\nA\n### n\n1\n## Summary\nC", { article: "A", n: 1, summary: "C" }],
    ["### summary\nC\n## article\nA", { article: "A", summary: "C" }],
    ["### summary\n# Top\nC\n## article\nA", MISSING],
    ["### article\nA\n## Summary\nB", INVALID],
    ["### article\nA\n#### summary\nB", INVALID],
  ],
  "flat_markdown",
);
