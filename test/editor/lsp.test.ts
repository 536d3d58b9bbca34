// `slotwise lsp`, through its protocol. In a text, `‸` is the cursor.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { startEditor } from "../support/editor.mjs";
import { scratch } from "../support/helpers.js";

const CONFIG = `prompts: [prompts]
models:
  fast: { module: ./model.mjs }
  gpt-4.1: { module: ./model.mjs }
`;
const WAIT = { timeout: 20_000, interval: 10 };
const documentOf = (text) => TextDocument.create("", "yaml", 0, text);

describe("in one file", () => {
  const FILE = "prompts/p.yaml";
  let folder: string;
  let editor: any;

  beforeAll(async () => {
    folder = realpathSync(mkdtempSync(join(tmpdir(), "slotwise-")));
    mkdirSync(join(folder, "prompts/shared"), { recursive: true });
    writeFileSync(join(folder, "slotwise.yaml"), CONFIG);
    writeFileSync(join(folder, "prompts/shared/base.yaml"), "role: You help on the ${plan} plan.");
    writeFileSync(join(folder, "prompts/shared/tone.md"), "Be kind.");
    writeFileSync(join(folder, "prompts/shared/.env"), "");
    editor = await startEditor(folder);
  });
  afterAll(() => {
    editor.stop();
    rmSync(folder, { recursive: true });
  });

  async function ask(method, marked, file = FILE) {
    const text = marked.replace("‸", "");
    await editor.type(file, text);
    const position = documentOf(text).positionAt(marked.indexOf("‸"));
    return editor.request(method, file, { position });
  }

  const TYPED = ".types:\n  args:\n    plan: Literal[free, paid]\n    user: { name: str }\n";
  const OUTPUT = "instruct: Sort it.\noutput:\n  level: Literal[P0, P1]\n";

  test.each([
    ["", "instruct", "instruct: "],
    ["role: x\ninst", "instruct", "role: x\ninstruct: "],
    ["role: x\r\n.ag‸\r\ninput: y", ".agent", "role: x\r\n.agent: \r\ninput: y"],
    ["inst‸: x", "instruct", "instruct: x"],
    [".agent:\n  role: x\n  ", "system", "  system: "],
    ["output:\n  a:\n    $ty", "$type", "    $type: "],
    ["output.a:\n  $d", "$desc", "  $desc: "],
    ["output:\n  a: { $desc: 你好😀, $e", "$ensure", "😀, $ensure: "],
    ["tools:\n- name: a\n- name: b\n  desc", "description", "  description: "],
    ["instruct:\n  - One.\n  - $i", "$include", "- $include: "],
    ["instruct: |\n  output:\n    x\noptions:\n  te", "temperature", "  temperature: "],
    [".budget:\n  trim:\n    - pa", "path", "- path: "],
    ["a:\n  instruct: Go on.\nb:\n  .ex", ".extends", "  .extends: "],
    ["output:\n  a: ", "str", "a: str"],
    ["output:\n  a:\n    $type: list[i‸]", "int", "list[int]"],
    ["output:\n  a: int | N", "None", "int | None"],
    [".types:\n  args:\n    a: [b", "bool", "[bool"],
    ["output:\n  a:\n    $ensure: n", "not_null", "$ensure: not_null"],
    ["output:\n  $format: ", "json", "$format: json"],
    [`${OUTPUT}.samples:\n  a:\n    expect:\n      le`, "level", "      level: "],
    [`${OUTPUT}.expect:\n  level: `, "P1", "  level: P1"],
    [`${TYPED}role: x\n.samples:\n  a:\n    args:\n      plan: f`, "free", "plan: free"],
    [`${TYPED}role:\n  $if: `, "plan", "$if: plan"],
    [`${TYPED}instruct: 你好😀 \${us`, "user.name", "😀 ${user.name}"],
    [`${TYPED}instruct: "Greet \${‸\ninfo: [`, "plan", "Greet ${plan}"],
    [".extends: shared/base.yaml\ninstruct: |\n  One.\n  For ${‸}.", "plan", "For ${plan}."],
    ["info: x\ninstruct: See ${IN", "INFO", "See ${INFO}"],
    [".model: g", "gpt-4.1", ".model: gpt-4.1"],
    [".extends: ./sh", "shared/", ".extends: ./shared/"],
    [".extends: [shared/", "base.yaml", "[shared/base.yaml"],
    ["role: { $include: ../prompts/shared/t‸ }", "tone.md", "shared/tone.md }"],
  ])("%j completes with %s", async (typed, label, expected) => {
    const marked = typed.includes("‸") ? typed : `${typed}‸`;
    const item = (await ask("completion", marked)).find((one) => one.label === label);
    const edited = TextDocument.applyEdits(documentOf(marked.replace("‸", "")), [item.textEdit]);
    expect(edited).toContain(expected);
  });

  test.each([
    ['{\n  "role": "x",\n  "ins‸"\n}', "instruct", "instruct"],
    ['{"role":"x",‸}', "instruct", '"instruct": '],
    ['{"output":{"a":{"$type":‸', "str", '"str"'],
    ['{"output":{"a":{"$ensure":‸', "true", "true"],
  ])("the JSON %j completes with %s", async (marked, label, newText) => {
    const items = await ask("completion", marked, "prompts/p.json");
    expect(items.find((one) => one.label === label).textEdit.newText).toBe(newText);
  });

  test.each([
    ["role: x\n# ‸", []],
    ["instruct: Be ‸", []],
    ["instruct: |\n  ‸", []],
    ["instruct:\n  - I‸", []],
    ["output:\n  a: the st‸", []],
    ["output:\n  a: Literal[x, ‸", []],
    ["role: x\n.samples:\n  a:\n    input: ${‸", []],
    [".meta:\n  name: a\n  ‸\n  version: 1", ["description"]],
    [".extends: shared/‸", ["base.yaml"]],
    [".extends: file://home/‸", []],
    [".cases: file:///a%/‸", []],
    ["role:\n  $include: shared/‸", ["base.yaml", "tone.md"]],
  ])("%j offers only %j", async (marked, labels) => {
    expect((await ask("completion", marked)).map(({ label }) => label)).toEqual(labels);
  });

  test.each([
    [
      "ins‸truct: Be brief.\ninput: x",
      /^What the model is to do.*\n\ninstruct: ~\d+ of \d+ tokens/,
    ],
    [".agent:\n  ro‸le: Be kind.\ninput: x\ninfo: [", /^Who the model is.*\n\nrole: ~\d+/],
    ["To‸ne: kind\n.samples:\n  one: { input: x }", /^A custom slot.*Tone: .* sample "one"/s],
    ["output:\n  a: { $desc: 你好😀, $ens‸ure: true }", /^true requires this key/],
    ["chat‸History: []", /^The same as chat_history/],
    ["output:\n  ro‸le: str", undefined],
    ["info:\n  ro‸le: x", undefined],
    ["role: inst‸ruct", undefined],
  ])("the hover of %j", async (marked, expected) => {
    const shown = (await ask("hover", marked))?.contents.value;
    expect(shown).toEqual(expected && expect.stringMatching(expected));
  });

  test.each([
    [".extends: shared/ba‸se.yaml", "base.yaml"],
    ['.extends:\n  - x.yaml\n  - "./shared/ba‸se.yaml"\ninfo: [', "base.yaml"],
    ["info: { 你好😀: { $include: shared/to‸ne.md } }", "tone.md"],
    [".cases: shared/to‸ne.md", "tone.md"],
    [".extends: shared/no‸ne.yaml", undefined],
    [".extends: file://ho‸me/a.yaml", undefined],
    [".cases: file:///a%‸", undefined],
    ["role: shared/to‸ne.md", undefined],
  ])("the definition of %j", async (marked, name) => {
    expect((await ask("definition", marked))?.uri.split("/").at(-1)).toBe(name);
  });

  test.each([
    ["instuct: x", "instuct", "instruct"],
    ['"instuct": x', "instuct", "instruct"],
    ["role: x\nhistory: []", "history", "chat_history"],
    ["role: x\ninof.a: x", "inof", "info"],
    [".agnet:\n  role: x", ".agnet", ".agent"],
    ["$rol: x\ninput: y", "$rol", "$role"],
    [".request:\n  input: x", ".request", ".execution"],
    ["role: x\n.model: gpt-4.2", "gpt-4.2", "gpt-4.1"],
    ["role: x\noptions: { temprature: 1 }", "temprature", "temperature"],
    ["role: x\noutput:\n  a: { $desc: 你好😀, $ensrue: true }", "$ensrue", "$ensure"],
    ["role: x\noutput:\n  a: array[str]", "array", "list"],
    ["role: x\noutput:\n  a:\n    $type: list[strr]", "strr", "str"],
    ["role: x\noutput:\n  $format: jsno\n  a: str", "jsno", "json"],
    ["role: { $inclde: shared/tone.md }", "$inclde", "$include"],
    ["input: x\ninstruct: See ${INPTU.a}.", "INPTU", "INPUT"],
    [`${TYPED}instruct: 你好😀 \${plna}`, "plna", "plan"],
    [`${TYPED}instruct: Greet \${user.nmae}.`, "nmae", "name"],
    ["role: x\n.samples:\n  a:\n    inptu: x", "inptu", "input"],
    ["role: { $if: citty, $then: 'In ${city}' }", "citty", "city"],
    [`${TYPED}role: { $if: plna, $then: x }`, "plna", "plan"],
    [`${OUTPUT}.samples:\n  a: { input: x, expect: { levle: P0 } }`, "levle", "level"],
    [
      `${OUTPUT}  b: int\n.samples:\n  c:\n    input: x\n    expect:\n      b: 1\n      lvel: P0`,
      "lvel",
      "level",
    ],
    ["role: x\ntools:\n  - name: a\n    descripton: x", "descripton", "description"],
    ["role: x\noutput:\n  a:\n    $type: strng", "strng", "string"],
  ])("%j has a quick fix", async (text, wrong, right) => {
    // A file of its own, so that no earlier diagnostics can arrive.
    const file = `prompts/${Buffer.from(text).toString("base64url").slice(-60)}.yaml`;
    const published = editor.nextDiagnostics(file);
    await editor.type(file, text);
    const diagnostics = await published;
    const context = { diagnostics };
    const actions = await editor.request("codeAction", file, {
      range: diagnostics[0].range,
      context,
    });
    const fixed = actions.map(({ edit }) =>
      TextDocument.applyEdits(documentOf(text), Object.values(edit.changes).flat() as any),
    );
    expect(fixed, JSON.stringify(diagnostics)).toEqual([text.replace(wrong, () => right)]);
    await editor.close(file);
  });

  test("no request fails, wherever a file is cut off", async () => {
    const text = `${TYPED}${OUTPUT}.extends: [shared/base.yaml]\ninfo: &a { "b": ['\${x}', *a] }\ntools:\n- ? x\n  : >\n    y\n---\n`;
    const place = fc.nat(text.length);
    const methods = fc.constantFrom("completion", "hover", "definition");
    await fc.assert(
      fc.asyncProperty(place, place, methods, async (from, to, method) => {
        await ask(method, `${text.slice(0, from)}‸${text.slice(to)}`);
      }),
      { seed: 1, numRuns: 150 },
    );
    expect(editor.logged).toEqual([]);
  });
});

describe("in a project", () => {
  async function open(files, flags?) {
    const folder = typeof files === "string" ? files : scratch(files);
    const editor = await startEditor(folder, flags);
    onTestFinished(() => editor.stop());
    const codes = () =>
      Object.entries<any>(editor.diagnostics).flatMap(([file, found]) =>
        found.map(({ code }) => `${file}: ${code}`),
      );
    const shows = (...expected) => expect.poll(() => codes().sort(), WAIT).toEqual(expected);
    return { folder, editor, shows };
  }

  test("follows unsaved text, the disk and the config into the files that depend on them", async () => {
    const { folder, editor, shows } = await open({
      "slotwise.yaml": CONFIG,
      "model.mjs":
        'import fs from "node:fs"; fs.writeFileSync(new URL("ran", import.meta.url), "");',
      "prompts/base.yaml": "role: { $include: tone.md }\ninstruct: See ${INFO}.",
      "prompts/tone.md": "Be kind.",
      "prompts/a.yaml": ".extends: base.yaml\n.model: fast\ninfo: x\n.cases: a.jsonl",
    });
    await shows("prompts/a.yaml: file-not-found");
    await editor.type("prompts/a.jsonl", '{"input": "x", "expect": { "$nope": 1 }}');
    await shows("prompts/a.jsonl: invalid-case");
    await editor.close("prompts/a.jsonl");
    await shows("prompts/a.yaml: file-not-found");
    writeFileSync(join(folder, "prompts/a.jsonl"), '{"input": "x", "expect": "y"}');
    await editor.notify("workspace/didChangeWatchedFiles", { changes: [] });
    await shows();

    await editor.type("prompts/tone.md", "Be {{ kind }}.");
    await shows("prompts/tone.md: template-syntax");
    await editor.close("prompts/tone.md");
    await editor.type("slotwise.yaml", CONFIG.replace("fast", "quick"));
    await shows("prompts/a.yaml: missing-model");
    await editor.type("slotwise.yaml", "models: [");
    await shows("prompts/a.yaml: missing-model", "slotwise.yaml: syntax-error");
    await editor.close("slotwise.yaml");
    await shows();

    // The pointer was no mistake only while a child filled the slot.
    rmSync(join(folder, "prompts/a.yaml"));
    await editor.notify("workspace/didChangeWatchedFiles", { changes: [] });
    await shows("prompts/base.yaml: empty-pointer");
    expect(existsSync(join(folder, "ran"))).toBe(false);
  });

  test("is silent on other YAML and JSON, and works through a link without a config", async () => {
    const folder = scratch({ "real/base.yaml": "role: You sort the mail." });
    symlinkSync(join(folder, "real"), join(folder, "link"));
    const { editor, shows } = await open(join(folder, "link"));
    const others = {
      "compose.yaml": "services:\n  a: [",
      "package.json": '{"name": }',
      "e.yml": "",
    };
    for (const [file, text] of Object.entries(others)) {
      await editor.type(file, text);
      const position = { line: 0, character: 0 };
      expect(await editor.request("completion", file, { position })).toBe(null);
    }
    await editor.type("base.yaml", "role: You sort the mail.\ninfo: [");
    await shows("base.yaml: syntax-error");
    expect(Object.keys(editor.diagnostics)).toEqual(["base.yaml"]);
  });

  test("fixes a row of cases, unless the misspelt word is in it twice", async () => {
    const { editor, shows } = await open({
      "a.yaml": "instruct: Sort it.\noutput: { level: 'Literal[high, low]' }\n.cases: a.csv",
    });
    const text = "input,expect.level\nhihg,hihg\nhello,hihg\nhihg there,low\n";
    await editor.type("a.csv", text);
    await shows("a.csv: invalid-case", "a.csv: invalid-case");
    const diagnostics = editor.diagnostics["a.csv"];
    const params = { range: diagnostics[0].range, context: { diagnostics } };
    const actions = await editor.request("codeAction", "a.csv", params);
    const edits = actions.flatMap(({ edit }) => Object.values(edit.changes).flat());
    expect(TextDocument.applyEdits(documentOf(text), edits)).toBe(text.replace("o,hihg", "o,high"));
  });

  test("renders templates only with --templates", async () => {
    const folder = scratch({
      "slotwise.yaml": "templates: .",
      "a.yaml": "instruct: { $template: '{{ 1 | nope }}' }\ninof: x\n.samples: { a: { input: x } }",
    });
    await (await open(folder)).shows("a.yaml: near-slot");
    const { shows } = await open(folder, ["--templates", folder]);
    await shows("a.yaml: near-slot", "a.yaml: template-failed");
  });
});
