import { describe, expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../../src/core/limits.js";
import { FORMATS } from "../../src/output/formats/choose.js";
import { writeReply } from "../../src/output/parse/write-reply.js";
import type { Shape } from "../../src/output/shape/shape.js";

const TEXT: Shape = { kind: "string" };
const object = (fields: Record<string, Shape>): Shape => ({
  kind: "object",
  fields: new Map(Object.entries(fields)),
});
const shape = object({
  title: { ...TEXT, ensure: true },
  rows: { kind: "list", item: object({ n: { kind: "integer" }, note: TEXT }) },
  free: { kind: "any" },
});
const written = (format: keyof typeof FORMATS, value: any) =>
  writeReply(value, { shape, format: FORMATS[format], limits: DEFAULT_LIMITS, paths: [] });

const ROWS = '[{"n": 1, "note": "a: b"}]';
test.each([
  ["json", `{"title": "One\\ntwo", "rows": ${ROWS}}`],
  ["flat_markdown", `### title\nOne\ntwo\n\n### rows\n${ROWS}`],
  ["hybrid", `### title\nOne\ntwo\n\n### rows\n\`\`\`json\n${ROWS}\n\`\`\``],
  [
    "xml_field",
    `<output>\n<field name="title">One\ntwo</field>\n<field name="rows">${ROWS}</field>\n</output>`,
  ],
  [
    "yaml_literal",
    '<<<BEGIN YAML>>>\ntitle: |\n  One\n  two\nrows:\n  - n: 1\n    note: "a: b"\n<<<END YAML>>>',
  ],
] as const)("%s writes keys in the shape's order", (format, text) => {
  expect(written(format, { rows: [{ note: "a: b", n: 1 }], title: "One\ntwo" })).toEqual({ text });
});

describe.each(Object.keys(FORMATS) as (keyof typeof FORMATS)[])("%s", (format) => {
  test.each([["12"], ["true"], ["[1]"], [""], [12], [null], [{ a: [] }], ["words"]])(
    "writes the untyped %j",
    (free) => {
      expect(written(format, { title: "a", free }).problem).toBeUndefined();
    },
  );

  test("writes a null for an optional field", () => {
    expect(written(format, { title: "a", rows: [{ n: null, note: null }] }).text).toContain("null");
    expect(written(format, { title: "a", rows: null }).text).toContain("null");
  });

  test.each([
    [{ rows: [] }, "title: is missing"],
    [{ title: "a", rows: [{ n: "x" }] }, "rows[0].n: must be a whole number"],
    [{ title: "a", rows: [{ n: "1" }] }, "needs a repair"],
    [{ title: 5 }, /repair|reads back/],
    [{ title: "a", other: 1 }, /repair|reads back|not a field/],
  ])("says why %j is no reply", (value, problem) => {
    expect(written(format, value).problem).toMatch(problem);
  });
});
