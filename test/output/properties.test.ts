import fc from "fast-check";
import { createAgent, field } from "slotwise";
import { describe, expect, test } from "vitest";
import { expectSameStreamed, FORMATS, outcome, write } from "../support/replies.js";

const MARKS = [
  '"',
  "'",
  "\\",
  "{",
  "}",
  "[",
  "]",
  ",",
  ":",
  ": ",
  " ",
  "\n",
  "\t",
  "#",
  " # ",
  "//",
  "/*",
  "`",
  "- ",
  "*",
  "<",
  ">",
  "&amp;",
  "“",
  "”",
  "，",
  "😀",
  "é",
  "中",
  "null",
  "true",
  "12",
  "a",
  "word",
  "|",
  "\n\n",
  "  ",
];
const TAGS = [
  "```",
  "<think>",
  "</think>",
  "</field>",
  "</output>",
  '<field name="k0">',
  "### k0",
  "<<<END YAML>>>",
  "<<<BEGIN YAML>>>",
  "---",
];
const textOf = (units: string[]) =>
  fc.array(fc.constantFrom(...units), { maxLength: 12 }).map((parts) => parts.join(""));
const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 5 });

type Typed = { shape: any; value: fc.Arbitrary<unknown> };

/** A random shape with a value of it. Text sections lose the blank space around them, and cannot hold their format's own markers. */
function shapeAndValue(format: string) {
  const free = fc.oneof(textOf(format === "json" ? [...MARKS, ...TAGS] : MARKS), fc.string({ unit: "grapheme" }));
  const text =
    format === "json" ? free : free.map((value) => value.trim()).filter((value) => !/^null$|^<!--|```|~~~/.test(value));
  const objectOf = (members: [Typed, boolean][]): Typed => ({
    shape: Object.fromEntries(
      members.map(([{ shape }, isRequired], index) => [
        `k${index}`,
        field(shape, undefined, isRequired || index === 0),
      ]),
    ),
    value: fc.record(Object.fromEntries(members.map(([{ value }], index) => [`k${index}`, value])), {
      noNullPrototype: true,
    }),
  });
  const { object } = fc.letrec<{ type: Typed; object: Typed }>((tie) => ({
    object: fc.array(fc.tuple(tie("type"), fc.boolean()), { minLength: 1, maxLength: 4 }).map(objectOf),
    type: fc.oneof(
      { maxDepth: 3, depthSize: "small" },
      fc.constantFrom<Typed>(
        { shape: "str", value: text },
        { shape: "str", value: text },
        { shape: "int", value: fc.maxSafeInteger() },
        { shape: "float", value: fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0) },
        { shape: "bool", value: fc.boolean() },
        { shape: "Literal[red, dark blue]", value: fc.constantFrom("red", "dark blue") },
        { shape: "Optional[int]", value: fc.option(fc.integer()) },
        { shape: "dict[str, int]", value: fc.dictionary(text, fc.integer(), { maxKeys: 3, noNullPrototype: true }) },
      ),
      tie("type").map(({ shape, value }) => ({ shape: [shape], value: fc.array(value, { maxLength: 3 }) })),
      tie("object"),
    ),
  }));
  return object.chain(({ shape, value }) => value.map((data) => ({ shape, data, reply: write(format, data) })));
}

const leavesOf = (value: unknown): unknown[] =>
  typeof value === "object" && value !== null ? Object.values(value).flatMap(leavesOf) : [value];

/** A reply with nothing but values such as "<word>" may be an echo of the form, until it ends. */
function looksLikeEcho(data: unknown) {
  const leaves = leavesOf(data);
  return leaves.length > 0 && leaves.every((leaf) => /^<[^<>]*>$/.test(String(leaf).trim()));
}

describe.each(FORMATS)("%s", (format) => {
  const reading = (shape: any) => createAgent().output(shape, { format });

  test("what is written is read back, in any chunks, and shown without a reset", () => {
    fc.assert(
      fc.property(shapeAndValue(format), sizes, ({ shape, data, reply }, chunkSizes) => {
        expect(outcome(reading(shape).parse(reply))).toEqual({ data });
        const { events } = expectSameStreamed(reading(shape), reply, chunkSizes);
        // Quotes and # can mislead until more arrives.
        if (!/["“”#]/.test(JSON.stringify(data).replace(/(?<!\\)"/g, "")) && !looksLikeEcho(data))
          expect(events).not.toContainEqual({ type: "reset" });
      }),
    );
  });

  test.runIf(["json", "xml_field", "yaml_literal"].includes(format))("no cut-off prefix gives another value", () => {
    fc.assert(
      fc.property(shapeAndValue(format), ({ shape, data, reply }) => {
        const execution = reading(shape);
        for (let length = 0; length < Math.min(reply.length, 250); length++) {
          const result = execution.parse(reply.slice(0, length));
          const looksClosedByCurlyQuote = /”\s*[}\]][\s}\]]*(?:```[^"]*)?$/.test(reply.slice(0, length));
          if (result.ok && !looksClosedByCurlyQuote) expect(result.data, reply.slice(0, length)).toEqual(data);
        }
      }),
    );
  });

  test("random damage never throws, and streams as it parses", () => {
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(4), fc.constantFrom("", ...MARKS, ...TAGS)), {
      minLength: 1,
      maxLength: 5,
    });
    fc.assert(
      fc.property(shapeAndValue(format), edits, sizes, ({ shape, reply }, damage, chunkSizes) => {
        const damaged = damage.reduce(
          (text, [at, length, mark]) =>
            text.slice(0, at % (text.length + 1)) + mark + text.slice((at % (text.length + 1)) + length),
          reply,
        );
        expectSameStreamed(reading(shape), damaged, chunkSizes);
      }),
    );
  });
});

test("valid JSON reads the same on the tolerant path as on the fast one", () => {
  const text = textOf([...MARKS, ...TAGS]);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.jsonValue({ maxDepth: 1, stringUnit: "binary" }),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(text, tie("value"), { maxKeys: 3 }),
    ),
  }));
  const execution = createAgent().output({ v: "any" });
  fc.assert(
    fc.property(value, fc.constantFrom(0, 1, "\t"), (v, indent) => {
      const json = JSON.stringify({ v }, undefined, indent);
      // Prose before the JSON rules out the fast path.
      for (const reply of [json, `Here it is:\n${json}`])
        expect(outcome(execution.parse(reply))).toEqual({ data: JSON.parse(json) });
    }),
  );
});
