// What the HTML reports of eval and diff have in common: safe text, layout, filters and search.
import once from "lodash-es/once.js";
import { describe, expect, test } from "vitest";
import { repository, slotwise } from "../support/command.js";
import { writeFiles } from "../support/helpers.js";
import { entry, MARKUP, pageOpener, search, texts, titles } from "../support/pages.js";
import { casesWith, evaluation } from "../support/reports.js";

const open = pageOpener();

const evalPage = once(async () => {
  const run = evaluation([
    ...casesWith({ same: 50, better: 12, worse: 1 }),
    { id: MARKUP, input: MARKUP, expect: { note: "Zürich" }, now: { desk: "news", note: MARKUP } },
    {
      id: "prose",
      input: `${"long".repeat(500)} needle`,
      expect: { desk: "news" },
      now: "No idea.",
    },
  ]);
  return (await run("--against HEAD --format html")).stdout;
});

const diffPage = once(async () => {
  const cwd = repository({ "a.yaml": "instruct: Count." });
  writeFiles(cwd, {
    "a.yaml": JSON.stringify({ instruct: [MARKUP, "long".repeat(500)].join("\n") }),
  });
  return (await slotwise(cwd, "diff --format html")).stdout;
});

describe.each([
  ["eval", evalPage],
  ["diff", diffPage],
])("the page of %s", (_name, sourceOf) => {
  test.each([true, false])(
    "shows markup as text, where scripts run: %s",
    async (javaScriptEnabled) => {
      const page = await open(await sourceOf(), { javaScriptEnabled });
      expect(await page.textContent("#list")).toContain(MARKUP);
      expect(await page.locator("img").count()).toBe(0);
      expect(await page.getByLabel("Search").isVisible()).toBe(javaScriptEnabled);
    },
  );

  test("keeps markup as text when it marks a match, and when a link holds it", async () => {
    const page = await open(await sourceOf());
    await page.goto(`${page.url()}#${new URLSearchParams({ search: MARKUP })}`);
    await expect.poll(() => texts(page, "mark")).toContain("</script><!--");
    await page.goto(`${page.url()}&${new URLSearchParams({ outcome: MARKUP, status: MARKUP })}`);
    await expect.poll(() => texts(page, "option:checked")).toContain(`${MARKUP} (0)`);
    expect([await titles(page), await page.locator("img").count()]).toEqual([[], 0]);
  });

  test("fits a phone, in light and in dark", async () => {
    const page = await open(await sourceOf(), { viewport: { width: 340, height: 700 } });
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(340);
    const redOf = async (property: string) =>
      Number(
        (await page.evaluate<string>(`getComputedStyle(document.body).${property}`)).match(/\d+/),
      );
    expect((await redOf("backgroundColor")) - (await redOf("color"))).toBeGreaterThan(200);
    await page.emulateMedia({ colorScheme: "dark" });
    expect((await redOf("color")) - (await redOf("backgroundColor"))).toBeGreaterThan(200);
  });
});

describe("the filters", () => {
  test("select by outcome, change and field", async () => {
    const page = await open(await evalPage());
    expect((await titles(page)).slice(0, 4)).toEqual(["worse-0", MARKUP, "prose", "better-0"]);
    for (const [filter, label, found] of [
      ["Outcome", "unreadable (1)", ["prose"]],
      ["Change", "worse (1)", ["worse-0"]],
      ["Wrong field", "note (1)", [MARKUP]],
    ] as const) {
      await page.getByLabel(filter).selectOption({ label });
      expect(await titles(page)).toEqual(found);
      await page.getByLabel(filter).selectOption("");
    }
  });

  test("count what each option would show, given the other filters and the search", async () => {
    const page = await open(await evalPage());
    const options = (name: string) => texts(page, `#filter-${name} option`);
    await page.getByLabel("Outcome").selectOption("wrong");
    expect(await options("change")).toEqual(["any (2)", "worse (1)", "better (0)", "the same (1)"]);
    expect(await options("outcome")).toEqual([
      "any (65)",
      "passed (62)",
      "wrong (2)",
      "unreadable (1)",
    ]);
    await search(page, "better-1");
    expect(await options("outcome")).toEqual([
      "any (3)",
      "passed (3)",
      "wrong (0)",
      "unreadable (0)",
    ]);
  });

  test("say when nothing matches, and can be cleared", async () => {
    const page = await open(await evalPage());
    const [clear, empty] = [
      page.getByRole("button", { name: "Clear" }),
      page.getByText("No case matches."),
    ];
    expect([await clear.isEnabled(), await empty.isVisible()]).toEqual([false, false]);
    await page.getByLabel("Change").selectOption("worse");
    await search(page, "nowhere");
    expect([await empty.isVisible(), await page.getByRole("status").textContent()]).toEqual([
      true,
      "0 of 65",
    ]);
    await clear.click();
    expect([await empty.isVisible(), (await titles(page)).length]).toEqual([false, 50]);
    expect(page.url()).not.toContain("#");
  });

  test("are kept in the fragment, so that a view can be linked", async () => {
    const page = await open(await evalPage());
    await page.getByLabel("Change").selectOption("the same");
    await search(page, "&amp; zürich");
    await page.getByRole("link", { name: "Scores" }).click();
    expect(new URL(page.url()).hash).toBe("#change=the+same&search=%26amp%3B+z%C3%BCrich");
    const link = page.url();
    await page.goto("about:blank");
    await page.goto(link);
    expect([await titles(page), await page.getByLabel("Search").inputValue()]).toEqual([
      [MARKUP],
      "&amp; zürich",
    ]);
    await expect
      .poll(async () => (await page.getByLabel("Search").boundingBox())!.y)
      .toBeLessThan(720);
  });

  test("work by keyboard alone", async () => {
    const page = await open(await evalPage());
    const tabTo = async (id: string) => {
      for (
        let presses = 0;
        presses < 40 && (await page.locator(`#${id}:focus`).count()) === 0;
        presses++
      )
        await page.keyboard.press("Tab");
    };
    await tabTo("filter-outcome");
    await page.keyboard.press("ArrowDown");
    expect(await page.getByRole("status").textContent()).toBe("62 of 65, the first 50 shown");
    await tabTo("more");
    await page.keyboard.press("Enter");
    expect(await titles(page)).toHaveLength(62);
    expect(await page.locator("li:focus h3").textContent()).toBe((await titles(page))[50]);
  });
});

describe("the search", () => {
  test("finds and marks what an entry shows, and nothing else", async () => {
    const page = await open(await evalPage());
    for (const [words, found, marked] of [
      ["ZU\u0308RICH", [MARKUP], ["Zürich"]],
      ["idea. no", ["prose"], ["No", "idea."]],
      ["$& <img", [MARKUP], ["<img", "$&"]],
      ["unreadable", ["prose"], ["unreadable"]],
      ["note", [MARKUP], ["note"]],
      ["same-49", ["same-49"], ["same-49"]],
      // An error's code, the page's own markup, a column's name, and two cells that touch.
      ["no_payload", [], []],
      ["class", [], []],
      ["Expected", [], []],
      ['"sport""sport"', [], []],
    ] as const) {
      expect(await search(page, words), words).toEqual(found);
      expect(await texts(page, "mark"), words).toEqual(expect.arrayContaining([...marked]));
    }
  });

  test("opens the fold that holds a match, and marks the entries that are shown later", async () => {
    const page = await open(await evalPage());
    expect(await entry(page, "prose").innerText()).not.toContain("needle");
    await search(page, "needle");
    expect(await page.locator("mark").isVisible()).toBe(true);
    await search(page, "story");
    await page.getByRole("button", { name: "Show more" }).click();
    expect(await page.locator("mark").count()).toBe(63);
  });
});
