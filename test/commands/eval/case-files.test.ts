import { describe, expect, test } from "vitest";
import { slotwise } from "../../support/command.js";
import { scratch } from "../../support/helpers.js";
import { jsonLines } from "./support.js";

const MODEL = `export default { async *stream() {
  yield { type: "text", text: '{"kind": "bug"}' };
  yield { type: "finish", finishReason: "stop" };
} };`;
const PROMPT = `instruct: Sort the note.
output:
  kind: Literal[bug, idea]
  urgent: Optional[bool]
  stars: Optional[Literal[1, 2, 3]]
  tags: Optional[list[str]]
`;
const PNG = Buffer.from("89504e470d0a1a0a", "hex");

async function evalOn(files, flags = "") {
  const folder = scratch({ "p.yaml": PROMPT, "m.mjs": MODEL, ...files });
  const line = `eval p.yaml --model-file m.mjs --no-cache --format json --cases ${Object.keys(files)[0]}`;
  const result = await slotwise(folder, `${line} ${flags}`.trim());
  return { ...result, report: result.stdout ? JSON.parse(result.stdout) : undefined };
}

describe("files as people keep them", () => {
  const A = '"Save" fails';
  const FLAT = [
    { text: A, kind: "bug" },
    { text: "Add a map", kind: "idea" },
  ];
  const OWN = FLAT.map(({ text, kind }) => ({ input: text, expect: { kind } }));
  const NESTED = FLAT.map(({ text, kind }) => ({ data: { text }, gold: [kind] }));
  const TSV = `input\tkind\n${A}\tbug\nAdd a map\tidea\n`;

  test.each([
    ["plain TSV", "c.tsv", TSV],
    ["tabs in a .txt file", "c.txt", TSV],
    ["a spreadsheet's TSV", "c.tsv", TSV.replace(A, '"""Save"" fails"')],
    ["CSV without quoting", "c.csv", TSV.replaceAll("\t", ","), "--quoting none"],
    ["no header", "c.tsv", TSV.replace("input\tkind\n", ""), "--header input,kind"],
    ["a total", "c.tsv", `${TSV}Total\t2\n`, "", /c\.tsv:4: the last row is a total/],
    ["flat rows", "c.jsonl", jsonLines(FLAT), "--column input=text"],
    ["nested keys", "c.jsonl", jsonLines(NESTED), "--column input=data.text --column kind=gold[0]"],
    [
      "a list under a key",
      "c.json",
      JSON.stringify({ v: 1, all: { rows: OWN } }),
      "",
      /"all.rows"/,
    ],
    ["one of two lists", "c.yaml", JSON.stringify({ a: FLAT, b: OWN }, null, 1), "--list-key b"],
    ["notes", "c.jsonl", jsonLines(OWN.map((row) => ({ ...row, kind: "?" }))), "", /keys: "kind"/],
  ])("%s", async (_name, name, content, flags = "", warning = /asking/) => {
    const { report, stderr } = await evalOn({ [name]: content }, flags);
    const read = report?.rows.map(({ input, expected }) => ({ input, expect: expected }));
    expect(read, stderr).toEqual(OWN);
    expect(stderr.match(new RegExp(warning, "g"))).toHaveLength(1);
  });

  test.each([
    ["c.csv", "bug,It does crash\nidea,Add a map\n", /no header.*--header expect.kind,input/],
    ["c.csv", "row,who\n1,Ada\n", /No column holds the input.*"input=NAME"/],
    ["c.csv", "n,remark\n1,It does crash\n", /"input=remark"/],
    ["c.csv", "input,verdict,who\na,bug,Ada\n", /"expect.kind=verdict"/],
    ["c.csv", "input,who\na,Ada\n", /"expect.kind=NAME"/],
    ["c.csv", "input,expect\na,icontains:bug\n", /promptfoo.*\$contains/],
    ["c.csv", "input,chat_history,kind\na,Hi,bug\n", /c\.csv:2:.*not a JSON list/],
    ["c.tsv", 'input\tkind\n"a\tbug\nb"\tidea\n', /c\.tsv:2:.*--quoting csv.*--quoting none/],
    ["c.json", '{"a": [{"input": 1}], "b": [{"input": 2}]}', /"a", "b".*--list-key a/],
    ["c.jsonl", '{"question": "a", "kind": "bug"}', /"input=question"/],
    ["c.jsonl", '{"input": "a", "label": "bug"}', /"expect.kind=label"/],
    ["c.jsonl", '{"input": {"$include": "../x.md"}}', /c\.jsonl:1:.*outside the root/],
    ["c.jsonl", '{"input": "a", "attachment": ".env"}', /c\.jsonl:1:.*dotfile/],
    ["c.jsonl", "{}\n".repeat(1_000_001), /more than 1,000,000 cases/],
  ])("%s, fault %#, is named before any call", async (name, content, words) => {
    const { status, stderr } = await evalOn({ [name]: content });
    expect([status, stderr]).toEqual([1, expect.stringMatching(words)]);
    expect(stderr).not.toContain("asking for");
  });

  test("labels may be spelt as pandas writes them", async () => {
    const csv = `,input,urgent,stars,tags\n0,a,1.0,2.0,"['x', ""it's""]"\n1,b,False,NaN,['x' 'y']\n`;
    const { report, stderr } = await evalOn({ "c.csv": csv });
    expect(
      report?.rows.map((row) => row.expected),
      stderr,
    ).toEqual([
      { urgent: true, stars: 2, tags: ["x", "it's"] },
      { urgent: false, stars: null, tags: ["x", "y"] },
    ]);
  });

  test("a cell of JSON is parsed where the prompt needs that, and is named otherwise", async () => {
    const { report, stderr } = await evalOn({
      "c.csv": 'input,user,doc,kind\na,"{""name"": ""Ada""}",[1],bug\n',
      "p.yaml": `${PROMPT}info: \${user.name} sent \${doc}\n`,
    });
    expect(report?.rows[0].args, stderr).toEqual({ user: { name: "Ada" }, doc: "[1]" });
    expect(stderr).toMatch(/"doc" holds JSON.*\.types/);
  });
});

test("paths are relative to the file of cases, and .expect needs no label", async () => {
  const row = { input: { $include: "note.md" }, attachment: "scan.png", info: { plan: "team" } };
  const { report, stderr } = await evalOn({
    "data/c.jsonl": jsonLines([row]),
    "data/note.md": "It says ${x}.",
    "data/scan.png": PNG,
    "p.yaml": `${PROMPT}.expect: { kind: bug }\n`,
  });
  expect(report?.score, stderr).toBe(1);
  expect(report.request.at(-1).content).toMatch(/plan: team.*It says \$\{x\}\./s);
  expect(report.request.at(-1).content).toContain("<image>");
});

describe("a part of a file", () => {
  // More rows than are parsed at once, each on two lines.
  const rows = Array.from({ length: 1200 }, (_, n) => `"note\n${n}",${n < 600 ? "bug" : "idea"}\n`);
  const csv = `input,kind\n${rows.join("")}`;

  test("--seed draws the same cases each time, and the report says that it is a part", async () => {
    const [first, again, other] = await Promise.all(
      [1, 1, 2].map((seed) => evalOn({ "c.csv": csv }, `--limit 20 --seed ${seed}`)),
    );
    const ids = ({ report }) => report.rows.map(({ id }) => id);
    expect(ids(first)).toEqual(ids(again));
    expect(ids(first)).not.toEqual(ids(other));
    expect(first.report.part).toEqual({ of: 1200, seed: 1 });
    expect(Math.abs(first.report.score - 0.5)).toBeLessThan(0.3);
    const folder = scratch({ "p.yaml": PROMPT, "m.mjs": MODEL, "c.csv": csv });
    const { stdout } = await slotwise(
      folder,
      "eval p.yaml --model-file m.mjs --cases c.csv --limit 2",
    );
    expect(stdout).toContain("only the first 2 of the 1,200 cases");
  });

  test("the cases that are left out are checked too", async () => {
    const { stderr } = await evalOn({ "c.csv": `${csv}\nlast,bugg\n` }, "--limit 1");
    expect(stderr).toMatch(/c\.csv:2403:.*Did you mean "bug"/);
  });
});

test("preview and check know a sample's keys and .expect", async () => {
  const sample =
    ".samples:\n  one:\n    input: Where?\n    attachment: scan.png\n    chat_history: [{ role: user, content: Porto }]\n";
  const folder = scratch({
    "p.yaml": `${PROMPT}${sample}.expect: { kind: bug }\n`,
    "scan.png": PNG,
    "bad.yaml": `${PROMPT}.expect: { knid: bug }\n`,
    "tool.yaml":
      "tools: [{ name: weather }]\n.samples:\n  one: { input: a, tool_results: { x: 1 } }\n",
  });
  const [preview, check] = await Promise.all([
    slotwise(folder, "preview p.yaml --sample one"),
    slotwise(folder, "check p.yaml bad.yaml tool.yaml"),
  ]);
  expect(preview.stdout).toMatch(/Porto.*scan\.png/s);
  const output = check.stdout + check.stderr;
  expect(output).toMatch(/bad\.yaml:7:.*"kind"/);
  expect(output).toMatch(/tool\.yaml:3:.*not a tool of the prompt/);
  expect(output).not.toContain("p.yaml");
});
