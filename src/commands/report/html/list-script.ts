// The script that runs a filtered list in the browser. The URL's fragment holds the view.
import { INVISIBLE } from "../../../project/printable.js";

export const PAGE_SIZE = 50;

/** The search reads the entries' own markup, so it finds what a reader can see or unfold. */
const SEARCH = String.raw`
// These repeat in every entry, or only describe a fold.
const NOT_SEARCHED = "summary, thead, .legend";
// A word can run on through these.
const INLINE = "del, ins, bdi, .gap";

/** An element's text, and where each of its text nodes starts in it. */
function textOf(root) {
  const nodes = [];
  let text = "";
  (function read(parent) {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === Node.TEXT_NODE) {
        nodes.push({ node, start: text.length });
        text += node.data;
      } else if (!node.matches(NOT_SEARCHED)) {
        const edge = node.matches(INLINE) ? "" : "\n";
        text += edge;
        read(node);
        text += edge;
      }
    }
  })(root);
  return { text, nodes };
}

/** An invisible character as the page escapes it. */
function escaped(character) {
  const digits = character.codePointAt(0).toString(16).padStart(4, "0");
  return "\\u" + (digits.length > 4 ? "{" + digits + "}" : digits);
}

/** One pattern for each word, which matches it in any letter case, composed or not. */
function patternsOf(query) {
  const literal = (word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  // The page has an invisible character either as it is or as an escape.
  const eitherForm = (character) => "(?:" + character + "|" + literal(escaped(character)) + ")";
  const patternOf = (word) => literal(word).replace(${INVISIBLE}, eitherForm);
  return (query.match(/\S+/g) ?? []).map((word) => {
    const spellings = new Set([word, word.normalize("NFC"), word.normalize("NFD")]);
    return new RegExp([...spellings].map(patternOf).join("|"), "giu");
  });
}

/** Marks each match, and opens the folds around it. */
function markMatches(entry, patterns) {
  const { text, nodes } = textOf(entry);
  const matched = new Uint8Array(text.length);
  for (const pattern of patterns)
    for (const match of text.matchAll(pattern))
      matched.fill(1, match.index, match.index + match[0].length);
  for (const { node, start } of nodes) {
    const flags = matched.subarray(start, start + node.length);
    if (!flags.includes(1)) continue;
    let fold = node.parentElement.closest("details");
    while (fold) {
      fold.open = true;
      fold = fold.parentElement.closest("details");
    }
    const pieces = new DocumentFragment();
    for (let from = 0, to; from < flags.length; from = to) {
      to = flags.indexOf(1 - flags[from], from);
      if (to < 0) to = flags.length;
      const holder = flags[from] ? pieces.appendChild(document.createElement("mark")) : pieces;
      holder.append(node.data.slice(from, to));
    }
    node.replaceWith(pieces);
  }
}`;

const LIST = `
const { templates, items } = JSON.parse(document.getElementById("items").textContent);
const controls = document.getElementById("controls");
const search = document.getElementById("search");
const clear = document.getElementById("clear");
const list = document.getElementById("list");
const status = document.getElementById("status");
const empty = document.getElementById("empty");
const more = document.getElementById("more");
const filters = [...controls.querySelectorAll("select")];
const fields = [...filters, search];
let matches = items;
let patterns = [];

const formatCount = (count) => count.toLocaleString("en-US");

/** Turns packed markup back into HTML. */
function unpack(packed) {
  if (typeof packed === "string") return packed;
  const [template, ...values] = packed;
  if (typeof template !== "number") return packed.map(unpack).join("");
  return templates[template].map((part, at) => part + unpack(values[at] ?? "")).join("");
}

const parser = document.createElement("template");
function entryOf(item) {
  parser.innerHTML = unpack(item.markup);
  return parser.content.firstChild;
}

function showMore() {
  const from = list.children.length;
  for (const item of matches.slice(from, from + ${PAGE_SIZE}))
    markMatches(list.appendChild(entryOf(item)), patterns);
  const shown = list.children.length;
  const ofAll = formatCount(matches.length) + " of " + formatCount(items.length);
  status.textContent = shown < matches.length ? ofAll + ", the first " + shown + " shown" : ofAll;
  more.hidden = shown === matches.length;
  return list.children[from];
}

const passes = (item, filter, place) =>
  filter.value === "" || item.options[place].includes(filter.value);

/** Each option says how many entries choosing it would show. */
function countOptions(filter, place, found) {
  const counts = new Map();
  for (const item of found) {
    if (!filters.every((other, at) => other === filter || passes(item, other, at))) continue;
    for (const value of ["", ...item.options[place]])
      counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  for (const option of filter.options) {
    option.dataset.name ??= option.textContent;
    const count = formatCount(counts.get(option.value) ?? 0);
    option.textContent = option.dataset.name + " (" + count + ")";
  }
}

function showView() {
  patterns = patternsOf(search.value);
  const found = items.filter((item) =>
    patterns.every((pattern) => (item.text ??= textOf(entryOf(item)).text).search(pattern) >= 0),
  );
  matches = found.filter((item) => filters.every((filter, place) => passes(item, filter, place)));
  filters.forEach((filter, place) => countOptions(filter, place, found));
  for (const field of fields) field.classList.toggle("set", field.value !== "");
  clear.disabled = fields.every((field) => field.value === "");
  empty.hidden = matches.length > 0;
  list.replaceChildren();
  showMore();
}

function writeFragment() {
  const filled = fields.filter(({ value }) => value !== "");
  const view = new URLSearchParams(filled.map(({ name, value }) => [name, value]));
  history.replaceState(null, "", location.href.split("#")[0] + (view.size > 0 ? "#" + view : ""));
}

function readFragment() {
  const view = new URLSearchParams(location.hash.slice(1));
  for (const field of fields) {
    const value = view.get(field.name) ?? "";
    field.value = value;
    // A link made from another run may name an option that no entry has here.
    if (field !== search && field.selectedIndex < 0)
      field.add(new Option(value, value, false, true));
  }
  showView();
  if (!clear.disabled) goTo(controls.closest("section"));
}

function goTo(section) {
  section.scrollIntoView();
  section.focus({ preventScroll: true });
}

controls.addEventListener("input", () => {
  showView();
  writeFragment();
});
clear.addEventListener("click", () => {
  for (const field of fields) field.value = "";
  showView();
  search.focus();
  writeFragment();
});
more.addEventListener("click", () => showMore().focus());
addEventListener("hashchange", readFragment);
addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const section = document.getElementById(link.hash.slice(1));
  // A link to a section must not replace the view. One to the current view changes no fragment.
  if (!section && link.hash !== location.hash) return;
  event.preventDefault();
  goTo(section ?? controls.closest("section"));
});
controls.hidden = false;
readFragment();`;

export const LIST_SCRIPT = `{${SEARCH}\n${LIST}\n}`;
