import { createAgent, field, tool, toolGroup } from "slotwise";
import { scriptedModel } from "slotwise/testing";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { collect, errorOf, rejectionOf } from "../support/helpers.js";

const calling = (...calls: [string, any, string?][]) => ({
  toolCalls: calls.map(([name, input, id]) => ({ name, input, id })),
});
const double = tool({
  name: "double",
  description: "Doubles.",
  input: { n: field("int", "a number", true) },
  run: ({ n }) => ({ twice: 2 * n }),
});

function withTools(tools: any[], replies: any[], options = {}) {
  const model = scriptedModel(replies);
  return {
    model,
    draft: createAgent({ model, ...options })
      .input("Go.")
      .tools(tools),
  };
}

test("the loop coerces arguments, sends results back and then reads the output", async () => {
  const { model, draft } = withTools(
    [double],
    [calling(["double", '{"n": "4"}', "c1"]), '{"total": 8}'],
  );
  const events = await collect(
    draft.toolChoice({ name: "double" }).output({ total: "int" }).stream(),
  );
  expect(events.filter(({ type }) => type !== "text")).toMatchObject([
    { type: "tool-call", id: "c1", input: { n: 4 } },
    { type: "tool-result", id: "c1", content: '{"twice":8}' },
    { type: "field", path: "total" },
    { type: "done", result: { data: { total: 8 }, attempts: 1, toolCalls: [{ id: "c1" }] } },
  ]);
  expect(model.requests.map(({ toolChoice }) => toolChoice)).toEqual([{ name: "double" }, "auto"]);
  expect(model.requests[0]!.tools).toEqual([
    {
      name: "double",
      description: "Doubles.",
      parameters: {
        type: "object",
        properties: { n: { type: "integer", description: "a number" } },
        required: ["n"],
        additionalProperties: false,
      },
    },
  ]);
});

test("parallel calls run together, and their results keep the calls' order", async () => {
  let release = (_: string) => {};
  const slow = tool({ name: "slow", run: () => new Promise((resolve) => (release = resolve)) });
  const quick = tool({
    name: "quick",
    run: (_, { toolCallId, metadata }) => {
      release("slow");
      return `${toolCallId} ${metadata.tenant}`;
    },
  });
  const { model, draft } = withTools(
    [slow, quick],
    [calling(["slow", {}, "a"], ["quick", {}, "b"]), "done"],
  );
  await draft.metadata({ tenant: "t1" }).start();
  expect(model.requests[1]!.messages.slice(2)).toEqual([
    { role: "tool", toolCallId: "a", content: "slow" },
    { role: "tool", toolCallId: "b", content: "b t1" },
  ]);
});

test("a Standard Schema's transform reaches the tool", async () => {
  const run = vi.fn(() => "ok");
  const typed = tool({
    name: "t",
    input: z.object({ word: z.string().transform((word) => word.length) }),
    run,
  });
  await withTools([typed], [calling(["t", { word: "four" }]), "done"]).draft.start();
  expect(run).toHaveBeenCalledWith({ word: 4 }, expect.anything());
});

test.each([
  ["a wrong type", "double", { n: "many" }, "n: must be a whole number"],
  ["a missing argument", "double", {}, "n: is missing"],
  ["cut-off JSON", "double", '{"n": 1', "not accepted"],
  ["a tool that is not offered", "hidden", {}, 'no tool named "hidden"'],
])("%s goes back to the model", async (_name, name, input, words) => {
  const run = vi.fn();
  const unoffered = toolGroup({
    name: "admin",
    when: "never said",
    tools: [tool({ name: "hidden", run })],
  });
  const { model, draft } = withTools([double, unoffered], [calling([name, input]), "done"]);
  expect(await draft.run()).toMatchObject({ data: "done", toolCalls: [] });
  expect(model.requests[1]!.messages.at(-1)!.content).toContain(words);
  expect(run).not.toHaveBeenCalled();
});

test.each<[string, any, object, string]>([
  ["at the top", { path: "str" }, { path: "a", dry_run: true }, "dry_run"],
  ["with no value", { path: "str" }, { path: "a", dry_run: null }, "dry_run"],
  ["alone", { path: "str" }, { dry_run: true }, "path"],
  ["where the tool takes none", undefined, { dry_run: true }, "dry_run"],
  [
    "in a list's item",
    { files: [{ path: "str" }] },
    { files: [{ path: "a", keep: true }] },
    "files[0].keep",
  ],
  ["beside a wrapper", { path: "str" }, { options: { path: "a" }, dry_run: true }, "not accepted"],
  [
    "beside a list's wrapper",
    { paths: ["str"] },
    { paths: { items: ["a"], dry_run: true } },
    "paths",
  ],
  ["that Zod would strip", z.object({ path: z.string() }), { path: "a", dry_run: true }, "dry_run"],
])(
  "an argument that the tool does not have, %s, goes back unrun",
  async (_name, input, written, words) => {
    const run = vi.fn();
    const { model, draft } = withTools(
      [tool({ name: "remove", input, run })],
      [calling(["remove", written]), "done"],
    );
    await draft.start();
    expect(model.requests[1]!.messages.slice(1)).toMatchObject([
      { toolCalls: [{ input: written }] },
      { content: expect.stringContaining(words) },
    ]);
    expect(run).not.toHaveBeenCalled();
  },
);

test.each([
  "string",
  "<think>a</think>",
  "C:\\new\\table",
  "",
  '{"a": 1}',
  "null",
  "...",
  "what to write",
])("the argument %j reaches the tool as it was sent", async (text) => {
  const run = vi.fn();
  const write = tool({ name: "write", input: { text: field("str", "what to write", true) }, run });
  await withTools([write], [calling(["write", { text }]), "done"]).draft.start();
  expect(run.mock.calls[0]?.[0]).toEqual({ text });
});

test("a tool that allows other keys gets them", async () => {
  const run = vi.fn();
  const open = tool({ name: "t", input: z.looseObject({ path: z.string() }), run });
  await withTools([open], [calling(["t", { path: "a", more: 1 }]), "done"]).draft.start();
  expect(run.mock.calls[0]![0]).toEqual({ path: "a", more: 1 });
});

test("reasoning is split from the text of a turn with calls", async () => {
  const turn = { ...calling(["ask", {}]), text: "<think>private</think>Calling." };
  expect(await withTools([tool({ name: "ask" })], [turn]).draft.run()).toMatchObject({
    text: "Calling.",
    reasoning: "private",
    followUp: [{ content: "Calling." }],
  });
});

test("a forced choice holds until that tool is called with arguments that pass", async () => {
  const replies = [
    calling(["other", {}]),
    calling(["double", { n: "many" }]),
    calling(["double", { n: 1 }]),
    "done",
  ];
  const { model, draft } = withTools([double, tool({ name: "other", run: () => "" })], replies);
  await draft.toolChoice("double").start();
  expect(model.requests.map(({ toolChoice }) => toolChoice)).toEqual([
    ...Array(3).fill({ name: "double" }),
    "auto",
  ]);
});

test("a tool without run ends the run, for the caller to answer", async () => {
  const manual = tool({ name: "approve", input: { amount: "int" } });
  const asks = calling(["double", { n: 1 }, "a"], ["approve", { amount: 5 }, "b"]);
  const { model, draft } = withTools([double, manual], [asks, "approved", asks]);
  const first = await draft.toolChoice("required").run();
  expect(first).toMatchObject({
    status: "tool-calls",
    toolCalls: [{ id: "b", name: "approve", input: { amount: 5 } }],
  });
  const next = draft
    .toolChoice("required")
    .followUp([...first.followUp, { role: "tool", toolCallId: "b", content: { ok: true } }]);
  expect(await next.start()).toBe("approved");
  expect(model.requests[1]).toMatchObject({ messages: next.getMessages(), toolChoice: "auto" });
  expect((await rejectionOf(draft.start())).code).toBe("tool-calls-pending");
});

describe("faults", () => {
  test("an exception fails the run, and stops the other calls", async () => {
    let sibling: AbortSignal | undefined;
    const waits = tool({
      name: "waits",
      run: (_, { signal }) => new Promise(() => (sibling = signal)),
    });
    const breaks = tool({ name: "breaks", run: () => Promise.reject(new Error("no disk")) });
    const error = await rejectionOf(
      withTools([waits, breaks], [calling(["waits", {}], ["breaks", {}])]).draft.start(),
    );
    expect([error.code, (error.cause as Error).message, sibling?.aborted]).toEqual([
      "tool-failed",
      "no disk",
      true,
    ]);
  });

  test("an abort reaches a running tool", async () => {
    const controller = new AbortController();
    const aborted = vi.fn();
    const waits = tool({
      name: "waits",
      run: (_, { signal }) =>
        new Promise(() => {
          signal.addEventListener("abort", aborted);
          controller.abort();
        }),
    });
    const error = await rejectionOf(
      withTools([waits], [calling(["waits", {}])]).draft.start({ signal: controller.signal }),
    );
    expect([error.code, aborted.mock.calls.length]).toEqual(["aborted", 1]);
  });

  const call = { role: "assistant", toolCalls: [{ id: "c7", name: "double", input: {} }] };
  test.each([
    ["a call without its result", [call]],
    ["a result without its call", [{ role: "tool", toolCallId: "c7", content: "x" }]],
    [
      "a result after another message",
      [call, { role: "user", content: "x" }, { role: "tool", toolCallId: "c7", content: "x" }],
    ],
  ])("%s is refused before sending", async (_name, messages) => {
    const { model, draft } = withTools([double], ["x"]);
    expect(await rejectionOf(draft.followUp(messages as any).start())).toMatchObject({
      code: "unpaired-tool-call",
      message: expect.stringContaining('"c7"'),
    });
    expect(model.requests).toEqual([]);
  });

  test.each<[string, () => unknown, string]>([
    [
      "two tools of one name",
      () => withTools([double, tool({ name: "double" })], []).draft.render(),
      "duplicate-name",
    ],
    [
      "a choice that is not offered",
      () => withTools([double], []).draft.toolChoice("doubel").render(),
      "invalid-value",
    ],
    ["a name that providers refuse", () => tool({ name: "get weather" }), "invalid-value"],
    ["an input that is no object", () => tool({ name: "t", input: "str" }), "invalid-shape"],
  ])("%s is an error", (_name, work, code) => expect(errorOf(work).code).toBe(code));
});

describe("tool groups", () => {
  const group = (name: string, when?: any) =>
    toolGroup({ name, when, system: `${name} rules.`, tools: [tool({ name }), double] });
  const agent = createAgent()
    .role("Support.", { always: true })
    .tools(
      [
        group("billing", ["invoice", "退款"]),
        group("orders", /#\d+/g),
        group("admin", (_: string, { isAdmin }: any) => isAdmin),
        group("base"),
      ],
      { always: true },
    );

  test.each<[unknown, object, string[]]>([
    ["Hello", {}, ["base"]],
    ["My INVOICE for #12", {}, ["billing", "orders", "base"]],
    [{ text: "我要退款" }, { isAdmin: true }, ["billing", "admin", "base"]],
  ])("%j with %j", (input, metadata, names) => {
    const { messages, tools } = agent
      .input(input as any)
      .metadata(metadata)
      .render();
    expect(messages[0]!.content).toBe(
      ["Support.", ...names.map((name) => `${name} rules.`)].join("\n\n"),
    );
    expect(tools.map(({ name }) => name)).toEqual([names[0], "double", ...names.slice(1)]);
  });

  test("can be declared in a file", () => {
    const file = createAgent().loadYamlPrompt(`
tools:
  - { name: search, description: Finds articles., input: { query: { $type: str, $ensure: true } } }
  - { name: billing, when: [invoice], system: Quote amounts exactly., tools: [{ name: refund }] }
tool_choice: required`);
    expect(file.input("an invoice").render()).toMatchObject({
      messages: [{ content: "Quote amounts exactly." }, {}],
      tools: [{ name: "search", parameters: { required: ["query"] } }, { name: "refund" }],
      toolChoice: "required",
    });
    expect(file.input("hello").render().tools).toHaveLength(1);
  });
});
