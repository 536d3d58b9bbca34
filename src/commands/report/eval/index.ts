// An evaluation's report in the forms that people read. Each is a function of the report's data alone.
import picocolors from "picocolors";
import type { Colors } from "../../../project/printable.js";
import type { EvalReport } from "../../eval/types.js";
import { htmlReport } from "./html/eval-page.js";
import { markdownReport } from "./markdown.js";
import { textReport } from "./text.js";

export { comparisonLine, verdictSentence } from "./sentences.js";

export type ReportFormat = "text" | "markdown" | "html";

export function formatReport(
  report: EvalReport,
  format: ReportFormat,
  colors: Colors = picocolors.createColors(false),
): string {
  if (format === "html") return htmlReport(report);
  return format === "markdown" ? markdownReport(report) : textReport(report, colors);
}
