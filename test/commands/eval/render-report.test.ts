// `renderReport()`: prose, reasons and criteria in each format.
import { readFileSync } from "node:fs";
import { createAgent } from "slotwise";
import { evaluate, renderReport } from "slotwise/eval";
import { describe, expect, test } from "vitest";
import { modelOf } from "./support.js";

const answering = (reply: string) => createAgent({ model: modelOf(() => reply) }).instruct("Say.");
const CASES = [{ id: "tower", input: "How tall?", expect: { $not: { $contains: "[1]" } } }];
const compare = (before: string, now: string) =>
  evaluate(answering(now), CASES, { against: answering(before) });

describe.each(["text", "markdown", "html"] as const)("as %s", (format) => {
  test("a report has each criterion, each reason and both replies", async () => {
    const text = renderReport(await compare("Quite tall.", "Tall[1].\nVery tall."), format);
    for (const part of ["Criteria", "does not contain", "Found in", "Quite tall.", "Very tall."])
      expect(text).toContain(part);
  });

  test("it has the reason that score() gave", async () => {
    const score = () => ({ score: 0, reason: "Too curt." });
    const report = await evaluate(answering("No."), [{ input: "q" }], { score });
    expect(renderReport(report, format)).toContain("Too curt.");
  });

  test("a stored report of version 1 renders, with precision and recall", () => {
    const stored = readFileSync(new URL("samples/report-v1.json", import.meta.url), "utf8");
    expect(renderReport(JSON.parse(stored), format)).toContain("Precision and recall");
  });
});

test("a terminal gets wrapped prose, with no control characters", async () => {
  const report = await compare("Tall.", `${"It is tall. ".repeat(7)}\n\n\u001b[2JSee [1]`);
  expect(renderReport(report, "text")).toContain(`
  against       Tall.
  This version  It is tall. It is tall. It is tall. It is tall. It is tall. It is tall.
                It is tall.

                \\u001b[2JSee [1]
                ✗ does not contain "[1]"
`);
});

test("Markdown has the versions side by side, and a reply stays code", async () => {
  const report = await compare("Tall.", "@you [1]\na | b");
  expect(renderReport(report, "markdown")).toContain(
    "| `Tall.` | `@you [1]`<br><code>a &#124; b</code> |\n| ✓ ",
  );
});

test("long replies leave room for the scores in a comment", async () => {
  const cases = Array.from({ length: 10 }, (_, id) => ({ ...CASES[0], id }));
  const report = await evaluate(answering("[1] |.|".repeat(400)), cases);
  const comment = renderReport(report, "markdown");
  expect([comment.length < 30_000, comment.includes("### Totals")]).toEqual([true, true]);
});

test.each(["text", "markdown", "html"] as const)(
  "a report of many renders as %s",
  async (format) => {
    const prompts = [await compare("a", "b"), await compare("b", "a")];
    const stored = JSON.stringify({
      v: 1,
      prompts,
      skipped: [{ prompt: "c", reason: "no cases" }],
    });
    expect(renderReport(JSON.parse(stored), format)).toMatch(/2 prompts evaluated: .* 1 skipped/);
  },
);

test("a report of many says what is known of the cost, where one model has no price", async () => {
  const report = await compare("a", "b");
  const paid = { ...report, calls: { made: 3, cached: 0 }, spent: 0.5 };
  const text = renderReport({ v: 1, prompts: [paid, report], skipped: [] }, "text");
  expect(text).toContain("The cost is known for 3 requests to the model: 0.50.");
});

test("an unknown format, or something that is no report, is an error", async () => {
  const report = await compare("a", "b");
  expect(() => renderReport(report, "pdf" as never)).toThrow('"pdf" is not a format');
  expect(() => renderReport({} as never, "text")).toThrow("version 1 report");
});
