import fc from "fast-check";
import * as full from "slotwise";
import * as runtime from "slotwise/runtime";
import { expect, test } from "vitest";

const NAMES = ["a", "b", "a.b", "toString"];
const scalar = fc.constantFrom(null, true, 0, 1, 2, 1.5, -1, "", "a", "ab", "😀", "1");
const few = (item) => fc.array(item, { minLength: 1, maxLength: 2 });
const byName = (item) => fc.dictionary(fc.constantFrom(...NAMES), item, { noNullPrototype: true });
const bound = fc.nat(2);

function values(depth) {
  if (depth === 0) return scalar;
  const inner = values(depth - 1);
  return fc.oneof(scalar, fc.array(inner, { maxLength: 3 }), byName(inner));
}

function schemas(depth) {
  const type = fc.constantFrom(..."null boolean integer number string array object".split(" "));
  const keywords = {
    type: fc.oneof(type, fc.uniqueArray(type, { minLength: 2, maxLength: 3 })),
    const: values(1),
    enum: fc.uniqueArray(scalar, { minLength: 1 }),
    required: fc.subarray(NAMES),
    pattern: fc.constantFrom("^a", "\\d", "^.$"),
    minimum: bound,
    maximum: bound,
    exclusiveMinimum: bound,
    exclusiveMaximum: bound,
    minLength: bound,
    maxLength: bound,
    minItems: bound,
    maxItems: bound,
  };
  if (depth > 0) {
    const inner = fc.oneof(fc.boolean(), schemas(depth - 1), fc.constant({ $ref: "#/$defs/n" }));
    Object.assign(keywords, { items: inner, additionalProperties: inner });
    Object.assign(keywords, { properties: byName(inner), allOf: few(inner) });
    Object.assign(keywords, { anyOf: few(inner), oneOf: few(inner) });
  }
  const entry = fc.oneof(
    ...Object.entries(keywords).map(([name, value]) => fc.tuple(fc.constant(name), value)),
  );
  return fc.array(entry, { minLength: 1, maxLength: 3 }).map(Object.fromEntries);
}

/** Whether the value is accepted as an argument of this type, or else the code of the error. */
function verdicts(entry, schema, candidates) {
  const types = { args: { x: { $json_schema: schema } } };
  return candidates.map((x) => {
    try {
      entry.createAgent().types(types).args({ x }).input("Hi").getMessages();
      return "accepted";
    } catch (error) {
      return error.code === "invalid-shape" ? error.message : "refused";
    }
  });
}

test("the runtime accepts the same values as ajv", () => {
  const candidates = fc.array(values(2), { minLength: 10, maxLength: 10 });
  const seen = new Set();
  const property = fc.property(schemas(2), schemas(0), candidates, (own, n, given) => {
    const schema = { ...own, $defs: { n } };
    const expected = verdicts(full, schema, given);
    for (const verdict of expected) seen.add(verdict);
    expect(verdicts(runtime, schema, given)).toEqual(expected);
  });
  fc.assert(property, { seed: 27, numRuns: 60 });
  expect([...seen]).toEqual(expect.arrayContaining(["accepted", "refused"]));
});

test("both entry points find the same problems in a reply", () => {
  const $json_schema = {
    type: "object",
    required: ["id"],
    properties: {
      days: { type: "integer", minimum: 1, exclusiveMaximum: 0 },
      city: { type: "string", minLength: 2, pattern: "^[A-Z]" },
      tags: { type: "array", maxItems: 1, items: { anyOf: [{ maxLength: 1 }, { const: "x" }] } },
    },
  };
  const reply = '{"id": 1, "days": 0, "city": "x", "tags": ["ab", "c"]}';
  const [expected, actual] = [full, runtime].map((entry) =>
    entry.createAgent().output({ $json_schema }).parse(reply),
  );
  expect(JSON.stringify(expected)).toContain("must be >= 1");
  expect(actual).toEqual(expected);
});

test("a recursive union is checked once at each level", () => {
  const member = { type: "array", items: { $ref: "#" } };
  const schema = { anyOf: [member, { ...member, minItems: 1 }, { type: "integer" }] };
  const nested = (leaf) => Array.from({ length: 40 }).reduce((inner) => [inner], leaf);
  expect(verdicts(runtime, schema, [nested(1), nested("a")])).toEqual(["accepted", "refused"]);
});

test.each([
  ["uniqueItems", { properties: { a: { uniqueItems: true } } }],
  ["not", { $defs: { a: { not: {} } } }],
  ["items", { items: [{ type: "string" }] }],
  ["minimum", { minimum: "3" }],
  ["pattern", { pattern: "(" }],
  ["type", { type: "text" }],
  ["$ref", { $ref: "#/default", default: { not: {} } }],
  ["$id", { properties: { a: { $id: "a" } } }],
])("the runtime refuses a schema rather than ignore its %s", (keyword, schema) => {
  expect(verdicts(runtime, schema, [1])).toEqual([
    expect.stringContaining(`cannot check {"${keyword}":`),
  ]);
});
