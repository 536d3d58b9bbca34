// Opens an HTML report from a file, as a reviewer would.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "./browser.js";
import { scratch } from "./helpers.js";

export const MARKUP = `</script><!-- <img src="x" onerror="document.title = 'ran'"> &amp; $& '"`;

export const PHONE = { viewport: { width: 390, height: 800 } };

/** Starts a browser for a test file. A test fails if its page loads anything else, or reports an error. */
export function pageOpener(): (source: string, options?: BrowserContextOptions) => Promise<Page> {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
    return () => browser.close();
  });
  return async (source, options = {}) => {
    expect(source).toMatch(/^<!doctype html>/);
    const url = pathToFileURL(join(scratch({ "page.html": source }), "page.html")).href;
    const page = await browser.newPage(options);
    page.setDefaultTimeout(20_000);
    const faults: string[] = [];
    page.on(
      "request",
      (request) => request.url().split("#")[0] !== url && faults.push(request.url()),
    );
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export const titles = (page: Page) => page.locator("#list h3").allTextContents();

export const texts = (page: Page, selector: string) => page.locator(selector).allTextContents();

/** The entry of the list that has this title. */
export const entry = (page: Page, title: string) =>
  page
    .locator("#list > li")
    .filter({ has: page.getByRole("heading", { name: title, exact: true }) });

export async function search(page: Page, words: string): Promise<string[]> {
  await page.getByLabel("Search").fill(words);
  return titles(page);
}
