// Renders an eval's report as text, Markdown or HTML. Each depends on the report's data alone.
import picocolors from "picocolors";
import type { Colors } from "../../../project/printable.js";
import type { EvalReport } from "../../eval/types.js";
import { renderEvalPage } from "./html/eval-page.js";
import { renderEvalMarkdown } from "./markdown.js";
import { renderEvalText } from "./text.js";

/** Renders a report for people to read. `colors` applies to text only, and is off by default. */
export function renderReport(
  report: EvalReport,
  format: "text" | "markdown" | "html",
  colors: Colors = picocolors.createColors(false),
): string {
  switch (format) {
    case "text":
      return renderEvalText(report, colors);
    case "markdown":
      return renderEvalMarkdown(report);
    case "html":
      return renderEvalPage(report);
  }
}
