// Lays out the report's tables of figures, each in a card.
import { type HtmlContent, html, type Markup } from "../../html/markup.js";
import type { Cell, ReportTable } from "../tables.js";

/** A table with this many columns does not fit on a phone. */
const MANY_COLUMNS = 5;

interface TableCard {
  readonly caption: HtmlContent;
  readonly headings: HtmlContent;
  readonly body: HtmlContent;
  /** The table's CSS classes. */
  readonly kind?: string;
  /** Whether the table needs the whole width of the page. */
  readonly isWide?: boolean;
}

/** A table in its frame. The frame may scroll, so the keyboard must be able to reach it. */
export function tableCard({ caption, headings, body, kind, isWide }: TableCard): Markup {
  const head = html`<caption>${caption}</caption><thead><tr>${headings}</tr></thead>`;
  const table = html`<table class="${kind}">${head}<tbody>${body}</tbody></table>`;
  return html`<div class="table ${isWide && "wide"}" tabindex="0">${table}</div>`;
}

const renderCell = (cell: Cell): HtmlContent =>
  typeof cell === "string" ? cell : html`<code>${cell.quoted}</code>`;

export function renderTable({ title, head, rows, labelColumns: labels }: ReportTable): Markup {
  const headings = head.map(
    (cell, column) =>
      html`<th scope="col" class="${column >= labels && "number"}">${renderCell(cell)}</th>`,
  );
  const bodyCell = (cell: Cell, column: number): Markup =>
    column < labels
      ? html`<th scope="row">${renderCell(cell)}</th>`
      : html`<td class="number">${renderCell(cell)}</td>`;
  return tableCard({
    caption: title.map((cell) => [renderCell(cell), " "]),
    headings,
    kind: head.length >= MANY_COLUMNS ? "many-columns" : undefined,
    body: rows.map((cells) => html`<tr>${cells.map(bodyCell)}</tr>`),
  });
}
