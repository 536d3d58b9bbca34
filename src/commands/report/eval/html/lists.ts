// Renders a list with one item on each line, and marks the missing and the extra items.
import type { Json } from "../../../../core/json.js";
import type { Expectation } from "../../../eval/score/kinds.js";
import { partnersOf } from "../../../eval/score/lists.js";
import { type Content, html, type Markup } from "../../html/markup.js";
import { badge } from "../../html/page.js";
import type { Show } from "../../html/text.js";
import { whole } from "../figures.js";
import { type Answer, comparedValues, itemViewer, valueAlone } from "./values.js";

/** How many right items stay in view. The rest of a long list is folded. */
const MOST_RIGHT_ITEMS = 6;

const itemLine = (content: Content): Markup => html`<div class="item">${content}</div>`;

const faultLine = (kind: "missing" | "extra", content: Content): Markup =>
  html`<div class="item ${kind}">${content} ${badge(kind, "bad")}</div>`;

type Viewer = (item: Json) => Content;

function itemLines(values: readonly Json[], view: Viewer): Content {
  if (values.length === 0) return "[]";
  const lines = values.map((value) => itemLine(view(value)));
  if (lines.length <= MOST_RIGHT_ITEMS + 2) return lines;
  const rest = lines.splice(MOST_RIGHT_ITEMS);
  return [
    lines,
    html`<details><summary>${whole(rest.length)} more items</summary>${rest}</details>`,
  ];
}

function faultLines(
  missing: readonly Expectation[],
  extra: readonly Json[],
  view: Viewer,
  show: Show,
): Content {
  // With as many extra items as missing ones, each is probably a misspelling of a missing one.
  if (missing.length === extra.length)
    return missing.map(({ value, isLiteral }, place) => {
      const [wanted, given] = comparedValues(
        value,
        [{ got: extra[place], isRight: false }],
        isLiteral,
        show,
      );
      return [faultLine("missing", wanted), faultLine("extra", given)];
    });
  return [
    missing.map(({ value }) => faultLine("missing", view(value))),
    extra.map((value) => faultLine("extra", view(value))),
  ];
}

function wrongList(
  items: readonly Expectation[],
  got: readonly Json[],
  view: Viewer,
  show: Show,
): Content {
  const partners = partnersOf(items, got);
  const met = new Set(partners);
  const missing = items.filter((item) => !met.has(item));
  const extra = got.filter((_, place) => !partners[place]);
  // The list is wrong by its order, as a tuple can be, or was wrong in another run.
  if (missing.length + extra.length === 0) return itemLines(got, view);
  const right = got.filter((_, place) => partners[place]);
  return [right.length > 0 && itemLines(right, view), faultLines(missing, extra, view, show)];
}

/** The cells of a row whose field is a list: the expected list, then each answer. */
export function comparedLists(
  items: readonly Expectation[],
  answers: readonly Answer[],
  show: Show,
): Content[] {
  const expected = items.map(({ value }) => value);
  const given = answers.flatMap(({ got }) => (Array.isArray(got) ? got : []));
  const view = itemViewer([...expected, ...given], show);
  const cells = answers.map(({ got, isRight }) => {
    if (!Array.isArray(got)) return valueAlone(got, show);
    return isRight ? itemLines(got, view) : wrongList(items, got, view, show);
  });
  return [itemLines(expected, view), ...cells];
}
