// The HTML reports of eval and diff, opened from a file as a reviewer would.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../support/browser.js";
import { repository, slotwise } from "../support/command.js";
import { scratch, writeFiles } from "../support/helpers.js";
import { casesWith, evaluation } from "../support/reports.js";

const MARKUP = `</script><!-- <img src="x" onerror="document.title = 'ran'"> &amp; $& '"`;

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
  return () => browser.close();
});

/** The test fails if the page loads anything else, or reports an error. */
async function open(source: string, options: BrowserContextOptions = {}): Promise<Page> {
  expect(source).toMatch(/^<!doctype html>/);
  const url = pathToFileURL(join(scratch({ "page.html": source }), "page.html")).href;
  const page = await browser.newPage(options);
  const faults: string[] = [];
  page.on("request", (request) => request.url() !== url && faults.push(request.url()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

const titles = (page: Page) => page.locator("#list h3").allTextContents();
const texts = (page: Page, selector: string) => page.locator(selector).allTextContents();

async function evalPage(): Promise<string> {
  const run = evaluation([
    ...casesWith({ same: 50, better: 12, worse: 1 }),
    { id: MARKUP, input: MARKUP, expect: { note: "Zürich" }, now: { desk: "news", note: MARKUP } },
    { id: "prose", input: "long".repeat(500), expect: { desk: "news" }, now: "No idea." },
  ]);
  return (await run("--against HEAD --format html")).stdout;
}

async function diffPage(): Promise<string> {
  const rules = Array.from({ length: 30 }, (_, n) => `Rule ${n}.`);
  const cwd = repository({
    "a.yaml": JSON.stringify({ $role: "请简短回答问题。", instruct: [...rules, "Be brief."] }),
    "b.yaml": "instruct: Count.\noutput: { n: int, gone: str }",
  });
  writeFiles(cwd, {
    "a.yaml": JSON.stringify({ $role: "请详细回答问题。", instruct: [...rules, "Be kind\u200b."] }),
    "b.yaml": "instruct: Count.\noutput: { n: int }",
    "c.yaml": JSON.stringify({ instruct: [MARKUP, "long".repeat(500)].join("\n") }),
  });
  return (await slotwise(cwd, "diff --format html")).stdout;
}

describe("eval's page", () => {
  test("shows the verdict, the intervals to scale, and the changed word", async () => {
    const page = await open(await evalPage());
    expect(await page.textContent("h1")).toMatch(/^This version is better than HEAD/);
    expect([await texts(page, "del"), await texts(page, "ins")]).toEqual([["the"], ["each"]]);

    const boxOf = async (selector: string) => (await page.locator(selector).first().boundingBox())!;
    const [track, range, point] = [await boxOf(".track"), await boxOf(".range"), await boxOf(".point")];
    const shareAt = (x: number) => (x - track.x) / track.width;
    // 62 of 65 pass, and Wilson's interval of that is 0.873 to 0.984.
    expect(shareAt(point.x + point.width / 2)).toBeCloseTo(62 / 65, 2);
    expect(shareAt(range.x)).toBeCloseTo(0.873, 2);
    expect(shareAt(range.x + range.width)).toBeCloseTo(0.984, 2);
  });

  test("filters by outcome, change and field, and searches", async () => {
    const page = await open(await evalPage());
    expect((await titles(page)).slice(0, 4)).toEqual(["worse-0", MARKUP, "prose", "better-0"]);
    for (const [filter, label, found] of [
      ["Outcome", "unreadable (1)", ["prose"]],
      ["Change", "worse (1)", ["worse-0"]],
      ["Wrong field", "note (1)", [MARKUP]],
    ] as const) {
      await page.getByLabel(filter).selectOption({ label });
      expect(await titles(page)).toEqual(found);
      await page.getByLabel(filter).selectOption({ label: "any" });
    }
    for (const [words, found] of [
      ["ZU\u0308RICH", [MARKUP]],
      ["idea no", ["prose"]],
      ["<img &amp;", [MARKUP]],
      ["nowhere", []],
    ] as const) {
      await page.getByLabel("Search").fill(words);
      expect(await titles(page)).toEqual(found);
    }
    expect(await page.getByRole("status").textContent()).toBe("0 of 65");
  });

  test("works by keyboard alone", async () => {
    const page = await open(await evalPage());
    const tabTo = async (id: string) => {
      for (let presses = 0; presses < 40 && (await page.locator(`#${id}:focus`).count()) === 0; presses++)
        await page.keyboard.press("Tab");
    };
    await tabTo("filter-0");
    await page.keyboard.press("ArrowDown");
    expect(await page.getByRole("status").textContent()).toBe("62 of 65, the first 50 shown");
    await tabTo("more");
    await page.keyboard.press("Enter");
    expect(await titles(page)).toHaveLength(62);
    expect(await page.locator("li:focus h3").textContent()).toBe((await titles(page))[50]);
  });
});

test("diff's page puts a breaking change first, marks words, folds the rest, and filters", async () => {
  const page = await open(await diffPage());
  expect(await titles(page)).toEqual(["b.yaml", "a.yaml", "c.yaml"]);
  expect(await page.locator("#list > li").first().textContent()).toMatch(/Breaking: .*gone/);

  await page.getByLabel("Effect").selectOption({ label: "changes the system prefix (1)" });
  expect(await texts(page, "del")).toEqual(["简短", "brief"]);
  expect(await texts(page, "ins")).toEqual(["详细", "kind\\u200b"]);
  const [left, right] = [
    await page.locator("del").first().boundingBox(),
    await page.locator("ins").first().boundingBox(),
  ];
  expect(right!.y).toBe(left!.y);

  const hidden = page.getByText("Rule 15.").first();
  expect(await hidden.isVisible()).toBe(false);
  await page.getByText("unchanged lines").press("Enter");
  expect(await hidden.isVisible()).toBe(true);
});

describe.each([
  ["eval", evalPage],
  ["diff", diffPage],
])("the page of %s", (_name, sourceOf) => {
  test.each([true, false])("shows markup as text, where scripts run: %s", async (javaScriptEnabled) => {
    const page = await open(await sourceOf(), { javaScriptEnabled });
    expect(await page.textContent("#list")).toContain(MARKUP);
    expect(await page.locator("img").count()).toBe(0);
    expect(await page.getByLabel("Search").isVisible()).toBe(javaScriptEnabled);
  });

  test("fits a phone, in light and in dark", async () => {
    const page = await open(await sourceOf(), { viewport: { width: 340, height: 700 } });
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(340);
    const redOf = async (property: string) =>
      Number((await page.evaluate<string>(`getComputedStyle(document.body).${property}`)).match(/\d+/));
    expect((await redOf("backgroundColor")) - (await redOf("color"))).toBeGreaterThan(200);
    await page.emulateMedia({ colorScheme: "dark" });
    expect((await redOf("color")) - (await redOf("backgroundColor"))).toBeGreaterThan(200);
  });
});
