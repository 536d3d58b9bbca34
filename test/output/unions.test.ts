import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { createAgent, field } from "slotwise";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { chunksOf, outcome } from "../support/replies.js";

const parsed = (shape: any, value: unknown) =>
  createAgent().output(shape).parse(JSON.stringify(value));
const issuesOf = (result: any) =>
  result.error.issues.map(({ path, message }: any) => `${path}: ${message}`);

const name = z.string();
const person = z.union([z.object({ name }), z.object({ name, email: z.email() })]);
const ann = { name: "Ann", email: "ann@example.com" };

describe("a later member keeps its fields", () => {
  const tree: z.ZodType = z.object({
    who: person,
    get below() {
      return z.array(tree);
    },
  });
  const lazy: z.ZodType = z.lazy(() => z.object({ who: person, next: lazy.optional() }));
  const nested = z.union([
    z.object({ p: z.object({ name }) }),
    z.object({ p: z.object({ name, email: name }) }),
  ]);

  test.each<[string, z.ZodType, unknown]>([
    ["at the root", person, ann],
    ["and the first is still taken", person, { name: "Ann" }],
    ["in a list and a record", z.array(z.record(name, person.nullable())), [{ a: ann, b: null }]],
    ["in a tuple", z.tuple([person, name]), [ann, "x"]],
    [
      "after a member of optional fields",
      z.union([z.object({ a: name.optional() }), z.object({ b: name })]),
      { b: "x" },
    ],
    ["where the members differ further down", nested, { p: ann }],
    ["in a recursive schema", tree, { who: ann, below: [{ who: ann, below: [] }] }],
    ["in a lazy schema", lazy, { who: ann, next: { who: ann } }],
  ])("%s", (_name, schema, value) =>
    expect(outcome(parsed(schema, value))).toEqual({ data: value }),
  );

  test("with the schema's transforms, defaults and refinements", () => {
    let count = 0;
    const schema = z
      .object({ p: person, n: z.number().default(() => ++count) })
      .refine(({ p }) => p.name !== "Bob", "is not Bob")
      .transform(({ p, n }) => ({ ...p, n }));
    const execution = createAgent().output(schema);
    const read = (p: unknown): any => execution.parse(JSON.stringify({ p }));
    const [first, second] = [read(ann).data, read(ann).data];
    expect([first, second]).toEqual([
      { ...ann, n: count - 1 },
      { ...ann, n: count },
    ]);
    expect(issuesOf(read({ name: "Bob" }))).toEqual([": is not Bob"]);
  });

  test.each([["not an address"], [["a", "b"]]])(
    "or the reply is refused, where one of them is %j",
    (email) => {
      expect(outcome(parsed(person, { name: "Ann", email }))).toEqual({ error: "invalid" });
    },
  );

  test("and a key of no member is dropped", () => {
    expect(parsed(person, { ...ann, extra: 1 })).toMatchObject({
      data: ann,
      repairs: [{ path: "extra" }],
    });
  });

  test("or, in a library whose unions cannot be made strict, the error says how to reorder them", () => {
    const members = [
      v.object({ name: v.string() }),
      v.object({ name: v.string(), email: v.string() }),
    ];
    const read = (options: typeof members): any =>
      parsed(toStandardJsonSchema(v.object({ p: v.union(options) })), { p: ann });
    expect(read(members).error).toMatchObject({
      code: "invalid-shape",
      message: expect.stringContaining('"p.email"'),
    });
    expect(read(members.toReversed()).data).toEqual({ p: ann });
  });
});

describe("a complaint", () => {
  const call = z.discriminatedUnion("op", [
    z.object({ op: z.literal("read"), path: name }),
    z.object({ op: z.literal("write"), path: name, size: z.number() }),
  ]);
  const choices = Array.from({ length: 80 }, (_, index) => `c${index}`);

  test.each<[any, unknown, string]>([
    [call, { op: "delete", path: "a" }, 'op: must be one of "read", "write", not "delete"'],
    [call, { path: "a" }, 'op: is missing, and must be one of "read", "write"'],
    [call, { op: "write", path: "a" }, "size: is missing"],
    [
      { c: z.enum(choices) },
      { c: "x" },
      `c: must be one of ${choices.map((one) => `"${one}"`).join(", ")}, not "x"`,
    ],
    [{ c: "Literal[a] | Literal[b]" }, { c: "x" }, 'c: must be one of "a", "b", not "x"'],
    [{ ns: ["int"] }, { ns: "many" }, 'ns: must be a list, not "many"'],
    [
      { rows: [{ n: field("int", undefined, true) }] },
      { rows: { m: 1 } },
      "rows: must be a list, not an object",
    ],
  ])("%# names all that would do", (shape, value, issue) =>
    expect(issuesOf(parsed(shape, value))).toEqual([issue]),
  );
});

describe("a stream", () => {
  const item = z.discriminatedUnion("t", [
    z.object({ t: z.literal("count"), v: z.number(), note: name }),
    z.object({ t: z.literal("code"), v: name, note: name }),
  ]);
  function fieldsOf(shape: any, reply: string): string[] {
    const parser = createAgent().output(shape).createStreamParser();
    const events = chunksOf(reply, [1]).flatMap((chunk) => parser.push(chunk));
    expect(parser.end().events).toEqual([]);
    return events.flatMap((event) =>
      event.type === "field" ? `${event.path}=${JSON.stringify(event.value)}` : [],
    );
  }

  test("holds a field back while its type depends on a tag that has not come", () => {
    expect(fieldsOf(item, '{"v": "007", "note": "a", "t": "code"}')).toEqual([
      'note="a"',
      't="code"',
      'v="007"',
    ]);
  });

  test("shows it at once, by its own variant, after the tag", () => {
    expect(fieldsOf(item, '{"t": "code", "v": "007", "note": "a"}')).toEqual([
      't="code"',
      'v="007"',
      'note="a"',
    ]);
  });

  test("does so in every item of a long list", () => {
    const rows = Array.from({ length: 40 }, (_, id) => ({
      id,
      row: { v: "007", note: "a", t: "code" },
    }));
    const fields = fieldsOf(z.array(z.object({ id: z.number(), row: item })), JSON.stringify(rows));
    expect(fields.filter((one) => one.endsWith('.row.v="007"'))).toHaveLength(40);
  });

  test("holds the items of a list whose type the first does not show", () => {
    expect(fieldsOf("list[int] | list[str]", '["007", "x"]')).toEqual(['[0]="007"', '[1]="x"']);
  });
});
