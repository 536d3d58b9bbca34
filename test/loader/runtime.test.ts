import { execFileSync } from "node:child_process";
import * as full from "slotwise";
import * as runtime from "slotwise/runtime";
import { expect, test } from "vitest";

/** Importing `slotwise` turns everything on for its process, so the runtime is tried in one of its own. */
function inRuntime(expression: string): unknown {
  const program = `import * as slotwise from "slotwise/runtime"; import { z } from "zod";
    const { createAgent, createRegistry, image, Prompt } = slotwise;
    let outcome;
    try { outcome = ${expression}; } catch (error) { outcome = error.message; }
    console.log(JSON.stringify(outcome));`;
  return JSON.parse(
    execFileSync(process.execPath, ["--input-type=module", "-e", program], { encoding: "utf8" }),
  );
}

test("the runtime has every name but jsonSchema, and the same classes", () => {
  expect(Object.keys(full).filter((name) => !(name in runtime))).toEqual(["jsonSchema"]);
  expect(full).toMatchObject({ ...runtime });
});

test.each([
  `createAgent().load({ v: 1, name: "p", files: [{ output: { $format: "yaml_literal", a: "str" } }] }).parse('a: "b"').data`,
  `createAgent().output(z.object({ a: z.string() })).parse('{"a": "b"}').data`,
])("it reads a reply: %s", (expression) => {
  expect(inRuntime(expression)).toEqual({ a: "b" });
});

test.each([
  ['createAgent().load("prompts/triage.yaml")', "read prompt files"],
  ['createRegistry().addDirectory("prompts")', "read prompt files"],
  ['Prompt.from({ path: "README.md" })', "read files"],
  ['createAgent().attachment(image({ path: "a.png" }))', "read files"],
  [
    'createAgent().load({ v: 1, name: "p", files: [{ output: { $json_schema: {} } }] })',
    "compile a JSON Schema",
  ],
])("%s says what is missing, and where it is", (expression, task) => {
  expect(inRuntime(expression)).toMatch(
    new RegExp(`slotwise/runtime cannot ${task}.*import from "slotwise"`),
  );
});
