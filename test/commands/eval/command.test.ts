import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { launch, repository, slotwise } from "../../support/command.js";
import { scratch, writeFiles } from "../../support/helpers.js";
import { complete, serve } from "../../support/server.js";
import { jsonLines, numbered, numberIn } from "./support.js";

const OUTPUT =
  'output:\n  team: "Literal[billing, tech_support]"\n  price: float\n  tags: "list[Literal[a, b]]"\n';
const PROMPT = `instruct: Sort it.\n${OUTPUT}`;
const CASES = jsonLines(numbered(10, () => ({ team: "billing" })));
const FILES = { "p.yaml": PROMPT, "c.jsonl": CASES };

/** It is right unless the prompt says to guess. */
const answer = (response: any, { body }: any) =>
  complete(
    response,
    JSON.stringify({ team: /Guess/.test(JSON.stringify(body)) ? "tech_support" : "billing" }),
  );
const on = (baseURL: string, rest = "--cases c.jsonl") =>
  `eval p.yaml --base-url ${baseURL} --model m ${rest}`.trim();

test("it compares with a git ref, says what it will ask for, and a rerun is free", async () => {
  const folder = repository({
    ...FILES,
    "p.yaml": `instruct: { $include: i.md }\n${OUTPUT}`,
    "i.md": "Sort it.",
  });
  writeFiles(folder, { "i.md": "Guess." });
  const { baseURL, requests } = await serve(answer);
  const line = on(baseURL, "--cases c.jsonl --against HEAD");
  expect(await slotwise(folder, line)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^This version is worse than HEAD/),
    stderr: "0 replies are cached; asking for 20.\n",
  });
  const again = await slotwise(folder, `${line} --fail-on-worse --offline --out r.json`);
  expect([again.status, requests.length]).toEqual([1, 20]);
  expect(JSON.parse(readFileSync(join(folder, "r.json"), "utf8"))).toMatchObject({
    v: 1,
    prompt: "p.yaml",
    score: 0,
    calls: { made: 0, cached: 20 },
    against: { prompt: "HEAD", score: 1, verdict: "worse", difference: -1 },
  });
  expect(existsSync(join(folder, ".slotwise/.gitignore"))).toBe(true);
});

test.each([
  ["--min-score 1", 0, "asking for 10"],
  ["--against q.yaml --fail-on-worse --limit 7", 0, "asking for 14"],
  [
    "--against p.yaml --repeat 2",
    0,
    "0 replies are cached; asking for 20, which also answer 20 equal requests",
  ],
  ["--against HEAD:q.yaml --no-cache", 0, "asking for 20"],
  ["--against nowhere", 1, "nowhere"],
  ["--against HEAD:r.yaml", 1, "r.yaml is not at HEAD"],
  ["--offline", 1, "lacks 10 of the 10"],
  ["--out c.jsonl", 1, "would replace c.jsonl"],
  ["--min-score 85", 2, "from 0 to 1"],
  ["--fail-on-worse", 2, "needs --against"],
  ["--offline --no-cache", 2, "needs the cache"],
])("%s exits with %d", async (flags, status, words) => {
  const folder = repository({ ...FILES, "q.yaml": PROMPT.replace("Sort", "Guess") });
  const { baseURL, requests } = await serve(answer);
  const result = await slotwise(folder, on(baseURL, `--cases c.jsonl ${flags}`));
  expect(result).toMatchObject({ status, stderr: expect.stringContaining(words) });
  expect(requests.length > 0).toBe(status === 0);
});

test("a low score, or a case without a reply, exits with 1 after the report", async () => {
  const folder = scratch({ ...FILES, "p.yaml": PROMPT.replace("Sort", "Guess") });
  const { baseURL } = await serve((response, request) =>
    numberIn(request.body) === 9 ? response.writeHead(400).end() : answer(response, request),
  );
  const low = await slotwise(folder, on(baseURL, "--cases c.jsonl --limit 3 --min-score 0.5"));
  expect(low).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("0 of 3"),
    stderr: expect.stringContaining("below --min-score"),
  });
  const failed = await slotwise(folder, on(baseURL));
  expect(failed).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("1 case of p.yaml got no reply"),
  });
});

test("a case without a reply counts as 0 for --min-score", async () => {
  const { baseURL } = await serve((response, request) =>
    numberIn(request.body) > 4 ? response.writeHead(403).end() : answer(response, request),
  );
  const { stderr } = await slotwise(scratch(FILES), on(baseURL, "--cases c.jsonl --min-score 0.9"));
  expect(stderr).toContain("The score over all cases, 0.5000, is below --min-score 0.9.");
});

describe("the old version", () => {
  const MODEL = `export default { async *stream() {
    yield { type: "text", text: '{"team": "billing"}' };
    yield { type: "finish", finishReason: "stop" };
  } };`;
  const LINE = "eval p.yaml --cases c.jsonl --model-file m.mjs --no-cache --against";

  test.each(["q.json", "q.md", "parent.json"])("keeps its file %s from --out", async (out) => {
    const files: Record<string, string> = {
      "q.json": '{".extends": "./parent.json", "instruct": {"$include": "./q.md"}}',
      "parent.json": '{"output": {"team": "str"}}',
      "q.md": "Sort it.",
    };
    const folder = scratch({ ...FILES, ...files, "m.mjs": MODEL });
    expect((await slotwise(folder, `${LINE} q.json --out ${out}`)).stderr).toContain(
      `would replace ${out}`,
    );
    expect(readFileSync(join(folder, out), "utf8")).toBe(files[out]);
  });

  test.each([
    ["options: { model: large }", "", "options.model was not tested: --model-file", 1],
    ["options: { temperature: 1 }", " --temperature 0", "options.temperature was not tested", 0],
    ["options: { max_tokens: 9 }", " --max-tokens 50", "options.maxTokens was not tested", 0],
    ["  $format: yaml_literal", " --native", "format was not tested", 0],
    ["options: { temperature: 1 }", " --max-tokens 50 --native", /^(?!.*not tested)Too few/s, 0],
  ])("with %s, and the flags%s", async (line, flags, words, status) => {
    const folder = scratch({ ...FILES, "q.yaml": `${PROMPT}${line}\n`, "m.mjs": MODEL });
    const result = await slotwise(folder, `${LINE} q.yaml --fail-on-worse${flags}`);
    expect(result).toMatchObject({ status, stdout: expect.stringMatching(words) });
  });
});

test("every format counts the empty cells, and the requests that the budget cut", async () => {
  const folder = scratch({
    "p.yaml": `.budget:\n  context_tokens: 400\n  trim: [{ path: input, cut: true }]\n${PROMPT}`,
    "c.csv": `input,team,price\n${"word ".repeat(900)},billing,\nshort,billing,\nother,billing,2\n`,
  });
  const line = on((await serve(answer)).baseURL, "--cases c.csv --format");
  for (const format of ["text", "markdown"]) {
    const { stdout } = await slotwise(folder, `${line} ${format}`);
    expect(stdout).toContain("1 of 3 cases had the request cut by the budget.");
    expect(stdout).toContain("2 expected cells were empty, and so not scored.");
  }
  const { emptyCells, trimmedCases, rows } = JSON.parse(
    (await slotwise(folder, `${line} json`)).stdout,
  );
  expect([emptyCells, trimmedCases]).toEqual([2, 1]);
  expect(rows.map(({ trimmed }: any) => trimmed)).toMatchObject([
    [{ path: "input", cut: true }],
    undefined,
    undefined,
  ]);
});

test("a kill loses no reply, and two processes can share the cache", async () => {
  const folder = scratch({
    ...FILES,
    "c.jsonl": jsonLines(numbered(40, () => ({ team: "billing" }))),
  });
  const { baseURL, requests } = await serve((response, request, count) =>
    count === 15 ? child.kill("SIGKILL") : answer(response, request),
  );
  const line = on(baseURL, "--cases c.jsonl --concurrency 1 --min-score 1");
  const { child, ended } = launch(folder, line.split(" "));
  await ended;
  const both = await Promise.all([slotwise(folder, line), slotwise(folder, line)]);
  expect(both.map(({ status }) => status)).toEqual([0, 0]);
  expect(Math.min(...requests.slice(15).map(({ body }) => numberIn(body)))).toBe(14);
  expect((await slotwise(folder, `${line} --offline`)).status).toBe(0);
});

test("without --cases, it takes the samples that have expect, and the file that .cases names", async () => {
  const samples =
    ".samples:\n  one: { input: x, expect: { team: billing } }\n  two: { input: y }\n";
  const folder = scratch({ ...FILES, "p.yaml": `${PROMPT}.cases: c.jsonl\n${samples}` });
  const { stdout } = await slotwise(
    folder,
    on((await serve(answer)).baseURL, "--format json --limit 2"),
  );
  expect(JSON.parse(stdout).rows.map(({ id }: any) => id)).toEqual(["one", "c0"]);
});

describe("files of cases", () => {
  const MODEL = `export default { async *stream() {
    yield { type: "text", text: "{}" };
    yield { type: "finish", finishReason: "stop" };
  } };`;
  const read = (name: string, content: string | Uint8Array, flags = "") => {
    const prompt = `instruct: For \${plan}.\nargs: { plan: free }\n${OUTPUT}`;
    const folder = scratch({ "p.yaml": prompt, "m.mjs": MODEL, [name]: content });
    return slotwise(
      folder,
      `eval p.yaml --model-file m.mjs --format json --cases ${name} ${flags}`.trim(),
    );
  };
  const ROWS = [
    {
      input: 'Él said "no",\ntwice; ${x}',
      args: { plan: "team" },
      expect: { team: "tech_support", price: 3.5 },
    },
    { input: '5" disk', expect: { team: "billing", tags: ["a", "b"] } },
  ];
  const QUOTED = '"Él said ""no"",\ntwice; ${x}"';
  const CSV = `input,plan,team,price,tags\n${QUOTED},team,tech_support,3.5,\n"5"" disk",,billing,,"[""a"",""b""]"\n`;
  const GERMAN = `Input;PLAN;Team;Price;Tags\n${QUOTED};team;Tech Support;3,5;\n;;;;\n\n5" disk;; BILLING ;;a, b`;

  test.each<[string, string, string, string?]>([
    ["JSON Lines", "c.jsonl", `\uFEFF${jsonLines(ROWS).replaceAll("\n", "\r\n\r\n")}`],
    ["JSON Lines under another name", "c.json", jsonLines(ROWS)],
    ["JSON", "c.json", JSON.stringify(ROWS, undefined, 2)],
    ["YAML", "c.yaml", `# Two.\n${ROWS.map((row) => `- ${JSON.stringify(row)}\n`).join("")}`],
    ["CSV", "c.csv", CSV],
    ["a BOM and CRLF", "c.CSV", `\uFEFF${CSV.replaceAll("\n", "\r\n")}`],
    ["semicolons, a decimal comma, empty rows and loose labels", "c.csv", GERMAN],
    ["a title", "c.csv", `Cases, by "team;\n\n${GERMAN}`],
    ["a sep line", "c.csv", `sep=;\n${GERMAN}`],
    [
      "tabs",
      "c.tsv",
      `input\t args.plan \texpect.team\tprice\ttags\n${QUOTED}\tteam\ttech_support\t3.5\n5" disk\t\tbilling\t\ta|b\n`,
    ],
    [
      "other names",
      "c.csv",
      CSV.replace("input,plan,team", "text,plan,label"),
      "--column input=Text --column team=label",
    ],
  ])("%s", async (_name, name, content, flags) => {
    const { stdout, stderr } = await read(name, content, flags);
    expect(stdout, stderr).not.toBe("");
    const rows = JSON.parse(stdout).rows.map(({ input, args, expected }: any) => ({
      input,
      args,
      expect: expected,
    }));
    expect(rows).toEqual(ROWS);
  });

  test("unused columns are listed once, and a cell can hold null or a matcher", async () => {
    const csv =
      'id,input.subject,note,price\n007,Hi,x,null\n8,Ho,y,"{""$near"": 1, ""$within"": 2}"\n';
    const { stdout, stderr } = await read("c.csv", csv);
    expect(stderr.match(/"note"/g)).toHaveLength(1);
    expect(JSON.parse(stdout).rows).toMatchObject([
      { id: "007", input: { subject: "Hi" }, outcome: "passed" },
      { expected: { price: { $near: 1, $within: 2 } } },
    ]);
  });

  test.each<[string, string | Uint8Array, RegExp]>([
    [
      "c.csv",
      'input,team\n"a\nb",billing\nc,biling\nd,\n',
      /c\.csv:4:.*Did you mean "billing".*\n.*c\.csv:5:.*expects nothing/,
    ],
    ["c.csv", "text,label\na,billing\n", /No column holds the input.*--column "input=text"/],
    ["c.csv", "input,expected\na,billing\n", /--column "expect.team=expected"/],
    ["c.csv", "input,team,expect.team\na,billing,billing\n", /both give expect.team/],
    ["c.csv", "input,price\na,3,5\n", /c\.csv:2:.*decimal comma/],
    ["c.csv", "input;price\na;1.234\n", /may group thousands/],
    ["c.csv", 'input,team\n"a,billing\nb "c" d,billing\n', /c\.csv:2:.*quotation mark/],
    ["c.csv", Buffer.from("input,team\ncaf\xE9,billing\n", "latin1"), /c\.csv:2:.*not UTF-8/],
    ["c.csv", Buffer.from("\uFEFFinput,team\na,billing\n", "utf16le"), /UTF-16/],
    ["c.csv", "input,team\n", /has no cases/],
    ["c.xlsx", "PK", /Export the sheet as CSV/],
    [
      "c.jsonl",
      '{"input":"a","expected":{"team":"billing"}}\n{oops\n',
      /:1:.*Did you mean "expect".*\n.*c\.jsonl:2:/,
    ],
    [
      "c.yaml",
      "- input: a\n  expect: { team: billing }\n- input: b\n  expect: { tema: x }\n",
      /c\.yaml:3:.*"team"/,
    ],
    ["c.yaml", "input: a\n", /not a list/],
  ])("%s, fault %#, is named before any call", async (name, content, words) => {
    const result = await read(name, content);
    expect(result).toMatchObject({ status: 1, stdout: "", stderr: expect.stringMatching(words) });
    expect(result.stderr).not.toContain("asking for");
  });
});

describe("the model", () => {
  const OWN = {
    "p.yaml": `${PROMPT}options: { model: own, max_tokens: 5, temperature: 1 }\n`,
    "c.jsonl": CASES,
  };

  test.each(["run p.yaml --input x", "eval p.yaml --cases c.jsonl --no-cache"])(
    "%s takes the file's",
    async (line) => {
      const folder = scratch(OWN);
      const { baseURL, requests } = await serve(answer);
      expect((await slotwise(folder, `${line} --base-url ${baseURL}`)).status).toBe(0);
      const flags = "--model other --temperature 0 --max-tokens 9 --native";
      const { stderr } = await slotwise(folder, `${line} --base-url ${baseURL} ${flags}`);
      expect(stderr).toContain('"own" is used, and not "other"');
      expect(requests.at(-1)?.body).toMatchObject({
        model: "own",
        temperature: 0,
        max_tokens: 9,
        response_format: { type: "json_schema" },
      });
    },
  );

  test("--model-file takes an AI SDK model, and leaves out the file's", async () => {
    const { baseURL, requests } = await serve(answer);
    const module = `import { createOpenAICompatible } from ${JSON.stringify(join(process.cwd(), "node_modules/@ai-sdk/openai-compatible/dist/index.mjs"))};
      export default createOpenAICompatible({ name: "local", baseURL: "${baseURL}" })("from-file");`;
    const folder = scratch({ ...OWN, "m.mjs": module, "bad.mjs": "export default 1;" });
    expect(await slotwise(folder, "run p.yaml --input x --model-file m.mjs")).toMatchObject({
      status: 0,
    });
    expect(requests[0]?.body.model).toBe("from-file");
    expect((await slotwise(folder, "run p.yaml --input x --model-file bad.mjs")).stderr).toContain(
      "is not a model",
    );
  });

  test("run asks again as often as --max-retries says, and then prints the last reply", async () => {
    const { baseURL, requests } = await serve((response, _, count) =>
      complete(response, `No idea ${count}.\u001B[2J`),
    );
    const line = `run p.yaml --input x --base-url ${baseURL} --model m --max-retries 1`;
    const { status, stderr } = await slotwise(scratch(FILES), line);
    expect([status, requests.length]).toEqual([1, 2]);
    expect(stderr).toMatch(/^The last reply was:\n {2}No idea 2\.\\u001b\[2J\n/);
  });
});
