// The HTML report of eval, for replies that are scored by criteria.
import once from "lodash-es/once.js";
import { expect, test } from "vitest";
import { entry, MARKUP, PHONE, pageOpener, texts, titles } from "../support/pages.js";
import { evaluation } from "../support/reports.js";

const open = pageOpener();

const BEFORE = "The match ended in a draw.\n\nBoth sides scored late.";
const NOW = `${"The match went on and on. ".repeat(12)}\n\nSee [1]. ${MARKUP}`;
const note = { $all_of: [{ $not: { $contains: "[1]" } }, { $words: { min: 3 } }] };

const source = once(async () => {
  const story = (id: string, now: string) => ({
    id,
    input: "A story.",
    expect: { desk: "sport", note },
    before: { desk: "sport", note: BEFORE },
    now: { desk: "sport", note: now },
  });
  const run = evaluation([story("cites", NOW), story("curt", "Draw."), story("fine", BEFORE)]);
  return (await run("--against HEAD --format html")).stdout;
});

test("prose keeps its paragraphs and stays text, beside the other version's", async () => {
  const page = await open(await source(), { viewport: { width: 1280, height: 800 } });
  const prose = entry(page, "cites").locator(".prose");
  expect(await prose.allInnerTexts()).toEqual([BEFORE, NOW]);
  const [before, now] = [await prose.first().boundingBox(), await prose.last().boundingBox()];
  expect(now!.y).toBe(before!.y);
  expect(now!.x).toBeGreaterThan(before!.x);
  expect(await prose.first().evaluate((cell) => getComputedStyle(cell).fontFamily)).not.toMatch(
    /mono/,
  );
});

test("on a phone, the versions are stacked and nothing scrolls sideways", async () => {
  const page = await open(await source(), PHONE);
  const prose = entry(page, "cites").locator(".prose");
  const [before, now] = [await prose.first().boundingBox(), await prose.last().boundingBox()];
  expect(now!.y).toBeGreaterThanOrEqual(before!.y + before!.height);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("each criterion has its scores, and leads to its cases and their reasons", async () => {
  const page = await open(await source());
  expect(await texts(page, ".criteria tbody tr:last-child > *")).toEqual([
    "note: has at least 3 words",
    "3",
    "100.0%",
    "66.7%",
    "-33.3",
  ]);
  await page.getByLabel("Failed criterion").selectOption("note: has at least 3 words");
  expect(await titles(page)).toEqual(["curt"]);
  expect(await texts(page, "#list .reason.bad")).toEqual(["It has 1 word."]);
});
