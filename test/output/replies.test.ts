// The replies here and in test/cases are model-written, and their results model-labelled.
import { readFileSync } from "node:fs";
import { createAgent, jsonSchema } from "slotwise";
import { expect, test } from "vitest";
import { expectSameStreamed, outcome, write } from "../support/replies.js";
import {
  expectRead,
  INVALID,
  MISSING,
  NO_PAYLOAD,
  need,
  refused,
  TRUNCATED,
  table,
} from "../support/tables.js";

function stored(name: string) {
  const lines = readFileSync(`test/cases/${name}.jsonl`, "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

test.each(stored("misreads"))("$id", ({ output, format, reply, right, mayRefuse }) => {
  const execution = createAgent().output(output, { format });
  const result = execution.parse(reply);
  if (result.ok) expect(right).toContainEqual(result.data);
  else expect(mayRefuse, result.error.message).toBe(true);
  expectSameStreamed(execution, reply, [1]);
});

test.each([...stored("replies"), ...stored("more-replies")])(
  "$id",
  ({ output, format, reply, data, error }) =>
    expectRead(output, format, reply, error ? refused(error) : data),
);

const PET = { name: need("str", "what it is called"), age: need("int") };
const rex = { name: "Rex", age: 3 };
const REX = JSON.stringify(rex);
const named = (name: string) => ({ name, age: 3 });
const DRAFT = '{"name": "Draft", "age": 1}';

table("reasoning", PET, [
  ...[
    ["<thinking>", "</thinking>"],
    ["<THINK>", "</THINK>"],
    ["<reasoning>", "</reasoning>"],
    ["<thought>", "</thought>"],
    ["[THINK]", "[/THINK]"],
    ["◁think▷", "◁/think▷"],
    ["<|begin_of_thought|>", "<|end_of_thought|>"],
    ["<seed:think>", "</seed:think>"],
    ["<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"],
    ["", "</thinking>"],
  ].map(([open, close]): [string, any] => [`${open}Maybe ${DRAFT}?${close}\n${REX}`, rex]),
  [`<think>${DRAFT}`, NO_PAYLOAD],
  [`<think>a</think><think>${DRAFT}</think>${REX}`, rex],
  [`Sure. <think>${DRAFT}</think> ${REX}`, rex],
  [`${REX}\n<think>or ${DRAFT}</think>`, rex],
  [`${REX}\nI left out the </think> tag.`, rex],
  [`Start with {"name": "Dra... no.\n</think>\n${REX}`, rex],
  [`${DRAFT} is wrong.\n</think>\nI cannot tell.`, NO_PAYLOAD],
  ['Here: {"name": "a </think> b", "age": 3}', named("a </think> b")],
  ['<think>hm</think>{"name": "<think>x</think>", "age": 3,}', named("<think>x</think>")],
]);

table("fences and prose", PET, [
  [`~~~JSON\r\n${REX}\r\n~~~`, rex],
  [`\uFEFF${REX}`, rex],
  [`\`\`\`json\n${REX}`, rex],
  [`\`${REX}\``, rex],
  [`<answer>${REX}</answer>`, rex],
  [`Use {name} and {age}, or \${x}: ${REX}`, rex],
  [`Options ['a or b... then:\n${REX}`, rex],
  [`An open { here is the fix:\n${REX}\nHope that helps`, rex],
  [`[Note: see ${REX} for it]`, rex],
  [`\`\`\`js\nif (a) { b[0] = {x: 1}; }\n\`\`\`\n${REX}`, rex],
  [`- [x] done\n- [ ] open\n${REX}`, rex],
  [`${REX}\n\nI set "age": 3 because it is a puppy.`, rex],
  [`${REX}\nAgain: ${REX}`, rex],
  [`${REX} or else ${DRAFT}`, INVALID],
  [`{"name": "Draft"} Sorry: ${REX}`, INVALID],
  [`${REX}\nCorrection: {"name": "Ma`, TRUNCATED],
  [`[${REX}, ${DRAFT}]`, INVALID],
  ["I can't do {that} [1].", NO_PAYLOAD],
  ["null", NO_PAYLOAD],
  ['"Sorry, no."', NO_PAYLOAD],
  ['{"error": "quota"}', MISSING],
  ["{}", MISSING],
]);

table("echoes", PET, [
  [`{\nname: string // what it is called\nage: int\n}\n${REX}`, rex],
  ["{\nname: string // what it is called\nage: int\n}", NO_PAYLOAD],
  [`Form: {"name": "...", "age": ...}\n${REX}`, rex],
  [`Form: {"name": "string", "age": "integer"}\n${REX}`, rex],
  [`Form: {"name": <the name>, "age": <the age>}\n${REX}`, rex],
  [`{"name": {"type": "string"}, "age": {"type": "integer"}}\n${REX}`, rex],
  [
    '{"type": "object", "properties": {"name": {"type": "string"}, "age": {"type": "integer"}}}',
    NO_PAYLOAD,
  ],
  ['{"name": "string", "age": 3}', named("string")],
]);

table("syntax", PET, [
  ['{/* a */ "name": "Rex", // it\'s "b"\n "age": 3 # years\n}', rex],
  ['{"name": "Rex" /* c */, "age": 3 // d\n}', rex],
  ['{"name": "http://a.b/c#d // e", "age": 3,}', named("http://a.b/c#d // e")],
  ["{“name”: “Rex”, “age”: 3}", rex],
  ["{‘name’: ‘Rex’, ‘age’: 3}", rex],
  ["{`name`: `Rex`, `age`: 3}", rex],
  ['{"age": 3, "name": "Rex”}', TRUNCATED],
  ['{"age": 3, "name": "Rex”}\n', rex],
  ['{"name”: "Rex", "age": 3}', rex],
  ['{"name": """a "b"\nc""", "age": 3}', named('a "b"\nc')],
  ["{'name': 'It's O'Neil's', 'age': 3}", named("It's O'Neil's")],
  ["{'name': 'the dogs' bowl', 'age': 3}", named("the dogs' bowl")],
  ["{'name': 'say \"hi\"', 'age': 3}", named('say "hi"')],
  ["{“name”：“他说：“好”，走了”，“age”：3}", named("他说：“好”，走了")],
  ["{name: Sir Rex the Third, age: 3}", named("Sir Rex the Third")],
  ["{name: Rex, the good boy, age: 3}", named("Rex, the good boy")],
  ["{\n  name: first line\n  second line\n  age: 3\n}", named("first line\n  second line")],
  ["{name: https://a.b/c?d=1, age: 3}", named("https://a.b/c?d=1")],
  ["{name: Issue #42, age: 3}", named("Issue #42")],
  ["{name: 12:30, age: 3}", named("12:30")],
  ["{name: 2024-01-05, age: 3}", named("2024-01-05")],
  ["{name: Rex\nnote to self: x\nage: 3}", INVALID],
  ['{"name": "Rex" "age": 3}', rex],
  ['{"age": 3 "name": "Rex"}', rex],
  ['{,"name": "Rex",, "age": 3,,}', rex],
  ['{name = "Rex", age => 3}', rex],
  ['{"name": "Rex", "age": 3]', rex],
  ['{"name": "Rex"}, "age": 3}', rex],
  ['"name": "Rex", "age": 3}', rex],
  ['{{ "name": "Rex", "age": 3 }}', rex],
  ['{"name": "Rex", "age": }', INVALID],
  ['{"name": "R" + "ex", "age": 3}', INVALID],
  ['{"name": "Rex, "age": 3}', INVALID],
  ['{"name": "Rex", "name": "Max", "age": 3}', INVALID],
  ['{"name": "Rex", "name": "Rex", "age": 3}', rex],
  ['{"Name": "Rex", "AGE": 3}', rex],
]);

table("unescaped quotes", PET, [
  ...[
    'He said "yes", "no" and left',
    'a 5" nail',
    '"Quoted" start',
    'ends in "quotes"',
    'print(d["k"])',
    'use {"a": "b", "c": "d"} here',
    '<a href="#top" src="//cdn">x</a>',
    'x = "a"\ny = "b"\n',
    'the "age" of it',
    'call f("a", "b") now',
    'say "hi" # twice',
    'use "}" to close',
    'He said: "go", then: "stop".',
    'list ["a", "b"] ok',
  ].map((text): [string, any] => [`{"name": "${text}", "age": 3}`, named(text)]),
  ['{"age": 3, "name": "ends in "quotes""}', named('ends in "quotes"')],
  ['{"age": 3, "name": "He said "', TRUNCATED],
]);

table("backslashes", PET, [
  ...[
    String.raw`\d+\.\d+`,
    String.raw`\bword\b\s`,
    String.raw`C:\Users\tom\new`,
    String.raw`\frac{a}{b} \times \alpha`,
    String.raw`\\server\share\docs`,
    String.raw`D:\Program Files\bin`,
    String.raw`C:\users\x`,
  ].map((text): [string, any] => [`{"name": "${text}", "age": 3}`, named(text)]),
  ['{"name": "C:\\Data\\", "age": 3}', named("C:\\Data\\")],
  [String.raw`{"name": "Use \d.\nThen stop.", "age": 3}`, named("Use \\d.\nThen stop.")],
  [String.raw`{"name": "\$5\nthanks", "age": 3}`, INVALID],
  [String.raw`{"name": "C:\new\table", "age": 3}`, named("C:\new\table")],
]);

table("wrappers", PET, [
  [`{"data": {"pet": ${REX}}, "status": "ok"}`, INVALID],
  [`{"pets": [${REX}]}`, rex],
  [`{"name": "save_pet", "arguments": ${REX}}`, rex],
  [`{"name": "save_pet", "arguments": ${JSON.stringify(REX)}}`, rex],
  [`{"response": ${JSON.stringify(`\`\`\`json\n${REX}\n\`\`\``)}}`, rex],
  [`Here: ${JSON.stringify(REX)}`, rex],
  ['{"name": {"value": "Rex"}, "age": [3]}', rex],
  [`{"old": ${DRAFT}, "new": ${REX}}`, INVALID],
  [`{"name": "Ann", "friend": ${REX}}`, MISSING],
  ['{"pet": {"name": "Rex", "age": "old"}}', INVALID],
  [`{"pet": ${REX}`, rex],
]);

table("cut-off replies", { name: need("str"), good: need("bool"), note: "str" }, [
  ['{"name": "Rex", "good": true, "note": "x"', { name: "Rex", good: true, note: "x" }],
  [
    '```json\n{"name": "Rex", "note": "x", "good": true\n```',
    { name: "Rex", good: true, note: "x" },
  ],
  ...[
    "{",
    '{"na',
    '{"name":',
    '{"name": "Rex", "good": true',
    '{"name": "Rex", "note": "x", "good": tr',
    '{"name": "Rex", "good": true, "note": "x",',
    '{"name": "a\\u00',
    'Sure:\n```json\n{"name": "Rex" /* a',
  ].map((reply): [string, any] => [reply, TRUNCATED]),
]);

for (const [type, rows] of Object.entries({
  int: [
    ['"  7 "', 7],
    ["7.0", 7],
    ["1e3", 1000],
    ['"1,234"', 1234],
    ["1_000", 1000],
    ['"１２"', 12],
    ["+5", 5],
    ['"09"', 9],
    ["9007199254740993", INVALID],
    ["1e400", INVALID],
    ['"12 kg"', INVALID],
    ['"$12"', INVALID],
    ["true", INVALID],
    ["null", INVALID],
    ['"0x1F"', INVALID],
    ['"3-5"', INVALID],
    ["1,5", INVALID],
  ],
  float: [
    [".5", 0.5],
    ['"1.234,50"', 1234.5],
    ['"−2.5"', -2.5],
    ["1e21", 1e21],
    ['"1,234"', INVALID],
    ["1,234", INVALID],
    ['"3,5"', INVALID],
    ['"50%"', INVALID],
    ["NaN", INVALID],
    ["Infinity", INVALID],
    ["9007199254740993", INVALID],
    ['"1/2"', INVALID],
  ],
  str: [
    ["4.20", "4.20"],
    ["1e3", "1e3"],
    ["007", "007"],
    ["true", "true"],
    ['"null"', "null"],
    ['"[1]"', "[1]"],
    ["null", INVALID],
    ['{"a": 1}', INVALID],
    ['["a", "b"]', INVALID],
  ],
  bool: [
    ['"TRUE"', true],
    ["False", false],
    ['"yes"', true],
    ['"maybe"', INVALID],
    ["2", INVALID],
    ['"not true"', INVALID],
  ],
  "Literal[in_progress, A, A-, None]": [
    ['"In Progress"', "in_progress"],
    ['" a- "', "A-"],
    ["None", "None"],
    ['"A+"', INVALID],
    ['"A or A-"', INVALID],
  ],
  "Literal[mb, MB]": [
    ['"MB"', "MB"],
    ['"Mb"', INVALID],
  ],
  "Literal[1, 2]": [
    ['"2"', 2],
    ["3", INVALID],
  ],
  "int | str": [
    ["3", 3],
    ['"3"', "3"],
    ["3.5", "3.5"],
    ["[1, 2]", INVALID],
  ],
  "Optional[int]": [
    ["null", null],
    ["None", null],
    ['"null"', null],
    ['"4"', 4],
  ],
  "list[str]": [
    ['"one"', ["one"]],
    ["[a b, c]", ["a b", "c"]],
    ['["a" "b"\n"c"]', ["a", "b", "c"]],
    ['["5" pipe", "x"]', ['5" pipe', "x"]],
    ["('a',)", ["a"]],
    ['{"items": ["a"]}', ["a"]],
    ['["a", "b"}', ["a", "b"]],
    ['"a, b"', INVALID],
    ['"none"', INVALID],
    ['["a", ...]', INVALID],
    ['["a",, "b"]', INVALID],
    ['["a", null]', INVALID],
    ['["the "big", "red" dog"]', INVALID],
  ],
  "dict[str, int]": [
    ['{a: "1", "b c": 2}', { a: 1, "b c": 2 }],
    ['{"__proto__": 1, "constructor": "2"}', JSON.parse('{"__proto__": 1, "constructor": 2}')],
    ['{"a": "x"}', INVALID],
  ],
  any: [
    ["4.20", 4.2],
    ['"3"', "3"],
    ['{"a": 1, "a": 2}', INVALID],
    ["{a: [True, None]}", { a: [true, null] }],
  ],
}) as [string, [string, any][]][]) {
  table(
    `values for ${type}`,
    { v: need(type) },
    rows.map(([text, value]) => [`{"v": ${text}}`, value?.refusedAs ? value : { v: value }]),
  );
}

table("nested brackets", { pets: [PET], n: need("int") }, [
  ['{"pets": [{"name": "Rex", "age": 3]}, "n": 1}', { pets: [rex], n: 1 }],
  ['{"pets": [{"name": "Rex", "age": 3], "n": 1}', { pets: [rex], n: 1 }],
  [`{"pets": [${REX}, "n": 1}`, { pets: [rex], n: 1 }],
  [`{"pets": [{"name": "Rex", "age": 3, ${REX}], "n": 2}`, { pets: [rex, rex], n: 2 }],
  [`{"pets": [${REX} ${REX}]], "n": 2}`, { pets: [rex, rex], n: 2 }],
  [`{"n": 1, "pets": [${REX}}`, { pets: [rex], n: 1 }],
  [`{"n": 1, "pets": [${REX}]`, { pets: [rex], n: 1 }],
  [`{"n": 1, "pets": [${REX}`, TRUNCATED],
  [`{"pets": [${REX}], "n": 1`, TRUNCATED],
  [`{"pets": ${REX}, "n": 1}`, { pets: [rex], n: 1 }],
]);

table(
  "a list of objects",
  [PET],
  [
    [`${REX}\n${REX}`, [rex, rex]],
    [`\`\`\`json\n${REX},\n${DRAFT}\n\`\`\``, [rex, JSON.parse(DRAFT)]],
    [REX, [rex]],
    [`{"pets": [${REX}], "count": 1}`, INVALID],
    ["None found:\n[]", []],
    ['{"pets": []}', []],
    [`An empty [] would be wrong:\n[${REX}]`, [rex]],
    [`${REX}\n{"name": "Ma`, TRUNCATED],
    [`${REX}\n{"na`, TRUNCATED],
    [`${DRAFT}\nNo, rather:\n${REX}`, INVALID],
    [`[${REX}]\n[${DRAFT}]`, INVALID],
    [`${REX}\n{"other": 1}\n${REX}`, MISSING],
  ],
);

table(
  "a list of numbers",
  ["int"],
  [
    ["As [2] says, they are [3, 5, 7].", [3, 5, 7]],
    ["Answer: [4]", [4]],
    ["I cannot say [1].", NO_PAYLOAD],
    ["[1, 2", TRUNCATED],
    ["[1, 2]\nor\n[3, 4]", INVALID],
    ["[1, 2], 3]", INVALID],
  ],
);
table("a lone number", "int", [
  ["42", 42],
  ["```\n42\n```", 42],
  ['{"value": 42}', 42],
  ["4.5", INVALID],
  ["I would say many.", NO_PAYLOAD],
]);
table("a lone string", "str", [
  ['"a {b} [c]"', "a {b} [c]"],
  ['"cut of', TRUNCATED],
  ["I will not.", NO_PAYLOAD],
]);
table("optional fields", { a: "str", b: "int", c: "Optional[int]" }, [
  ['{"a": null, "b": null, "c": null}', { c: null }],
  ["{}", {}],
  ['{"z": 1}', MISSING],
  ["No {} here.", NO_PAYLOAD],
  ['{"a": "x, "b": 1}', INVALID],
  ['{"a": "x"}\n"b": 2}', INVALID],
]);

const variant = (kind: string, size: string) => ({
  type: "object",
  properties: { kind: { const: kind }, [size]: { type: "number" } },
  required: ["kind", size],
});
table(
  "a union of objects",
  jsonSchema({ oneOf: [variant("circle", "radius"), variant("square", "side")] }),
  [
    ["{kind: Square, side: '2'}", { kind: "square", side: 2 }],
    ['{"kind": "circle", "side": 2}', MISSING],
    ['{"kind": "star", "side": 2}', INVALID],
  ],
);

const POST = {
  title: need("str", "short headline"),
  body: need("str"),
  tags: "list[str]",
  views: "int",
};
const post = { title: "Fair", body: "At noon." };
const withBody = (body: string) => ({ title: "Fair", body });

for (const format of ["flat_markdown", "hybrid"]) {
  table(
    format,
    POST,
    [
      ["## Title\r\nFair\r\n\r\n## Body\r\nAt noon.\r\n", post],
      ["###title: Fair\n###body: At noon.", post],
      ["**Title:** Fair\n**Body:** At noon.", post],
      ["title: Fair\nbody: At noon.", post],
      ["### 1. `title`\nFair\n### [body] ###\nAt noon.", post],
      ["```markdown\n### title\nFair\n### body\nAt noon.\n```\nEnjoy!", post],
      [
        "```markdown\n### title\nFair\n### body\nRun:\n```sh\nls\n```\n```",
        withBody("Run:\n```sh\nls\n```"),
      ],
      ["# Title\n\n### title\nFair\n### body\nAt noon.", post],
      [
        "### title\nFair\n### body\n### Details\nIssue #42\n**title**\n## Title\ntitle: x",
        withBody("### Details\nIssue #42\n**title**\n## Title\ntitle: x"),
      ],
      [
        "### title\nFair\n### body\n<!-- keep me -->\n<p>x</p>",
        withBody("<!-- keep me -->\n<p>x</p>"),
      ],
      [
        "### title\nFair\n### body\nStrip </think> tags.\n</think>\nLike that.",
        withBody("Strip </think> tags.\n</think>\nLike that."),
      ],
      [
        "### title\n<!-- text; short headline -->\n### body\n<!-- text -->\n\n### title\nFair\n### body\nAt noon.",
        post,
      ],
      [
        "### title\nFair\n### body\nAt noon.\n### tags\n- a\n- b, c\n### views\n**1,200**\n\nHope this helps!",
        { ...post, tags: ["a", "b, c"], views: 1200 },
      ],
      [
        "### title\nFair\n### body\nAt noon.\n### tags\nThey are:\n```json\n['a',]\n```\n### views\n",
        { ...post, tags: ["a"] },
      ],
      [JSON.stringify(post), post],
      ["### title\n<!-- text; short headline -->\n### body\n<!-- text -->", NO_PAYLOAD],
      ["### title\nFair\n### body\nA\n### title\nOther", INVALID],
      ["### title\nFair\n### body\nA\n### views\n3\n\nActually 4", INVALID],
      ["### title\nFair\n### body\nA\n### views\n```json\n12", TRUNCATED],
    ],
    format,
  );
}

const xml = (fields: string) => `<output>\n<field name="title">Fair</field>\n${fields}\n</output>`;
table(
  "xml_field",
  POST,
  [
    [xml("<FIELD name=body >At noon.</FIELD>"), post],
    [xml("<body>At noon.</body>"), post],
    [xml('<field name="body"><![CDATA[a < b]]></field>'), withBody("a < b")],
    [
      xml('<field name="body">Close with </field> always.</field>'),
      withBody("Close with </field> always."),
    ],
    [
      xml('<field name="body">\n<field name="views">9</field>\n</field>'),
      withBody('<field name="views">9</field>'),
    ],
    [
      xml('<field name="body">See <output><field name="title">x</field></output>.</field>'),
      withBody('See <output><field name="title">x</field></output>.'),
    ],
    [
      xml('<field name="body">Open with <field name="x"> first.</field>'),
      withBody('Open with <field name="x"> first.'),
    ],
    [xml('<field name="body">a\n</think>\nb</field>'), withBody("a\n</think>\nb")],
    [xml('<field name="body">At noon.\n<field name="views">9</field>'), { ...post, views: 9 }],
    [xml('<field name="body">At noon.'), post],
    [xml('<field name="body"/>'), withBody("")],
    ['<field name="title">Fair</field><field name="body">At noon.</field>', post],
    [
      '<output><field name="title">Fair</field><field name="body">At noon.</field><field name="tags">[]</field><field name="views">1</field>',
      { ...post, tags: [], views: 1 },
    ],
    ['<output><field name="title">Fair</field><field name="body">At noon.</field>', TRUNCATED],
    ["<output>\n<fie", TRUNCATED],
    ["I was to use <output> tags, but I decline.", NO_PAYLOAD],
    [xml('<field name="body">a</field><field name="body">b</field>'), INVALID],
    [xml('<field name="body">a</field><field name="tags">["x"</field>'), INVALID],
    ['<output><field name="mood">fine</field></output>', MISSING],
  ],
  "xml_field",
);

const yaml = (lines: string) => `<<<BEGIN YAML>>>\ntitle: Fair\n${lines}\n<<<END YAML>>>`;
table(
  "yaml_literal",
  POST,
  [
    ...[
      "Issue #42",
      "no",
      "[Draft] plan",
      "**Bold** start",
      '"Dune" is a book',
      "@ann: hi",
      "0x1F",
      "50% off: now",
    ].map((text): [string, any] => [yaml(`body: ${text}`), withBody(text)]),
    [yaml("body: >\n  one\n  two\n\n  three"), withBody("one two\nthree")],
    [yaml("body: one\n  two: three"), withBody("one two: three")],
    [
      yaml("body: |\n  <<<END YAML>>>\n  </think>\n  # kept"),
      withBody("<<<END YAML>>>\n</think>\n# kept"),
    ],
    [yaml("body: 'it''s' # note"), withBody("it's")],
    [yaml('body: "He said "no""'), withBody('He said "no"')],
    [yaml('body: "C:\\Games\\new"'), withBody("C:\\Games\\new")],
    [
      yaml("body: At noon.\ntags:\n- Note: a\n- 1.10\nviews: 3 #count").replaceAll("\n", "\r\n"),
      { ...post, tags: ["Note: a", "1.10"], views: 3 },
    ],
    [yaml("body: At noon.\ntags: [\n  a,\n  'b''c'\n]\nviews: ~"), { ...post, tags: ["a", "b'c"] }],
    ["Sure:\n```yaml\ntitle: Fair\nbody: At noon.\n```\nDone.", post],
    ["title: Fair\nbody: At noon.\n\nAnything else?", post],
    ["<<<BEGIN YAML>>>\npost:\n  title: Fair\n  body: At noon.\n<<<END YAML>>>", post],
    [`<<<BEGIN YAML>>>\n${JSON.stringify(post)}\n<<<END YAML>>>`, post],
    [
      `<<<BEGIN YAML>>>\ntitle: string # short headline\nbody: string\n<<<END YAML>>>\n${yaml("body: At noon.")}`,
      post,
    ],
    [
      "<<<BEGIN YAML>>>\ntitle: Fair\nbody: At noon.\ntags: []\nviews: 3\n",
      { ...post, tags: [], views: 3 },
    ],
    ["<<<BEGIN YAML>>>\ntitle: Fair\nbody: At noon.\ntags: []\nviews: 3", TRUNCATED],
    ["<<<BEGIN YAML>>>\ntitle: Fair\nbody: At noon.\n", TRUNCATED],
    [yaml("body: a\nbody: b"), INVALID],
    [yaml("body: |\nnot indented"), INVALID],
    [yaml("body: *title"), INVALID],
    [yaml("body:"), INVALID],
  ],
  "yaml_literal",
);

test.each([
  ["yaml_literal", "a\n\n \n\nb", 0],
  ["yaml_literal", "a\n   \n b", 0],
  ["json", "<think>", 1],
] as const)("%s streams %j with %i resets", (format, text, resets) => {
  const execution = createAgent().output({ lines: ["str"] }, { format });
  const reply = write(format, { lines: [text] });
  expect(outcome(execution.parse(reply))).toEqual({ data: { lines: [text] } });
  expect(
    expectSameStreamed(execution, reply, [1]).events.filter(({ type }) => type === "reset"),
  ).toHaveLength(resets);
});

test("a reply that is cut after a curly quote and a brace is told from a slip by its finish reason", () => {
  const execution = createAgent().output({ name: "str" });
  const reply = '{"name": "a”}';
  expect(outcome(execution.parse(reply))).toEqual({ error: "truncated" });
  expect(execution.parse(reply, { finishReason: "stop" })).toMatchObject({
    data: { name: "a" },
    repairs: [{ message: expect.stringContaining("curly") }],
  });
  expect(outcome(execution.parse(reply, { finishReason: "length" }))).toEqual({
    error: "truncated",
  });
});

test.each(["”]```", "a”}``` b", `”${"}".repeat(2000)}`, `”}\`\`\`${"a".repeat(2000)}`])(
  "a curly quote before a closing bracket stays in valid JSON, case %#",
  (text) => {
    const reply = `Here it is:\n${JSON.stringify({ text, n: 1 })}`;
    expect(outcome(createAgent().output({ text: "str", n: "int" }).parse(reply))).toEqual({
      data: { text, n: 1 },
    });
  },
);

test.each(["```", "```\nDone.", "\n```"])(
  "a curly quote ends a string before a closing brace and %j",
  (end) => {
    const reply = `\`\`\`json\n{"text": "a”}${end}`;
    const result = createAgent().output({ text: "str" }).parse(reply, { finishReason: "stop" });
    expect(outcome(result)).toEqual({ data: { text: "a" } });
  },
);
