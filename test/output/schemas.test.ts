import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import { createAgent, field, jsonSchema, oneOf } from "slotwise";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { errorOf, userText } from "../support/helpers.js";
import { FORMATS, outcome, write } from "../support/replies.js";

const AS_SCHEMA = {
  type: "object",
  properties: { name: { type: "string" }, age: { type: "integer", minimum: 0 } },
  required: ["name", "age"],
};

describe.each<[string, any]>([
  ["Zod", z.object({ name: z.string(), age: z.number().int().min(0) })],
  ["ArkType", type({ name: "string", age: "number.integer >= 0" })],
  [
    "Valibot",
    toStandardJsonSchema(
      v.object({ name: v.string(), age: v.pipe(v.number(), v.integer(), v.minValue(0)) }),
    ),
  ],
  [
    "draft-07",
    jsonSchema({ $schema: "http://json-schema.org/draft-07/schema#", $id: "pet", ...AS_SCHEMA }),
  ],
  [
    "2020-12",
    {
      $json_schema: {
        $schema: "https://json-schema.org/draft/2020-12/schema",
        $id: "pet",
        ...AS_SCHEMA,
      },
    },
  ],
])("%s", (_name, schema) => {
  test.each(FORMATS)("is described, coerced and enforced in %s", (format) => {
    const draft = createAgent().output(schema, { format });
    const read = (data: object) => draft.parse(write(format, data));
    expect(userText(draft)).toContain("at least 0");
    expect([
      read({ name: "Rex", age: "3" }),
      read({ name: "Rex", age: -1 }),
      read({ age: 3 }),
    ]).toMatchObject([
      { data: { name: "Rex", age: 3 } },
      { error: { code: "invalid", issues: [{ path: "age" }] } },
      { error: { code: "missing", issues: [{ path: "name" }] } },
    ]);
  });
});

const NODE = {
  type: "object",
  properties: {
    n: { type: "integer", maximum: 9 },
    kids: { type: "array", items: { $ref: "#/$defs/node" } },
  },
  required: ["n"],
};
const TREE = jsonSchema({ $ref: "#/$defs/node", $defs: { node: NODE } });
const link = (key: string) => ({
  type: "object",
  properties: { next: { $ref: "#" }, [key]: { type: "integer", maximum: 9 } },
  required: [key],
});
const CHAIN = jsonSchema({ anyOf: [link("a"), link("b")] });
const chainOf = (b: number) => Array.from({ length: 60 }).reduce((next) => ({ next, b: 1 }), { b });
const EVENT = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("a"), n: z.number() }),
  z.object({ kind: z.literal("b"), s: z.string() }),
]);

test.each<[string, any, string, object]>([
  [
    "recursion",
    TREE,
    '{"n": 1, "kids": [{"n": "2", "kids": []}]}',
    { data: { n: 1, kids: [{ n: 2, kids: [] }] } },
  ],
  ["a bound deep in recursion", TREE, '{"n": 1, "kids": [{"n": 10}]}', { error: "invalid" }],
  ["a tagged union", EVENT, '{"kind": "B", "s": 4.20}', { data: { kind: "b", s: "4.20" } }],
  [
    "a transform and a default",
    z.object({ at: z.string().transform((text) => new Date(text)), n: z.number().default(1) }),
    '{"at": "1970-01-01"}',
    { data: { at: new Date(0), n: 1 } },
  ],
  [
    "a schema inside the notation",
    { mail: field(z.email(), undefined, true) },
    '{"mail": "none"}',
    { error: "invalid" },
  ],
  [
    "a format",
    jsonSchema({ type: "string", format: "date" }),
    '"2026-02-30"',
    { error: "invalid" },
  ],
  [
    "items that look like methods",
    jsonSchema({ type: "array", uniqueItems: true }),
    '[{"valueOf": 1}, {"valueOf": 2}]',
    { data: [{ valueOf: 1 }, { valueOf: 2 }] },
  ],
  [
    "a repeated item",
    jsonSchema({ type: "array", uniqueItems: true }),
    '[{"a": 1, "b": 2}, {"b": 2, "a": 1}]',
    { error: "invalid" },
  ],
  ["a constant object", jsonSchema({ const: { x: 1 } }), '{"toString": 1}', { error: "invalid" }],
  ["a deep recursive union", CHAIN, JSON.stringify(chainOf(1)), { data: chainOf(1) }],
  ["a bound deep in a recursive union", CHAIN, JSON.stringify(chainOf(10)), { error: "missing" }],
  ["a tuple", z.tuple([z.string(), z.number()]), '[1, "2"]', { data: ["1", 2] }],
])("%s", (_name, shape, reply, expected) =>
  expect(outcome(createAgent().output(shape).parse(reply))).toEqual(expected),
);

test.each<[string, any, string]>([
  ["Valibot without its converter", v.object({}), "toStandardJsonSchema"],
  ["a Zod date", z.object({ at: z.date() }), "ISO string"],
  ["a remote $ref", jsonSchema({ $ref: "other.json" }), "other.json"],
  ["a misspelt type", jsonSchema({ type: "strng" }), "cannot be compiled"],
])("%s is refused when it is set", (_name, shape, words) => {
  expect(errorOf(() => createAgent().output(shape))).toMatchObject({
    code: "invalid-shape",
    message: expect.stringContaining(words),
  });
});

test("ensureKeys requires paths, in fields and in free values", () => {
  const draft = createAgent()
    .output({ items: [{ id: "int" }], extra: "dict" })
    .ensureKeys("items[*].id")
    .ensureKeys(["extra.source"]);
  expect(userText(draft)).toMatch(/\nAlso required: "extra.source"\n/);
  expect(draft.parse('{"items": [{"id": 1}, {}], "extra": {"source": 1}}')).toMatchObject({
    error: { code: "missing", issues: [{ path: "items[1].id" }] },
  });
  expect(draft.parse('{"items": [], "extra": {}}')).toMatchObject({
    error: { issues: [{ path: "extra.source" }] },
  });
  expect(errorOf(() => draft.ensureKeys("item").getMessages()).message).toContain('"items"');
});

describe("native", () => {
  test("sends a strict schema, and maps optional fields back", () => {
    const draft = createAgent().output(
      { a: field(oneOf(["x"]), "pick", true), b: "int", c: "Optional[str]" },
      { native: true },
    );
    expect(draft.render().responseFormat!.schema).toEqual({
      type: "object",
      additionalProperties: false,
      required: ["a", "b", "c"],
      properties: {
        a: { type: "string", enum: ["x"], description: "pick" },
        b: { anyOf: [{ type: "integer" }, { type: "null" }] },
        c: { anyOf: [{ type: "string" }, { type: "null" }] },
      },
    });
    expect(outcome(draft.parse('{"a": "x", "b": null, "c": null}'))).toEqual({
      data: { a: "x", c: null },
    });
  });

  test("a union is sent without oneOf", () => {
    const { schema } = createAgent()
      .output(z.object({ event: EVENT }), { native: true })
      .render().responseFormat!;
    expect(JSON.stringify(schema).match(/oneOf|anyOf/g)).toEqual(["anyOf"]);
  });

  test.each<[string, any, object?]>([
    ["its root is a list", ["str"]],
    ['"a" has no type', { a: "anything" }],
    ["free keys", { a: "dict[str, int]" }],
    ["levels deep", Array.from({ length: 11 }).reduce((inner) => ({ a: inner }), "str")],
    ["enum values", { a: oneOf(Array.from({ length: 1001 }, (_, index) => index)) }],
    ["not hybrid", { a: "str" }, { format: "hybrid" }],
  ])("is refused where %s", (words, shape, options) => {
    expect(errorOf(() => createAgent().output(shape, { native: true, ...options }))).toMatchObject({
      code: "native-unsupported",
      message: expect.stringContaining(words),
    });
  });
});
