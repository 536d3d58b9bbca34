// The report as a page, for a reviewer who would rather look.

import { banner } from "../../../render/prompt-text.js";
import { type Content, html, type Markup } from "../../../review/html/markup.js";
import { pageOf } from "../../../review/html/page.js";
import { alone, sideBySide } from "../../../review/html/side-by-side.js";
import type { EvalReport, Measurement } from "../../types.js";
import { callsSentence, details, headline, warnings } from "../sentences.js";
import { type Cell, confusionTables, fieldTables, type Table, totalsTable } from "../tables.js";
import { caseList } from "./case-list.js";
import { plots, VERDICT_TONES } from "./plots.js";

const contentOf = (cell: Cell): Content => (typeof cell === "string" ? cell : html`<code>${cell.quoted}</code>`);

function tableOf({ title, head, rows, labels, isMatrix }: Table): Markup {
  const toneOf = (cells: readonly Cell[], column: number): string => {
    if (!isMatrix || cells[column] === "0") return "";
    return head[column] === cells[0] ? "good" : "bad";
  };
  const headings = head.map(
    (cell, column) => html`<th scope="col" class="${column >= labels && "number"}">${contentOf(cell)}</th>`,
  );
  const body = rows.map((cells) => {
    const names = cells.slice(0, labels).map((cell) => html`<th scope="row">${contentOf(cell)}</th>`);
    const figures = cells.map(
      (cell, column) => column >= labels && html`<td class="number ${toneOf(cells, column)}">${contentOf(cell)}</td>`,
    );
    return html`<tr>${names}${figures}</tr>`;
  });
  const caption = html`<caption>${title.map((cell) => [contentOf(cell), " "])}</caption>`;
  // It may scroll, so the keyboard must be able to reach it.
  return html`<div class="table" tabindex="0"><table>${caption}<thead><tr>${headings}</tr></thead><tbody>${body}</tbody></table></div>`;
}

function tablesOf(report: EvalReport): Markup {
  const byField = [...fieldTables(report), ...confusionTables(report)].map(tableOf);
  const stack = byField.length > 0 && html`<div class="stack">${byField}</div>`;
  return html`<div class="cards">${stack}${tableOf(totalsTable(report))}</div><p class="note">${callsSentence(report)}</p>`;
}

function requestText({ request, settings }: Measurement): string {
  const messages = request.map(({ role, content }) => `${banner(role)}\n${content}`);
  const hasSettings = Object.keys(settings).length > 0;
  const rest = hasSettings ? [`${banner("settings")}\n${JSON.stringify(settings, undefined, 2)}`] : [];
  return [...messages, ...rest].join("\n\n");
}

function requestsOf(report: EvalReport): Content {
  const { against } = report;
  const text = requestText(report);
  const note = (words: string): Markup => html`<p class="note">As sent for the first case. ${words}</p>`;
  if (!against) return [note(""), alone(text)];
  const otherText = requestText(against);
  if (otherText === text) return [note("It is the same in both versions."), alone(text)];
  return [note(""), sideBySide({ name: against.prompt, text: otherText }, { name: "This version", text })];
}

export function htmlReport(report: EvalReport): string {
  // The page escapes all that it is given.
  const quote = String;
  return pageOf({
    title: `Eval of ${report.prompt}`,
    headline: headline(report, quote),
    tone: VERDICT_TONES[report.against?.verdict ?? "unclear"],
    introduction: [
      html`<p>${details(report).join(" ")}</p>`,
      warnings(report, quote).map((sentence) => html`<p class="notice warning">${sentence}</p>`),
    ],
    sections: [
      { title: "Scores", body: [plots(report), tablesOf(report)] },
      { title: "Request", body: requestsOf(report) },
      { title: "Cases", body: caseList(report) },
    ],
  });
}
