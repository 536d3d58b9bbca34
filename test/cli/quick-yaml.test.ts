import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_LIMITS as limits } from "../../src/core/limits.js";
import { type Document, openDocument } from "../../src/files/document.js";
import { localDisk as disk } from "../../src/io/local-disk.js";
import { quickDocument } from "../../src/review/quick-yaml/index.js";
import { starterFiles } from "../../src/review/starter.js";
import type { Value } from "../../src/value/value.js";

const RUNS = Number(process.env.QUICK_YAML_RUNS ?? 4000);

/** Every value with its place. No report shows where a map or list ends. */
function described(value: Value): unknown {
  const { start, end, decoded } = value.origin?.span ?? {};
  if (value.kind === "list") return { start, items: value.items.map(described) };
  if (value.kind !== "dict") return { start, end, decoded, value: value.kind === "data" && value.value };
  return {
    start,
    entries: [...value.entries].map(([name, entry]) => [name, described(entry.key), described(entry.value)]),
  };
}

/** Whether the quick reader took the text. If it did, it agrees with the full one, which did not refuse it. */
function agrees(text: string): boolean {
  const quick = quickDocument({ text }, "", limits);
  const facts = ({ root, bytes }: Document) => ({ root: described(root), bytes });
  if (quick) expect(facts(quick)).toEqual(facts(openDocument({ text }, "yaml", { disk, limits })));
  return quick !== undefined;
}

const EXAMPLES = [
  ...["triage", "reply", "route", "shared/support"].map((name) => readFileSync(`prompts/${name}.yaml`, "utf8")),
  starterFiles("schema.json")["triage.yaml"] as string,
];

test("the quick reader takes prompt files as people write them", () => {
  expect(EXAMPLES.map(agrees)).toEqual(EXAMPLES.map(() => true));
});

const MARKS = [
  ...[" ", "  ", "\n", "\n  ", "\n\n", " \n", "\t", "\u00A0", "\u0085", "\u2028", "\u2003", "\u3000", "\uFEFF"],
  ...[
    ":",
    ": ",
    "-",
    "- ",
    "? ",
    "#",
    " #",
    ",",
    "[",
    "]",
    "{",
    "}",
    "|",
    "|-",
    "|+",
    ">",
    "'",
    "''",
    '"',
    "\\",
    "\\n",
  ],
  ...["&a", "*a", "!", "%", "@", "`", "<<", "---", "...", "~", "//", "=", "${a}", "é", "字", "😀"],
];
const WORDS = [
  "a",
  "b",
  "c d",
  "$k",
  ".k",
  "1",
  "-0",
  "1.50",
  "007",
  "1e3",
  "0x1F",
  ".5",
  ".inf",
  "+1",
  "9".repeat(20),
  "true",
  "Null",
  "no",
];
const piece = fc.oneof({ arbitrary: fc.constantFrom(...WORDS), weight: 4 }, fc.constantFrom(...MARKS));
const words = fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(""));
const value = fc.oneof(
  words,
  fc.constantFrom("", "|", "|-"),
  words.chain((text) =>
    fc.constantFrom(`"${text}"`, `'${text}'`, `[${text}, x]`, `{ k: ${text} }`, `[{k: [${text}]}]`),
  ),
);
const line = fc
  .tuple(
    fc.constantFrom("", "", " ", "  ", "  ", "    "),
    fc.constantFrom("k: ", "k: ", "- ", "- k: ", "", "# "),
    value,
  )
  .map((parts) => parts.join(""));
const fromLines = fc
  .tuple(value, fc.array(line, { maxLength: 4 }), fc.constantFrom("", "\n"))
  .map(
    ([first, lines, end]) =>
      [`top: ${first}`, ...lines.map((text, n) => text.replace("k:", `k${n}:`))].join("\n") + end,
  );
const edited = fc
  .tuple(fc.constantFrom(...EXAMPLES), fc.nat(9999), fc.nat(2), fc.constantFrom("", ...MARKS))
  .map(
    ([text, place, cut, mark]) => text.slice(0, place % text.length) + mark + text.slice((place % text.length) + cut),
  );

test.each([
  ["lines of marks and words", fromLines, RUNS],
  ["prompt files with a slip", edited, RUNS / 4],
])("whatever it takes of %s, it reads as the yaml package does", (_name, texts, numRuns) => {
  let taken = 0;
  fc.assert(
    fc.property(texts, (text) => {
      if (agrees(text)) taken++;
    }),
    { seed: 7, numRuns },
  );
  expect(taken / numRuns).toBeGreaterThan(0.05);
});
