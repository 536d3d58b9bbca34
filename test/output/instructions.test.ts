import { readFileSync } from "node:fs";
import fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { createAgent, field, jsonSchema, oneOf, quote } from "slotwise";
import { scriptedModel } from "slotwise/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { rejectionOf, userText } from "../support/helpers.js";
import { FORMATS } from "../support/replies.js";

const told = (shape: any, format: any = "json") =>
  userText(createAgent().output(shape, { format }));
const holding = (v: object) =>
  jsonSchema({ type: "object", properties: { v, w: { type: "string" } } });
const pet = (kind: string) => ({
  type: "object",
  properties: { kind: { const: kind, default: kind } },
});

test.each<[string, any, string]>([
  ["one value", oneOf(["a", "b"]), 'Reply with the value only, as JSON: one of "a", "b"'],
  [
    "one field",
    { a: field("int", "a note", true) },
    '- "a": integer, digits only; a note\nReply with JSON only, in this form:\n{"a": ...}',
  ],
  [
    "a list",
    [field("str", "a note")],
    "Reply with JSON only, in this form:\n[\n  <string>\n]\nEach item: a note",
  ],
  [
    "choices that could be misread",
    { a: field(oneOf(["x", "y, z", "1", 2]), undefined, true), b: "bool", c: ["str"] },
    'Reply with JSON only, in this form:\n{\n  "a": <one of: x, "y, z", "1", 2>,\n  "b": <true or false or null>,\n  "c": [<string>] // optional\n}',
  ],
  [
    "choices that may be null",
    {
      a: oneOf(["x", "y"]),
      b: field("Literal[x, y] | None", "a note", true),
      c: "Literal[x, y] | None",
    },
    'Reply with JSON only, in this form:\n{\n  "a": <one of: x, y>, // or null\n  "b": <one of: x, y>, // or null; a note\n  "c": <one of: x, y> // or null\n}',
  ],
  [
    "a list of objects",
    [{ a: field("str", undefined, true) }],
    'Reply with JSON only, in this form:\n[\n  {\n    "a": <string>\n  }\n]\nA list can have several items. Give all of them.',
  ],
])("the JSON form of %s", (_name, shape, form) => {
  expect(told(shape)).toBe(`[OUTPUT REQUIREMENT]:\n${form}\n\n[OUTPUT]:`);
});

const LEGEND =
  "The fields:\n- a: int; a note\n- b: text or null\nWrite null for a value that is not given.";

test.each([
  ["flat_markdown", `${LEGEND}\nReply with these sections only:\n### a\n...\n### b\n...`],
  [
    "hybrid",
    `${LEGEND.replace("int", "fenced JSON int")}\nReply with these sections only:\n### a\n...\n### b\n...`,
  ],
  [
    "xml_field",
    `${LEGEND}\nReply in this form, with raw, unescaped values:\n<output>\n<field name="a">...</field>\n<field name="b">...</field>\n</output>`,
  ],
  [
    "yaml_literal",
    "Reply with YAML only, in this form, with | blocks for long text. Write null for a value that is not given.\n<<<BEGIN YAML>>>\na: <integer, digits only> # a note\nb: <string or null>\n<<<END YAML>>>",
  ],
])("the %s form says how to leave a field out", (format, form) => {
  const required = field("int", "a note", true);
  expect(told({ a: required, b: "str" }, format)).toBe(
    `[OUTPUT REQUIREMENT]:\n${form}\n\n[OUTPUT]:`,
  );
  expect(told({ a: required }, format)).not.toContain("null");
});

describe("the form of a classification", () => {
  const team = field(oneOf(["a", "b"]), undefined, true);
  const FORM = 'Reply with JSON only, in this form:\n{"team": ...}\n- "team": one of "a", "b"';
  const END =
    '[INPUT]:\nx\n\n[OUTPUT REQUIREMENT]:\nReply with a JSON object whose only key is "team".\n\n[OUTPUT]:';
  const draft = createAgent().output({ team }).input("x");

  test.each<[string, any, string]>([
    ["joins the instructions", draft.instruct("Sort."), `[INSTRUCT]:\nSort.\n\n${FORM}\n\n${END}`],
    [
      "takes their title where there are none",
      draft.info("y"),
      `[INFO]:\ny\n\n[INSTRUCT]:\n${FORM}\n\n${END}`,
    ],
    ["takes it where they are empty", draft.instruct([]), `[INSTRUCT]:\n${FORM}\n\n${END}`],
    [
      "stands before the examples",
      draft.instruct("Sort.").examples([{ input: "z", output: { team: "a" } }]),
      `[INSTRUCT]:\nSort.\n\n${FORM}\n\n[EXAMPLES]:\nInput:\nz\nReply:\n{"team": "a"}\n\n${END}`,
    ],
    [
      "stays in the section that a pointer names",
      draft.instruct("Follow ${OUTPUT}."),
      `[INSTRUCT]:\nFollow [OUTPUT REQUIREMENT].\n\n[INPUT]:\nx\n\n[OUTPUT REQUIREMENT]:\n${FORM}\n\n[OUTPUT]:`,
    ],
  ])("%s", (_name, execution, text) => {
    // The second rendering reuses the plan of the first.
    for (const one of [execution, execution.input("x")]) expect(userText(one)).toBe(text);
    const lines = execution
      .explain()
      .sections.map((section: any) => section.lines.map((line: any) => line.text));
    expect(lines.map((section: string[]) => section.join("\n")).join("\n\n")).toBe(text);
  });

  test.each<[string, any, string | undefined]>([
    ["several keys", { team, why: "str", tags: ["str"] }, 'keys are "team", "why" and "tags".'],
    ["a choice that may be null", { team: "Literal[a, b] | None" }, 'key is "team".'],
    [
      "a Zod enum",
      z.object({ team: z.enum(["a", "b"]), 'a "b"': z.string() }),
      'keys are "team" and "a \\"b\\"".',
    ],
    ["no choice", { why: "str", ok: "bool" }, undefined],
    ["a constant", { kind: oneOf(["a"]), why: "str" }, undefined],
    ["nested fields", { team, who: { name: "str" } }, undefined],
    ["further keys", z.object({ team: z.enum(["a", "b"]) }).catchall(z.string()), undefined],
  ])("is told apart by the shape: %s", (_name, shape, reminder) => {
    const text = userText(createAgent().output(shape).input("x"));
    expect(/whose only (.*)/.exec(text)?.[1]).toBe(reminder);
    expect(text.indexOf("in this form") < text.indexOf("[INPUT]:")).toBe(reminder !== undefined);
  });

  test("is shown again in a correction", async () => {
    const model = scriptedModel(['{"team": "c"}', '{"team": "a"}']);
    await createAgent({ model }).output({ team }).input("x").start();
    expect(model.requests[1]?.messages.at(-1)?.content).toContain(FORM);
  });
});

test.each(FORMATS)("%s gives each nested name and each description once", (format) => {
  const item = { inner: field("int", "first note", true), spare: field("str", "second note") };
  const text = told({ outer: field([item], "third note") }, format);
  for (const words of ["inner", "spare", "first note", "second note", "third note"])
    expect(text.split(words), words).toHaveLength(2);
  expect(text).toMatch(/spare.*(?:optional|or null)/);
});

test("a nested invoice takes at most 216 tokens", () => {
  const schema = JSON.parse(readFileSync("test/cases/invoice.schema.json", "utf8"));
  expect(countTokens(told(jsonSchema(schema)))).toBeLessThanOrEqual(216);
});

describe.each(FORMATS)("%s tells", (format) => {
  test.each<[string, any, RegExp]>([
    [
      "what a choice means",
      z.object({ k: z.union([z.literal("P1"), z.literal("P2").describe("cosmetic")]) }),
      /"P2": cosmetic/,
    ],
    [
      "a choice's title",
      holding({ oneOf: [{ const: "A", title: "Broken" }, { const: "B" }] }),
      /"A": Broken/,
    ],
    [
      "the names of an enum",
      holding({ enum: ["a", "b"], enumNames: ["Alpha", "Beta"] }),
      /"b": Beta/,
    ],
    ["that a time is in UTC", z.object({ at: z.iso.datetime() }), /in UTC/],
    ["that a time needs a zone", holding({ type: "string", format: "date-time" }), /with its zone/],
    [
      "that a time has no zone",
      holding({ type: "string", format: "time", pattern: "^[\\d:]+$" }),
      /without a zone/,
    ],
    [
      "a zone beside a precision",
      z.object({ at: z.iso.datetime({ offset: true, precision: 3 }) }),
      /sss with its zone/,
    ],
    [
      "a URL's scheme",
      z.object({ u: z.url({ protocol: /^https$/ }) }),
      /absolute URI.*scheme matching \^https\$/,
    ],
    ["a URL's host", z.object({ u: z.httpUrl().optional() }), /https\?.*domain name/],
    ["a text's pipe", z.object({ s: z.string().pipe(z.email()) }), /an email address/],
    [
      "a number's pipe",
      z.object({ n: z.number().max(9).pipe(z.number().min(5)) }),
      /at least 5, at most 9/,
    ],
    [
      "a prefix and a suffix",
      z.object({ s: z.string().startsWith("INV-").endsWith(".pdf") }),
      /"INV-".*"\.pdf"/,
    ],
    [
      "a pattern beside a format",
      holding({ type: "string", format: "email", pattern: "@acme\\.com$" }),
      /@acme/,
    ],
    [
      "a map's keys",
      z.object({ s: z.partialRecord(z.enum(["speed", "cost"]), z.number()) }),
      /"speed" or "cost"/,
    ],
    [
      "the values of patterned keys",
      holding({ patternProperties: { "^x": { type: "integer" } } }),
      /"x" hold int/,
    ],
    [
      "a tuple's positions",
      z.object({ t: z.tuple([z.string(), z.number().describe("age")]) }),
      /item 2: age/,
    ],
    ["a union's tag as required", holding({ oneOf: [pet("cat"), pet("dog")] }), /"kind": "cat"\n/],
    ["a quotation", { q: quote() }, /copied word for word/],
  ])("%s", (_name, shape, words) => expect(told(shape, format)).toMatch(words));
});

const STRING = { type: "string" };
const NUMBER = { type: "number" };
/** A schema, and keywords that each refuse some value which it takes. */
const NARROWINGS: [object, object[]][] = [
  [
    STRING,
    [
      ...[
        { minLength: 2 },
        { maxLength: 9 },
        { pattern: "^a" },
        { pattern: "b+c" },
        { format: "email" },
      ],
      ...[{ format: "date" }, { enum: ["ab", "cd"] }, { const: "ab" }, { not: { const: "x" } }],
      { allOf: [{ pattern: "q" }, { pattern: "r" }] },
      { anyOf: [{ minLength: 5 }, { maxLength: 1 }] },
    ],
  ],
  [
    NUMBER,
    [
      ...[
        { minimum: 1 },
        { maximum: 9 },
        { exclusiveMinimum: 0 },
        { exclusiveMaximum: 10 },
        { multipleOf: 2 },
      ],
      { oneOf: [{ multipleOf: 3 }, { multipleOf: 5 }] },
    ],
  ],
  [
    { type: "array", items: NUMBER },
    [
      ...[{ minItems: 1 }, { maxItems: 3 }, { uniqueItems: true }, { contains: { const: 1 } }],
      ...[{ prefixItems: [{ const: 7 }] }, { const: [1] }, { allOf: [{ items: { minimum: 4 } }] }],
    ],
  ],
  [
    { type: "object", properties: { a: NUMBER, b: STRING } },
    [
      ...[
        { required: ["a"] },
        { minProperties: 1 },
        { maxProperties: 1 },
        { dependentRequired: { a: ["b"] } },
      ],
      ...[
        { propertyNames: { maxLength: 3 } },
        { patternProperties: { "^x": NUMBER } },
        { additionalProperties: NUMBER },
      ],
      JSON.parse('{ "if": { "required": ["a"] }, "then": { "required": ["b"] } }'),
      { dependentSchemas: { b: { properties: { a: { minimum: 2 } } } } },
      { anyOf: [{ required: ["a"] }, { required: ["b"] }] },
    ],
  ],
  [
    { type: "object", additionalProperties: NUMBER },
    [{ propertyNames: { enum: ["p", "q"] } }, { minProperties: 2 }, { required: ["p"] }],
  ],
];

const inObject = (schema: object) => ({
  type: "object",
  properties: { in: schema, other: STRING },
  required: ["in"],
});
const PLACES: ((schema: object, $defs: Record<string, object>) => object)[] = [
  inObject,
  (schema) => ({ type: "array", items: schema }),
  (schema) => ({ type: "array", prefixItems: [STRING, schema] }),
  (schema) => ({ type: "array", prefixItems: [STRING], items: schema }),
  (schema) => ({ type: "object", additionalProperties: schema }),
  (schema) => ({ ...inObject(STRING), additionalProperties: schema }),
  (schema) => ({ anyOf: [schema, { type: "null" }] }),
  (schema) => ({ anyOf: [{ type: "boolean" }, schema] }),
  (schema) => ({ allOf: [schema] }),
  (schema, $defs) => {
    const name = `T${Object.keys($defs).length}`;
    $defs[name] = schema;
    return { $ref: `#/$defs/${name}` };
  },
];

test("adding any enforced keyword, at any place, changes the instructions", () => {
  const narrowing = fc
    .constantFrom(...NARROWINGS)
    .chain(([base, keywords]) => fc.tuple(fc.constant(base), fc.constantFrom(...keywords)));
  const places = fc.array(fc.constantFrom(...PLACES), { maxLength: 3 });
  const property = fc.property(
    narrowing,
    places,
    fc.constantFrom(...FORMATS),
    fc.boolean(),
    ([base, keyword], path, format, isField) => {
      const placed = (schema: object) => {
        const $defs = {};
        const whole = path.reduce((inner, place) => place(inner, $defs), schema);
        return told(jsonSchema({ ...(isField ? inObject(whole) : whole), $defs }), format);
      };
      expect(placed({ ...base, ...keyword })).not.toBe(placed(base));
    },
  );
  fc.assert(property, { numRuns: Number(process.env.FUZZ_RUNS ?? 400) });
});

describe("a correction", () => {
  const shape = { n: field("int", "a count", true) };

  test("names the fault, and shows the form again", async () => {
    const model = scriptedModel(['{"n": "many"}', '{"n": 2}']);
    await createAgent({ model }).input("Count.").output(shape).start();
    expect(model.requests[1]!.messages.at(-1)!.content).toMatch(
      /- n: .*"many"[\s\S]*"n": integer.*a count/,
    );
  });

  test("after a repeated reply starts over, and the last error says what could help", async () => {
    const model = scriptedModel(Array(4).fill('{"n": "many"}'));
    const error = await rejectionOf(createAgent({ model }).input("Count.").output(shape).start());
    expect(model.requests.map(({ messages }) => messages.length).slice(0, 3)).toEqual([1, 3, 1]);
    expect(error.message).toMatch(/asked 4 times.*native.*examples.*format/);
  });
});

test.each<[string, any, unknown, RegExp]>([
  [
    "a URL's scheme",
    z.object({ v: z.url({ protocol: /^https$/ }) }),
    "http://example.org",
    /\^https\$/,
  ],
  [
    "each member of a union",
    z.object({ v: z.union([z.email().min(9), z.uuid()]) }),
    "x",
    /email.*UUID/,
  ],
  [
    "each field that would do",
    holding({ anyOf: [{ required: ["x"] }, { required: ["y"] }] }),
    {},
    /v\.x.*v\.y/,
  ],
  ["a field that is not allowed", holding(false as any), 1, /must be left out/],
])("a refusal names %s", (_name, shape, v, words) => {
  expect(createAgent().output(shape).parse(JSON.stringify({ v }))).toMatchObject({
    error: { message: expect.stringMatching(words) },
  });
});
