// Renders the confusion tables, in which each row and each count is a link to its cases.
import { isRecord, type Json, type Scalar } from "../../../../core/json.js";
import { isJsonScalar } from "../../../../output/schema/keywords.js";
import { groupBy } from "../../../../project/collections.js";
import type { CaseResult, Confusion, EvalReport } from "../../../eval/types.js";
import { type FilterOption, viewLink } from "../../html/filtered-list.js";
import { type HtmlContent, html, type Markup } from "../../html/markup.js";
import { choiceNamer, getField } from "../cases.js";
import { formatCount } from "../numbers.js";
import { comparableRows } from "../sentences.js";
import { MOST_CHOICES_IN_MATRIX } from "../tables.js";
import { tableCard } from "./tables.js";

/** The name of the filter that the links set. */
export const CHOICE_FILTER = "choice";
const MOST_CHOICES_IN_HALF_WIDTH = 4;

/** An option of the choice filter, with the cases that it shows. A table cell counts them. */
export interface ChoiceOption extends FilterOption {
  readonly cases: readonly CaseResult[];
}

/** The cases that expect one choice: all of them, and grouped by the choice that they got. */
interface ChoiceRow {
  readonly expected: Scalar;
  readonly all: ChoiceOption;
  readonly byGot: ReadonlyMap<Scalar, ChoiceOption>;
}

/** A field whose value is one of several choices, with a row for each expected choice. */
export interface ChoiceField extends Pick<Confusion, "field" | "choices"> {
  readonly rows: readonly ChoiceRow[];
  nameOf(choice: Scalar): string;
}

/** The parts of an `$all_of`, or else the value itself. */
function partsOf(expected: Json | undefined): Json[] {
  if (expected === undefined) return [];
  const parts = getField(expected, "$all_of");
  return Array.isArray(parts) ? parts : [expected];
}

function choiceField(
  { field, choices }: Confusion,
  counted: readonly CaseResult[],
  prompt: string | undefined,
): ChoiceField {
  const scope = prompt === undefined ? [] : [prompt];
  const prefix = [...scope, field].map((name) => name && `${name}: `).join("");
  const nameOf = choiceNamer(choices);
  const valueIn = (value: Json): Json | undefined =>
    field === "" ? value : getField(value, field);
  const gotIn = ({ got }: CaseResult): Scalar => {
    const value = valueIn(got) ?? null;
    return isRecord(value) || Array.isArray(value) ? null : (value as Scalar);
  };
  const group = (
    cases: readonly CaseResult[],
    expected: Scalar,
    ...got: Scalar[]
  ): ChoiceOption => ({
    value: JSON.stringify([...scope, field, expected, ...got]),
    label: `${prefix}${nameOf(expected)} → ${got.map(nameOf)[0] ?? "anything"}`,
    cases,
  });
  const byExpected = groupBy(counted, ({ expected }) =>
    partsOf(expected).map(valueIn).flatMap(partsOf).find(isJsonScalar),
  );
  const rows = choices.flatMap((expected) => {
    const cases = byExpected.get(expected);
    if (!cases) return [];
    const byGot = [...groupBy(cases, gotIn)].map(
      ([got, some]) => [got, group(some, expected, got)] as const,
    );
    return [{ expected, all: group(cases, expected), byGot: new Map(byGot) }];
  });
  return { field, choices, rows, nameOf };
}

/** `prompt` keeps the options of several prompts apart, where they share a page. */
export function choiceFields(report: EvalReport, prompt?: string): ChoiceField[] {
  const counted = comparableRows(report);
  return report.confusion.map((confusion) => choiceField(confusion, counted, prompt));
}

export const choiceOptions = (fields: readonly ChoiceField[]): ChoiceOption[] =>
  fields.flatMap(({ rows }) => rows.flatMap(({ all, byGot }) => [all, ...byGot.values()]));

const linkTo = ({ value, label }: ChoiceOption, content: HtmlContent): Markup =>
  html`<a href="${viewLink(CHOICE_FILTER, value)}" title="${label}">${content}</a>`;

/** A long label such as `card_payment_fee` breaks at its underscores. */
function renderChoice(choice: Scalar, nameOf: ChoiceField["nameOf"]): HtmlContent {
  if (choice === null) return nameOf(choice);
  const words = nameOf(choice).split(/(?<=[_./])/);
  return html`<code>${words.map((word) => html`${word}<wbr>`)}</code>`;
}

function renderCaption(title: string, field: string, hint: string): Markup {
  const subject = field !== "" && html` for <code>${field}</code>`;
  return html`${title}${subject} <span class="note">In this version. ${hint}</span>`;
}

function matrix({ field, choices, rows, nameOf }: ChoiceField): Markup {
  const body = rows.map(({ expected, all, byGot }) => {
    const counts = choices.map((got) => {
      const group = byGot.get(got);
      if (!group) return html`<td class="number none">0</td>`;
      const link = linkTo(group, formatCount(group.cases.length));
      const tone = got === expected ? "good" : "bad";
      return html`<td class="number ${tone}" data-column="${nameOf(got)}">${link}</td>`;
    });
    const name = linkTo(all, renderChoice(expected, nameOf));
    return html`<tr><th scope="row">${name}</th>${counts}</tr>`;
  });
  const columns = choices.map(
    (choice) => html`<th scope="col" class="number">${renderChoice(choice, nameOf)}</th>`,
  );
  return tableCard({
    caption: renderCaption("Choices", field, "An expected choice or a count leads to its cases."),
    headings: [html`<th scope="col">Expected ↓ Got →</th>`, columns],
    body,
    kind: "matrix stacked",
    isWide: choices.length > MOST_CHOICES_IN_HALF_WIDTH,
  });
}

/** For a field with many choices: the pairs that were confused, the most frequent first. */
function mixUps({ field, rows, nameOf }: ChoiceField): Markup[] {
  const body = rows
    .flatMap(({ expected, byGot }) => [...byGot].map(([got, group]) => ({ expected, got, group })))
    .filter(({ expected, got }) => expected !== got)
    .sort((a, b) => b.group.cases.length - a.group.cases.length)
    .map(({ expected, got, group }) => {
      const names = [expected, got].map(
        (choice) => html`<th scope="row">${renderChoice(choice, nameOf)}</th>`,
      );
      const link = linkTo(group, formatCount(group.cases.length));
      return html`<tr>${names}<td class="number">${link}</td></tr>`;
    });
  const headings = [
    html`<th scope="col">Expected</th><th scope="col">Got</th>`,
    html`<th scope="col" class="number">Count</th>`,
  ];
  const caption = renderCaption("Mix-ups", field, "A row leads to its cases.");
  return body.length > 0 ? [tableCard({ caption, headings, body, kind: "mix-ups" })] : [];
}

export function confusionTable(field: ChoiceField): Markup[] {
  if (field.rows.length === 0) return [];
  return field.choices.length <= MOST_CHOICES_IN_MATRIX ? [matrix(field)] : mixUps(field);
}
