import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { transformSync } from "esbuild";
import { createAgent, createRegistry } from "slotwise";
import { nunjucksTemplates } from "slotwise/nunjucks";
import { scriptedModel } from "slotwise/testing";
import { describe, expect, test } from "vitest";
import { slotwise } from "../support/command.js";
import { typeErrors } from "../support/compile.js";
import { PNG, scratch, writeFiles } from "../support/helpers.js";

async function built(
  folder: string,
  options = "",
): Promise<{ text: string; constants: Record<string, any> }> {
  const { stdout: text, status, stderr } = await slotwise(folder, `build ${options}`.trim());
  expect(status, stderr).toBe(0);
  const path = join(
    scratch({ "prompts.mjs": transformSync(text, { loader: "ts" }).code }),
    "prompts.mjs",
  );
  return { text, constants: await import(pathToFileURL(path).href) };
}

const SHARED = {
  "shared/tone.md": "\uFEFFBe brief with ${who}.\r\n`*/ \u2028 </script>\r\n",
  "shared/whole.md": "${n}",
  "shared/root.yaml": "$role: Root.\n.budget: { context_tokens: 900 }\n.meta: { name: root }",
  "shared/base.yaml": ".extends: root.yaml\n$system: { $include: tone.md }\ninfo: { a: 1 }",
  "shared/shapes/reply.yaml":
    "q: { $type: str, $desc: { $include: ../tone.md } }\nn: { $include: count.json }",
  "shared/shapes/count.json":
    '{ "type": "object", "properties": { "n": { "type": "integer", "minimum": 1 } } }',
  "shared/tools.yaml": "- { name: g, input: { $include: shapes/count.json } }\n- { name: h }",
  "shared/dot.png": PNG,
  "shared/list.njk": "{# include nothing #}{% for x in [1, 2] %}{{ x }} {{ who }}\n{% endfor %}",
};
const PROMPTS = {
  parents: ".extends: [shared/base.yaml, shared/root.yaml]\ninfo.b: 2\ninstruct: Go.",
  includes:
    "instruct: Hi ${tone}\ninfo: { n: { $include: shared/whole.md } }\nargs: { tone: { $include: shared/tone.md } }",
  verbatim: "instruct: { $verbatim: { $include: nowhere.md, a: '${who}' } }",
  keys: "instruct: Go.\ninfo: { b: 1, 10: x, 2: y, __proto__: z, $pairs: [[1, 2]] }\n7: seven\noutput: { 2: str, 1: int }",
  numbers: "instruct: [12345678901234567890, 1.50, null, true]\n.meta: { name: n, version: 2 }",
  anchors: "info: &a { x: '${who}' }\ninstruct: { <<: *a, y: 2 }",
  media:
    "instruct: Look.\n$attachment: { image: shared/dot.png }\nattachment: [{ image: 'https://example.com/a.png' }, { file: shared/tone.md }]",
  tools:
    "instruct: Go.\ntools: [{ name: f, description: { $include: shared/tone.md }, input: { n: int } }]",
  shapes: "$output: &reply { $include: shared/shapes/reply.yaml }\ninfo: *reply",
  fields:
    ".execution: { output.q: str, output.n: { $json_schema: { $include: shared/shapes/count.json } } }",
  offers: "instruct: Go.\ntools: [{ name: f }, { $include: shared/tools.yaml }]",
  turns:
    "output: { q: { $type: str, $quote: true } }\nexamples: { $turns: [{ input: a b, output: { q: a } }] }",
  templates: "system: { $template: 'Hi {{ who }}' }",
  named: "prompt: { name: greet }",
  alias: ".alias: { set_request_prompt: { .args: [instruct, { $include: shared/tone.md }] } }",
};

test("a built prompt gives the request and the record that its file gives", async () => {
  const files = Object.entries(PROMPTS).map(([name, text]) => [`${name}.yaml`, text]);
  const folder = scratch({ ...SHARED, ...Object.fromEntries(files) });
  const { constants } = await built(folder, "--templates .");
  const prompts = createRegistry().add("greet", "Greet {who}.");
  const fromFiles = createAgent({ prompts, templates: nunjucksTemplates({ root: folder }) });
  const withoutDisk = createAgent({ prompts, templates: nunjucksTemplates() });
  const values = { who: "${n}", n: 3 };
  const outcome = async (execution: any) => {
    const ready = execution.input("a b");
    const { prompt } = await ready.run({ model: scriptedModel(['{"q": "a", "1": 1}']) });
    return {
      text: ready.getPromptText(),
      messages: ready.getMessages(),
      exported: ready.getYamlPrompt(),
      prompt,
    };
  };
  for (const name of Object.keys(PROMPTS)) {
    const [path, constant] = [join(folder, `${name}.yaml`), constants[name]];
    expect(await outcome(withoutDisk.load(constant).args(values)), name).toEqual(
      await outcome(fromFiles.load(path).args(values)),
    );
    const options = { mappings: values };
    expect(await outcome(withoutDisk.load(constant, options)), name).toEqual(
      await outcome(fromFiles.load(path, options)),
    );
  }
});

test("a template's file is written into the module", async () => {
  const folder = scratch({
    ...SHARED,
    "a.yaml": "instruct: { $template: { path: shared/list.njk } }",
  });
  const { constants } = await built(folder, "--templates .");
  const execution = createAgent({ templates: nunjucksTemplates() })
    .load(constants.a)
    .args({ who: "Bo" });
  expect(execution.getPromptText()).toContain("1 Bo\n2 Bo");
});

test("samples and cases do not ship, and a shared parent is written once", async () => {
  const child =
    ".extends: base.yaml\ninstruct: Go.\n.cases: SECRET.csv\n.samples: { s: { reply: SECRET } }";
  const { text } = await built(
    scratch({ "a.yaml": child, "b.yaml": child, "base.yaml": "$role: Shared." }),
    "a.yaml b.yaml",
  );
  expect([text.includes("SECRET"), text.match(/Shared\./g)?.length]).toEqual([false, 1]);
});

test("any file's name gives a constant that compiles", async () => {
  const names = [
    "ticket-triage",
    "FAQ",
    "default",
    "2fa",
    "a/reply",
    "b/reply",
    "résumé",
    "要約",
    "x y",
    "x-y",
    "Value",
  ];
  const files = Object.fromEntries(names.map((name) => [`${name}.yaml`, "instruct: Hi ${a}"]));
  const { text, constants } = await built(
    scratch({ ...files, "all.yaml": "one: { instruct: a }\ntwo: { instruct: b }" }),
  );
  expect(Object.keys(constants).sort()).toEqual(
    [
      "ticketTriage",
      "faq",
      "defaultPrompt",
      "prompt2fa",
      "aReply",
      "bReply",
      "résumé",
      "要約",
      "xy",
      "xy2",
      "value",
      "allOne",
      "allTwo",
    ].sort(),
  );
  expect(typeErrors({ "prompts.ts": text })).toBe("");
});

test.each(["slotwise", "slotwise/runtime"])(
  "with %s, the result is typed and wrong arguments do not compile",
  async (from) => {
    const { text } = await built(
      scratch({
        "triage.yaml": `instruct: For \${customer.name} of \${product} on \${plan}, in \${language}.
args: { language: English }
output: { severity: { $type: "Literal[P0, P1]", $ensure: true } }`,
        "plain.yaml": "instruct: Go.",
        "named.yaml": "prompt: { name: greet }",
      }),
    );
    const right = [
      'const severity: "P0" | "P1" = (await loaded.args({ plan: "team" }).input("x").start()).severity;',
      'await agent.load(triage).args({ customer, product: 1 }).args({ plan: "a", language: "b" }).start();',
      "await agent.createExecution().load(triage, { mappings: { customer, product: 1, plan: 2 } }).run();",
      'const text: string = await agent.load(plain).input("x").start();',
      "await agent.load(named).args({ anything: 1 }).start();",
      "loaded.getPromptText();",
    ];
    const wrong = [
      '(await loaded.args({ plan: "a" }).start()).severty;',
      'const other: "P2" = (await loaded.args({ plan: "a" }).start()).severity;',
      'loaded.args({ plna: "a" });',
      'loaded.args({ plan: "a", langauge: "b" });',
      'loaded.args({ customer: { nmae: "a" } });',
      "agent.load(triage, { mappings: { prodcut: 1 } });",
      "agent.load(plain).args({ a: 1 });",
      'loaded.input("x").start();',
      'loaded.args({ language: "a" }).run();',
      "loaded.args({ plan: undefined }).start();",
      'agent.load(triage).args({ plan: "a" }).stream();',
    ];
    const lines = [
      `import { createAgent } from "${from}";`,
      'import { named, plain, triage } from "./prompts.js";',
      'const [agent, customer] = [createAgent(), { name: "A" }];',
      'const loaded = agent.load(triage, { mappings: { product: "P", customer } });',
      ...right,
      ...wrong,
    ];
    const errors = typeErrors({ "prompts.ts": text, "use.ts": lines.join("\n") });
    const refused = [...errors.matchAll(/(\w+)\.ts\((\d+)/g)].map(([, file, line]) =>
      file === "use" ? lines[Number(line) - 1] : errors,
    );
    expect([...new Set(refused)]).toEqual(wrong);
  },
);

test("--check notices a change in an included file", async () => {
  const folder = scratch({ "a.yaml": "instruct: { $include: a.md }", "a.md": "One." });
  await slotwise(folder, "build --out src/prompts.ts");
  expect((await slotwise(folder, "build --out src/prompts.ts --check")).status).toBe(0);
  writeFiles(folder, { "a.md": "Two." });
  expect(await slotwise(folder, "build --out src/prompts.ts --check")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("out of date"),
  });
});

test.each([
  ["instruct: { $include: '${lang}.md' }", "--out p.ts", 1, "known when the file is loaded"],
  [
    "instruct: { $template: '{% include \"b.md\" %}' }",
    "--out p.ts --templates .",
    1,
    "a.yaml:1:24: error: This template reads",
  ],
  ["instruct: [", "--out p.ts", 1, "not valid YAML"],
  ["instruct: Go.", "--out p.js", 2, "TypeScript"],
  ["instruct: Go.", "--out own.ts", 1, "was not written by this command"],
  ["instruct: Go.", "--check", 2, "--check needs --out"],
])("%j with %s is refused, and nothing is written", async (text, options, status, words) => {
  const folder = scratch({ "a.yaml": text, "b.md": "B.", "own.ts": "mine" });
  expect(await slotwise(folder, `build ${options}`)).toMatchObject({
    status,
    stderr: expect.stringContaining(words),
  });
  expect([existsSync(join(folder, "p.ts")), readFileSync(join(folder, "own.ts"), "utf8")]).toEqual([
    false,
    "mine",
  ]);
});

describe("init", () => {
  test("writes a prompt without problems, on which the steps that it prints work", async () => {
    const folder = scratch();
    const { stdout } = await slotwise(folder, "init");
    const [preview = "", replay = ""] = [...stdout.matchAll(/npx slotwise (.*)/g)].map(
      ([, line]) => line,
    );
    expect((await slotwise(folder, preview)).stdout).toContain("=== assistant ===");
    expect(JSON.parse((await slotwise(folder, replay)).stdout)).toEqual({
      kind: "bug",
      urgent: true,
    });
    expect(await slotwise(folder, "check --strict")).toEqual({
      status: 0,
      stdout: "",
      stderr: "Checked 1 prompt in 1 file: no problems.\n",
    });
  });

  test.each([
    ["a file", (path: string) => writeFiles(path, { "triage.cases.csv": "mine" })],
    [
      "a broken link",
      (path: string) => symlinkSync("elsewhere.csv", join(path, "triage.cases.csv")),
    ],
  ])("writes nothing where %s is in the way", async (_name, block) => {
    const folder = scratch();
    block(folder);
    const before = readdirSync(folder);
    expect(await slotwise(folder, "init .")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("exists already"),
    });
    expect(readdirSync(folder)).toEqual(before);
  });
});
