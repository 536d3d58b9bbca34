// The HTML report of diff: its entries and its marks.
import { rmSync } from "node:fs";
import { join } from "node:path";
import once from "lodash-es/once.js";
import { expect, test } from "vitest";
import { repository, slotwise } from "../support/command.js";
import { writeFiles } from "../support/helpers.js";
import { entry, pageOpener, search, texts, titles } from "../support/pages.js";

const open = pageOpener();

const RULES = Array.from({ length: 30 }, (_, n) => `Rule ${n}.`);
const INVISIBLES = [
  0x200b, 0x200c, 0x200d, 0x200e, 0x61c, 0x202e, 0xa0, 0x202f, 0x34f, 0x3164, 0xfe0f, 0x1b, 0xe0100,
];
const filler = (length: number) => "one more word, ".repeat(length / 15);

/** Each file before and after. A text is the prompt's instruction. */
const FILES: Record<string, [before: unknown, after: unknown]> = {
  "words.yaml": [
    { $role: "请简短回答问题。", instruct: [...RULES, "Be brief."] },
    { $role: "请详细回答问题。", instruct: [...RULES, "Be kind."] },
  ],
  "output.yaml": [
    { instruct: "Count.", output: { n: "int", gone: "str" } },
    { instruct: "Count.", output: { n: "int" } },
  ],
  "long.yaml": [`${filler(6000)}never ${filler(6000)}`, `${filler(6000)}always ${filler(6000)}`],
  "ends.yaml": [`Do ${filler(90_000)}now`, `Stop ${filler(90_000)}later`],
  "unspaced.yaml": ["简短", "详细"].map(
    (word) => `${"请回答问题。".repeat(1000)}${word}${"。谢谢".repeat(2000)}`,
  ) as any,
  "hidden.yaml": [
    "Go on.",
    `Go on.\n${INVISIBLES.map((code) => `a${String.fromCodePoint(code)}b`).join(" ")} \\u2060`,
  ],
  "blanks.yaml": ["One two.\nThree four.", "One  two.\nThree\tfour."],
  "hebrew.yaml": [
    "ענה בקצרה.\n(first) Then stop!\nשלום.\n(same) Go on!",
    "ענה בפירוט.\n(second) Then stop!\nשלום.\n(same) Go on!",
  ],
  "group.yaml": ["open_claim", "refund_all"].map((name) => ({
    instruct: "Help.",
    tools: [{ name: "claims", when: ["broke"], tools: [{ name }] }],
    ".samples": { greeting: { input: "Hello" } },
  })) as any,
  "old-name.yaml": ["Summarise the report for a manager.", undefined],
  "new-name.yaml": [undefined, "Summarise the report for a manager."],
  "fresh.yaml": [undefined, "Translate into Czech."],
};

const source = once(async () => {
  const version = (side: 0 | 1) =>
    Object.fromEntries(
      Object.entries(FILES).flatMap(([name, { [side]: prompt }]) =>
        prompt
          ? [[name, JSON.stringify(typeof prompt === "string" ? { instruct: prompt } : prompt)]]
          : [],
      ),
    );
  const cwd = repository(version(0));
  rmSync(join(cwd, "old-name.yaml"));
  writeFiles(cwd, version(1));
  return (await slotwise(cwd, "diff --format html")).stdout;
});

const RENAMED = "old-name.yaml → new-name.yaml";

test("puts the breaking changes first, with a rename as one entry", async () => {
  const page = await open(await source());
  expect((await titles(page)).slice(0, 2)).toEqual([RENAMED, "output.yaml"]);
  expect(await entry(page, "output.yaml").textContent()).toMatch(/Breaking: .*gone/);
  expect(await search(page, "-name.yaml")).toEqual([RENAMED]);
});

test("puts changed words side by side, and folds the unchanged lines", async () => {
  const page = await open(await source());
  await page.getByLabel("Effect").selectOption({ label: "changes the system prefix (1)" });
  expect([await texts(page, "del"), await texts(page, "ins")]).toEqual([
    ["简短", "brief"],
    ["详细", "kind"],
  ]);
  const topOf = async (selector: string) => (await page.locator(selector).first().boundingBox())!.y;
  expect(await topOf("ins")).toBe(await topOf("del"));

  const hidden = page.getByText("Rule 15.").first();
  expect(await hidden.isVisible()).toBe(false);
  await page.getByText("unchanged lines").press("Enter");
  expect(await hidden.isVisible()).toBe(true);
});

test.each([
  ["long.yaml", ["never", "always"]],
  ["group.yaml", ["open_claim", "refund_all"]],
  ["ends.yaml", ["Do", "now", "Stop", "later"]],
  ["unspaced.yaml", ["简短", "详细"]],
])("marks the changed words of %s, and folds the rest", async (name, words) => {
  const card = entry(await open(await source()), name);
  expect(await card.locator("del, ins").filter({ visible: true }).allTextContents()).toEqual(words);
  expect((await card.innerText()).length).toBeLessThan(2000);
});

test("shows each invisible character, and tells it from a typed escape", async () => {
  const page = await open(await source());
  const escapes = await entry(page, "hidden.yaml").locator(".escape").allTextContents();
  expect(escapes.map((text) => Number.parseInt(text.replace(/[\\u{}]/g, ""), 16))).toEqual(
    INVISIBLES,
  );
  const signs = await entry(page, "blanks.yaml")
    .locator("ins > *")
    .evaluateAll((blanks) => blanks.map((blank) => getComputedStyle(blank, "::before").content));
  expect(signs).toEqual(['"·"', '"→"']);
});

test("lays out each line in its own direction", async () => {
  const card = entry(await open(await source()), "hebrew.yaml");
  const leftOf = (cell: string, character: string) =>
    card
      .locator(cell)
      .last()
      .evaluate((element, wanted) => {
        const node = [...element.childNodes].find((child) => child.textContent!.includes(wanted))!;
        const range = new Range();
        range.setStart(node, node.textContent!.indexOf(wanted));
        range.setEnd(node, range.startOffset + 1);
        return range.getBoundingClientRect().x;
      }, character);
  for (const cell of [".before", ".after", ".same"]) {
    const places = await Promise.all([..."()!"].map((character) => leftOf(cell, character)));
    expect(places).toEqual(places.toSorted((a, b) => a - b));
  }
  // The Hebrew sentence ends on its left.
  expect(await leftOf(".after", ".")).toBeLessThan(await leftOf(".after", "ע"));
});

test("keeps its marks in forced colours", async () => {
  const page = await open(await source(), { forcedColors: "active" });
  await search(page, "words.yaml Rule");
  const styleOf = (selector: string, property: string) =>
    page
      .locator(selector)
      .last()
      .evaluate((element, name) => getComputedStyle(element).getPropertyValue(name), property);
  expect(await styleOf("del", "text-decoration-line")).toBe("line-through");
  expect(await styleOf("ins", "text-decoration-line")).toBe("underline");
  expect(await styleOf(".before", "border-left-style")).toBe("dashed");
  expect(await styleOf(".after", "border-left-style")).toBe("solid");
  expect(await styleOf("mark", "background-color")).not.toBe(
    await styleOf("body", "background-color"),
  );
});

test("finds an entry by its labels, and opens the fold that matched", async () => {
  const page = await open(await source());
  for (const [words, found] of [
    ["added", ["fresh.yaml"]],
    ["renamed", [RENAMED]],
    ["breaking", [RENAMED, "output.yaml"]],
    ["breaks callers", [RENAMED, "output.yaml"]],
    ["system prefix", ["words.yaml"]],
    ["\\u200d", ["hidden.yaml"]],
    ["a\u200cb", ["hidden.yaml"]],
    ["definition", ["group.yaml"]],
    ["kind.", ["words.yaml"]],
  ] as const)
    expect(await search(page, words), words).toEqual(found);
  expect(await page.locator("details[open]").count()).toBe(0);
  await search(page, "words.yaml 15.");
  expect(await page.locator("details mark").first().isVisible()).toBe(true);
});
