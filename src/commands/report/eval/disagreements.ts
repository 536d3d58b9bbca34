// The table of the labels that a judge decided otherwise than the person did.
import type { EvalReport } from "../../eval/types.js";
import { plainText } from "./cases.js";
import { formatCount } from "./numbers.js";
import type { Cell, ReportTable } from "./tables.js";

const HEAD = ["Label", "Criterion", "Input", "Value", "Labelled", "Judge", "Reason"];

function decisionName(pass: boolean | null): string {
  if (pass === null) return "no answer";
  return pass ? "pass" : "fail";
}

/** `shorten` is applied to each text of the labels and of the judge. */
export function disagreementTables(
  { judge }: EvalReport,
  shorten: (text: string) => string = String,
): ReportTable[] {
  if (!judge || judge.disagreements.length === 0) return [];
  const quoted = (text: string): Cell => ({ quoted: shorten(text) });
  const rows = judge.disagreements.map(({ id, criterion, input, value, expected, got, reason }) => [
    ...[String(id), criterion, plainText(input ?? ""), plainText(value)].map(quoted),
    decisionName(expected),
    decisionName(got),
    quoted(reason),
  ]);
  const title = `Labels that the judge disagrees with (${formatCount(rows.length)})`;
  return [{ title: [title], head: HEAD, rows, labelColumns: HEAD.length }];
}
