// Renders a case that has criteria: each version's answer as prose, and under it each check.
import { childPath, isRecord, type Json } from "../../../../core/json.js";
import { HAS_EXPECTED_ITEMS } from "../../../eval/score/expectation.js";
import type { CaseResult } from "../../../eval/types.js";
import { type HtmlContent, html, type Markup } from "../../html/markup.js";
import { foldAfter, showReadably } from "../../html/text.js";
import { formatValue, getField } from "../cases.js";
import { type ComparedCheck, comparedChecks, type Finding } from "../findings.js";
import { answersTable, untypedExpectation, type VersionResult } from "./answers.js";

const LONGEST_IN_VIEW = 1200;

/** A row's cell for one version. */
interface Cell {
  readonly kind: string;
  readonly content: HtmlContent;
}

function renderRow(
  name: HtmlContent,
  cells: readonly Cell[],
  sides: readonly VersionResult[],
): Markup {
  const columns = cells.map(
    ({ kind, content }, place) =>
      html`<td class="${kind}" data-column="${sides[place]?.name}">${content}</td>`,
  );
  return html`<tr><th scope="row">${name}</th>${columns}</tr>`;
}

const note = (content: string): Cell => ({ kind: "note", content });

function valueCell({ got, error, outcome }: CaseResult, field?: string): Cell {
  if (got === null && error) return note(outcome);
  const value = field === undefined ? got : getField(got, field);
  if (value === null || value === undefined) return note("none");
  if (typeof value === "string" && value.trim() !== "")
    return { kind: "prose", content: foldAfter(value.trim(), LONGEST_IN_VIEW) };
  return { kind: "value", content: foldAfter(formatValue(value), LONGEST_IN_VIEW) };
}

function callsCell({ toolCalls = [], error, outcome }: CaseResult): Cell {
  if (toolCalls.length === 0) return note(error ? outcome : "none");
  const lines = toolCalls.map(({ name, input }) => {
    const call = foldAfter(`${name}(${formatValue(input)})`, LONGEST_IN_VIEW);
    return html`<div class="item">${call}</div>`;
  });
  return { kind: "value", content: lines };
}

function findingCell(finding: Finding | undefined): Cell {
  if (!finding) return note("not checked");
  const { passed, reason = passed ? "Passed." : "Failed." } = finding;
  return {
    kind: passed ? "reason met" : "reason bad",
    content: foldAfter(reason, LONGEST_IN_VIEW),
  };
}

const isWithin = ({ field }: ComparedCheck, name: string): boolean => {
  const path = childPath("", name);
  return field === path || field.startsWith(`${path}.`) || field.startsWith(`${path}[`);
};

/** Whether the table of expected values can show this one: it is plain, or a list or an object. */
function isComparable(expected: Json | undefined): boolean {
  if (expected === undefined) return false;
  if (typeof expected !== "object" || expected === null) return true;
  const { items, fields, judged = [] } = untypedExpectation(expected) ?? {};
  return (items !== undefined || fields !== undefined) && judged.length === 0;
}

/** The result with these fields alone. */
function withFields(result: CaseResult, names: readonly string[]): CaseResult {
  const pick = <T>(values: Readonly<Record<string, T>>): Record<string, T> =>
    Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
  const { got, fields } = result;
  return { ...result, fields: pick(fields), got: isRecord(got) ? pick(got) : got };
}

/** Plain fields keep the table that compares them with what was expected. */
export function checksTables(sides: readonly VersionResult[]): HtmlContent {
  const results = sides.map(({ result }) => result);
  const expected = results.at(-1)?.expected ?? null;
  const scored = [...new Set(results.flatMap(({ fields }) => Object.keys(fields)))];
  const compared = scored.filter((name) => isComparable(getField(expected, name)));
  const comparesWhole = scored.length === 0 && expected !== null && isComparable(expected);
  const keys = results.flatMap(({ got }) => (isRecord(got) ? Object.keys(got) : []));
  const others = [...new Set([...scored, ...keys])].filter((name) => !compared.includes(name));

  const rows: Markup[] = [];
  const addRow = (name: HtmlContent, cells: readonly Cell[]): void =>
    void rows.push(renderRow(name, cells, sides));
  if (results.some(({ toolCalls }) => toolCalls)) addRow("Tool calls", results.map(callsCell));
  for (const name of comparesWhole ? [] : others)
    addRow(
      html`<code>${name}</code>`,
      results.map((result) => valueCell(result, name)),
    );
  if (!comparesWhole && results.some(({ got }) => got !== null && !isRecord(got)))
    addRow(
      "Reply",
      results.map((result) => valueCell(result)),
    );
  for (const check of comparedChecks(results)) {
    // The table above marks wrong values, and a list's missing and extra items.
    const isMarked = check.criterion === undefined || check.criterion === HAS_EXPECTED_ITEMS;
    const isShownAbove =
      isMarked && (comparesWhole || compared.some((name) => isWithin(check, name)));
    if (!isShownAbove) addRow(showReadably(check.label), check.findings.map(findingCell));
  }

  const comparedSides = sides.map((side) => ({
    ...side,
    result: withFields(side.result, compared),
  }));
  const head = html`<thead><tr><td></td>${sides.map(({ name }) => html`<th>${name}</th>`)}</tr></thead>`;
  return [
    comparesWhole && answersTable(sides),
    compared.length > 0 && answersTable(comparedSides),
    rows.length > 0 &&
      html`<table class="answers checks stacked">${head}<tbody>${rows}</tbody></table>`,
  ];
}
