// Random shapes with a value of each, and text full of what could be misread.
import fc from "fast-check";
import { field, jsonSchema } from "slotwise";

export const MARKS = [
  ...[
    '"',
    '"',
    "'",
    "\\",
    "{",
    "}",
    "[",
    "]",
    ",",
    ", ",
    ":",
    ": ",
    " ",
    " ",
    "  ",
    "\n",
    "\n\n",
    "\t",
    "#",
    " # ",
  ],
  ...[
    "//",
    "/*",
    "`",
    "- ",
    "*",
    "<",
    ">",
    "&amp;",
    "“so”",
    "，",
    "😀",
    "é",
    "中",
    "|",
    "null",
    "true",
    "12",
    "a",
  ],
  "word",
];
export const MARKERS = [
  ...[
    "```",
    "\n```\n",
    "<think>",
    "</think>",
    "</field>",
    "</output>",
    '<field name="k1">',
    "### k1",
    "\n## k0\n",
  ],
  ...["<<<END YAML>>>", "<<<BEGIN YAML>>>", "---", "\nk1: ", '", "k1": "', '"}', '"]'],
];
const WHOLE_TEXTS = [
  "string",
  "text",
  "int",
  "json",
  "string | null",
  "None",
  "3.10",
  "12345e6",
  "007",
  "k1",
  "",
];

export const textOf = (units: readonly string[], maxLength = 12) =>
  fc.array(fc.constantFrom(...units), { maxLength }).map((parts) => parts.join(""));

/** Ordinary words, type words, and text with the marks and markers of every format in it. */
export const hardText = fc.oneof(
  fc.constantFrom("Rex", "two words", "One.\nTwo."),
  fc.constantFrom(...WHOLE_TEXTS),
  textOf(MARKS, 6),
  textOf([...MARKS, ...MARKERS], 6),
);

interface Typed {
  readonly shape: any;
  readonly value: fc.Arbitrary<unknown>;
  /** A field that holds a required one is required itself. */
  readonly holdsRequired?: boolean;
}

const variant = (kind: string, type: string) => ({
  type: "object",
  properties: { v: { type }, kind: { const: kind } },
  required: ["kind", "v"],
});
const TAGGED = jsonSchema({ oneOf: [variant("count", "integer"), variant("code", "string")] });
const PLAIN = { noNullPrototype: true };

function leaves(text: fc.Arbitrary<string>): Typed[] {
  const small = fc.integer({ min: -20, max: 2000 });
  const untyped = fc.oneof(
    text,
    small,
    fc.array(fc.oneof(small, text, fc.array(small, { maxLength: 2 })), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom("a", "b", "k0"), fc.oneof(small, text), { minKeys: 1, ...PLAIN }),
  );
  const tagged = fc.oneof(
    fc.record({ v: small, kind: fc.constant("count") }, PLAIN),
    fc.record({ v: text, kind: fc.constant("code") }, PLAIN),
  );
  return [
    { shape: "str", value: text },
    { shape: "str", value: text },
    { shape: "str", value: text },
    { shape: "int", value: fc.oneof(small, fc.maxSafeInteger()) },
    {
      shape: "float",
      value: fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0),
    },
    { shape: "bool", value: fc.boolean() },
    { shape: "Literal[red, dark blue]", value: fc.constantFrom("red", "dark blue") },
    { shape: "Optional[int]", value: fc.option(small) },
    { shape: "Optional[str]", value: fc.option(text) },
    { shape: "int | str", value: fc.oneof(small, text) },
    { shape: "str | list[str]", value: fc.oneof(text, fc.array(text, { maxLength: 2 })) },
    { shape: "dict[str, int]", value: fc.dictionary(text, small, { maxKeys: 3, ...PLAIN }) },
    { shape: "dict[str, str]", value: fc.dictionary(fc.constantFrom("a", "b c"), text, PLAIN) },
    { shape: "any", value: untyped },
    { shape: TAGGED, value: tagged },
  ];
}

/** An object of the fields k0, k1 and so on. An optional one may be absent. */
function objectOf(members: [Typed, boolean][]): Typed {
  const named = members.map(([typed, isRequired], index) => ({
    ...typed,
    name: `k${index}`,
    isRequired: isRequired || typed.holdsRequired,
  }));
  const requiredKeys = named.filter(({ isRequired }) => isRequired).map(({ name }) => name);
  return {
    holdsRequired: requiredKeys.length > 0,
    shape: Object.fromEntries(
      named.map(({ name, shape, isRequired }) => [name, field(shape, undefined, isRequired)]),
    ),
    value: fc.record(Object.fromEntries(named.map(({ name, value }) => [name, value])), {
      requiredKeys,
      ...PLAIN,
    }),
  };
}

const listOf = ({ shape, value, holdsRequired }: Typed): Typed => ({
  holdsRequired,
  shape: [shape],
  value: fc.array(value, { maxLength: 3 }),
});

/** A shape and its data. The root is an object, or where `allowsList` is set also a list. */
export function shapeAndData(text: fc.Arbitrary<string>, allowsList = false) {
  const { object, list } = fc.letrec<{ type: Typed; object: Typed; list: Typed }>((tie) => ({
    object: fc
      .array(fc.tuple(tie("type"), fc.boolean()), { minLength: 1, maxLength: 4 })
      .map(objectOf),
    list: tie("type").map(listOf),
    type: fc.oneof(
      { maxDepth: 2, depthSize: "small" },
      fc.constantFrom(...leaves(text)),
      tie("list"),
      tie("object"),
    ),
  }));
  return (allowsList ? fc.oneof(object, object, list) : object)
    .chain(({ shape, value }) => value.map((data) => ({ shape, data })))
    .filter(({ data }) => Object.keys(data as object).length > 0);
}
