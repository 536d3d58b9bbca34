// A list with filters and a search. Its items travel as data, and only a page of them is laid out at a time.
import { visible } from "../printable.js";
import { html, type Markup, Packer, unescaped } from "./markup.js";

const PAGE_SIZE = 50;

export interface ListItem {
  readonly markup: Markup;
  /** What the search looks in. */
  readonly text: string;
  /** For each filter, in their order, the options that show this item. */
  readonly options: readonly (readonly string[])[];
}

export interface Filter {
  readonly label: string;
  /** Those that no item has are left out. */
  readonly options: readonly string[];
}

const SCRIPT = `{
const { templates, items } = JSON.parse(document.getElementById("items").textContent);
const [controls, search, list, status, more] =
  ["controls", "search", "list", "status", "more"].map((id) => document.getElementById(id));
const filters = [...controls.querySelectorAll("select")];
let matches = items;

function unpack(packed) {
  if (typeof packed === "string") return packed;
  const [template, ...values] = packed;
  if (typeof template !== "number") return packed.map(unpack).join("");
  return templates[template].map((part, at) => part + unpack(values[at] ?? "")).join("");
}

function showMore() {
  const from = list.children.length;
  list.insertAdjacentHTML("beforeend", unpack(matches.slice(from, from + ${PAGE_SIZE}).map((item) => item.markup)));
  const shown = list.children.length;
  const ofAll = matches.length + " of " + items.length;
  status.textContent = shown < matches.length ? ofAll + ", the first " + shown + " shown" : ofAll;
  more.hidden = shown === matches.length;
  return list.children[from];
}

function applyFilters() {
  const words = search.value.normalize().toLowerCase().split(/\\s+/);
  const chosen = filters.filter((filter) => filter.value !== "").map((filter) => filter.value);
  matches = items.filter(
    (item) => chosen.every((tag) => item.tags.includes(tag)) && words.every((word) => item.text.includes(word)),
  );
  list.replaceChildren();
  showMore();
}

controls.addEventListener("input", applyFilters);
more.addEventListener("click", () => showMore().focus());
// A browser restores the controls' values just before this event, on the way back to the page.
addEventListener("pageshow", applyFilters);
controls.hidden = false;
}`;

/** Names an option by its places, so that two filters may have options of one name. */
const tagOf = (filter: number, option: number): string => `${filter}.${option}`;

function selectFor({ label, options }: Filter, filter: number, counts: ReadonlyMap<string, number>): Markup | false {
  const choices = options.flatMap((name, option) => {
    const tag = tagOf(filter, option);
    return counts.has(tag) ? [html`<option value="${tag}">${name} (${counts.get(tag)})</option>`] : [];
  });
  const select = html`<select id="filter-${filter}"><option value="">any</option>${choices}</select>`;
  return choices.length > 0 && html`<div><label for="filter-${filter}">${label}</label>${select}</div>`;
}

/** It can take the focus, which goes to the first new entry when more are shown. */
const entryOf = (markup: Markup): Markup => html`<li tabindex="-1">${markup}</li>`;

/** A page holds one of these. */
export function filteredList(items: readonly ListItem[], filters: readonly Filter[]): Markup {
  const places = filters.map(({ options }) => new Map(options.map((name, place) => [name, place])));
  const packer = new Packer();
  const data = items.map(({ markup, text, options }) => ({
    markup: packer.pack(entryOf(markup)),
    text: visible(text).normalize().toLowerCase(),
    tags: options.flatMap((names, filter) => names.map((name) => tagOf(filter, places[filter]?.get(name) ?? -1))),
  }));
  const counts = new Map<string, number>();
  for (const tag of data.flatMap(({ tags }) => tags)) counts.set(tag, (counts.get(tag) ?? 0) + 1);

  // Without "<", nothing in the data can end its element.
  const json = JSON.stringify({ templates: packer.templates, items: data }).replaceAll("<", "\\u003c");
  // These show where scripts do not run, as in some previews.
  const firstPage = items.slice(0, PAGE_SIZE).map(({ markup }) => entryOf(markup));
  return html`<div id="controls" role="search" hidden>
${filters.map((filter, index) => selectFor(filter, index, counts))}
<div class="wide"><label for="search">Search</label><input id="search" type="search"></div>
</div>
<p id="status" role="status">${firstPage.length} of ${items.length} shown</p>
<ol id="list">${firstPage}</ol>
<button id="more" type="button" hidden>Show more</button>
<script id="items" type="application/json">${unescaped(json)}</script>
<script>${unescaped(SCRIPT)}</script>`;
}
