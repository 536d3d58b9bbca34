// A field is never lost under another name, and a note or a blank is never taken for one. The rows are model-written.
import { createAgent, field } from "slotwise";
import { describe, expect, test } from "vitest";
import { expectSameStreamed, FORMATS, outcome, write } from "../support/replies.js";
import { expectRead, INVALID, need, table } from "../support/tables.js";

const TICKET = {
  level: need("Literal[low, high]"),
  summary: "str",
  next_steps: ["str"],
  标题: "str",
};
const high = { level: "high" };

describe.each(FORMATS)("%s", (format) => {
  const ticket = createAgent().output(TICKET, { format });

  test.each([
    ["next_step", ["restart"], "next_steps"],
    ["steps", ["restart"], "next_steps"],
    ["suggestedNextSteps", ["restart"], "next_steps"],
    ["Summary of the ticket", "Nobody can log in.", "summary"],
    ["summaries", "Nobody can log in.", "summary"],
    ["sumary", "Nobody can log in.", "summary"],
    ["文章标题", "登录失败", "标题"],
  ])("refuses %s for an absent field, and names both", (key, value, name) => {
    for (const data of [
      { ...high, [key]: value },
      { [key]: value, ...high },
    ]) {
      const result: any = ticket.parse(write(format, data));
      expect(result.error?.message).toContain(`"${key}"`);
      expect(result.error.message).toContain(`"${name}"`);
      expectSameStreamed(ticket, write(format, data), [3]);
    }
  });

  test("passes over an unknown key that is like no absent field", () => {
    expectRead(TICKET, format, write(format, { ...high, mood: "calm" }), high);
    const data = { summary: "Down.", ...high };
    expectRead(TICKET, format, write(format, { ...data, short_summary: "Down" }), data);
  });

  test.each([
    "Remarks:\n- **summary**: The ticket is too short to have one.",
    "**Summary:** I saw nothing to sum up.",
    "- `summary`: The text does not give a summary.",
    "**Summary:** No summary was provided.",
    "**Summary:** Not stated in the ticket.",
    "**Summary:** It is unclear, so I left it out.",
    "summary: none (too short)",
    "Additional notes:\n- Times are local",
  ])("reads a reply that ends with the note %j", (note) => {
    const data = { ...high, next_steps: ["restart"] };
    expectRead(TICKET, format, `${write(format, data)}\n\n${note}`, data);
  });

  test.each([
    "**Summary:** Login outage",
    "summary: The login page is down.",
    "**Summary:** Nobody can log in.",
    "- **Summary:** Nobody can log in.",
    "- summary: Niemand kann sich anmelden.",
    "**Summary:** I cannot log in.",
    "**Summary:** I could not find my invoice.",
    "**Summary:** The email does not contain a link.",
    "**Summary:** No users can log in.",
    "**Summary:** None of the users can log in.",
    "**Summary:** Not available in Spain.",
    "**Summary:** Missing invoice",
    "**Summary:** Text is garbled.",
    "More steps:\n- escalate",
  ])("refuses a reply that goes on with %j", (more) =>
    expectRead(
      TICKET,
      format,
      `${write(format, { ...high, next_steps: ["restart"] })}\n\n${more}`,
      INVALID,
    ),
  );

  test("reads a reply after a copy of the instructions' prose", () => {
    const shape = { n: need("int"), size: "Literal[s, m]", isNew: "bool" };
    const { messages } = createAgent().input("x").output(shape, { format }).render();
    const legend = JSON.stringify(messages).match(/(?<=\\n)- .*?(?=\\n)/g) ?? [];
    const lines = legend.map((line) => JSON.parse(`"${line}"`));
    expectRead(shape, format, [...lines, "", write(format, { n: 1 })].join("\n"), { n: 1 });
  });

  test.each([
    ["USD", "USD", "x", true],
    ["kg", "kg", "x", true],
    ["New York", "New York", "I fly from New York.", true],
    ["in progress", "in progress", "The work is in progress.", true],
    ["one sentence", "one sentence", "x", false],
    ["Headline", "Headline", "x", false],
    ["YYYY-MM-DD", "YYYY-MM-DD", "x", false],
    ["label", "label", "Find the label.", false],
    ["USD", "<USD>", "x", false],
    [undefined, "[Your Label Here]", "x", false],
    [undefined, "<label>", "x", false],
    [undefined, "<null>", "x", false],
    [undefined, "...", "x", false],
    [undefined, "<label>", "Which tag names an input? <label>", true],
    [undefined, "[redacted]", "x", true],
  ])(
    "with the description %j, %j for the input %j is a value: %s",
    (description, label, input, isValue) => {
      const execution = createAgent()
        .input(input)
        .output({ n: "int", label: field("str", description) }, { format });
      const reply = write(format, { n: 1, label });
      expect(outcome(execution.parse(reply))).toEqual(
        isValue ? { data: { n: 1, label } } : { error: "invalid" },
      );
      expectSameStreamed(execution, reply, [1]);
    },
  );

  test.each(["str", "int", "bool", "Literal[a, b]", "list[str]", "int | str", { a: "str" }])(
    "reads null for an optional %j as absent",
    (type) => {
      expectRead(
        { a: type, n: "int", b: type },
        format,
        write(format, { a: null, n: 1, b: null }),
        { n: 1 },
      );
    },
  );
});

test("the correction for a required field names the key in its place", () => {
  const result: any = createAgent().output(TICKET).parse('{"levels": "high"}');
  expect(result.error.issues).toEqual([
    { path: "level", message: 'is missing, and "levels" is not its name' },
  ]);
});

table("near names", { rows: [{ id: "int", email: "str" }], date: "str", line_2: "str" }, [
  ['{"rows": [{"id": 1, "email": "a"}, {"id": 2, "email_address": "b"}]}', INVALID],
  ['{"rows": [{"id": 1, "email": null, "email_note": "none given"}]}', { rows: [{ id: 1 }] }],
  ['{"rows": [{"id": 1, "emails": []}]}', { rows: [{ id: 1 }] }],
  ['{"rows": [], "rate": 3, "line_3": "c"}', { rows: [] }],
  ['{"rows": []}\n"due_date": "Friday"', INVALID],
]);

const MAIL = { subject: "str", body: "str", reply_to: "str" };
const mail = (body: string) => `### subject\nHi\n\n### body\n${body}`;
const kept = (body: string): [string, any] => [mail(body), { subject: "Hi", body }];
for (const format of ["flat_markdown", "hybrid"]) {
  table(
    `the end of a text in ${format}`,
    MAIL,
    [
      [mail("It ships.\n\n---\n\nTell me if it should be longer."), INVALID],
      [mail("It ships.\n***\n*Hope that helps!*"), INVALID],
      [mail("It ships.\n\n### Remarks\nIt is short."), INVALID],
      ["## subject\nHi\n## Remarks\nIt is short.\n## body\nIt ships.", INVALID],
      [mail("### One\na\n### Two\nb\n### Reply-to address\nann@example.com"), INVALID],
      ["**subject**\nHi\n**Main body**\nIt ships.", INVALID],
      [
        "### subject\nHi\n\n---\n\n### body\nIt ships.\n\n---\n",
        { subject: "Hi", body: "It ships." },
      ],
      kept("It ships.\n\n---\nAnn Lee, Sales"),
      kept("It ships.\n\n#### Remarks\nIt is short."),
      kept("Run:\n```\n### Remarks\n---\nIt is all there.\n```"),
      [mail("null\n\nThere was nothing to say."), { subject: "Hi" }],
      [mail("```json\nnull\n```"), { subject: "Hi" }],
      [mail("`null`"), { subject: "Hi" }],
      kept("null and void"),
      [mail("...\n\nThere was nothing to say."), INVALID],
      [mail("<!-- text or null --> (not given)"), INVALID],
      [mail("<!-- It ships. -->"), INVALID],
      [
        "### subject\n...\n### body\n...\n### reply_to\n<!-- text or null -->\n\nThe subject is Hi.",
        INVALID,
      ],
    ],
    format,
  );
}

test("a divider that stays in the last text is listed as a repair", () => {
  const result = createAgent()
    .output(MAIL, { format: "hybrid" })
    .parse(mail("### One\na\n### Two\nb"));
  expect(result).toMatchObject({
    repairs: [{ message: expect.stringContaining("a rule or a heading") }],
  });
});

const yaml = (lines: string) => `<<<BEGIN YAML>>>\n${lines}\n<<<END YAML>>>`;
table(
  "type words and null in YAML",
  { name: "str", type: "str", arg_types: ["str"] },
  [
    [yaml("name: age\ntype: string"), { name: "age", type: "string" }],
    [yaml("type: str"), { type: "str" }],
    [yaml("arg_types:\n  - string\n  - int"), { arg_types: ["string", "int"] }],
    [yaml("name: string\ntype: date"), INVALID],
    [yaml("name: age\ntype: <string or null>"), INVALID],
    [yaml("name: age\ntype: |\n  null"), { name: "age" }],
    [yaml('name: age\ntype: "null"'), { name: "age", type: "null" }],
  ],
  "yaml_literal",
);
