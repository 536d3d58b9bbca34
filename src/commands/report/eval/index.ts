// Renders an eval's report as text, Markdown or HTML. Each depends on the report's data alone.
import picocolors from "picocolors";
import { fail } from "../../../core/errors.js";
import { excerpt } from "../../../core/json.js";
import type { Colors } from "../../../project/printable.js";
import type { EvalReport } from "../../eval/types.js";
import { renderEvalPage } from "./html/eval-page.js";
import { renderEvalMarkdown } from "./markdown.js";
import { renderEvalText } from "./text.js";

type ReportFormat = "text" | "markdown" | "html";

/**
 * Renders a report for people to read, as `slotwise eval` does. It may come from `evaluate()` or
 * from stored JSON.
 *
 * @example
 * await writeFile("report.html", renderReport(await evaluate(route, cases), "html"));
 */
export function renderReport(report: EvalReport, format: ReportFormat): string;
/** @internal `colors` applies to text only. */
export function renderReport(report: EvalReport, format: ReportFormat, colors?: Colors): string;
export function renderReport(
  report: EvalReport,
  format: ReportFormat,
  colors: Colors = picocolors.createColors(false),
): string {
  if (report?.v !== 1 || !Array.isArray(report.rows))
    fail(
      "invalid-value",
      "renderReport() was not given a version 1 report.",
      "Pass what evaluate() resolves to, or the parsed JSON of one prompt's report.",
    );
  switch (format) {
    case "text":
      return renderEvalText(report, colors);
    case "markdown":
      return renderEvalMarkdown(report);
    case "html":
      return renderEvalPage(report);
    default:
      return fail(
        "invalid-value",
        `${excerpt(format)} is not a format of a report.`,
        'Pass "text", "markdown" or "html". For JSON, use JSON.stringify().',
      );
  }
}
