// Renders an eval's report as an HTML page: the scores, the first request, and every case.

import { banner } from "../../../../render/prompt-text.js";
import type { EvalReport, Measurement } from "../../../eval/types.js";
import { type HtmlContent, html, type Markup } from "../../html/markup.js";
import { notice, renderPage } from "../../html/page.js";
import { sideBySide, singleText } from "../../html/side-by-side.js";
import { disagreementTables } from "../disagreements.js";
import { choiceTables, criterionTables } from "../score-tables.js";
import {
  callsSentence,
  detailSentences,
  headline,
  THIS_VERSION,
  warningSentences,
} from "../sentences.js";
import { fieldTables, totalsTable } from "../tables.js";
import { caseList } from "./case-list.js";
import { type ChoiceField, choiceFields, confusionTable } from "./confusion.js";
import { largeFigures, plots, VERDICT_TONES } from "./plots.js";
import { renderTable } from "./tables.js";

const cards = (tables: readonly Markup[]): Markup => html`<div class="cards">${tables}</div>`;

export function scoreSection(report: EvalReport, choices: readonly ChoiceField[]): HtmlContent {
  const confusion = [...choices.flatMap(confusionTable), ...choiceTables(report).map(renderTable)];
  const criteria = criterionTables(report).map(renderTable);
  return [
    plots(report),
    criteria.length > 0 && html`<div class="cards criteria">${criteria}</div>`,
    cards([...fieldTables(report), totalsTable(report)].map(renderTable)),
    confusion.length > 0 && cards(confusion),
    disagreementTables(report).map((table) => cards([renderTable(table)])),
    html`<p class="note">${callsSentence(report)}</p>`,
  ];
}

function requestText({ request, settings }: Measurement): string {
  const blocks = request.map(({ role, content }) => `${banner(role)}\n${content}`);
  if (Object.keys(settings).length > 0)
    blocks.push(`${banner("settings")}\n${JSON.stringify(settings, undefined, 2)}`);
  return blocks.join("\n\n");
}

/** The first case's request, beside the other version's where the two differ. */
export function requestSection(report: EvalReport): HtmlContent {
  const { against } = report;
  const text = requestText(report);
  const note = (words: string): Markup =>
    html`<p class="note">As sent for the first case. ${words}</p>`;
  if (!against) return [note(""), singleText(text)];
  const otherText = requestText(against);
  if (otherText === text) return [note("It is the same in both versions."), singleText(text)];
  return [
    note(""),
    sideBySide({ name: against.prompt, text: otherText }, { name: THIS_VERSION, text }),
  ];
}

/** The figures and warnings under the headline. */
export function introduction(report: EvalReport): HtmlContent {
  return [
    largeFigures(report),
    html`<p>${detailSentences(report).join(" ")}</p>`,
    warningSentences(report, String).map((sentence) => notice(sentence, "warning")),
  ];
}

/** `refusal` replaces the headline, where `tune` measured a version but refused to write it. */
export function renderEvalPage(report: EvalReport, refusal?: string): string {
  // The page escapes all text itself, so the sentences need no quoting.
  const quote = String;
  const choices = choiceFields(report);
  return renderPage({
    title: `Eval of ${report.prompt}`,
    headline: refusal ?? headline(report, quote),
    tone: refusal === undefined ? VERDICT_TONES[report.against?.verdict ?? "unclear"] : "bad",
    introduction: introduction(report),
    sections: [
      { title: "Scores", body: scoreSection(report, choices) },
      { title: "Request", body: requestSection(report) },
      { title: "Cases", body: caseList(report, choices) },
    ],
  });
}
