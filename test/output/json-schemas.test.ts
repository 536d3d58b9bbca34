import { createAgent, jsonSchema, tool } from "slotwise";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { errorOf } from "../support/helpers.js";
import { chunksOf, outcome } from "../support/replies.js";

const text = { type: "string" };
const holding = (properties: object, more = {}) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  ...more,
});
const asking = (shape: any, options = {}) => createAgent().input("x").output(shape, options);

describe("a JSON Schema in place of a shape", () => {
  test.each<[string, object]>([
    ["an object", holding({ city: text })],
    ["an object without required", { type: "object", properties: { city: text } }],
    ["an object without a type", { properties: { city: text }, required: ["city"] }],
    ["an object of any keys", { type: "object" }],
    ["an object with a vendor's keys", holding({ city: text }, { propertyOrdering: ["city"] })],
    ["an object in capitals", { type: "OBJECT", properties: { city: { type: "STRING" } } }],
    ["a list", { type: "array", items: text }],
    ["a described text", { type: "string", description: "the city" }],
    ["a text with a format", { type: "string", format: "date" }],
    ["a bounded number", { type: "integer", minimum: 0 }],
    ["a choice", { enum: ["a", "b"] }],
    ["a single choice", { type: "string", enum: ["a"] }],
    ["a list of types", { type: ["string", "null"] }],
    ["a union of one", { anyOf: [text] }],
    ["a reference", { $ref: "#/$defs/City", $defs: { City: text } }],
    ["what Zod writes", z.toJSONSchema(z.object({ city: z.string() }))],
  ])("is refused everywhere, and the fix works: %s", (name, written) => {
    const schema = JSON.parse(JSON.stringify(written));
    const uses = [
      () => asking(schema).render(),
      () => asking(schema, { format: "json" }).render(),
      () => asking({ stops: [{ place: schema }] }).render(),
      () => asking({ place: { $type: schema } }).render(),
      () =>
        asking("str")
          .tools([tool({ name: "go", input: { place: schema } })])
          .render(),
      () =>
        createAgent()
          .loadJsonPrompt(JSON.stringify({ input: "x", output: schema }))
          .render(),
    ];
    for (const use of uses)
      expect(errorOf(use)).toMatchObject({
        code: "invalid-shape",
        message: expect.stringContaining("jsonSchema("),
      });
    if (!name.includes("capitals"))
      expect(asking(jsonSchema(schema)).getPromptText()).not.toContain('"properties"');
  });

  test.each<[object, object]>([
    [{ type: "string" }, { type: "a" }],
    [
      { type: "string", description: "string" },
      { type: "a", description: "b" },
    ],
    [
      { type: "str", description: "what happened" },
      { type: "a", description: "b" },
    ],
    [
      { type: "string", note: "what happened" },
      { type: "a", note: "b" },
    ],
    [
      { type: "string", properties: { name: "string" } },
      { type: "Feature", properties: { name: "a" } },
    ],
    [
      { type: "string", items: [{ type: "string" }] },
      { type: "a", items: [{ type: "b" }] },
    ],
    [
      { properties: [{ type: "string", rooms: "int" }] },
      { properties: [{ type: "flat", rooms: 2 }] },
    ],
    [
      { properties: { home: { type: "string", rooms: "int" } } },
      { properties: { home: { type: "flat", rooms: 2 } } },
    ],
    [
      { title: "the title", required: "bool", enum: ["str"] },
      { title: "a", required: true, enum: ["b"] },
    ],
  ])("is not seen in the fields %j", (shape, data) => {
    expect(outcome(asking(shape).parse(JSON.stringify(data)))).toEqual({ data });
  });
});

describe("a value that fits several members of a union", () => {
  const members = [holding({ phone: text }), holding({ email: text })];
  const both = { phone: "555 0100", email: "ann@example.com" };
  const read = (contact: object, value: unknown): any =>
    asking(jsonSchema(holding({ contact }, { $defs: { Contact: { anyOf: members } } }))).parse(
      JSON.stringify({ contact: value }),
    );

  test.each<[string, object, unknown]>([
    ["two members", { anyOf: members }, both],
    ["one of them", { anyOf: members }, { email: both.email }],
    ["three members", { anyOf: [...members, holding({ fax: text })] }, { ...both, fax: "1" }],
    [
      "members of unequal size",
      { anyOf: [members[0], holding({ email: text, name: text })] },
      { ...both, name: "A" },
    ],
    [
      "a reference that may be null",
      { anyOf: [{ $ref: "#/$defs/Contact" }, { type: "null" }] },
      both,
    ],
    ["shared properties", holding({ name: text }, { anyOf: members }), { ...both, name: "A" }],
    [
      "members that differ further down",
      { anyOf: members.map((home) => holding({ home })) },
      { home: both },
    ],
    [
      "members that are lists",
      { anyOf: members.map((items) => ({ type: "array", items })) },
      [both, both],
    ],
  ])("keeps every field under anyOf: %s", (_name, contact, value) => {
    expect(read(contact, value)).toMatchObject({ data: { contact: value }, repairs: [] });
  });

  test("loses only a key of no member", () => {
    const { data, repairs } = read({ anyOf: members }, { ...both, age: 3 });
    expect([data, repairs.map(({ path }: any) => path)]).toEqual([
      { contact: both },
      ["contact.age"],
    ]);
  });

  test("is the same in a stream", () => {
    const parser = asking(jsonSchema({ anyOf: members })).createStreamParser();
    for (const chunk of chunksOf(JSON.stringify(both), [3])) parser.push(chunk);
    expect([outcome(parser.end()), parser.snapshot()]).toEqual([{ data: both }, both]);
  });

  test.each<[string, object, unknown]>([
    ["oneOf", { oneOf: members }, both],
    [
      "closed members",
      { anyOf: members.map((one) => ({ ...one, additionalProperties: false })) },
      both,
    ],
    [
      "a wrong field of a third",
      { anyOf: [...members, holding({ age: { type: "integer" } })] },
      { ...both, age: "old" },
    ],
  ])("is refused with %s", (_name, contact, value) => {
    expect(outcome(read(contact, value))).toEqual({ error: "invalid" });
  });
});

describe("a description beside a $ref", () => {
  const $defs = {
    Scope: { type: "string", enum: ["u", "t"], description: "u is private" },
    Name: { type: "string", description: "u is private" },
    Owner: holding({ id: text }, { description: "u is private" }),
  };
  const use = (name: string) => ({ $ref: `#/$defs/${name}`, description: "who sees it" });
  const timesTold = (told: string) =>
    ["who sees it", "u is private"].map((words) => told.split(words).length - 1);

  test.each<[string, object]>([
    ["a choice", { a: use("Scope") }],
    ["an object", { a: use("Owner") }],
    ["an object that is used twice", { a: use("Owner"), b: { $ref: "#/$defs/Owner" } }],
    ["allOf", { a: { allOf: [{ $ref: "#/$defs/Scope" }], description: "who sees it" } }],
    [
      "a value that may be null",
      { a: { anyOf: [{ $ref: "#/$defs/Scope" }, { type: "null" }], description: "who sees it" } },
    ],
    ["a list's items", { a: { type: "array", items: use("Scope") } }],
  ])("is told with the target's own: %s", (_name, properties) => {
    for (const format of ["json", "xml_field", "hybrid", "flat_markdown", "yaml_literal"]) {
      const told = asking(jsonSchema(holding(properties, { $defs })), { format }).getPromptText();
      expect(timesTold(told), told).not.toContain(0);
    }
  });

  test("and a native schema has both, with nothing beside a reference", () => {
    const { responseFormat } = asking(jsonSchema(holding({ a: use("Scope") }, { $defs })), {
      native: true,
    }).render();
    expect(responseFormat?.schema.properties).toEqual({
      a: { ...$defs.Scope, description: "who sees it; u is private" },
    });
  });

  test("and a reply that copies both is refused", () => {
    const result = asking(jsonSchema(holding({ a: use("Name") }, { $defs }))).parse(
      '{"a": "<who sees it; u is private>"}',
    );
    expect(result.ok).toBe(false);
  });
});
