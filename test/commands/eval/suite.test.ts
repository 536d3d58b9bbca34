// `slotwise eval` over many prompts.
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, repository, slotwise } from "../../support/command.js";
import { complete, serve } from "../../support/server.js";
import { jsonLines, numbered, numberIn } from "./support.js";

const prompt = (instruction: string, rest = ".cases: cases.jsonl\n") =>
  `instruct: ${instruction}\noutput: { even: bool }\n${rest}`;
const casesOf = (count: number) => jsonLines(numbered(count, (n) => ({ even: n % 2 === 0 })));
const sample = (name: string, n: number) =>
  `  ${name}: { input: case-${n}, expect: { even: ${n % 2 === 0} } }\n`;

/** The model gets the first N cases wrong where the prompt says `miss-N`. */
async function project(files: Record<string, string>) {
  const server = await serve((response, { body }) => {
    const misses = Number(/miss-(\d+)/.exec(JSON.stringify(body))?.[1] ?? 0);
    const n = numberIn(body);
    complete(response, JSON.stringify({ even: (n % 2 === 0) !== n < misses }));
  });
  const model = (name: string) => `{ baseURL: "${server.baseURL}", model: ${name} }`;
  const cwd = repository({
    "slotwise.yaml": `prompts: [p]\ndefaultModel: a\nmodels: { a: ${model("a")}, b: ${model("b")} }\n`,
    "p/cases.jsonl": casesOf(12),
    ...files,
  });
  function write(changed: Record<string, string>): void {
    for (const [name, text] of Object.entries(changed)) writeFileSync(join(cwd, name), text);
  }
  async function evaluate(flags = "") {
    const result = await slotwise(cwd, `eval --format json ${flags}`.trim());
    return { ...result, report: JSON.parse(result.stdout || "null") };
  }
  return { cwd, server, write, evaluate };
}

const names = (items: { prompt: string }[]) => items.map((item) => item.prompt);

test("of 200 prompts, only the 2 that changed reach the model", async () => {
  const files = Array.from({ length: 200 }, (_, n) => [`p/${n}.yaml`, prompt(`Task-${n}.`)]);
  const { server, write, evaluate } = await project(Object.fromEntries(files));
  write({ "p/7.yaml": prompt("Task-7, again."), "p/99.yaml": prompt("Task-99, miss-10.") });

  const { status, report, stderr } = await evaluate("--against HEAD --fail-on-worse");

  const tasks = server.requests.map(({ body }) => /Task-\d+/.exec(JSON.stringify(body))?.[0]);
  expect([...new Set(tasks)].sort()).toEqual(["Task-7", "Task-99"]);
  expect(tasks).toHaveLength(48);
  expect(Object.keys(report)).toEqual(["v", "prompts", "skipped"]);
  expect(report.prompts).toMatchObject([
    { prompt: "p/7.yaml", against: { prompt: "HEAD", verdict: "unclear" } },
    {
      prompt: "p/99.yaml",
      against: { verdict: "worse", corrected: { comparisons: 2, p: 4 / 1024 } },
    },
  ]);
  expect(report.skipped).toHaveLength(198);
  expect(stderr.match(/asking for \d+/g)).toEqual(["asking for 48"]);
  expect(stderr).toContain("p/99.yaml: The prompt is worse than HEAD.");
  expect(status).toBe(1);
});

test("with a ref, each kind of change is compared, scored alone or skipped", async () => {
  const samples = `.samples:\n${sample("one", 1)}`;
  const attaching = jsonLines([
    { input: "case-2", attachment: "note.txt", expect: { even: true } },
  ]);
  const { cwd, write, evaluate } = await project({
    "base.yaml": "role: A judge.\n",
    "p/parent.yaml": `.extends: ../base.yaml\n${prompt("Inherit.")}`,
    "p/model.yaml": prompt("Switch."),
    "p/cases.yaml": prompt("More.", ".cases: own.jsonl\n"),
    "p/own.jsonl": casesOf(2),
    "p/attached.yaml": prompt("Read.", ".cases: attaching.jsonl\n"),
    "p/attaching.jsonl": attaching,
    "p/note.txt": "Old.",
    "p/sample.yaml": prompt("Sample.", samples),
    "p/comment.yaml": prompt("Comment.", samples),
    "p/meta.yaml": prompt("Meta."),
    "p/bare.yaml": prompt("Bare.", ""),
    "p/gone.yaml": "instruct: Write a limerick about herons.\n",
    "p/moved.yaml": prompt("Move without any other change."),
    "p/edited.yaml": prompt("Decide whether the number in this ticket is even."),
    "p/repaired.yaml": prompt("Mend.", ".cases: cases.jsonl\n.extends: absent.yaml\n"),
    "p/several.yaml": JSON.stringify({
      same: { instruct: "Same.", output: { even: "bool" }, ".cases": "cases.jsonl" },
      other: { instruct: "Before.", output: { even: "bool" }, ".cases": "cases.jsonl" },
    }),
  });
  rmSync(join(cwd, "p/gone.yaml"));
  rmSync(join(cwd, "p/edited.yaml"));
  renameSync(join(cwd, "p/moved.yaml"), join(cwd, "p/moved-2.yaml"));
  write({
    "base.yaml": "role: A referee.\n",
    "p/model.yaml": `.model: b\n${prompt("Switch.")}`,
    "p/own.jsonl": casesOf(3),
    "p/note.txt": "New.",
    "p/sample.yaml": prompt("Sample.", samples + sample("two", 2)),
    "p/comment.yaml": `# Only a comment.\n${prompt("Comment.", samples)}`,
    "p/meta.yaml": `.meta: { version: 2 }\n${prompt("Meta.")}`,
    "p/bare.yaml": prompt("Still bare.", ""),
    "p/new.yaml": prompt("Nothing like any other prompt here, truly."),
    "p/edited-2.yaml": prompt("Decide whether the number in this ticket is even, please."),
    "p/repaired.yaml": prompt("Mend."),
    "p/several.yaml": readFileSync(join(cwd, "p/several.yaml"), "utf8").replace("Before", "After"),
  });

  const { status, report } = await evaluate("--against HEAD");

  const entries = [
    ...report.prompts.map((one) => [one.prompt, one.against?.prompt ?? "alone"]),
    ...report.skipped.map((one) => [one.prompt, one.reason]),
  ];
  expect(Object.fromEntries(entries)).toEqual({
    "p/parent.yaml": "HEAD",
    "p/model.yaml": "HEAD",
    "p/cases.yaml": "HEAD",
    "p/attached.yaml": "HEAD",
    "p/sample.yaml": "HEAD",
    "p/several.yaml#other": "HEAD",
    "p/edited-2.yaml": "HEAD:p/edited.yaml",
    "p/new.yaml": "alone",
    "p/repaired.yaml": "alone",
    "p/several.yaml#same": "unchanged since HEAD",
    "p/comment.yaml": "unchanged since HEAD",
    "p/meta.yaml": "unchanged since HEAD",
    "p/moved-2.yaml": "unchanged since HEAD",
    "p/bare.yaml": "no cases",
    "p/gone.yaml": "removed",
  });
  expect(report.prompts.find((one) => one.prompt === "p/model.yaml")).toMatchObject({
    model: "b",
    against: { model: "a" },
  });
  expect(status).toBe(0);
});

test("a verdict that does not survive the correction passes the gate", async () => {
  const { write, evaluate } = await project({ "p/a.yaml": prompt("A."), "p/b.yaml": prompt("B.") });
  write({ "p/a.yaml": prompt("A, miss-6."), "p/b.yaml": prompt("B, again.") });

  const both = await evaluate("--against HEAD --fail-on-worse");
  const alone = await evaluate("p/a.yaml --against HEAD --fail-on-worse");

  expect(both.report.prompts[0].against).toMatchObject({
    p: 1 / 32,
    corrected: { p: 1 / 16 },
    verdict: "unclear",
    reason: "many-comparisons",
  });
  expect([both.status, alone.status, alone.report.against.verdict]).toEqual([0, 1, "worse"]);
});

test.each(["", "--against HEAD"])("broken prompts hide no result of eval %s", async (flags) => {
  const { write, evaluate } = await project({ "p/good.yaml": prompt("Good.") });
  write({
    "p/good.yaml": prompt("Better."),
    "p/syntax.yaml": "instruct: [\n",
    "p/parent.yaml": `.extends: absent.yaml\n${prompt("Orphan.")}`,
    "p/model.yaml": `.model: c\n${prompt("Unknown model.")}`,
    "p/case.yaml": prompt("Bad case.", ".samples:\n  x: { input: a, expect: { odd: 1 } }\n"),
    "p/lost.yaml": prompt("Lost cases.", ".cases: absent.jsonl\n"),
  });

  const { status, report, stderr } = await evaluate(flags);

  expect(report.prompts).toMatchObject([{ prompt: "p/good.yaml", score: 1 }]);
  expect(names(report.errors)).toEqual(
    ["case", "lost", "model", "parent", "syntax"].map((name) => `p/${name}.yaml`),
  );
  expect(stderr.indexOf("absent.yaml")).toBeLessThan(stderr.indexOf("asking for"));
  expect(status).toBe(1);
});

test("takes files, folders and globs, and applies --min-score to each prompt", async () => {
  const { evaluate } = await project({
    "p/a.yaml": prompt("A."),
    "p/b1.yaml": prompt("B, miss-6."),
    "p/sub/c.yaml": prompt("C.", ".cases: ../cases.jsonl\n"),
    "p/d.yaml": prompt("D."),
  });

  const { status, report, stderr } = await evaluate("p/a.yaml p/b*.yaml p/sub --min-score 0.6");

  expect(names(report.prompts)).toEqual(["p/a.yaml", "p/b1.yaml", "p/sub/c.yaml"]);
  expect(stderr.match(/^.*below --min-score/gm)).toEqual([expect.stringMatching(/^p\/b1.yaml: /)]);
  expect(status).toBe(1);
});

test.each([
  ["p/bare*", 1, "None of the prompts has cases."],
  ["--against p/a.yaml", 1, "Give --against a git ref"],
  ["--against nowhere", 1, "nowhere"],
  ["--key x", 2, "--key needs one prompt file"],
  ["--model c", 1, '"c"'],
  ["--out .env", 1, "which this command reads"],
  ["--out p/cases.jsonl", 1, "which this command reads"],
])("eval %s is refused before any call", async (flags, expected, message) => {
  const { server, evaluate } = await project({
    "p/a.yaml": prompt("A."),
    "p/bare.yaml": prompt("Bare.", ""),
    ".env": "KEY=1\n",
  });
  const { status, stderr } = await evaluate(flags);
  expect(stderr).toContain(message);
  expect([status, server.requests.length]).toEqual([expected, 0]);
});

test.each(["--model c --against HEAD", "--against-model c"])("%s is one error", async (flags) => {
  const { evaluate } = await project({ "p/a.yaml": prompt("A."), "p/b.yaml": prompt("B.") });
  const { status, report, stderr } = await evaluate(flags);
  expect([status, report, stderr.match(/no model named "c"/g)?.length]).toEqual([1, null, 1]);
});

test("a model that only the old version names is asked for in the config", async () => {
  const { write, evaluate } = await project({ "p/a.yaml": `.model: old\n${prompt("A.")}` });
  write({ "p/a.yaml": `.model: b\n${prompt("A.")}` });
  const { status, stderr } = await evaluate("--against HEAD");
  expect([status, stderr]).toEqual([1, expect.stringContaining("keep the old model in it")]);
});

test("with nothing changed, it needs no model and passes", async () => {
  const { cwd, evaluate } = await project({ "p/a.yaml": prompt("A.") });
  git(cwd, "rm", "-q", "slotwise.yaml");
  const { status, report } = await evaluate("--against HEAD --fail-on-worse");
  expect([status, report.prompts, existsSync(join(cwd, ".slotwise"))]).toEqual([0, [], false]);
});

test("a model that is down is given up on, and the other models' prompts still run", async () => {
  const down = await serve((response) => response.writeHead(401).end("Wrong key"));
  const files = Array.from({ length: 6 }, (_, n) => [`p/${n}.yaml`, prompt(`Task ${n}.`)]);
  const { server, write, evaluate } = await project(Object.fromEntries(files));
  const models = `a: { baseURL: "${down.baseURL}", model: a }, b: { baseURL: "${server.baseURL}", model: b }`;
  write({
    "slotwise.yaml": `defaultModel: a\nmodels: { ${models} }\n`,
    "p/z.yaml": `.model: b\n${prompt("Last.")}`,
  });

  const { status, report } = await evaluate("--concurrency 1");

  expect(down.requests).toHaveLength(25);
  expect(report.prompts.map(({ outcomes }) => outcomes.failed)).toEqual([
    12, 12, 12, 12, 12, 12, 0,
  ]);
  expect(status).toBe(1);
});

test("every format has the summary first, then each prompt that got worse", async () => {
  const long = numbered(12, (n) => ({ even: n % 2 === 0 })).map((one) => ({
    ...one,
    input: `${one.input} <b>|${"long | ".repeat(40)}`,
  }));
  const filesOf = (instruction: string) =>
    Object.fromEntries(
      Array.from({ length: 8 }, (_, n) => [`p/${n}.yaml`, prompt(`${instruction} ${n}.`)]),
    );
  const { cwd, write } = await project({
    ...filesOf("Task"),
    "p/fine.yaml": prompt("Fine."),
    "p/cases.jsonl": jsonLines(long),
  });
  write({ ...filesOf("Task, miss-12,"), "p/fine.yaml": prompt("Still fine.") });
  const render = async (format: string) =>
    (await slotwise(cwd, `eval --against HEAD --format ${format}`)).stdout;

  const text = await render("text");
  const markdown = await render("markdown");
  const page = await render("html");

  for (const output of [text, markdown, page]) {
    expect(output).toContain("9 prompts evaluated: 8 worse, 1 unclear.");
    expect(output.indexOf("p/fine.yaml")).toBeLessThan(output.indexOf("This version is worse"));
    expect(output.match(/This version is worse than/g)).toHaveLength(8);
  }
  expect(markdown.length).toBeLessThanOrEqual(30_000);
  expect(markdown).toContain("does not fit in a comment");
  expect(page).not.toContain("case-0 <b>");
  expect(page.match(/id="list"/g)).toHaveLength(1);
});
