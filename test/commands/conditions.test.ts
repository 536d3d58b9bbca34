import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { transformSync } from "esbuild";
import { createAgent } from "slotwise";
import { expect, test } from "vitest";
import { repository, slotwise } from "../support/command.js";
import { PNG, scratch, writeFiles } from "../support/helpers.js";

const SHOP = {
  "slotwise.yaml": "models:\n  smart: { baseURL: 'http://127.0.0.1:9/v1', model: large }",
  "writer.md": "You write shopping guides.",
  "weather.schema.json":
    '{ "type": "object", "properties": { "city": { "type": "string" } }, "required": ["city"] }',
  "shop.yaml": `.model: smart
.types:
  input: str
  args:
    mode: Literal[fast, thorough]
    city: Optional[str]
    pages: [{ id: str, text: str }]
args: { mode: fast }
role: { $include: ./writer.md }
info:
  pages: \${pages}
  city: \${city}
instruct:
  - Answer from the pages.
  - { $if: city, $then: "Prefer shops in \${city}." }
  - { $if: { mode: thorough }, $then: Write about 800 words., $else: Write one paragraph. }
tools:
  - name: weather
    description: Gives tomorrow's forecast.
    input: { $json_schema: { $include: ./weather.schema.json } }
`,
};
const pages = [{ id: "p1", text: "Bells." }];

async function builtModule(folder: string): Promise<{ text: string; url: string }> {
  const { stdout: text, stderr, status } = await slotwise(folder, "build");
  expect(status, stderr).toBe(0);
  const out = scratch({ "built.mjs": transformSync(text, { loader: "ts" }).code });
  return { text, url: pathToFileURL(join(out, "built.mjs")).href };
}

test.each([
  ["index", []],
  ["runtime", ["--disallow-code-generation-from-strings"]],
])("a file with types, conditions and tools runs built: %s", async (entry, nodeFlags) => {
  const folder = scratch(SHOP);
  const checked = await slotwise(folder, "check --strict");
  expect(checked.status, checked.stdout + checked.stderr).toBe(0);

  const program = `
    import { createAgent } from "${pathToFileURL(resolve(`dist/${entry}.js`))}";
    import { scriptedModel } from "${pathToFileURL(resolve("dist/testing.js"))}";
    import { shop } from "${(await builtModule(folder)).url}";
    const call = { toolCalls: [{ name: "weather", input: { city: "Oslo" } }] };
    const smart = scriptedModel([call, "Take a coat."]);
    const prompt = createAgent({ models: { smart } })
      .load(shop, { tools: { weather: ({ city }) => "Rain in " + city } })
      .args({ pages: ${JSON.stringify(pages)} })
      .input("Where?");
    const thorough = prompt.args({ mode: "thorough", city: "Oslo" });
    const { data } = await thorough.run();
    const result = smart.requests[1].messages.at(-1).content;
    console.log(JSON.stringify([prompt.getMessages(), thorough.getMessages(), result, data]));`;
  const flags = [...nodeFlags, "--input-type=module", "-e"];
  const printed = execFileSync(process.execPath, [...flags, program], { encoding: "utf8" });
  const [fast, thorough, result, answer] = JSON.parse(printed);

  const fromFile = createAgent().load(join(folder, "shop.yaml")).args({ pages }).input("Where?");
  expect(fast).toEqual(fromFile.getMessages());
  expect(fast[1].content).toContain("- Answer from the pages.\n- Write one paragraph.\n");
  expect(fast[1].content).not.toMatch(/city|null/);
  expect(thorough[1].content).toMatch(/city: Oslo[\s\S]*in Oslo\.\n- Write about 800 words\./);
  expect([result, answer]).toEqual(["Rain in Oslo", "Take a coat."]);
});

test("preview --explain says which branches were taken", async () => {
  const { stdout } = await slotwise(scratch(SHOP), [
    ...["preview", "shop.yaml", "--explain", "--input", "Where?"],
    ...["--set", `pages=${JSON.stringify(pages)}`],
  ]);
  expect(stdout).toContain("shop.yaml:15  city: false, so nothing is sent");
  expect(stdout).toContain('shop.yaml:16  mode is "thorough": false, so $else is sent');
});

test("check looks into every branch", async () => {
  const types =
    ".types: { args: { city: 'Optional[str]', vip: 'Optional[bool]', user: { nick: 'Optional[str]' } } }\n";
  const cases: [text: string, expected?: string][] = [
    ["{ $if: city, $then: 'In ${city}' }"],
    ["{ $if: { city: null }, $else: 'In ${city}' }"],
    ["{ $if: { city: [Oslo, Rome] }, $then: 'In ${city}' }"],
    ["{ $join: [A, { $if: user.nick, $then: '${user.nick}' }] }"],
    ["['${city}']"],
    ["In ${city}", "$if: city"],
    ["{ $if: vip, $then: 'In ${city}' }", "$if: city"],
    ["{ $if: city, $else: 'In ${city}' }", "$if: city"],
    ["{ $if: user, $then: 'Hi ${user.nick}' }", "$if: user.nick"],
    ["{ $join: [A, { $if: vip, $then: '${city}' }] }", "$if: city"],
    ["{ $if: vip, $then: { $if: ctiy, $then: A } }", 'Did you mean "city"?'],
    ["{ $if: vip, $then: 'Hi {{ name }}' }", "outside a template"],
  ];
  const files = cases.map(([text], index) => [`p${index}.yaml`, `${types}instruct: ${text}`]);
  const onInput = "input: { vip: true }\ninstruct: { $if: input.vip, $then: A }";
  const untyped = "args: { formal: true }\ninstruct: { $if: fromal, $then: A }";
  const { stdout, stderr } = await slotwise(
    scratch({ ...Object.fromEntries(files), "untyped.yaml": untyped, "slot.yaml": onInput }),
    "check",
  );
  const lines = (stdout + stderr).split("\n");
  const about = (file: string) => lines.filter((line) => line.includes(`${file}:2:`));
  for (const [index, [text, expected]] of cases.entries())
    expect(about(`p${index}.yaml`), text).toEqual(
      expected ? [expect.stringContaining(expected)] : [],
    );
  expect(about("slot.yaml")).toEqual([expect.stringContaining("cannot read the input")]);
  expect(about("untyped.yaml")).toEqual([expect.stringContaining('Did you mean "formal"?')]);
});

test("build requires only what every branch needs, and inlines the files of all branches", async () => {
  const folder = scratch({
    "dot.png": PNG,
    "parts/extra.json": '{ "type": "object", "properties": { "n": { "type": "integer" } } }',
    "parts/tools.yaml": "[{ name: ring }, { name: rest, description: 'For ${hours} hours.' }]",
    "p.yaml": `instruct: { $if: deep, $then: "\${topic} in \${pages} pages", $else: "\${topic}" }
attachment: { $if: deep, $then: { image: dot.png } }
tools:
  - { $if: deep, $then: { $include: parts/tools.yaml } }
  - { name: note, input: { text: str, tag: { $if: deep, $then: { $type: str, $ensure: true } } } }
output:
  $ensure_all_keys: true
  title: str
  extra: { $if: deep, $then: { $include: parts/extra.json } }`,
  });
  const { text, url } = await builtModule(folder);
  for (const member of ["topic: ", "deep?: ", "pages?: ", "hours?: ", "title: ", "extra?: "])
    expect(text).toContain(`  ${member}`);
  const args = { deep: true, topic: "Bells", pages: 2, hours: 1 };
  const [built, fromFile] = [(await import(url)).p, join(folder, "p.yaml")].map((source) =>
    (createAgent().load(source) as any).args(args).getPromptText(),
  );
  expect(built).toBe(fromFile);
  expect(built).toMatch(/image\/png[\s\S]*For 1 hours/);
});

test("diff calls an argument required only in a branch that an old caller can reach", async () => {
  const base = "args: { mode: fast }\nrole: Be ${mode}.\ninstruct: ";
  const slow = "{ $if: { mode: slow }, $then: '${n}' }";
  const cases: [before: string, after: string, expected?: string][] = [
    ["Go.", "{ $if: city, $then: 'In ${city} for ${n}' }"],
    ["Go.", "{ $if: city, $else: '${n}' }", "the argument n is now required"],
    ["Go.", slow, 'the argument n is now required if mode is "slow"'],
    ["${n}", slow],
    ["{ $if: { mode: [slow, deep] }, $then: '${n} pages' }", slow],
    [slow, "${n}", "the argument n is now required"],
  ];
  const side = (which: 0 | 1) =>
    Object.fromEntries(cases.map((one, index) => [`p${index}.yaml`, base + one[which]]));
  const folder = repository(side(0));
  writeFiles(folder, side(1));
  const { stdout } = await slotwise(folder, "diff");
  const reports = stdout.split(/^(?=\S*p\d\.yaml)/m);
  for (const [index, [, after, expected]] of cases.entries()) {
    const report = reports.filter((one) => one.includes(`p${index}.yaml`)).join("");
    expect(report, after).not.toBe("");
    expect(/the argument .*/.exec(report)?.[0], after).toBe(expected);
  }
});
