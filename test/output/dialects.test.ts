// Schemas as Pydantic, OpenAPI 3.0 and MCP servers write them.
import { createAgent, jsonSchema } from "slotwise";
import { expect, test } from "vitest";
import { z } from "zod";

const MONEY = { type: "object", properties: { cents: { type: "integer" } }, required: ["cents"] };
const takes = (v: object, value: unknown, around = {}) =>
  createAgent()
    .output(
      jsonSchema({
        type: "object",
        properties: { v },
        required: ["v"],
        components: { schemas: { MONEY } },
        ...around,
      }),
    )
    .parse(JSON.stringify({ v: value })).ok;
const matching = (pattern: string) => ({ type: "string", pattern });
const REF = { $ref: "#/components/schemas/MONEY" };

test.each<[string, object, unknown, unknown, object?]>([
  ["nullable choices", { type: "string", enum: ["x"], nullable: true }, null, "y"],
  ["nullable beside allOf", { allOf: [REF], nullable: true }, null, { cents: "x" }],
  [
    "nullable beside a type and oneOf",
    { type: "object", oneOf: [REF], nullable: true },
    null,
    { cents: "x" },
  ],
  ["nullable beside $ref", { ...REF, nullable: true }, { cents: 1 }, 3],
  ["nullable: false", { ...REF, nullable: false }, { cents: 1 }, null],
  ["a boolean exclusiveMinimum", { type: "number", minimum: 0, exclusiveMinimum: true }, 1, 0],
  ["a false exclusiveMaximum", { type: "number", maximum: 5, exclusiveMaximum: false }, 5, 6],
  [
    "required on a property",
    { type: "object", properties: { a: { type: "integer", required: true } } },
    { a: 1 },
    {},
  ],
  ["null for what is unset", { type: "integer", description: null, enum: null, id: "n" }, 1, "x"],
  [
    "a property named like a keyword",
    { properties: { nullable: { type: "boolean" } } },
    { nullable: true },
    { nullable: 3 },
  ],
  ["draft-04", { type: "integer" }, 1, "x", { $schema: "http://json-schema.org/draft-04/schema#" }],
  [
    "2019-09",
    { type: "integer" },
    1,
    "x",
    { $schema: "https://json-schema.org/draft/2019-09/schema" },
  ],
  ["escaped punctuation", matching("^https\\:\\/\\/\\d{3}\\-\\_$"), "https://123-_", "https://123"],
  ["Python's named groups", matching("^(?P<n>\\d)-(?P=n)$"), "1-1", "1-2"],
  ["Python's anchors", matching("\\Aab\\Z"), "ab", "abc"],
  ["inline flags", matching("(?i)^ab$"), "AB", "AC"],
  ["a dash beside a class", matching("^[\\w-.]+$"), "a-b.c", "a b"],
  ["POSIX classes", matching("^[[:alpha:]]+$"), "ab", "a1"],
  ["bare braces", matching("^{a{,2}}$"), "{aa}", "{aaa}"],
  ["letters of any script beside an escape", matching("^\\p{L}+\\-\\d$"), "Ωé-1", "p{L}-1"],
])("%s", (_name, schema, good, bad, around) => {
  expect([takes(schema, good, around), takes(schema, bad, around)]).toEqual([true, false]);
});

const nativeOf = (v: any) =>
  (createAgent().output(z.object({ v }), { native: true }).render().responseFormat!.schema as any)
    .properties.v;

test.each<[string, any, object]>([
  ["an email's pattern", z.email(), { type: "string", format: "email" }],
  ["a pattern with a class escape", z.string().regex(/^\d+$/), { type: "string" }],
  ["an unanchored pattern", z.string().regex(/a+/), { type: "string" }],
  ["a long bound", z.string().min(1).max(5000), { type: "string", minLength: 1 }],
  [
    "nothing of a plain pattern",
    z.string().regex(/^[a-z]+$/),
    { type: "string", pattern: "^[a-z]+$" },
  ],
])("a native schema leaves out %s", (_name, schema, sent) =>
  expect(nativeOf(schema)).toEqual(sent),
);

test("a record with fixed keys can be native", () => {
  expect(nativeOf(z.record(z.enum(["a", "b"]), z.number()))).toMatchObject({
    required: ["a", "b"],
  });
});

const petRef = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const petWith = (tag: object, own: string) => ({
  type: "object",
  properties: { petType: tag, [own]: { type: "integer" } },
});
const heirWith = (own: string) => ({
  allOf: [petRef("Pet"), { properties: { [own]: { type: "integer" } } }],
});
const petsOf = (tag: object) => ({ Cat: petWith(tag, "lives"), Dog: petWith(tag, "bark") });
const MAPPING = { cat: "#/components/schemas/Cat", dog: "Dog", hound: "#/components/schemas/Dog" };

test.each<[string, object, object | undefined, string]>([
  ["a mapping", petsOf({ type: "string" }), MAPPING, "hound"],
  ["the names of its schemas", petsOf({ type: "string" }), undefined, "Dog"],
  ["choices that its members share", petsOf({ enum: ["cat", "dog", "hound"] }), MAPPING, "dog"],
  [
    "a parent",
    { Pet: petWith({ type: "string" }, "age"), Cat: heirWith("lives"), Dog: heirWith("bark") },
    undefined,
    "Dog",
  ],
  [
    "constants",
    { Cat: petWith({ const: "c" }, "lives"), Dog: petWith({ const: "d" }, "bark") },
    undefined,
    "d",
  ],
])("a discriminator with %s tells its members apart", (_name, schemas, mapping, petType) => {
  const discriminator = { propertyName: "petType", ...(mapping ? { mapping } : {}) };
  const draft = createAgent().output(
    jsonSchema({ oneOf: [petRef("Cat"), petRef("Dog")], discriminator, components: { schemas } }),
  );
  const data = { petType, bark: 1 };
  expect(draft.parse(JSON.stringify(data))).toMatchObject({ ok: true, data });
  expect(draft.parse('{"petType": "fish"}')).toMatchObject({
    error: { message: expect.stringContaining(petType) },
  });
  expect(draft.getPromptText()).toMatch(new RegExp(`"petType": .*\\b${petType}\\b`));
});
