// Renders an eval's report as text, Markdown or HTML. Each depends on the report's data alone.
import picocolors from "picocolors";
import type { Colors } from "../../../project/printable.js";
import type { EvalReport } from "../../eval/types.js";
import { htmlReport } from "./html/eval-page.js";
import { markdownReport } from "./markdown.js";
import { textReport } from "./text.js";

export { comparisonLine, verdictSentence } from "./sentences.js";

/** Renders a report for people to read. `colors` applies to text only, and is off by default. */
export function formatReport(
  report: EvalReport,
  format: "text" | "markdown" | "html",
  colors: Colors = picocolors.createColors(false),
): string {
  switch (format) {
    case "text":
      return textReport(report, colors);
    case "markdown":
      return markdownReport(report);
    case "html":
      return htmlReport(report);
  }
}
