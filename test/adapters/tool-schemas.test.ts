// A tool's schema as providers get it, and its calls as the original schema judges them.
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { createAgent, jsonSchema, tool } from "slotwise";
import { toAnthropic } from "slotwise/anthropic";
import { mcpTools } from "slotwise/mcp";
import { toOpenAI } from "slotwise/openai";
import { scriptedModel } from "slotwise/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { errorOf } from "../support/helpers.js";

const [TEXT, NUMBER] = [{ type: "string" }, { type: "number" }];
const object = (properties: object, more = {}) => ({ type: "object", properties, ...more });
const CONTACT = object({ id: TEXT, mail: TEXT });
const EITHER = [{ required: ["id"] }, { required: ["mail"] }];
const CIRCLE = object(
  { kind: { const: "circle" }, radius: NUMBER },
  { required: ["kind", "radius"] },
);
const LABEL = object({ kind: { const: "label" }, text: TEXT }, { required: ["kind", "text"] });

const requestFor = (input: any) =>
  createAgent()
    .tools([tool({ name: "t", description: "Does it.", input })])
    .input("x")
    .render();
const definitionOf = (schema: object): any => requestFor(jsonSchema(schema)).tools[0];

/** The arguments with which an MCP server is called, if it is. */
async function received(inputSchema: object, input: any) {
  const calls: unknown[] = [];
  const tools = await mcpTools({
    listTools: async () => ({ tools: [{ name: "t", inputSchema }] }),
    callTool: async (params) => ({ content: [], count: calls.push(params.arguments) }),
  });
  const model = scriptedModel([{ toolCalls: [{ name: "t", input }] }, "done"]);
  await createAgent({ model }).tools(tools).input("x").start();
  return calls[0];
}

test.each<[string, object, object]>([
  ["no properties", { type: "object" }, object({})],
  ["nothing at all", {}, object({})],
  ["no type", { properties: { id: TEXT } }, object({ id: TEXT })],
  ["null for what is unset", { type: "object", properties: null, required: null }, object({})],
  ["a reference", { $ref: "#/$defs/a", $defs: { a: { $ref: "#/$defs/b" }, b: CONTACT } }, CONTACT],
  [
    "a reference that recurs",
    { $ref: "#/definitions/a", definitions: { a: object({ next: { $ref: "#/definitions/a" } }) } },
    object(
      { next: { $ref: "#/definitions/a" } },
      { definitions: { a: object({ next: { $ref: "#/definitions/a" } }) } },
    ),
  ],
  [
    "allOf",
    { allOf: [CONTACT, object({ id: { minLength: 2 } }, { required: ["id"] })] },
    object({ id: { ...TEXT, minLength: 2 }, mail: TEXT }, { required: ["id"] }),
  ],
  [
    "a list without items",
    object({ tags: { type: "array" } }),
    object({ tags: { type: "array", items: {} } }),
  ],
  [
    "a tuple of draft-07",
    object({ at: { type: "array", items: [NUMBER, TEXT], additionalItems: false } }),
    object({ at: { type: "array", prefixItems: [NUMBER, TEXT], items: {}, maxItems: 2 } }),
  ],
  [
    "required on a property",
    object({ id: { ...TEXT, required: true } }),
    object({ id: TEXT }, { required: ["id"] }),
  ],
  [
    "properties named like keywords",
    object({ anyOf: TEXT, id: TEXT }),
    object({ anyOf: TEXT, id: TEXT }),
  ],
])(
  "a schema with %s is an object with properties, in the preview and on the wire",
  (_name, schema, parameters) => {
    const request = requestFor(jsonSchema(schema));
    expect(request.tools).toEqual([{ name: "t", description: "Does it.", parameters }]);
    expect(toOpenAI(request).tools![0]!.function.parameters).toEqual(parameters);
    expect(toAnthropic(request).tools![0]!.input_schema).toEqual(parameters);
  },
);

const RULED: [string, object, object, object][] = [
  ["anyOf", { ...CONTACT, anyOf: EITHER }, { id: "1", mail: "m" }, {}],
  ["oneOf", { ...CONTACT, oneOf: EITHER }, { mail: "m" }, { id: "1", mail: "m" }],
  ["not", { ...CONTACT, not: { required: ["id", "mail"] } }, { id: "1" }, { id: "1", mail: "m" }],
  [
    "a condition in allOf",
    // biome-ignore lint/suspicious/noThenProperty: a keyword of JSON Schema
    { ...CONTACT, allOf: [{ if: EITHER[0], then: EITHER[1] }] },
    { mail: "m" },
    { id: "1" },
  ],
  [
    "tagged objects",
    { oneOf: [CIRCLE, LABEL] },
    { kind: "label", text: "a" },
    { kind: "label", radius: 1 },
  ],
  [
    "a member that narrows a property",
    { ...CONTACT, anyOf: [{ properties: { id: { const: "me" } }, required: ["id"] }, EITHER[1]] },
    { id: "1", mail: "m" },
    { id: "1" },
  ],
  [
    "members that refer to the root and to each other",
    {
      anyOf: [
        CIRCLE,
        object(
          { size: { $ref: "#/anyOf/0/properties/radius" }, in: { $ref: "#" } },
          { required: ["in"] },
        ),
      ],
    },
    { size: 1, in: { kind: "circle", radius: 1 } },
    { in: {} },
  ],
];

test.each(RULED)(
  "%s at the root is told in the description, and checked",
  async (_name, schema, good, bad) => {
    const { description, parameters } = definitionOf(schema);
    expect(Object.keys(parameters).join()).not.toMatch(/Of|not|\$ref/);
    expect(description).toMatch(/^Does it\.\n\nThe arguments must also match this JSON Schema: \{/);
    expect([await received(schema, good), await received(schema, bad)]).toEqual([good, undefined]);
  },
);

test.each(RULED)(
  "with %s, a call that follows what the model is told is valid",
  (_name, schema, good) => {
    const { description, parameters } = definitionOf(schema);
    const told = {
      ...parameters,
      allOf: [JSON.parse(description.slice(description.indexOf("{")))],
    };
    const [original, portable] = [schema, told].map((one) =>
      new Ajv2020({ strict: false }).compile(one),
    );
    const [text, number] = [fc.constantFrom("me", "1"), fc.constant(1)];
    const flat = {
      id: text,
      mail: text,
      text,
      kind: fc.constantFrom("circle", "label"),
      radius: number,
      size: number,
    };
    const calls = fc.record(
      { ...flat, in: fc.record(flat, { requiredKeys: [] }) },
      { requiredKeys: [] },
    );
    expect(portable!(good)).toBe(true);
    fc.assert(
      fc.property(calls, (call) => !portable!(call) || original!(call)),
      { seed: 1, numRuns: 300 },
    );
  },
);

test("a Zod schema with an id, and a discriminated union, are objects", () => {
  const place = z.object({ city: z.string() }).meta({ id: "Place" });
  expect(requestFor(place).tools[0]!.parameters).toEqual(
    object({ city: TEXT }, { required: ["city"] }),
  );
  const union = z.discriminatedUnion("by", [
    z.object({ by: z.literal("id") }),
    place.extend({ by: z.literal("city") }),
  ]);
  expect(requestFor(union).tools[0]!.parameters).toMatchObject(
    object({ by: {}, city: TEXT }, { required: ["by"] }),
  );
});

test("a tool whose schema is empty takes only an object", async () =>
  expect([await received({}, { a: 1 }), await received({}, "5")]).toEqual([{ a: 1 }, undefined]));

test.each([[TEXT], [{ anyOf: [CONTACT, TEXT] }]])("%j is no tool's input", (schema) =>
  expect(errorOf(() => definitionOf(schema)).message).toContain("is not an object"),
);
