// What is passed over: more of the answer refuses a reply, and prose about it does not. The rows are model-written.
import { createAgent } from "slotwise";
import { describe, expect, test } from "vitest";
import { FORMATS, outcome, write } from "../support/replies.js";
import { INVALID, need, table } from "../support/tables.js";

const NOTE = { title: need("str"), note: "str", tags: ["str"] };
const hi = { title: "Hi" };
const HI = '{"title": "Hi"}';

table("a key outside the payload", NOTE, [
  [`${HI}\n"note": "soon"`, INVALID],
  [`${HI}\nnote: soon`, INVALID],
  [`${HI}\n\n**Note:** soon`, INVALID],
  [`${HI}\nOh, and "tags": ["a"] too.`, INVALID],
  [`First "note": "soon"\nThe rest: ${HI}`, INVALID],
  [`${HI}\ntags:\n- a\n- b`, INVALID],
  ['{"title": "Hi", // a greeting, "note": "soon"\n}', INVALID],
  ['{"title": "Hi", "extra": {"note": "soon"}}', INVALID],
  ['{"title": "Hi", "note:": "soon"}', INVALID],
  [`${HI}\nI left out "note": the text has none.`, hi],
  [`${HI}\nSo "note": null, and no tags.`, hi],
  [`${HI}\n\nThe "title": "Hi" is a greeting.`, hi],
  [`Note:\n${HI}`, hi],
  [`${HI}\nnote: none`, hi],
  [`${HI}\n\n- \`note\`: omitted, as there is none`, hi],
  [`I would say "yes",\n${HI}`, hi],
  ["{title: <analysis>Up.</analysis> Good.}", { title: "<analysis>Up.</analysis> Good." }],
  ['{"title": "Hi", "mood": {"title": "Other"}}', hi],
]);

table("a key in the wrong object", { pet: { name: "str", age: "int" }, owner: "str" }, [
  ['{"pet": {"name": "Rex"}, "age": 3}', INVALID],
  ['{"pet": {"name": "Rex", "owner": "Ann"}}', INVALID],
  ['{"owner": "Ann", "pet": {"name": "Rex"}}, "age": 3}}', INVALID],
  ['{"pet": {"name": "Rex", "age": 3}, "age": 40}', { pet: { name: "Rex", age: 3 } }],
]);

const ONE = '{"items": [{"n": 1}]}';
const one = { items: [{ n: 1 }] };
table("a further item", { items: [{ n: "int" }] }, [
  [`${ONE},{"n": 2}]}`, INVALID],
  [`${ONE}\n{"n": 2}`, INVALID],
  [`${ONE}\nI forgot {"n": 2}, sorry.`, INVALID],
  [`${ONE}\n{"n": 2`, INVALID],
  [`{"n": 0}\n${ONE}`, INVALID],
  [`${ONE}\nThe item {"n": 1} is the only one.`, one],
  [`${ONE}\nEach item has the form {"n": <int>}.`, one],
  [`${ONE}\nI used {"cache": false}.`, one],
]);

table(
  "the end of a list",
  ["str"],
  [
    ['["a"], "b"', INVALID],
    ['["a"]\n"b"', INVALID],
    ['["a"]\n- b', INVALID],
    ['"z", ["a"]]', INVALID],
    ['["a"] b", "c"]', INVALID],
    ['["a"]\n\nAlso:\n- b', INVALID],
    ['["a"], and "b" too', INVALID],
    ['["a"]]', ["a"]],
    ['["a"],', ["a"]],
    ['["a"]\n"a" is the only one that fits.', ["a"]],
    ['["a"]\n\n- a: it is the first letter', ["a"]],
    ['["a"] is all I found :]', ["a"]],
    ['[OUTPUT]:\n["a"]\n\n[INPUT]:\nmore text', ["a"]],
  ],
);

table("the start of a list", [["str"]], [['[:"a"],[],["b", "c"]]', INVALID]]);

table("the end of a map", "dict[str, int]", [
  ['{"a": 1}\n"b": 2', INVALID],
  ['{"a": 1,}` b": 2, "{": 3}', INVALID],
  ['{"a": 1}\n"a" is the only key.', { a: 1 }],
]);

table("two ways to put it right", { v: need("any") }, [
  ['{"v": [[1, 2, [3]]}', INVALID],
  ['{"v": "a""}', INVALID],
  ['{"v": ""a"}', INVALID],
  ['{"v": ["a""b""c"]}', INVALID],
  ['{"v": [1 2]}', INVALID],
  ['{"v": [12,000]}', INVALID],
  ['{"v" [1, 2]}', { v: [1, 2] }],
  ['{"v":: [1, 2]}', { v: [1, 2] }],
  ['{"v", "a"}', { v: "a" }],
  ['{"v": ["a": "b"]}', { v: ["a", "b"] }],
]);

const withTags = (...tags: string[]) => ({ ...hi, tags });
table(
  "sections",
  NOTE,
  [
    ["### title\nHi\n### tags\n- a\n\nAnd also\n1. b", INVALID],
    ["### title\nHi\n### tags\n- a\n\n### More\n- b", INVALID],
    ['### title\nHi\n### tags\n- b\n```json\n["a"]\n```', INVALID],
    ['### title\nHi\n### tags\n["a"]\nnote: soon', INVALID],
    ["note: soon\n\n### title\nHi", INVALID],
    ["### title\nHi### note\nsoon", INVALID],
    ["### title\nHi\n### notesoon", INVALID],
    ["### title\nHi\n### note]\nsoon", INVALID],
    ["### title\nHi\n    ### note\nsoon", INVALID],
    ["### title\nHi\n### notes on use\nsoon", INVALID],
    ["### title\nHi\n#### notes on use\nsoon", { title: "Hi\n#### notes on use\nsoon" }],
    ["### title\nHi\n```\n### note\n```", { title: "Hi\n```\n### note\n```" }],
    ['### title\nHi\n### tags\n["a"]\n\nWhy:\n- a is the first letter.', withTags("a")],
    ['### title\nHi\n### tags\n["a"]\n\n[INSTRUCT]:\nBe brief.', withTags("a")],
    [
      "### title\n```md\n```sh\nls\n```\n```\n### note\nsoon",
      { title: "```md\n```sh\nls\n```\n```", note: "soon" },
    ],
    [`Sure:\n\`\`\`json\n${HI}\n\`\`\`\nAnything else?`, hi],
  ],
  "hybrid",
);

const xml = (rest: string) => `<output>\n<field name="title">Hi${rest}\n</output>`;
table(
  "tags",
  NOTE,
  [
    [xml('</field>\nfield name="note">soon</field>'), INVALID],
    [xml('</field>\n<field name="note"soon</field>'), INVALID],
    [xml('</field>\n<field name=""note">soon</field>'), INVALID],
    [xml('</field>\n<field name="note"/>soon</field>'), INVALID],
    [xml('/field>\n<field name="note">soon</field>'), INVALID],
    [xml(' and <field name="note"> too</field>'), INVALID],
    [xml('</field>\n<field name="note"1 > 0</field>'), INVALID],
    [xml("</field> there"), INVALID],
    [xml("\n</output>\nthere</field>"), INVALID],
    [`${xml("</field>")}\n<note>soon</note>`, INVALID],
    [`${xml("</field>")}\nEach value ends with </field>, as asked.`, hi],
    [`I will skip <field name="note"> here.\n${xml("</field>")}`, hi],
  ],
  "xml_field",
);

const yaml = (lines: string) => `<<<BEGIN YAML>>>\n${lines}\n<<<END YAML>>>`;
table(
  "YAML",
  NOTE,
  [
    [`${yaml("title: Hi")}\nnote: soon`, INVALID],
    [yaml("title: End with <<<END YAML>>>"), INVALID],
    [yaml("title: Hinote: soon"), INVALID],
    [yaml('title: "Hi"note: "soon"'), INVALID],
    [yaml("title: Hi\ntags:\n  - a\n   - b"), INVALID],
    [yaml("title: Press # to confirm"), INVALID],
    [yaml("title: x = 1 # set x"), INVALID],
    ["title: Hi\ntags:\n- a\n\nAnd one more\n- b", INVALID],
    [yaml('title: ""Hi,  # you"'), INVALID],
    [yaml("title: ''Hi,  # you'"), INVALID],
    [yaml("title: |-  One.\n   Two."), INVALID],
    [yaml("title: Hi\ntags:\n  - a  - |-\n    b"), INVALID],
    [yaml("title: Hi # a greeting"), hi],
    [yaml("title: x = 1  # a sum"), { title: "x = 1" }],
    ["<<<BEGIN YAML>>>title: Hi\n<<<END YAML>>>", hi],
    [`${yaml("title: Hi\ntags:\n  - a")}\nWhy:\n- it fits the text`, withTags("a")],
    ["```yaml\ntitle: |\n  Run:\n```sh\n  ls\n```\n```", INVALID],
    ["tags:\n  - a <<<BEGIN YAML>>>\ntitle: Hi\n", withTags("a <<<BEGIN YAML>>>")],
    [yaml('title: Hi\ntags:\n  - a\n    "b: c"'), INVALID],
    [yaml("title: Hi\ntags:\n  - a\n    |\n    b"), INVALID],
    [yaml('title: |# a"'), INVALID],
    [yaml('title: Hi\ntags:\n  - - a"'), INVALID],
    [yaml("note <<<BEGIN YAML>>>\ntitle: Hi"), INVALID],
    [yaml("title: Hi\ntags:\n   None"), INVALID],
    ["title: <think>Hi</think>", { title: "<think>Hi</think>" }],
  ],
  "yaml_literal",
);

table(
  "a YAML key that lost its quote",
  { m: "dict[str, int]" },
  [[yaml('m:\n  - a": 1'), INVALID]],
  "yaml_literal",
);

table(
  "a YAML key that lost its line break",
  { about: { text: "str", counts: ["any"] }, pet: { name: "str" } },
  [
    [yaml("about:\n  text: |-\n    One.\n    Two.pet:\n  breed: pug"), INVALID],
    [yaml("about:\n  counts:\n    - 12  pet:"), INVALID],
    [
      yaml("about:\n  text: |-\n    My pet:\npet:\n  name: Rex"),
      { about: { text: "My pet:" }, pet: { name: "Rex" } },
    ],
    [yaml("about:\n  text: |-\n    My pet: a pug"), { about: { text: "My pet: a pug" } }],
  ],
  "yaml_literal",
);

describe.each(FORMATS)("a chatty reply in %s is read", (format) => {
  const data = { title: "Hi", tags: ["a", "b"], n: 2 };
  const execution = createAgent().output(
    { title: "str", note: "str", tags: ["str"], n: "int" },
    { format },
  );
  test.each([
    ["Sure! Here's what I found, based on [1]:\n\n", ""],
    [
      'Let\'s see: the text says "Hi", so that is the title.\n\n',
      "\n\nLet me know if you'd like changes :)",
    ],
    ["[OUTPUT]:\n", "\n\n[INSTRUCT]:\nBe brief."],
    ["1. Read the text\n2. Pick tags\n\n", "\n\nI left the note out, since there is none."],
    ["", "\n\n**Explanation:**\n- The title is a greeting.\n- The tags are letters."],
    ["好的，结果如下：\n", "\n\n希望对你有帮助。"],
  ])("between %j and %j", (before, after) => {
    const result = execution.parse(before + write(format, data) + after);
    expect(outcome(result)).toEqual({ data });
    expect(result).toMatchObject({
      repairs: [{ path: "", message: "passed over the text around a value" }],
    });
  });
});

test.each([
  ['{"n": "None"}', 'n: read "None" as null'],
  ['{"m": "null"}', 'm: read "null" as null'],
  ['{"n": 1}}', ": passed over a surplus mark"],
  ['{"n": 1 /* sure */}', ": passed over a comment"],
  ['{"n": 1,, "m": 2}', ": passed over a surplus comma"],
  ['{"n": 1, "n": 1}', "n: passed over a repeat of this key"],
  ['{"n": 1}\n{"n": 1}', ": passed over a repeat of the answer"],
  ['{"n": <int>}\n{"n": 1}', ": passed over an echo of the instructions"],
  ['{"v": 12345678901234567890}', "v: kept as text a number that would lose digits"],
  ['```json\n{"n": null, "m": null}\n```', ""],
])("%j lists %j", (reply, listed) => {
  const result: any = createAgent().output({ n: "Optional[int]", m: "int", v: "any" }).parse(reply);
  expect(result.repairs.map(({ path, message }: any) => `${path}: ${message}`).join("\n")).toBe(
    listed,
  );
});

test.each([
  ["flat_markdown", "## A:\nx", "read a heading that is written otherwise than asked"],
  ["xml_field", "<output><a>x</a></output>", "read a tag that is named after its field"],
  ["xml_field", '<field name="a"><![CDATA[x]]></field>', "took the text out of its CDATA marks"],
  ["yaml_literal", "a: x\n", "read YAML without its markers"],
  ["yaml_literal", '{"a": "x"}', "read JSON in place of the format that was asked for"],
] as const)("in %s, %j lists %j", (format, reply, message) => {
  const result = createAgent().output({ a: "str" }, { format }).parse(reply);
  expect(result).toMatchObject({ data: { a: "x" }, repairs: [{ path: "", message }] });
});
