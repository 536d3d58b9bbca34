// Renders a list with filters and a search. The items are embedded as JSON, and the browser lays
// out one page of them at a time.
import { visibleExceptJoiners } from "../joiners.js";
import { LIST_SCRIPT, PAGE_SIZE } from "./list-script.js";
import { html, type Markup, Packer, rawHtml } from "./markup.js";

export interface ListItem {
  readonly markup: Markup;
  /** By a filter's name, the values of the options that show this item. */
  readonly options: Readonly<Record<string, readonly string[]>>;
}

export interface FilterOption {
  readonly value: string;
  readonly label: string;
}

export interface Filter {
  /** Its key in the URL's fragment. */
  readonly name: string;
  readonly label: string;
  /** A string is both value and label. An option that no item has is left out. */
  readonly options: readonly (string | FilterOption)[];
}

/** The address of the view that one option of a filter gives. */
export const viewLink = (filter: string, value: string): string =>
  `#${new URLSearchParams({ [filter]: visibleExceptJoiners(value) })}`;

function renderSelect({ name, label, options }: Filter, used: ReadonlySet<string>): Markup {
  const choices = options
    .map((option) => (typeof option === "string" ? { value: option, label: option } : option))
    .filter(({ value }) => used.has(value))
    .map(({ value, label }) => html`<option value="${value}">${label}</option>`);
  const all = html`<option value="">any</option>${choices}`;
  const id = `filter-${name}`;
  const select = html`<select id="${id}" name="${name}" autocomplete="off">${all}</select>`;
  return html`<div><label for="${id}">${label}</label>${select}</div>`;
}

/** An entry can take the focus, which moves to the first new one after "Show more". */
const renderEntry = (markup: Markup): Markup => html`<li tabindex="-1">${markup}</li>`;

/** A page can hold only one such list, since its ids are fixed. `noun` is "case", for example. */
export function filteredList(
  noun: string,
  items: readonly ListItem[],
  allFilters: readonly Filter[],
): Markup {
  const filters = allFilters
    .map((filter) => ({
      filter,
      used: new Set(items.flatMap(({ options }) => options[filter.name] ?? [])),
    }))
    .filter(({ used }) => used.size > 0);
  const packer = new Packer();
  const data = items.map(({ markup, options }) => ({
    markup: packer.pack(renderEntry(markup)),
    // These must equal the values of the `<option>` elements, which are escaped like any text.
    options: filters.map(({ filter }) => options[filter.name]?.map(visibleExceptJoiners) ?? []),
  }));

  // With "<" escaped, nothing in the data can close its script element.
  const payload = { templates: packer.templates, items: data };
  const json = JSON.stringify(payload).replaceAll("<", "\\u003c");
  // The first page is also written as HTML, for where scripts do not run, as in some previews.
  const firstPage = items.slice(0, PAGE_SIZE).map(({ markup }) => renderEntry(markup));
  const searchBox = html`<input id="search" name="search" type="search" autocomplete="off">`;
  return html`<div id="controls" role="search" hidden>
${filters.map(({ filter, used }) => renderSelect(filter, used))}
<div class="wide"><label for="search">Search</label>${searchBox}</div>
<button id="clear" type="button">Clear</button>
</div>
<p id="status" role="status">${firstPage.length} of ${items.length} shown</p>
<ol id="list">${firstPage}</ol>
<p id="empty" hidden><b>No ${noun} matches.</b> Try fewer words, or clear the filters.</p>
<button id="more" type="button" hidden>Show more</button>
<script id="items" type="application/json">${rawHtml(json)}</script>
<script>${rawHtml(LIST_SCRIPT)}</script>`;
}
