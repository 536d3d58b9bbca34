// Renders a report of many prompts as one HTML page: the summary, each prompt, and all cases.
import type { SuiteReport } from "../../eval/suite/types.js";
import type { EvalReport } from "../../eval/types.js";
import { caseFilters, caseItems } from "../eval/html/case-list.js";
import { type ChoiceField, choiceFields } from "../eval/html/confusion.js";
import { introduction, requestSection, scoreSection } from "../eval/html/eval-page.js";
import { VERDICT_TONES } from "../eval/html/plots.js";
import { renderTable } from "../eval/html/tables.js";
import { headline } from "../eval/sentences.js";
import { filteredList, type ListItem, viewLink } from "../html/filtered-list.js";
import { type HtmlContent, html } from "../html/markup.js";
import { badge, notice, renderPage } from "../html/page.js";
import {
  correctionSentences,
  errorTable,
  overallVerdict,
  promptsByUrgency,
  promptsToDetail,
  skippedSentences,
  suiteCallsSentence,
  suiteHeadline,
  suiteWarnings,
  summaryTable,
} from "./summary.js";

const PROMPT_FILTER = "prompt";

interface PromptView {
  readonly report: EvalReport;
  readonly choices: readonly ChoiceField[];
}

function summarySection(suite: SuiteReport): HtmlContent {
  // The section already has the title "Summary".
  const scores = { ...summaryTable(suite), title: ["Scores"] };
  const tables = [scores, errorTable(suite)].filter(({ rows }) => rows.length > 0);
  return [
    tables.map((table) => html`<div class="cards">${renderTable(table)}</div>`),
    suiteWarnings(suite.prompts, String).map((sentence) => notice(sentence, "warning")),
    html`<p class="note">${suiteCallsSentence(suite)}</p>`,
  ];
}

/** What a prompt's own page shows, in a fold. Its cases are in the page's one list. */
function promptFold({ report, choices }: PromptView, isOpen: boolean): HtmlContent {
  const { prompt, against } = report;
  const verdict = against && badge(against.verdict, VERDICT_TONES[against.verdict]);
  return html`<details class="prompt" ${isOpen && "open"}>
<summary><h3>${prompt}</h3> ${verdict}</summary>
<p><b>${headline(report, String)}</b> <a href="${viewLink(PROMPT_FILTER, prompt)}">Its cases</a></p>
${introduction(report)}${scoreSection(report, choices)}${requestSection(report)}
</details>`;
}

function caseSection(views: readonly PromptView[]): HtmlContent {
  const items = views.flatMap(({ report, choices }) =>
    caseItems(report, choices).map(
      ({ markup, options }): ListItem => ({
        markup: html`<p class="note">${report.prompt}</p>${markup}`,
        options: { ...options, [PROMPT_FILTER]: [report.prompt] },
      }),
    ),
  );
  const reports = views.map(({ report }) => report);
  return filteredList("case", items, [
    { name: PROMPT_FILTER, label: "Prompt", options: reports.map(({ prompt }) => prompt) },
    ...caseFilters(
      reports,
      views.flatMap(({ choices }) => choices),
    ),
  ]);
}

export function renderSuitePage(suite: SuiteReport): string {
  const views = promptsByUrgency(suite).map((report) => ({
    report,
    choices: choiceFields(report, report.prompt),
  }));
  const detailed = promptsToDetail(suite);
  const folds = views.map((view) => promptFold(view, detailed.includes(view.report)));
  const skipped = skippedSentences(suite, String, Infinity).map((one) => html`<p>${one}</p>`);
  const sections = [
    { title: "Summary", body: summarySection(suite) },
    views.length > 0 && { title: "Prompts", body: folds },
    views.length > 0 && { title: "Cases", body: caseSection(views) },
    skipped.length > 0 && { title: "Skipped", body: skipped },
  ];
  return renderPage({
    title: "Eval",
    headline: suiteHeadline(suite),
    tone: VERDICT_TONES[overallVerdict(suite)],
    introduction: html`<p>${correctionSentences(suite).join(" ")}</p>`,
    sections: sections.filter((section) => section !== false),
  });
}
