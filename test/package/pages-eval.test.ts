// The HTML report of eval: its figures, its confusion tables and its cases.
import once from "lodash-es/once.js";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { entry, PHONE, pageOpener, texts, titles } from "../support/pages.js";
import { casesWith, evaluation, type ScriptedCase } from "../support/reports.js";

const open = pageOpener();

const pageOf = async (cases: ScriptedCase[], output?: unknown) =>
  (await evaluation(cases, output)("--against HEAD --format html")).stdout;

describe("the figures", () => {
  const SPORT = { desk: "sport", note: "a" };
  const halfRight = { input: "Half.", expect: SPORT, before: { desk: "sport" }, now: SPORT };
  const comparison = once(() =>
    pageOf([
      ...Array.from({ length: 8 }, () => halfRight),
      ...casesWith({ same: 2 }),
      { id: "down", input: "Down.", expect: SPORT, before: { desk: "news" }, now: null },
    ]),
  );

  test("in large are the two scores, on the same cases", async () => {
    const page = await open(await comparison());
    expect(await page.textContent("h1")).toContain("HEAD");
    expect(await texts(page, ".scores dd")).toEqual(["60.0%", "100.0%", "+40.0 points"]);
  });

  test("name the old version first, everywhere", async () => {
    const page = await open(await comparison());
    const places = await texts(
      page,
      ".scores, figure:has(.track ~ .track), .table thead, .names, .answers thead",
    );
    const orders = places.flatMap((text) => text.match(/HEAD|This version/g)?.join(", ") ?? []);
    expect(orders).toEqual(Array(5 + 11).fill("HEAD, This version"));
  });

  test("draw the intervals to scale, beside the changed word", async () => {
    const page = await open(await pageOf(casesWith({ same: 50, better: 12, worse: 3 })));
    expect([await texts(page, ".request del"), await texts(page, ".request ins")]).toEqual([
      ["the"],
      ["each"],
    ]);
    const boxOf = async (selector: string) => (await page.locator(selector).last().boundingBox())!;
    const [track, range, point] = [
      await boxOf(".track"),
      await boxOf(".range"),
      await boxOf(".point"),
    ];
    const shareAt = (x: number) => (x - track.x) / track.width;
    // 62 of 65 pass, and Wilson's interval of that is 0.873 to 0.984.
    expect(shareAt(point.x + point.width / 2)).toBeCloseTo(62 / 65, 2);
    expect(shareAt(range.x)).toBeCloseTo(0.873, 2);
    expect(shareAt(range.x + range.width)).toBeCloseTo(0.984, 2);
  });

  test.each([
    [{ better: 6, same: 20 }, 1],
    [{ better: 20, same: 2 }, 0],
  ])("of %j have %i notes that the intervals overlap", async (counts, notes) => {
    const page = await open(await pageOf(casesWith(counts)));
    expect(await page.getByText("overlap").count()).toBe(notes);
  });
});

describe("a case", () => {
  const around = (word: string) =>
    `${"One more clause. ".repeat(60)}${word} ${"And another. ".repeat(60)}`.trim();
  const steps = Array.from({ length: 30 }, (_, n) => `step ${n}`);
  const one = (id: string, field: string, ...[wanted, before, now]: unknown[]): ScriptedCase => ({
    id,
    input: id,
    expect: { [field]: wanted },
    before: { [field]: before },
    now: { [field]: now },
  });
  const cases = once(() =>
    pageOf(
      [
        one(
          "list",
          "tags",
          ["red", "green", "blue"],
          ["blue", "red", "green"],
          ["RED", "pink", "blue", "blue"],
        ),
        one("matchers", "tags", [{ $contains: "re" }, "red"], [], ["red", "green", "blue"]),
        one("long list", "tags", steps, steps, steps.with(20, "step X")),
        one("long items", "tags", [around("ten")], [around("ten")], [around("six")]),
        one("long", "note", around("ten"), around("two"), around("six")),
        one("one wrong", "note", around("ten"), around("ten"), around("six")),
        one("unalike", "note", "Short.", around("two"), around("six")),
        one("emoji", "note", `a${"😀".repeat(400)}x`, "", `a${"😀".repeat(400)}y`),
        one("nested", "place", { city: "Porto" }, { city: "Porto" }, { city: "Faro", zip: "8000" }),
        one("refused", "count", 1, 1, "many"),
        {
          id: "prose",
          input: "?",
          expect: { note: "a" },
          before: { note: "a" },
          now: "I cannot say.",
        },
      ],
      { count: "int", tags: ["str"], note: "str", place: { city: "str", zip: "str" } },
    ),
  );
  const cellsOf = (page: Page, id: string) => entry(page, id).locator("td").allInnerTexts();

  test("shows a wrong list an item to a line, with the missing and the extra ones", async () => {
    const page = await open(await cases());
    const lines = async (id: string) => (await cellsOf(page, id)).map((text) => text.split("\n"));
    expect(await lines("list")).toEqual([
      ['"red"', '"green"', '"blue"'],
      ['"blue"', '"red"', '"green"'],
      ['"RED"', '"blue"', '"green" missing', '"pink" extra', '"blue" extra'],
    ]);
    expect((await lines("matchers")).slice(1)).toEqual([
      ['{"$contains":"re"} missing', '"red" missing'],
      ['"red"', '"green"', '"blue" extra'],
    ]);
    expect((await lines("long list"))[2]!.slice(6)).toEqual([
      "23 more items",
      '"step 20" missing',
      '"step X" extra',
    ]);
  });

  test.each([
    ["long", ["ten", "two", "six"]],
    ["one wrong", ["ten", "ten", "six"]],
    ["unalike", ["Short", "two", "six"]],
    ["long items", ["ten", "ten", "six"]],
    ["emoji", ["😀x", '""', "😀y"]],
  ])("cuts long values around their difference: %s", async (id, words) => {
    const cells = await cellsOf(await open(await cases()), id);
    expect(cells).toEqual(words.map((word) => expect.stringContaining(word)));
    for (const text of cells) expect(text).toMatch(/^[^\\\ufffd]{2,800}$/);
  });

  test("marks the difference between a missing item and an extra one, and unfolds to the whole", async () => {
    const page = await open(await cases());
    expect(await entry(page, "long items").locator("del, ins").allInnerTexts()).toEqual([
      "ten",
      "six",
    ]);
    const cell = entry(page, "long").locator("td").last();
    for (const fold of await cell.locator("summary").all()) await fold.click();
    expect((await cell.innerText()).replace(/\d+ characters/g, "")).toBe(`"${around("six")}"`);
  });

  test("shows the wrong part of an object, and folds the parts that nothing was expected of", async () => {
    const card = entry(await open(await cases()), "nested");
    expect(await card.locator("tbody tr > *").allInnerTexts()).toEqual([
      "place.city",
      '"Porto"',
      '"Porto"',
      '"Faro"',
    ]);
    expect(await card.locator("details").textContent()).toContain('place.zip: "8000"');
  });

  test("shows an unreadable reply without advice, and the rise in such replies is at the top", async () => {
    const page = await open(await cases());
    expect(await page.textContent("header")).toMatch(/unreadable/i);
    const text = await entry(page, "prose").locator(".refusal").innerText();
    expect(text.split(/\n+/)).toEqual([
      "This version replied:",
      "I cannot say.",
      expect.any(String),
    ]);
    expect(await entry(page, "refused").locator(".refusal p").last().textContent()).toMatch(
      /^Refused: count: /,
    );
    expect(await page.textContent("#list")).not.toMatch(/The model was asked|What could help/);
  });

  test("stacks its values on a phone, each under its column's name", async () => {
    const cells = entry(await open(await cases(), PHONE), "long").locator("td");
    const boxes = await Promise.all(
      (await cells.all()).map(async (cell) => (await cell.boundingBox())!),
    );
    for (const [place, box] of boxes.entries()) {
      expect(box.width).toBeGreaterThan(330);
      if (place > 0)
        expect(box.y).toBeGreaterThanOrEqual(boxes[place - 1]!.y + boxes[place - 1]!.height - 1);
    }
    const names = await cells.evaluateAll((all) =>
      all.map((cell) => getComputedStyle(cell, "::before").content),
    );
    expect(names).toEqual(['"Expected"', '"HEAD"', '"This version"']);
  });
});

describe.each([
  ["matrix", 4],
  ["list of mix-ups", 10],
])("the confusion table as a %s", (kind, size) => {
  // Each label holds the one before it, and the inputs name other labels, so no search would do.
  const labels = Array.from(
    { length: size },
    (_, n) => `card_payment_not_recognised_by_customer${"_x".repeat(n)}`,
  );
  const one = (id: string, expected: number, now: unknown): ScriptedCase => ({
    id,
    input: labels.join(" "),
    expect: { desk: labels[expected] },
    before: { desk: labels[expected] },
    now: typeof now === "number" ? { desk: labels[now] } : now,
  });
  const source = once(() =>
    pageOf(
      [
        ...labels.map((_, n) => one(`right-${n}`, n, n)),
        ...[
          one("a", 0, 1),
          one("b", 0, 1),
          one("back", 1, 0),
          one("prose", 0, "Hm."),
          one("down", 0, null),
        ],
        { ...one("matcher", 0, 1), expect: { desk: { $any_of: [labels[0]] } } },
      ],
      { desk: { $type: `Literal[${labels.join(", ")}]`, $ensure: true } },
    ),
  );

  test("leads to exactly the cases that it counts", async () => {
    const page = await open(await source());
    const follow = async (link: ReturnType<Page["locator"]>) => {
      await page.getByLabel("Search").fill("another view");
      await link.click();
      await expect.poll(() => page.getByLabel("Search").inputValue()).toBe("");
      expect((await page.getByLabel("Search").boundingBox())!.y).toBeLessThan(200);
      return (await titles(page)).sort();
    };
    const found = [];
    for (const link of await page.locator(".table td a").all()) {
      found.push(await follow(link));
      expect(found.at(-1)).toHaveLength(Number(await link.textContent()));
    }
    expect(found.filter(([id]) => !id!.startsWith("right")).sort()).toEqual([
      ["a", "b"],
      ["back"],
      ["prose"],
    ]);
    if (kind === "matrix")
      expect(await follow(page.locator(".table th a").first())).toEqual([
        "a",
        "b",
        "prose",
        "right-0",
      ]);
    await page.goBack();
    await expect.poll(() => page.getByLabel("Search").inputValue()).toBe("another view");
  });

  test("keeps its counts in view on a phone", async () => {
    const page = await open(await source(), PHONE);
    const counts = await page.locator(".table td a").all();
    expect(counts).toHaveLength(kind === "matrix" ? 7 : 3);
    for (const count of counts) {
      const { x, width } = (await count.boundingBox())!;
      expect(x + width).toBeLessThan(390);
    }
  });
});
