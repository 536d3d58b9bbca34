// The page of `slotwise dev`, driven in Chromium against the built command and a scripted model.
import { once } from "node:events";
import { readFileSync, renameSync, rmSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import type { Browser, Locator, Page } from "playwright-core";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { launchChromium } from "../support/browser.js";
import { launch, repository } from "../support/command.js";
import { writeFiles } from "../support/helpers.js";
import { MARKUP, PHONE } from "../support/pages.js";
import { complete, type Received, sendDeltas, serve } from "../support/server.js";

const WAIT = { timeout: 60_000 };

const TRIAGE = `.types:
  input: str
  args: { plan: "Literal[free, team]", seats: int }
.cases: ./triage.cases.jsonl
instruct: Classify the ticket from \${seats} seats on the \${plan} plan.
output:
  severity: Literal[P0, P1, P2]
  reason: str
.samples:
  outage: { input: Nobody can log in., args: { plan: team, seats: 40 } }
  typo: { input: A word is misspelt., args: { plan: free, seats: 1 } }
`;
const ANSWER = `instruct: Answer the customer.
.labels: ./answer.labels.jsonl
.expect: { $judge: It is polite. }
.samples:
  parcel: { input: Where is my parcel? }
  refund: { input: Can I have a refund? }
`;
const FIRST_CASE = {
  input: "It is slow.",
  args: { plan: "free", seats: 2 },
  expect: { severity: "P2" },
};
const FIRST_LABEL = { v: 1, criterion: "It is polite.", input: "Hi", value: "Hello!", pass: true };
const FILES = {
  "prompts/answer.yaml": ANSWER,
  "prompts/answer.labels.jsonl": `${JSON.stringify(FIRST_LABEL)}\n`,
  "prompts/triage.yaml": TRIAGE,
  "prompts/triage.cases.jsonl": `${JSON.stringify(FIRST_CASE)}\n`,
};

const JUDGE_REASON = "It sounds friendly.";

/** The judge passes everything, and the other models always give one answer to each prompt. */
function reply(response: ServerResponse, { body }: Received): void {
  if (body.model === "judge")
    complete(response, JSON.stringify({ reason: JUDGE_REASON, pass: true }));
  else if (JSON.stringify(body.messages).includes("Answer the customer"))
    complete(response, "Look it up.");
  else complete(response, JSON.stringify({ severity: "P2", reason: MARKUP }));
}

const configFor = (baseURL: string) => `prompts: [prompts]
defaultModel: small
judge: judge
models:
  small: { baseURL: "${baseURL}", model: small, price: { input: 1000, output: 2000 } }
  big: { baseURL: "${baseURL}", model: big, maxRetries: 0 }
  judge: { baseURL: "${baseURL}", model: judge }
`;

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
  return () => browser.close();
});

async function startDev(cwd: string, port = "0") {
  const { child, output, ended } = launch(cwd, ["dev", "--port", port]);
  const address = await vi.waitUntil(() => {
    if (child.exitCode !== null) throw new Error(output.stderr);
    return /http:\/\/\S+(?=\s)/.exec(output.stdout)?.[0];
  }, WAIT);
  return { address, stop: () => child.kill() && ended };
}

/** The test fails if the page throws, or asks any other server for anything. */
async function openPage(address: string, view: string): Promise<Page> {
  const page = await browser.newPage();
  page.setDefaultTimeout(WAIT.timeout);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(address).origin) faults.push(request.url());
  });
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(address + view);
  return page;
}

async function openProject(view: string, handle: Parameters<typeof serve>[0] = reply) {
  const model = await serve(handle);
  const cwd = repository({ ...FILES, "slotwise.yaml": configFor(model.baseURL) });
  const dev = await startDev(cwd);
  return { cwd, model, dev, page: await openPage(dev.address, view) };
}

const TRIAGE_VIEW = "#/prompt?file=prompts/triage.yaml";

const card = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const button = (within: Page | Locator, name: string) => within.getByRole("button", { name });
const tab = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const report = (page: Page) => page.frameLocator("iframe").locator("body");

/** Waits until the text is there. */
const shows = (locator: Locator, text: string) =>
  expect.poll(() => locator.textContent(), WAIT).toContain(text);

const linesOf = (cwd: string, file: string) =>
  readFileSync(join(cwd, file), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Saves a file as many editors do. */
function saveByRename(cwd: string, file: string, text: string): void {
  writeFiles(cwd, { [`${file}.tmp`]: text });
  renameSync(join(cwd, `${file}.tmp`), join(cwd, file));
}

test("a result is corrected, saved as a case, and scored by an eval", async () => {
  const { cwd, page, model } = await openProject(TRIAGE_VIEW);
  await shows(card(page, "Request"), "40 seats on the team plan");
  await shows(card(page, "Request"), "triage.yaml:5");
  await page.getByLabel("Sample").selectOption("typo");
  await shows(card(page, "Request"), "1 seats on the free plan");
  await page.getByLabel("seats").fill("7");
  await page.getByLabel("input", { exact: true }).fill(MARKUP);
  await shows(card(page, "Request"), MARKUP);
  expect(model.requests).toEqual([]);

  await page.getByLabel("Second model").selectOption("big");
  await page.keyboard.press("Control+Enter");
  const [small, big] = ["small", "big"].map((name) => page.getByRole("article", { name }));
  await shows(small!, "7 in, 3 out · cost 0.013");
  await shows(big!, MARKUP);
  expect(model.requests.map(({ body }) => body.model).sort()).toEqual(["big", "small"]);
  expect(await card(page, "Run").textContent()).not.toContain("has changed");
  expect(await page.locator("img").count()).toBe(0);

  // The case has the values that were run, not those that were typed since.
  await page.getByLabel("seats").fill("8");
  await shows(card(page, "Run"), "The request has changed since");
  await button(small!, "Correct and save").click();
  await small!.getByLabel("severity", { exact: true }).selectOption("P0");
  await small!.getByLabel("reason", { exact: true }).press("Control+Enter");
  await shows(small!, "Saved as a case in prompts/triage.cases.jsonl");
  const [first, saved] = linesOf(cwd, "prompts/triage.cases.jsonl");
  expect(first).toEqual(FIRST_CASE);
  expect(saved).toMatchObject({ input: MARKUP, args: { plan: "free", seats: 7 } });
  expect(saved.expect).toEqual({ severity: "P0" });

  await tab(page, "Eval").click();
  await button(page, "Start eval").click();
  await shows(report(page).locator("header"), "50.0%");
  await page.reload();
  await shows(report(page).locator("#list"), MARKUP);
  await report(page).getByLabel("Search").fill("slow");
  await shows(report(page).locator("#status"), "1 of 2");
});

test("labels are made without the judge's decision, and change its agreement", async () => {
  const { cwd, page, model } = await openProject("#/labels?file=prompts/answer.yaml");
  await button(page, "Start eval").click();
  await shows(card(page, "Your decision"), "Look it up.");
  await shows(card(page, "The judge"), "Agreement100.0%Labels1");
  expect(await page.content()).not.toContain(JUDGE_REASON);
  const requests = model.requests.length;

  // The second click of a double click must not label the next value, which nobody has read.
  await button(page, "Pass").dispatchEvent("click", { detail: 2 });
  await page.keyboard.press("f");
  await shows(card(page, "Last label"), `The judge said pass: ${JUDGE_REASON}`);
  await shows(card(page, "The judge"), "Agreement50.0%Labels2");
  await button(page, "Pass").click();
  await shows(card(page, "The judge"), "Agreement66.7%Labels3");
  await shows(page.getByRole("main"), "Every judged value has a label");
  expect(linesOf(cwd, "prompts/answer.labels.jsonl")).toMatchObject([
    FIRST_LABEL,
    { criterion: "It is polite.", value: "Look it up.", pass: false },
    { criterion: "It is polite.", value: "Look it up.", pass: true },
  ]);
  expect(model.requests).toHaveLength(requests);
});

test("prose that a judge checks is saved without its wording, and is in the next eval", async () => {
  const { cwd, page } = await openProject("#/prompt?file=prompts/answer.yaml&sample=");
  await page.getByLabel("input", { exact: true }).fill("Are you open?");
  await shows(card(page, "Request"), "Are you open?");
  await button(page, "Run").click();
  await button(page, "Correct and save").click();
  await button(page, "Save case").click();
  await shows(card(page, "Run"), "Saved as a case");
  expect(linesOf(cwd, "prompts/answer.cases.jsonl")).toEqual([{ input: "Are you open?" }]);

  await tab(page, "Eval").click();
  await button(page, "Start eval").click();
  await shows(report(page).locator("h1"), "3 of 3 cases passed");
});

test("a reply streams, Stop ends a run and an eval, and a model's error stays in place", async () => {
  const closed: Promise<unknown>[] = [];
  const { page } = await openProject(TRIAGE_VIEW, (response, { body }) => {
    if (body.model === "big") return response.writeHead(503).end("The model is loading.");
    closed.push(once(response, "close"));
    return sendDeltas(response, { content: '{"severity": "P1", "reason": "Half a' });
  });
  await page.getByLabel("Second model").selectOption("big");
  await button(page, "Run").click();
  await shows(page.getByRole("article", { name: "big" }).getByRole("alert"), "503");
  await shows(page.getByRole("article", { name: "small" }), "Half a");
  await page.keyboard.press("Escape");
  await shows(page.getByRole("article", { name: "small" }), "Stopped");
  await Promise.all(closed);

  await tab(page, "Eval").click();
  await button(page, "Start eval").click();
  await shows(page.getByRole("main"), "0 of 1 runs");
  await vi.waitUntil(() => closed.length === 2, WAIT);
  await button(page, "Stop").click();
  await shows(page.getByRole("main"), "Stopped after 0 of 1 runs");
  await Promise.all(closed);
});

test("the page follows saves by rename, a syntax error, a deleted file and a restart", async () => {
  const { cwd, page, dev, model } = await openProject(TRIAGE_VIEW);
  const save = (verb: string) =>
    saveByRename(cwd, "prompts/triage.yaml", TRIAGE.replace("Classify", verb));
  await shows(card(page, "Request"), "Classify the ticket");
  save("Sort");
  await shows(card(page, "Request"), "Sort the ticket");

  save('"Broken');
  await shows(page.getByRole("list", { name: "Mistakes" }), "Error in prompts/triage.yaml");
  await shows(card(page, "Request"), "Last good preview");
  await shows(card(page, "Request"), "Sort the ticket");
  expect(await button(page, "Run").isDisabled()).toBe(true);
  save("Rank");
  await shows(card(page, "Request"), "Rank the ticket");
  expect(await page.getByRole("list", { name: "Mistakes" }).count()).toBe(0);

  await tab(page, "Changes").click();
  await shows(report(page).locator("ins").first(), "Rank");
  save("Classify");
  await shows(page.getByRole("main"), "No request has changed since HEAD");
  await page.getByLabel("Git ref").fill("no-such-branch");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("alert"), "no-such-branch");

  await tab(page, "Prompt").click();
  rmSync(join(cwd, "prompts/triage.yaml"));
  await shows(page.getByRole("main"), "This prompt is not in the project");
  save("Weigh");
  await shows(card(page, "Request"), "Weigh the ticket");

  await dev.stop();
  await shows(page.getByRole("alert").first(), "slotwise dev has stopped");
  save("Grade");
  const restarted = await startDev(cwd, new URL(dev.address).port);
  await shows(page.getByRole("alert").first(), "this address has expired");
  await page.goto(restarted.address + TRIAGE_VIEW);
  await shows(card(page, "Request"), "Grade the ticket");
  expect(model.requests).toEqual([]);
});

test("without a model, previews work in a narrow window, and the page says how to add one", async () => {
  const cwd = repository(FILES);
  const page = await openPage((await startDev(cwd)).address, "");
  await page.setViewportSize(PHONE.viewport);
  await shows(card(page, "Request"), "Where is my parcel?");
  await shows(card(page, "Run"), "slotwise.yaml");
  await page.getByLabel("Prompt file").selectOption("prompts/triage.yaml");
  await shows(card(page, "Request"), "Nobody can log in.");
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(PHONE.viewport.width);

  writeFiles(cwd, { "slotwise.yaml": configFor((await serve(reply)).baseURL) });
  await button(page, "Run").click();
  await shows(page.getByRole("article", { name: "small" }), "P2");
});
