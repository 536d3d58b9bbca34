// A list with one item to a line, and the missing and the extra ones marked.
import type { Json } from "../../../core/json.js";
import { type Content, html, type Markup } from "../../../review/html/markup.js";
import { badge } from "../../../review/html/page.js";
import type { Expectation } from "../../score/kinds.js";
import { partnersOf } from "../../score/lists.js";
import { whole } from "../figures.js";
import { type Answer, comparedValues, valueAlone } from "./values.js";

/** Of a longer list, the right items after these are folded. */
const MOST_RIGHT_ITEMS = 6;

const itemLine = (content: Content): Markup => html`<div class="item">${content}</div>`;

const faultLine = (fault: "missing" | "extra", content: Content): Markup =>
  html`<div class="item ${fault}">${content} ${badge(fault, "bad")}</div>`;

function itemLines(values: readonly Json[]): Content {
  if (values.length === 0) return "[]";
  const lines = values.map((value) => itemLine(valueAlone(value)));
  if (lines.length <= MOST_RIGHT_ITEMS + 2) return lines;
  const rest = lines.splice(MOST_RIGHT_ITEMS);
  return [lines, html`<details><summary>${whole(rest.length)} more items</summary>${rest}</details>`];
}

function wrongList(items: readonly Expectation[], got: readonly Json[]): Content {
  const partners = partnersOf(items, got);
  const met = new Set(partners);
  const missing = items.filter((item) => !met.has(item));
  const extra = got.filter((_, place) => !partners[place]);
  // Every item has a partner, so the score went by position or was the mean of several runs.
  if (missing.length + extra.length === 0) return got.map((value) => itemLine(valueAlone(value)));

  // An extra item is often a missing one with a slip in it, so they are compared in turn.
  const faults = missing.map(({ value, isLiteral }, place) => {
    const answers = place < extra.length ? [{ got: extra[place], isRight: false }] : [];
    const [wanted, given] = comparedValues(value, answers, isLiteral);
    return [faultLine("missing", wanted), given !== undefined && faultLine("extra", given)];
  });
  const surplus = extra.slice(missing.length).map((value) => faultLine("extra", valueAlone(value)));
  const right = got.filter((_, place) => partners[place]);
  return [right.length > 0 && itemLines(right), faults, surplus];
}

/** The expected list, then each answer. */
export function comparedLists(items: readonly Expectation[], answers: readonly Answer[]): Content[] {
  const cells = answers.map(({ got, isRight }) => {
    if (!Array.isArray(got)) return valueAlone(got);
    return isRight ? itemLines(got) : wrongList(items, got);
  });
  return [itemLines(items.map(({ value }) => value)), ...cells];
}
