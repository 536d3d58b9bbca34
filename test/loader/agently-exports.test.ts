import { createAgent } from "slotwise";
import { expect, test } from "vitest";
import { errorOf } from "../support/helpers.js";

const load = (text: string) => createAgent().load({ text });
const exported = (execution: string, agent = "{}") =>
  `.agent: ${agent}\n.execution: { input: Hi, ${execution} }`;
const TURNS = "{ role: user, content: Porto }, { role: assistant, content: Noted }";

test.each([
  [`chat_history: [${TURNS}]`, `chat_history: [${TURNS}]`],
  [
    `chat_history: [${TURNS}]`,
    `chat_history: [${TURNS}, { role: user, content: A }, { role: assistant, content: B }]`,
  ],
  ["info: Porto", "info: Porto"],
  ["instruct: [Porto]", "instruct: [Porto, Lisbon]"],
  ["notes: [Porto]", "notes: [Porto]"],
])("the agent's %s is sent once beside %s", (agent, execution) => {
  const sent = load(exported(execution, `{ ${agent} }`)).getPromptText();
  expect(sent.match(/Porto/g)).toHaveLength(1);
  expect(sent.includes("Lisbon")).toBe(execution.includes("Lisbon"));
});

test("our own export keeps a repeat, and a custom slot named output_format", () => {
  const request = createAgent()
    .instruct(["Again."], { always: true })
    .instruct(["Again."])
    .output({ a: "str" })
    .setExecutionPrompt("output_format", "hybrid");
  expect(load(request.getYamlPrompt()).getMessages()).toEqual(request.getMessages());
});

test.each([
  exported("output: { a: str }, output_format: hybrid"),
  exported(
    "output: { a: str }, output_format: hybrid",
    "{ output: { a: str }, output_format: hybrid }",
  ),
  "input: Hi\noutput: { a: str }\noutput_format: hybrid",
])("output_format is the output's format in %j", (text) => {
  expect(load(text).getMessages()).toEqual(
    load("input: Hi\noutput: { $format: hybrid, a: str }").getMessages(),
  );
});

test("an output_format in words is a custom slot, and plain text beside fields is refused", () => {
  expect(load(exported("output: { a: str }, output_format: Be terse.")).getPromptText()).toContain(
    "[OUTPUT_FORMAT]",
  );
  expect(errorOf(() => load(exported("output: { a: str }, output_format: text"))).code).toBe(
    "unknown-format",
  );
});

test.each([
  ["{ $type: int | NoneType }", "'Optional[int]'"],
  ["'list[int] | NoneType'", "'Optional[list[int]]'"],
  ["{ $type: 'dict[str, Any]' }", "dict"],
  ["{ $type: 'typing.Sequence[str]' }", "[str]"],
  ["{ $type: 'tuple[int, Ellipsis]' }", "[int]"],
  ["{ $type: 'Literal[Any, set] | NoneType' }", "'Optional[Literal[Any, set]]'"],
  ["{ $type: long_content, $desc: Ellipsis }", "str"],
  ["{ $type: date }", "{ $json_schema: { type: string, format: date } }"],
  ["[str, Ellipsis]", "[str]"],
  ["{ x: [int, the x], y: [str] }", "{ x: { $type: int, $desc: the x }, y: str }"],
  [
    `["list[{'x': ('int', 'a (b)'), 'y': ('str',)}]", many]`,
    "{ $type: [{ x: { $type: int, $desc: a (b) }, y: str }], $desc: many }",
  ],
])("the field %s means %s", (python, own) => {
  const messagesOf = (shape: string) => load(exported(`output: { a: ${shape} }`)).getMessages();
  expect(messagesOf(python)).toEqual(load(`input: Hi\noutput: { a: ${own} }`).getMessages());
});

test("a type without a counterpart is refused with its line", () => {
  const { code, at } = errorOf(() => load(exported("output: { a: { $type: 'tuple[int, str]' } }")));
  expect([code, at?.line]).toEqual(["unknown-type", 2]);
});
