// Renders a report of many prompts as text, Markdown or HTML.
import type { Colors } from "../../../project/printable.js";
import type { SuiteReport } from "../../eval/suite/types.js";
import { renderSuiteMarkdown } from "./markdown.js";
import { renderSuitePage } from "./page.js";
import { renderSuiteText } from "./text.js";

/** `colors` applies to text only. */
export function renderSuiteReport(
  suite: SuiteReport,
  format: "text" | "markdown" | "html",
  colors: Colors,
): string {
  switch (format) {
    case "text":
      return renderSuiteText(suite, colors);
    case "markdown":
      return renderSuiteMarkdown(suite);
    case "html":
      return renderSuitePage(suite);
  }
}
