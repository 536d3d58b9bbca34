// The report as a page, for a reviewer who would rather look.

import { banner } from "../../../../render/prompt-text.js";
import type { EvalReport, Measurement } from "../../../eval/types.js";
import { type Content, html, type Markup } from "../../html/markup.js";
import { notice, pageOf } from "../../html/page.js";
import { alone, sideBySide } from "../../html/side-by-side.js";
import { callsSentence, details, headline, warnings } from "../sentences.js";
import { type Cell, fieldTables, type Table, totalsTable } from "../tables.js";
import { caseList } from "./case-list.js";
import { type ChoiceField, choiceFields, confusionTable } from "./confusion.js";
import { largeFigures, plots, THIS_VERSION, VERDICT_TONES } from "./plots.js";
import { tableCard } from "./table-card.js";

const contentOf = (cell: Cell): Content =>
  typeof cell === "string" ? cell : html`<code>${cell.quoted}</code>`;

function tableOf({ title, head, rows, labels }: Table): Markup {
  const headings = head.map(
    (cell, column) =>
      html`<th scope="col" class="${column >= labels && "number"}">${contentOf(cell)}</th>`,
  );
  const body = rows.map((cells) => {
    const names = cells
      .slice(0, labels)
      .map((cell) => html`<th scope="row">${contentOf(cell)}</th>`);
    return html`<tr>${names}${cells.slice(labels).map((cell) => html`<td class="number">${contentOf(cell)}</td>`)}</tr>`;
  });
  return tableCard({ caption: title.map((cell) => [contentOf(cell), " "]), headings, body });
}

function tablesOf(report: EvalReport, choices: readonly ChoiceField[]): Markup {
  const tables = [...fieldTables(report), totalsTable(report)].map(tableOf);
  const confusion = choices.flatMap(confusionTable);
  return html`<div class="cards">${tables}</div>${confusion.length > 0 && html`<div class="cards">${confusion}</div>`}<p class="note">${callsSentence(report)}</p>`;
}

function requestText({ request, settings }: Measurement): string {
  const messages = request.map(({ role, content }) => `${banner(role)}\n${content}`);
  const hasSettings = Object.keys(settings).length > 0;
  const rest = hasSettings
    ? [`${banner("settings")}\n${JSON.stringify(settings, undefined, 2)}`]
    : [];
  return [...messages, ...rest].join("\n\n");
}

function requestsOf(report: EvalReport): Content {
  const { against } = report;
  const text = requestText(report);
  const note = (words: string): Markup =>
    html`<p class="note">As sent for the first case. ${words}</p>`;
  if (!against) return [note(""), alone(text)];
  const otherText = requestText(against);
  if (otherText === text) return [note("It is the same in both versions."), alone(text)];
  return [
    note(""),
    sideBySide({ name: against.prompt, text: otherText }, { name: THIS_VERSION, text }),
  ];
}

export function htmlReport(report: EvalReport): string {
  // The page escapes all that it is given.
  const quote = String;
  const choices = choiceFields(report);
  return pageOf({
    title: `Eval of ${report.prompt}`,
    headline: headline(report, quote),
    tone: VERDICT_TONES[report.against?.verdict ?? "unclear"],
    introduction: [
      largeFigures(report),
      html`<p>${details(report).join(" ")}</p>`,
      warnings(report, quote).map((sentence) => notice(sentence, "warning")),
    ],
    sections: [
      { title: "Scores", body: [plots(report), tablesOf(report, choices)] },
      { title: "Request", body: requestsOf(report) },
      { title: "Cases", body: caseList(report, choices) },
    ],
  });
}
