import fc from "fast-check";

const PIECES = [
  ...["${secret}", "$<secret>", "{secret}", "{input}", "${INPUT}", "${", "}", "{", "$", "{{ x }}"],
  ...["[INSTRUCT]:", "[INPUT]:", "[OUTPUT REQUIREMENT]:", "[NOTES]:", "[IN", "FO]:", "]:", "["],
  ...[
    "$verbatim",
    "$include",
    "$type",
    ".agent",
    "__proto__",
    "constructor",
    "<<",
    "10",
    "2",
    "null",
    "true",
    "1e3",
  ],
  ...[
    "\n",
    "\n",
    "\r\n",
    "\r",
    "\t",
    " ",
    ": ",
    " #",
    "- ",
    "---",
    "```",
    "`",
    '"',
    "'",
    "\\",
    "|",
    "&a",
    "*a",
  ],
  ...["\u2028", "\u0085", "\uFEFF", "\0", "\u001B", "😀", "\uD83D", "中", "word"],
];

/** Text made of whatever could be misread: as a placeholder, a title, a directive or YAML. */
export const trickyText = fc.oneof(
  {
    weight: 5,
    arbitrary: fc
      .array(fc.constantFrom(...PIECES), { maxLength: 6 })
      .map((parts) => parts.join("")),
  },
  { weight: 1, arbitrary: fc.string({ unit: "binary" }) },
);

export const trickyValue = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    trickyText,
    fc.constantFrom(0, false, true, null, -1.5, 1e21, 2 ** 53),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(trickyText, tie("value"), { maxKeys: 3, noNullPrototype: true }),
  ),
})).value;
