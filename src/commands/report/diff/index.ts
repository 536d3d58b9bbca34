// Renders a diff's report in each format.
import type { Colors } from "../../../project/printable.js";
import type { DiffReport } from "../../diff/change.js";
import { renderDiffMarkdown } from "./markdown.js";
import { renderDiffPage } from "./page.js";
import { renderDiffText } from "./text.js";

export { diffSummary } from "./summary.js";

/** Text and Markdown are empty where nothing differs, so that a clean tree makes no comment. */
export function renderDiffReport(
  report: DiffReport,
  format: "text" | "markdown" | "html",
  colors: Colors,
): string {
  const { changes, broken, errors } = report;
  switch (format) {
    case "text":
      return changes.length + broken.length > 0 ? renderDiffText(report, colors) : "";
    case "markdown":
      return changes.length + errors.length > 0 ? renderDiffMarkdown(report) : "";
    case "html":
      return renderDiffPage(report);
  }
}

/** The data of the JSON format. It has the hunks, but not the whole texts. */
export function diffJson(report: DiffReport): object {
  const changes = report.changes.map((change) => ({
    ...change,
    requests: change.requests.map(({ text: _text, ...request }) => request),
    definitions: change.definitions.map(({ text: _text, ...definition }) => definition),
  }));
  return { ...report, changes };
}
