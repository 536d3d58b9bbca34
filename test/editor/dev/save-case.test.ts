import {
  chmodSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkCases } from "../../../src/commands/eval/cases/check.js";
import { readRows } from "../../../src/commands/eval/cases/file.js";
import { casesOf } from "../../../src/commands/eval/open-target.js";
import { throwError } from "../../../src/core/errors.js";
import { UserFile } from "../../../src/editor/dev/server/save/text-file.js";
import { localDisk } from "../../../src/loader/disk/local-disk.js";
import { openPrompt } from "../../../src/project/open-prompt.js";
import { openProject } from "../../../src/project/project.js";
import { toJson } from "../../../src/value/value.js";
import { scratch } from "../../support/helpers.js";
import { dev } from "./support.js";

const PROMPT = `instruct: Sort it for \${team}.
args: { team: support }
output:
  kind: { $type: "Literal[bug, idea]" }
  note: { $type: str }
  size: { $type: float }
  tags: [{ $type: str }]
.samples:
  rich:
    input: { $verbatim: { $include: secret.txt } }
    args: { team: 7 }
    info: { plan: pro }
    chat_history: [{ role: user, content: Hi }, { role: assistant, content: Hello }]
  picture: { input: Look, attachment: "data:image/png;base64,iVBORw0KGgo=" }
`;

async function withCases(name: string, text?: string) {
  const files = { "p.yaml": `${PROMPT}.cases: ${name}\n`, "secret.txt": "secret" };
  const server = await dev(scratch(text === undefined ? files : { ...files, [name]: text }));
  const save = (body: object) =>
    server.call("save-case", { file: "p.yaml", expect: { kind: "idea" }, ...body });
  return { ...server, save };
}

/** The last case, as eval reads it. */
async function lastCase() {
  const opened = openPrompt(await openProject(), "p.yaml");
  const cases = checkCases(opened.draft, [...casesOf(opened, {}, throwError)], throwError);
  const { input, args, scorer } = cases.at(-1) as (typeof cases)[number];
  return { input: input && toJson(input), args: args && toJson(args), expect: scorer.expected };
}

test.each([
  ["c.csv", "id,input,kind\n7,a,bug\n", "id,input,kind\n7,a,bug\n8,new,idea\n"],
  ["c.csv", "\uFEFFinput;kind\r\né;bug", "\uFEFFinput;kind\r\né;bug\r\nnew;idea"],
  ["c.csv", 'kind,by,input\rbug,Al,"a\rb"\r,,\r', 'kind,by,input\rbug,Al,"a\rb"\ridea,,new\r,,\r'],
  ["c.csv", "input,kind\na,bug\nTotal,1\n", "input,kind\na,bug\nnew,idea\nTotal,1\n"],
  ["c.csv", 'input,note\n"a\nb",c\n', 'input,note,expect.kind\n"a\nb",c,\nnew,,idea\n'],
  ["c.csv", undefined, "input,expect.kind\nnew,idea\n"],
  ["c.tsv", 'input\tkind\n"Save" fails\tbug\n', 'input\tkind\n"Save" fails\tbug\nnew\tidea\n'],
  [
    "c.jsonl",
    '{"input": "a", "kind": "bug"}',
    '{"input": "a", "kind": "bug"}\n{"input":"new","expect":{"kind":"idea"}}\n',
  ],
  ["new/c.jsonl", undefined, '{"input":"new","expect":{"kind":"idea"}}\n'],
  ["c.json", "[]\n", '[\n  {"input":"new","expect":{"kind":"idea"}}\n]\n'],
  [
    "c.json",
    '[\r\n\t{"input": "a", "kind": "bug"} // one, two\r\n]',
    '[\r\n\t{"input": "a", "kind": "bug"}, // one, two\r\n\t{"input":"new","expect":{"kind":"idea"}}\r\n]',
  ],
  [
    "c.json5",
    "{ rows: [{ input: 'a', kind: 'bug' },], by: 'Al' }",
    `{ rows: [{ input: 'a', kind: 'bug' }, {"input":"new","expect":{"kind":"idea"}},], by: 'Al' }`,
  ],
  [
    "c.yaml",
    "\uFEFF# Mine\r\n- input: a # why\r\n  kind: bug # so\r\n\r\n# End\r\n",
    "\uFEFF# Mine\r\n- input: a # why\r\n  kind: bug # so\r\n- input: new\r\n  expect:\r\n    kind: idea\r\n\r\n# End\r\n",
  ],
  [
    "c.yaml",
    "rows:\n  - kind: bug\n    input: |\n      a\nby: Al\n",
    "rows:\n  - kind: bug\n    input: |\n      a\n  - input: new\n    expect:\n      kind: idea\nby: Al\n",
  ],
  ["c.yaml", "# None yet", "# None yet\n- input: new\n  expect:\n    kind: idea\n"],
  [
    "c.yaml",
    "[{ input: a, kind: bug }] # all\n",
    '[{ input: a, kind: bug }, {"input":"new","expect":{"kind":"idea"}}] # all\n',
  ],
])("adds a case to %s with %j", async (name, before, after) => {
  const { save, read } = await withCases(name, before);
  expect(await save({ input: "new" })).toEqual({ file: name });
  expect(read(name)).toBe(after);
  expect(await lastCase()).toEqual({ input: "new", expect: { kind: "idea" } });
});

const FILES = [
  ["c.csv", "input,team,note\na,b,c\n"],
  ["c.csv", "input;team;note\r\na;b;c\r\n"],
  ["c.tsv", "input\tteam\tnote\na\tb\tc\n"],
  ["c.tsv", 'input\tteam\tnote\n"a ""b"""\tb\tc\n'],
  ["c.jsonl", '{"input": "a", "note": "c"}\n'],
  ["c.json", '[\n  {\n    "input": "a",\n    "note": "c"\n  }\n]\n'],
  ["c.yaml", "- input: a\n  note: c\n\n"],
];

const PIECES = ["=1+1", "+", "-", "@", "'", '"', ",", ";", "\t", "\n", "\r", " ", "#", ": ", "\\"];
const WORDS = [
  "null",
  "007",
  "yes",
  "[1]",
  "{x}",
  "日本😀",
  '{"$verbatim": 1}',
  "icontains:a",
  "\u2028",
];
const anyText = fc
  .array(fc.constantFrom(...PIECES, ...WORDS), { minLength: 1, maxLength: 3 })
  .map((pieces) => pieces.join(""))
  .filter((text) => text.trim() !== "");

test.each(FILES)("any text reads back from %s with %j, and is no formula", async (name, before) => {
  const { save, read } = await withCases(name, before);
  const property = fc.asyncProperty(anyText, anyText, anyText, async (input, team, note) => {
    writeFileSync(name, before);
    const expected = { note, size: -1.125, tags: [note] };
    expect(await save({ input, args: { team }, expect: expected })).toEqual({ file: name });
    expect(await lastCase()).toEqual({ input, args: { team }, expect: expected });
    if (!name.endsWith("sv")) return;
    const outsideQuotes = read(name).replace(/"(?![=+@-])(?:[^"]|"")*"/g, "x");
    if (name.endsWith("csv"))
      expect(outsideQuotes).not.toMatch(/(?:^|[,;])"?(?:[=+@]|-(?!1\.125))/m);
    else expect(read(name)).not.toMatch(/(?:^|[\t\n])"?(?:[=+@]|-(?!1\.125))/);
  });
  await fc.assert(property, { numRuns: Number(process.env.FUZZ_RUNS ?? 15) });
});

test.each(FILES)("a sample's values stay data in %s with %j", async (name, before) => {
  const { save } = await withCases(name, before);
  expect(await save({ sample: "picture" })).toEqual({ file: name });
  expect(await save({ sample: "rich" })).toEqual({ file: name });
  expect(await lastCase()).toMatchObject({ input: { $include: "secret.txt" }, args: { team: 7 } });
});

test.each([
  ["c.csv", "input,kind\na,bug\n", { kind: "bgu" }, /not one of the output's choices/],
  ["c.csv", "input,kind\na,bug\n", {}, /expects nothing/],
  ["c.csv", 'input,kind\n"a,bug\n', { kind: "bug" }, /quotation mark/],
  ["c.yaml", "- input: [a\n", { kind: "bug" }, /c\.yaml:\d/],
])("leaves %s with %j as it is for %j", async (name, before, expected, error) => {
  const { save, read } = await withCases(name, before);
  expect((await save({ input: "new", expect: expected })).error).toMatch(error);
  expect(read(name)).toBe(before);
});

test.each([
  ["instruct: Greet ${name}.", "The case has no value for name. Fill in the form."],
  ["input: Hello.", "The case has no value of its own. Type an input, or pick a sample."],
])("%s needs a value", async (prompt, error) => {
  const { call } = await dev(scratch({ "p.yaml": prompt }));
  expect(await call("save-case", { file: "p.yaml", expect: "Hi." })).toEqual({ error });
  expect(readdirSync(".")).toEqual(["p.yaml"]);
});

test("a typed value keeps the kind of the sample's, where no type is declared", async () => {
  const { save } = await withCases("c.csv");
  await save({ sample: "rich", input: '{"a": [1]}', args: { team: "8" } });
  const { input, args } = await lastCase();
  expect([input, args]).toEqual([{ a: [1] }, { team: 8 }]);
  expect((await save({ sample: "rich", input: "{" })).error).toMatch(/input is .* not valid JSON/);
});

test("a batch reads a saved cell as the same value", async () => {
  const { save } = await withCases("c.csv");
  await save({ input: "=1+1" });
  const { draft } = openPrompt(await openProject(), "p.yaml");
  const [row] = readRows("c.csv", { draft, disk: localDisk, kind: "row" });
  expect(row.read().input).toMatchObject({ value: "=1+1" });
});

test("a prompt without .cases gets a file beside it", async () => {
  const { call, read } = await dev(scratch({ "a/p.yaml": PROMPT }));
  expect(await call("save-case", { file: "a/p.yaml", input: "x", expect: { size: 1 } })).toEqual({
    file: "a/p.cases.jsonl",
    note: 'For slotwise eval to read it too, add ".cases: ./p.cases.jsonl" to a/p.yaml.',
  });
  expect(read("a/p.cases.jsonl")).toBe('{"input":"x","expect":{"size":1}}\n');
});

test.each(["../c.jsonl", "link/c.jsonl", ".hidden/c.jsonl"])("does not write %s", async (name) => {
  const folder = scratch({ "in/p.yaml": `${PROMPT}.cases: ${name}\n` });
  symlinkSync(folder, join(folder, "in/link"));
  const { call } = await dev(join(folder, "in"));
  const { error } = await call("save-case", { file: "p.yaml", input: "x", expect: { size: 1 } });
  expect(error).toMatch(/outside the root|dot folder/);
  expect([readdirSync(folder), readdirSync(".")]).toEqual([["in"], ["link", "p.yaml"]]);
});

test("saves that arrive together are all kept, and so is the file's mode", async () => {
  const { save, read } = await withCases("c.csv", "id,input,kind\n1,a,bug\n");
  chmodSync("c.csv", 0o640);
  await Promise.all(["b", "c", "d"].map((input) => save({ input })));
  expect(read("c.csv").match(/^\d/gm)).toEqual(["1", "2", "3", "4"]);
  expect(statSync("c.csv").mode & 0o777).toBe(0o640);
});

test.each([[{ "c.csv": "old" }], [{}]])("a change made meanwhile to %j is kept", (files) => {
  const folder = scratch(files);
  const path = join(folder, "c.csv");
  const file = new UserFile(path, localDisk);
  writeFileSync(path, "new");
  expect(() => file.save("mine")).toThrow(/changed meanwhile|exists/);
  expect([readFileSync(path, "utf8"), readdirSync(folder)]).toEqual(["new", ["c.csv"]]);
});
