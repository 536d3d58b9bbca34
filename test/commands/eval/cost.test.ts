// Costs, the comparison of two models, and the pacing of requests.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { openaiCompatible } from "../../../src/adapters/openai/model.js";
import { costOf } from "../../../src/commands/models/cost.js";
import { Pacers } from "../../../src/commands/models/pacing.js";
import { formatCost } from "../../../src/commands/report/cost.js";
import { slotwise } from "../../support/command.js";
import { scratch } from "../../support/helpers.js";
import { sendDeltas, serve } from "../../support/server.js";
import { jsonLines, numbered, numberIn } from "./support.js";

const PRICE = { input: 2, output: 10, cached: 1 };
const USAGE = { inputTokens: 1000, outputTokens: 100, cachedTokens: 400 };
/** 600 tokens at 2, 400 at 1 and 100 at 10, for a million. */
const COST = 0.0026;

test.each([
  ["cached input has its own price", USAGE, PRICE, COST],
  ["or else that of input", USAGE, { input: 2, output: 10 }, 0.003],
  ["a free model", USAGE, { input: 0, output: 0 }, 0],
  ["no price", USAGE, undefined, null],
  ["no usage", undefined, PRICE, null],
  ["a server that counts nothing", { inputTokens: 0, outputTokens: 0 }, PRICE, null],
])("the cost of a reply: %s", (_name, usage, price, cost) => {
  expect(costOf(usage, price)).toBe(cost);
});

test.each([
  [0, "0.00"],
  [0.0000042, "0.0000042"],
  [0.026, "0.026"],
  [1234.5, "1,234.50"],
])("%d is written as %s", (cost, text) => {
  expect(formatCost(cost)).toBe(text);
});

/** The model `weak` always says no, and `silent` reports no tokens. */
async function project(count = 20) {
  const server = await serve((response, { body }) => {
    const even = body.model !== "weak" && numberIn(body) % 2 === 0;
    const usage = {
      prompt_tokens: 1000,
      completion_tokens: 100,
      prompt_tokens_details: { cached_tokens: 400 },
    };
    const last = {
      choices: [{ index: 0, delta: {}, finish_reason: "stop" }],
      usage: body.model === "silent" ? undefined : usage,
    };
    sendDeltas(response, { content: JSON.stringify({ even }) });
    response.end(`data: ${JSON.stringify(last)}\n\ndata: [DONE]\n\n`);
  });
  const { baseURL } = server;
  const models = {
    big: { baseURL, model: "strong", price: PRICE },
    small: { baseURL, model: "weak" },
    quiet: { baseURL, model: "silent", price: PRICE },
  };
  const prompt = "instruct: Is it even?\noutput: { even: bool }\n.cases: cases.jsonl\n";
  const files = {
    "a.yaml": prompt,
    "b.yaml": `.model: small\n${prompt}`,
    "cases.jsonl": jsonLines(numbered(count, (n) => ({ even: n % 2 === 0 }))),
  };
  const cwd = scratch({
    ...files,
    "slotwise.yaml": JSON.stringify({ defaultModel: "big", models }),
  });
  return { cwd, server, files, prompt };
}

test("two models are compared, each with its cost, and a rerun spends nothing", async () => {
  const { cwd } = await project();
  const line = "eval a.yaml --against-model small --format";

  const first = await slotwise(cwd, `${line} json`);
  const comment = await slotwise(cwd, `${line} markdown`);
  const page = await slotwise(cwd, `${line} html`);

  expect(JSON.parse(first.stdout)).toMatchObject({
    model: "big",
    cost: expect.closeTo(20 * COST, 9),
    costPer1000Cases: expect.closeTo(1000 * COST, 9),
    spent: null,
    against: { prompt: "small", verdict: "better", cost: null, costPer1000Cases: null },
  });
  expect(first.stderr).toMatch(/Expect a cost of about 0\.02\d: .* leaves out 20 requests/);
  expect(comment.stderr).not.toContain("Expect a cost");
  expect(comment.stdout).toContain("| Cost of 1,000 cases | unknown | 2.60 |");
  expect(page.stdout).toMatch(/Cost of 1,000 cases.{0,80}unknown.{0,80}2\.60/);
});

test.each([
  ["--repeat 2", { cost: 40 * COST, costPer1000Cases: 1000 * COST, spent: 40 * COST }],
  ["--model quiet", { cost: null, costPer1000Cases: null, spent: null }],
])("the costs of eval %s", async (flags, costs) => {
  const { cwd } = await project();
  const { stdout } = await slotwise(cwd, `eval a.yaml --format json ${flags}`);
  const near = Object.entries(costs).map(([key, cost]) => [key, cost && expect.closeTo(cost, 9)]);
  expect(JSON.parse(stdout)).toMatchObject(Object.fromEntries(near));
});

test("a prompt that already runs on the other model is skipped, or refused if named", async () => {
  const { cwd } = await project();
  const many = await slotwise(cwd, "eval --against-model small --format json");
  const one = await slotwise(cwd, "eval b.yaml --against-model small");

  expect(JSON.parse(many.stdout)).toMatchObject({
    prompts: [{ prompt: "a.yaml" }],
    skipped: [{ prompt: "b.yaml", reason: "already runs on small" }],
  });
  expect(one).toMatchObject({ status: 1, stderr: expect.stringContaining("nothing to compare") });
});

test("without a config, the other model is one of the server's, whatever the file says", async () => {
  const { server, files, prompt } = await project();
  const cwd = scratch({ ...files, "a.yaml": `${prompt}options: { model: weak }\n` });
  const line = `eval a.yaml --base-url ${server.baseURL} --against-model strong --fail-on-worse`;
  const { status, stdout } = await slotwise(cwd, line);
  expect(stdout).toMatch(/^This version is worse than strong: .* This version ran on weak\./);
  expect(status).toBe(1);
});

test("a batch says what it expects and what it spent, and stores each row's cost", async () => {
  const { cwd } = await project();
  const { stderr } = await slotwise(cwd, "run a.yaml --inputs cases.jsonl --out out.jsonl");
  const [first = ""] = readFileSync(join(cwd, "out.jsonl"), "utf8").split("\n");
  expect(stderr).toMatch(/Expect a cost of about .* for 20 requests.*This run cost 0\.052\./s);
  expect(JSON.parse(first).cost).toBe(COST);
});

test("tune says the most that it expects, and what it spent", async () => {
  const { cwd, server } = await project(60);
  const { stdout, stderr } = await slotwise(cwd, "tune a.yaml --max-calls 150 --format json");
  expect(stderr).toContain("Expect a cost of up to about");
  expect(JSON.parse(stdout)).toMatchObject({
    spent: expect.closeTo(server.requests.length * COST, 9),
    costPer1000Cases: expect.closeTo(1000 * COST, 9),
  });
});

describe("pacing, on a fake clock", () => {
  afterEach(() => void vi.useRealTimers());

  /** Sends a request through each connection at once. Gives the second at which each was sent. */
  async function sendingTimes(connections: object[], firstResponse?: ResponseInit) {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    const start = performance.now();
    const times: number[] = [];
    async function fetch(): Promise<Response> {
      const count = times.push(Math.round((performance.now() - start) / 1000));
      if (count === 1 && firstResponse) return new Response("Slow down", firstResponse);
      const choice = { index: 0, delta: { content: "Hi" }, finish_reason: "stop" };
      const events = `data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`;
      return new Response(events, { headers: { "content-type": "text/event-stream" } });
    }
    const pacers = new Pacers();
    const open = async () =>
      openaiCompatible({ baseURL: "http://127.0.0.1/v1", model: "m", fetch });
    const request = { messages: [{ role: "user", content: "Hi" }], tools: [], options: {} };
    const all = connections.map(async (connection) => {
      const model = await pacers.pace({ name: "m", id: "m", open, ...connection }).open();
      for await (const _event of model.stream(request, {}));
    });
    for (let step = 0; step < 600; step++) {
      await new Promise(setImmediate);
      await vi.advanceTimersByTimeAsync(100);
    }
    await Promise.all(all);
    return times;
  }

  const slow = { requestsPerMinute: 6 };
  test.each([
    ["one model's requests share its rate", [slow, slow, slow], undefined, [0, 10, 20]],
    ["another model has its own", [slow, { ...slow, id: "other" }, slow], undefined, [0, 0, 10]],
    ["without a rate, nothing waits", [{}, {}, {}], undefined, [0, 0, 0]],
    [
      "a 429 pauses them all",
      [slow, slow, slow],
      { status: 429, headers: { "retry-after": "25" } },
      [0, 25, 35, 45],
    ],
    ["a retry takes a turn too", [slow, slow], { status: 503 }, [0, 10, 20]],
  ])("%s", async (_name, connections, firstResponse, expected) => {
    expect(await sendingTimes(connections, firstResponse)).toEqual(expected);
  });
});
