import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { createAgent } from "slotwise";
import { expect, test } from "vitest";

test("the committed schemas are those that the source defines; `npm run schema` writes them", () => {
  const generated = execFileSync(process.execPath, ["scripts/write-schema.mjs", "--print"], {
    encoding: "utf8",
  });
  for (const path of ["schemas/prompt.schema.json", "schemas/config.schema.json"])
    expect(JSON.parse(readFileSync(path, "utf8"))).toEqual(JSON.parse(generated)[path]);
});

const schema = JSON.parse(readFileSync("schemas/prompt.schema.json", "utf8"));
const isValid = new Ajv({ strict: false }).compile(schema);

test.each([
  ["a file", schema, "chat_history"],
  ["a block", schema.definitions.block.then, "tool_choice"],
  ["a shape", schema.definitions.shape.anyOf[2], "$type"],
])("an editor offers one spelling of each key of %s", (_place, { properties }, key) => {
  const offered = Object.keys(properties);
  const plainNames = offered.map((name) => name.toLowerCase().replace(/[$._]/g, ""));
  expect(offered).toContain(key);
  expect(plainNames).toEqual([...new Set(plainNames)]);
  expect(offered.filter((name) => /^\.(request|turn|alias)$|output_format/.test(name))).toEqual([]);
});

test.each([
  { $role: "Sort mail." },
  { chatHistory: [{ role: "user", content: "Hi" }] },
  { $chatHistory: [{ role: "user", content: "Hi" }] },
  { ".agent": { role: "Sort mail.", toolChoice: "auto" } },
  { ".request": { input: "Hi" } },
  { ".turn": { input: "Hi" } },
  { ".alias": { set_request_prompt: { ".args": ["input", "Hi"] } } },
  { ".omitted": ["a rule"], $ensure_all_keys: true, output: { a: "str" } },
  { output: { ".output_format": "json", a: { ".type": "str", ".desc": "A", ".ensure": true } } },
  { output: { $output_format: "json", a: { ".one_of": ["x", "y"] } } },
])("%j still loads, and an editor does not flag it", (file) => {
  const loaded = createAgent().load({ text: JSON.stringify(file) });
  expect(loaded.getMessages().length).toBeGreaterThan(0);
  expect(isValid(file), JSON.stringify(isValid.errors)).toBe(true);
});

test.each([{ $options: 3 }, { ensureKeys: 3 }, { ".turn": { toolChoice: 3 } }])(
  "an editor still flags the value in %j",
  (file) => expect(isValid(file)).toBe(false),
);
