// The judge on the command line: its name, its cost, its gate, and its prompt as one to improve.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { git, repository, slotwise } from "../../support/command.js";
import { sendDeltas, serve } from "../../support/server.js";
import { jsonLines } from "./support.js";

const PROMPT = `instruct: Reply.
output: { reply: str }
.cases: cases.jsonl
.labels: labels.jsonl
.expect: { reply: { $judge: It is polite. } }
`;

const LABELS = Array.from({ length: 40 }, (_, n) => ({
  v: 1,
  criterion: "It is polite.",
  input: `label-${n}`,
  value: n % 2 ? "Go away." : "Yes, please.",
  pass: n % 2 === 0,
}));

/** `writer` is polite only when asked for YAML. `blind` is right about replies, but not labels. */
function answer(model: string, text: string): string {
  if (model === "writer")
    return /yaml/i.test(text) ? "reply: Yes, please." : JSON.stringify({ reply: "Go away." });
  const pass = text.includes("please") || (model === "blind" && text.includes("label-"));
  return JSON.stringify({ reason: "So it reads.", pass });
}

async function project(config: object = { judge: "fair" }) {
  const asked: any[] = [];
  const { baseURL } = await serve((response, { body }) => {
    asked.push(body);
    sendDeltas(response, { content: answer(body.model, body.messages.at(-1).content) });
    const usage = { prompt_tokens: 1000, completion_tokens: 100 };
    const last = { choices: [{ index: 0, delta: {}, finish_reason: "stop" }], usage };
    response.end(`data: ${JSON.stringify(last)}\n\ndata: [DONE]\n\n`);
  });
  const models = {
    writer: { baseURL, model: "writer", price: { input: 1, output: 0 } },
    fair: { baseURL, model: "fair", price: { input: 10, output: 0 } },
    blind: { baseURL, model: "blind" },
  };
  const cwd = repository({
    "slotwise.yaml": JSON.stringify({
      prompts: "*.yaml",
      defaultModel: "writer",
      models,
      ...config,
    }),
    "reply.yaml": PROMPT,
    "cases.jsonl": jsonLines(Array.from({ length: 40 }, (_, n) => ({ input: `case-${n}` }))),
    "labels.jsonl": `\uFEFF${jsonLines(LABELS).replaceAll("\n", "\r\n\r\n")}`,
  });
  return { cwd, asked, baseURL };
}

test("the config's judge is paid for apart, and its replies serve its own prompt's eval", async () => {
  const { cwd, asked } = await project();
  const ownEval = `eval ${resolve("dist/judge.yaml")} --cases labels.jsonl --model fair --offline`;

  const first = await slotwise(cwd, "eval reply.yaml --temperature 1 --format json");
  const rerun = await slotwise(cwd, "eval --temperature 1 --offline --min-score 0");
  const own = await slotwise(cwd, ownEval);

  expect(JSON.parse(first.stdout)).toMatchObject({
    spent: expect.closeTo(0.04, 9),
    judge: { model: "fair", labels: 40, agreement: 1, kappa: 1, spent: expect.closeTo(0.8, 9) },
  });
  const temperatures = asked.filter(({ model }) => model === "fair").map((one) => one.temperature);
  expect(temperatures).toEqual(Array(80).fill(0));
  expect(rerun).toMatchObject({ status: 0, stdout: expect.stringContaining("agrees 100.0%") });
  expect(rerun.stdout).toContain("The judge's requests: 0 sent, 80 from the cache");
  expect(own.stdout).toContain("40 of 40 cases passed");
});

test("a judge at chance fails --min-score, and tune writes only with a sound one", async () => {
  const { cwd } = await project();
  const text = () => readFileSync(join(cwd, "reply.yaml"), "utf8");

  const gated = await slotwise(cwd, "eval --judge blind --min-score 0");
  const blind = await slotwise(cwd, "tune reply.yaml --judge blind --write --format json");
  const afterBlind = text();
  const fair = await slotwise(cwd, "tune reply.yaml --write");

  expect(gated).toMatchObject({ status: 1, stderr: expect.stringContaining("cannot pass --min") });
  expect(JSON.parse(blind.stdout)).toMatchObject({
    verdict: "unclear",
    written: false,
    test: { reason: "judge-at-chance" },
    judge: { status: "at-chance" },
  });
  expect(afterBlind).toBe(PROMPT);
  expect(fair.stdout).toContain("The judge agrees with 40 of 40 labels");
  expect(text()).not.toBe(PROMPT);
});

test("a judge may be a model of --base-url, with a prompt and labels of one's own", async () => {
  const { cwd, asked, baseURL } = await project({});
  writeFileSync(join(cwd, "strict.yml"), "instruct: Be strict.\noutput: { pass: bool }\n");
  writeFileSync(join(cwd, "few.jsonl"), jsonLines(LABELS.slice(0, 2)));
  const judge = "--judge other --judge-prompt strict.yml --labels few.jsonl";

  const { stdout } = await slotwise(
    cwd,
    `eval reply.yaml --limit 1 --base-url ${baseURL} ${judge}`,
  );

  expect(stdout).toContain("The judge is unchecked: it has 2 labels");
  const strict = asked.filter((body) => JSON.stringify(body).includes("Be strict."));
  expect(strict.map(({ model }) => model)).toEqual(["other", "other", "other"]);
});

test("nothing is called without a judge or with a bad label, which check and diff notice", async () => {
  const { cwd, asked } = await project({});

  const unnamed = await slotwise(cwd, "eval reply.yaml");
  writeFileSync(join(cwd, "labels.jsonl"), jsonLines([LABELS[0], { ...LABELS[1], pass: "no" }]));
  git(cwd, "add", "-A");
  const [invalid, check, diff] = await Promise.all(
    ["eval reply.yaml --judge fair", "check", "diff HEAD"].map((line) => slotwise(cwd, line)),
  );

  expect(unnamed.stderr).toContain("needs a judge, and none is named. Name a model with --judge");
  expect(invalid?.stderr).toContain("labels.jsonl:2:1");
  expect(check).toMatchObject({ status: 1, stdout: expect.stringContaining("labels.jsonl:2:1") });
  expect(diff?.stdout).toContain('the labels in "labels.jsonl" changed');
  expect(asked).toEqual([]);
});

test("a history in OpenAI's form is shown and judged as messages, without its media", async () => {
  const { cwd, asked } = await project();
  const call = { id: "a", type: "function", function: { name: "look", arguments: "{}" } };
  const picture = { type: "image_url", image_url: { url: "data:image/png;base64,BwcHBwcH" } };
  const chat_history = [
    { role: "user", content: [picture] },
    { role: "assistant", content: null, tool_calls: [call] },
    { role: "tool", tool_call_id: "a", content: "A bell." },
  ];
  writeFileSync(join(cwd, "cases.jsonl"), jsonLines([{ input: "And?", chat_history }]));

  const { stdout } = await slotwise(cwd, "eval reply.yaml");

  expect(stdout).toContain("assistant: look({}) / tool: A bell.");
  const question = JSON.stringify(asked.at(-1).messages);
  expect(question).toContain("image/png");
  expect(question).not.toContain("BwcH");
});
