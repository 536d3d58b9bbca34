// Renders a case's table: a row for each field, with the expected value and each version's answer.
import { childPath, isRecord, type Json } from "../../../../core/json.js";
import { ANY } from "../../../../output/shape/shape.js";
import { groupBy } from "../../../../project/collections.js";
import { type Expectation, ExpectationError, NO_EVIDENCE } from "../../../eval/score/common.js";
import { compileExpectation } from "../../../eval/score/expectation.js";
import type { CaseResult } from "../../../eval/types.js";
import { type HtmlContent, html, type Markup } from "../../html/markup.js";
import { getField } from "../cases.js";
import { renderComparedLists } from "./lists.js";
import {
  renderComparedValues,
  renderValueAlone,
  type ScoredValue,
  showForValues,
} from "./values.js";

/** How one version did on a case. */
export interface VersionResult {
  readonly name: string;
  readonly result: CaseResult;
}

interface Row {
  /** The path to the field. It is empty for the whole result. */
  readonly keys: readonly string[];
  readonly expected: Json | undefined;
  readonly expectation: Expectation | undefined;
  /** One for each version that has data. */
  readonly answers: readonly ScoredValue[];
}

/**
 * A report has the score of each field, but not of a field's parts, so these are scored again
 * without the shape. With a user's own scorer, an expected value may be no expectation at all.
 */
export function untypedExpectation(expected: Json | undefined): Expectation | undefined {
  if (typeof expected !== "object") return undefined;
  try {
    return compileExpectation(ANY, expected, { path: "" });
  } catch (error) {
    if (error instanceof ExpectationError) return undefined;
    throw error;
  }
}

/** Splits a wrong object's row into one for each field, if the fields show why it is wrong. */
function splitByField(row: Row): Row[] {
  const { keys, expectation, answers } = row;
  if (!expectation?.fields?.size || answers.every(({ isRight }) => isRight)) return [row];
  const isExplained = ({ got, isRight }: ScoredValue): boolean =>
    isRight || (isRecord(got) && expectation.score(got, NO_EVIDENCE) < 1);
  if (!answers.every(isExplained)) return [row];
  return [...expectation.fields].flatMap(([name, field]) => {
    const parts = answers.map(({ got, isRight }) => {
      const part = getField(got ?? null, name);
      return { got: part, isRight: isRight || field.score(part, NO_EVIDENCE) === 1 };
    });
    return splitByField({
      keys: [...keys, name],
      expected: field.value,
      expectation: field,
      answers: parts,
    });
  });
}

function buildRows(results: readonly CaseResult[]): Row[] {
  const all = results.at(-1)?.expected ?? null;
  const answered = results.filter(({ error }) => !error);
  const rowOf = (keys: string[], expected: Json | undefined, answers: ScoredValue[]): Row[] =>
    splitByField({ keys, expected, expectation: untypedExpectation(expected), answers });
  const names = new Set(results.flatMap(({ fields }) => Object.keys(fields)));
  if (names.size === 0) {
    const answers = answered.map(({ got, score }) => ({ got, isRight: score === 1 }));
    return rowOf([], all, answers);
  }
  return [...names].flatMap((name) => {
    const answers = answered.map(({ got, fields }) => ({
      got: getField(got, name),
      isRight: fields[name] === 1,
    }));
    return rowOf([name], getField(all, name), answers);
  });
}

function renderCells({ expected, expectation, answers }: Row): HtmlContent[] {
  const show = showForValues([expected, ...answers.map(({ got }) => got)]);
  if (expectation?.items) return renderComparedLists(expectation.items, answers, show);
  return renderComparedValues(expected, answers, expectation?.isLiteral ?? true, show);
}

const pathOf = (keys: readonly string[]): string => keys.reduce(childPath, "");

/** What an answer holds beyond the rows, such as a field that nothing was expected of. */
function otherFields(got: Json, keys: readonly string[], rows: readonly Row[]): Markup[] {
  if (rows.some((row) => row.keys.length === keys.length)) return [];
  if (rows.length === 0)
    return [html`<div class="value">${pathOf(keys)}: ${renderValueAlone(got)}</div>`];
  const rowsByKey = groupBy(rows, (row) => row.keys[keys.length]);
  return Object.entries(isRecord(got) ? got : {}).flatMap(([key, value]) =>
    otherFields(value, [...keys, key], rowsByKey.get(key) ?? []),
  );
}

function otherFieldsFold(sides: readonly VersionResult[], rows: readonly Row[]): HtmlContent {
  const entries = sides.flatMap(({ name, result }) => {
    const lines = otherFields(result.got, [], rows);
    return lines.length > 0 ? [html`<dt class="legend">${name}</dt><dd>${lines}</dd>`] : [];
  });
  return (
    entries.length > 0 &&
    html`<details><summary>Other fields</summary><dl>${entries}</dl></details>`
  );
}

/** CSS marks a wrong answer with a sign too. On a phone, a cell shows its `data-column`. */
function tableRow(row: Row, sides: readonly VersionResult[]): Markup {
  const [expected, ...contents] = renderCells(row);
  const answered = sides.filter(({ result }) => !result.error);
  const cells = sides.map((side) => {
    const place = answered.indexOf(side);
    if (place < 0)
      return html`<td class="note" data-column="${side.name}">${side.result.outcome}</td>`;
    const kind = row.answers[place]?.isRight ? "value" : "value bad";
    return html`<td class="${kind}" data-column="${side.name}">${contents[place]}</td>`;
  });
  const name = row.keys.length > 0 ? pathOf(row.keys) : "result";
  const expectedCell = html`<td class="value expected" data-column="Expected">${expected}</td>`;
  return html`<tr><th scope="row" class="value">${name}</th>${expectedCell}${cells}</tr>`;
}

export function answersTable(sides: readonly VersionResult[]): Markup {
  const rows = buildRows(sides.map(({ result }) => result));
  const names = ["Field", "Expected", ...sides.map(({ name }) => name)];
  const head = html`<thead><tr>${names.map((name) => html`<th>${name}</th>`)}</tr></thead>`;
  const body = html`<tbody>${rows.map((row) => tableRow(row, sides))}</tbody>`;
  return html`<table class="answers stacked">${head}${body}</table>${otherFieldsFold(sides, rows)}`;
}
