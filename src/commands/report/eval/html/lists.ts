// Renders a list with one item on each line, and marks the missing and the extra items.
import type { Json } from "../../../../core/json.js";
import type { Expectation } from "../../../eval/score/common.js";
import { matchItems } from "../../../eval/score/lists.js";
import { type HtmlContent, html, type Markup } from "../../html/markup.js";
import { badge } from "../../html/page.js";
import type { Show } from "../../html/text.js";
import { formatCount } from "../numbers.js";
import {
  itemRenderer,
  renderComparedValues,
  renderValueAlone,
  type ScoredValue,
} from "./values.js";

/** How many right items stay in view. The rest of a long list is folded. */
const MOST_RIGHT_ITEMS = 6;

const itemLine = (content: HtmlContent): Markup => html`<div class="item">${content}</div>`;

const mismatchLine = (kind: "missing" | "extra", content: HtmlContent): Markup =>
  html`<div class="item ${kind}">${content} ${badge(kind, "bad")}</div>`;

type RenderItem = (item: Json) => HtmlContent;

function itemLines(values: readonly Json[], view: RenderItem): HtmlContent {
  if (values.length === 0) return "[]";
  const lines = values.map((value) => itemLine(view(value)));
  if (lines.length <= MOST_RIGHT_ITEMS + 2) return lines;
  const rest = lines.splice(MOST_RIGHT_ITEMS);
  return [
    lines,
    html`<details><summary>${formatCount(rest.length)} more items</summary>${rest}</details>`,
  ];
}

function mismatchLines(
  missing: readonly Expectation[],
  extra: readonly Json[],
  view: RenderItem,
  show: Show,
): HtmlContent {
  // With as many extra items as missing ones, each is probably a misspelling of a missing one.
  if (missing.length === extra.length)
    return missing.map(({ value, isLiteral }, place) => {
      const [wanted, given] = renderComparedValues(
        value,
        [{ got: extra[place], isRight: false }],
        isLiteral,
        show,
      );
      return [mismatchLine("missing", wanted), mismatchLine("extra", given)];
    });
  return [
    missing.map(({ value }) => mismatchLine("missing", view(value))),
    extra.map((value) => mismatchLine("extra", view(value))),
  ];
}

function wrongList(
  items: readonly Expectation[],
  got: readonly Json[],
  view: RenderItem,
  show: Show,
): HtmlContent {
  const partners = matchItems(items, got);
  const met = new Set(partners);
  const missing = items.filter((item) => !met.has(item));
  const extra = got.filter((_, place) => !partners[place]);
  // The list is wrong by its order, as a tuple can be, or was wrong in another run.
  if (missing.length + extra.length === 0) return itemLines(got, view);
  const right = got.filter((_, place) => partners[place]);
  return [right.length > 0 && itemLines(right, view), mismatchLines(missing, extra, view, show)];
}

/** The cells of a row whose field is a list: the expected list, then each answer. */
export function renderComparedLists(
  items: readonly Expectation[],
  answers: readonly ScoredValue[],
  show: Show,
): HtmlContent[] {
  const expected = items.map(({ value }) => value);
  const given = answers.flatMap(({ got }) => (Array.isArray(got) ? got : []));
  const view = itemRenderer([...expected, ...given], show);
  const cells = answers.map(({ got, isRight }) => {
    if (!Array.isArray(got)) return renderValueAlone(got, show);
    return isRight ? itemLines(got, view) : wrongList(items, got, view, show);
  });
  return [itemLines(expected, view), ...cells];
}
