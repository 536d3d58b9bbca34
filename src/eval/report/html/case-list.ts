// Every case as a card, with filters by outcome, change and field.
import { filteredList, type ListItem } from "../../../review/html/filtered-list.js";
import { type Content, html, type Markup } from "../../../review/html/markup.js";
import { badge, type Tone } from "../../../review/html/page.js";
import type { CaseResult, EvalReport, Outcome } from "../../types.js";
import { type CasePair, casesByUrgency, fieldOf, missedFields, plainText, valueText } from "../cases.js";
import { clipped } from "../digest.js";
import { percent } from "../figures.js";
import { VERDICT_TONES } from "./plots.js";

const OUTCOME_TONES: Readonly<Record<Outcome, Tone>> = {
  passed: "good",
  wrong: "bad",
  unreadable: "warning",
  failed: "warning",
};
const LONGEST_IN_VIEW = 600;

function foldedIfLong(text: string): Content {
  if (text.length <= LONGEST_IN_VIEW) return text;
  return html`${clipped(text, LONGEST_IN_VIEW)}<details><summary>All of it</summary>${text}</details>`;
}

/** What one version gave for a field or, without one, as a whole. A miss has a sign beside its colour. */
function answerCell(result: CaseResult, field: string | undefined): Markup {
  if (result.error) return html`<td class="note">${result.outcome}</td>`;
  const score = field === undefined ? result.score : result.fields[field];
  const text = foldedIfLong(valueText(field === undefined ? result.got : fieldOf(result.got, field)));
  return score === 1 ? html`<td class="value">${text}</td>` : html`<td class="value bad">✗ ${text}</td>`;
}

function answersTable({ now, other }: CasePair, otherName: string): Markup {
  const fields = Object.keys(now.fields).length > 0 ? Object.keys(now.fields) : [undefined];
  const rows = fields.map((field) => {
    const expected = foldedIfLong(valueText(field === undefined ? now.expected : fieldOf(now.expected, field)));
    const answers = [answerCell(now, field), other && answerCell(other, field)];
    return html`<tr><th class="value">${field ?? "result"}</th><td class="value">${expected}</td>${answers}</tr>`;
  });
  const head = html`<tr><th>Field</th><th>Expected</th><th>Got</th>${other && html`<th>${otherName}</th>`}</tr>`;
  return html`<table class="answers"><thead>${head}</thead><tbody>${rows}</tbody></table>`;
}

/** What the table leaves out of a version's answer: a refused reply, or the fields that nothing was expected of. */
function remainderOf({ error, got, fields }: CaseResult): string | undefined {
  if (error) return error.reply;
  const isByField = Object.keys(fields).length > 0;
  const holdsMore = isByField && Object.keys(got ?? {}).some((key) => !Object.hasOwn(fields, key));
  return holdsMore ? JSON.stringify(got) : undefined;
}

function remarks({ now, other }: CasePair, otherName: string): Content {
  const versions = [{ name: "This version", result: now }, ...(other ? [{ name: otherName, result: other }] : [])];
  const errors = versions.map(
    ({ name, result: { error } }) => error && html`<p class="notice warning">${name}: ${error.message}</p>`,
  );
  const answers = versions.flatMap(({ name, result }) => {
    const text = remainderOf(result);
    return text === undefined ? [] : [html`<dt>${name}</dt><dd class="value">${text}</dd>`];
  });
  return [errors, answers.length > 0 && html`<details><summary>In full</summary><dl>${answers}</dl></details>`];
}

const scoreOf = ({ score }: CaseResult): string => (score === null ? "no score" : percent(score));

function cardOf(pair: CasePair, otherName: string): Markup {
  const { now, other, change } = pair;
  const badges = [badge(now.outcome, OUTCOME_TONES[now.outcome]), change && badge(change, VERDICT_TONES[change])];
  const score = other && change ? `${scoreOf(other)} → ${scoreOf(now)}` : scoreOf(now);
  return html`<div class="heading"><h3>${now.id}</h3>${badges}<span class="note">${score}</span></div>${[
    now.input !== undefined && html`<div class="input" dir="auto">${foldedIfLong(plainText(now.input))}</div>`,
    now.args !== undefined && html`<div class="value note">args: ${foldedIfLong(plainText(now.args))}</div>`,
    answersTable(pair, otherName),
    remarks(pair, otherName),
  ]}`;
}

/** A case's own texts, without JSON's escapes, so that a search finds them as they were written. */
function textsIn(value: unknown): string[] {
  if (value === undefined || value === null) return [];
  return typeof value === "object" ? Object.values(value).flatMap(textsIn) : [String(value)];
}

function itemOf(pair: CasePair, otherName: string): ListItem {
  const { now, other, change } = pair;
  const texts = textsIn([now.id, now.input, now.args, now.expected, now.got, now.error, other?.got, other?.error]);
  const isCompared = other !== undefined && other.score !== null && now.score !== null;
  return {
    markup: cardOf(pair, otherName),
    text: [...new Set(texts)].join("\n"),
    options: [[now.outcome], isCompared ? [change ?? "the same"] : [], missedFields(now)],
  };
}

export function caseList(report: EvalReport): Markup {
  const items = casesByUrgency(report).map((pair) => itemOf(pair, report.against?.prompt ?? ""));
  return filteredList(items, [
    { label: "Outcome", options: Object.keys(OUTCOME_TONES) },
    { label: "Change", options: ["worse", "better", "the same"] },
    { label: "Wrong field", options: Object.keys(report.fields) },
  ]);
}
