import * as full from "slotwise";
import * as runtime from "slotwise/runtime";
import { describe, expect, test } from "vitest";
import { z } from "zod";

type Entry = typeof runtime;

const SCHEMA = { $json_schema: { properties: { a: { type: "string", format: "date" } } } };
const NEEDS_AJV = "check .*format.*date.* in a JSON Schema";
const built = (file: object) => ({ v: 1, name: "p", files: [file] }) as const;

test("the runtime has every name but jsonSchema", () => {
  expect(Object.keys(full).filter((name) => !(name in runtime))).toEqual(["jsonSchema"]);
});

test("what slotwise makes is an instance of the classes of both entry points", () => {
  for (const { Agent, Execution, Prompt } of [full, runtime]) {
    expect(full.createAgent()).toBeInstanceOf(Agent);
    expect(full.createAgent().input("Hi")).toBeInstanceOf(Execution);
    expect(full.Prompt.fromText("Hi")).toBeInstanceOf(Prompt);
    expect(full.Prompt.from({ path: "LICENSE" })).toBeInstanceOf(Prompt);
    expect({}).not.toBeInstanceOf(Prompt);
  }
});

test.each([
  [runtime.createAgent().load(built({ output: { $format: "yaml_literal", a: "str" } })), 'a: "b"'],
  [runtime.createAgent().output(z.object({ a: z.string() })), '{"a": "b"}'],
])("the runtime reads a reply (%#)", (execution, reply) => {
  expect(execution.parse(reply)).toMatchObject({ data: { a: "b" } });
});

describe.each<[string, string, (entry: Entry) => unknown]>([
  ["load()", "read prompt files", (entry) => entry.createAgent().load("prompts/triage.yaml")],
  ["new Agent()", "read prompt files", (entry) => new entry.Agent().load("prompts/triage.yaml")],
  ["a folder", "read prompt files", (entry) => entry.createRegistry().addDirectory("prompts")],
  ["Prompt.from()", "read files", (entry) => entry.Prompt.from({ path: "LICENSE" })],
  [
    "file()",
    "read files",
    (entry) => entry.createAgent().attachment(entry.file({ path: "LICENSE" })),
  ],
  ["output()", NEEDS_AJV, (entry) => entry.createAgent().output(SCHEMA)],
  ["a dotted key", NEEDS_AJV, (entry) => entry.createAgent().setAgentPrompt("output.a", SCHEMA)],
  ["tool()", NEEDS_AJV, (entry) => entry.tool({ name: "t", input: SCHEMA })],
  ["a built output", NEEDS_AJV, (entry) => entry.createAgent().load(built({ output: SCHEMA }))],
  [
    "a built tool",
    NEEDS_AJV,
    (entry) => entry.createAgent().load(built({ tools: [{ name: "t", input: SCHEMA }] })),
  ],
])("%s", (_name, task, use) => {
  test("works in slotwise, and the runtime still says what it lacks", () => {
    expect(() => use(full)).not.toThrow();
    expect(() => use(runtime)).toThrow(
      new RegExp(`slotwise/runtime cannot ${task}.*import from "slotwise"`),
    );
  });
});

test("a tool and a file from slotwise work on the runtime's agent", () => {
  const { tools, messages } = runtime
    .createAgent()
    .tools(full.tool({ name: "t", input: SCHEMA }))
    .attachment(full.file({ path: "LICENSE" }))
    .input("Hi")
    .render();
  expect(tools).toMatchObject([{ name: "t" }]);
  expect(JSON.stringify(messages)).toContain("LICENSE");
});
