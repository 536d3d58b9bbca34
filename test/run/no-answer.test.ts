import {
  createAgent,
  createMemory,
  type Model,
  type ModelEvent,
  type ModelRequest,
  tool,
} from "slotwise";
import { describe, expect, test, vi } from "vitest";
import { collect, rejectionOf } from "../support/helpers.js";

const stop: ModelEvent = { type: "finish", finishReason: "stop" };
const callsEnd: ModelEvent = { type: "finish", finishReason: "tool-calls" };
const said = (text: string): ModelEvent[] => [{ type: "text", text }, stop];
const realCall: ModelEvent[] = [
  { type: "tool-call", id: "1", name: "get_stock", input: { article: "bell" } },
  callsEnd,
];

/** A shop whose model gives these replies, and then repeats the last. */
function shop(...replies: ModelEvent[][]) {
  const requests: ModelRequest[] = [];
  const model: Model = {
    async *stream(request) {
      yield* replies[requests.push(request) - 1] ?? replies.at(-1) ?? [];
    },
  };
  const run = vi.fn(() => "3");
  const store = createMemory();
  const ask = createAgent({ model })
    .tools([tool({ name: "get_stock", input: { article: "str" }, run })])
    .memory(store, { id: "a" })
    .input("Any bells left?");
  return { ask, requests, run, stored: () => store.read("a", 99) };
}

const ARGUMENTS = '{"article": "bell"}';
const CALL = `{"name": "get_stock", "arguments": ${ARGUMENTS}}`;
const TEXT_CALLS = [
  CALL,
  `<tool_call>\n${CALL}\n</tool_call>`,
  `<think>I need the stock.</think>Let me look.\n<tool_call>${CALL}`,
  '<tool_call>{"name": "get_stock"}</tool_call>',
  "<tool_call>get_stock\n<arg_key>article</arg_key><arg_value>bell</arg_value></tool_call>",
  `{"parameters": ${ARGUMENTS}, "name": "get_stock"}`,
  "{'name': 'functions.getStock', 'parameters': {'article': 'bell'}}",
  `I will call it:\n\`\`\`json\n[${CALL}]\n\`\`\``,
  `\`${CALL}\``,
  JSON.stringify({
    tool_calls: [{ type: "function", function: { name: "get_stock", arguments: ARGUMENTS } }],
  }),
  `{"type": "tool_use", "name": "get_stock", "input": ${ARGUMENTS}}`,
  `{"action": "get_stock", "action_input": ${ARGUMENTS}}`,
  `[TOOL_CALLS] [${CALL}]`,
  `[TOOL_CALLS]get_stock[ARGS]${ARGUMENTS}`,
  `get_stock${ARGUMENTS}`,
  `<function=get_stock>${ARGUMENTS}</function>`,
  "<tool_call>\n<function=get_stock>\n<parameter=article>\nbell\n</parameter>\n</function>\n</tool_call>",
  '<invoke name="get_stock"><parameter name="article">bell</parameter></invoke>',
  '<|python_tag|>get_stock.call(article="bell")',
  `<｜tool▁call▁begin｜>function<｜tool▁sep｜>get_stock\n\`\`\`json\n${ARGUMENTS}\n\`\`\``,
  `<|tool_call_begin|>functions.get_stock:0<|tool_call_argument_begin|>${ARGUMENTS}`,
  `<|channel|>commentary to=functions.get_stock <|constrain|>json<|message|>${ARGUMENTS}`,
  `<|channel|>analysis<|message|>Look.<|end|><|start|>assistant<|channel|>commentary to=functions.get_stock<|message|>${ARGUMENTS}`,
  "<start_function_call>call:get_stock{article:bell}<end_function_call>",
  '```tool_code\nprint(default_api.get_stock(article="bell"))\n```',
  '[get_stock(article="bell"), get_stock(article="horn (large)")]',
  'One moment. [get_stock(article="bell")]',
  '```python\nget_stock("bell")\n```',
  'One moment.\nget_stock(article="bell")',
  "<get_stock>\n<article>bell</article>\n</get_stock>",
  `Thought: I need the stock.\nAction: get_stock\nAction Input: ${ARGUMENTS}`,
];

const NO_ANSWERS: [name: string, reply: ModelEvent[], cause: string][] = [
  ["no text", [stop], "is empty"],
  ["blank text", said(" \n"), "is empty"],
  [
    "reasoning events",
    [{ type: "reasoning", text: '{"article": "bell"}' }, stop],
    "only reasoning",
  ],
  ["closed reasoning", said("<think>Three.</think>\n"), "only reasoning"],
  ["reasoning that never ends", said("<think>Let me see.\n\nThree."), "only reasoning"],
  ["reasoning without its opening tag", said("Three.\n</think>"), "only reasoning"],
  ["a lost call", [callsEnd], "sent no call"],
  [
    "a lost call with a lead-in",
    [{ type: "text", text: "I will look." }, callsEnd],
    "sent no call",
  ],
  [
    "a rejected call",
    [{ type: "finish", finishReason: "tool-calls", rejectedCall: "no such tool" }],
    "call: no such tool.",
  ],
  ...TEXT_CALLS.map((text): [string, ModelEvent[], string] => [text, said(text), "does not parse"]),
];

describe.each([
  ["without an output", (ask: any) => ask, "Three.", "Three."],
  [
    "with an output",
    (ask: any) => ask.output({ article: "str", count: "int" }),
    '{"count": 3}',
    { count: 3 },
  ],
])("a reply that is no answer, %s", (_name, shaped, answer, data) => {
  test.each(NO_ANSWERS)("%j is asked again, and then fails", async (_name, reply, cause) => {
    const failing = shop(reply);
    const error = await rejectionOf(shaped(failing.ask).run());
    expect(error).toMatchObject({ code: "no_payload", message: expect.stringContaining(cause) });
    expect([error.attempts?.length, await failing.stored(), failing.run.mock.calls]).toEqual([
      4,
      [],
      [],
    ]);

    const corrected = shop(reply, said(answer));
    const events = await collect<any>(shaped(corrected.ask).stream());
    const retry = events.findIndex(({ type }) => type === "retry");
    expect(events[retry - 1]).toEqual({ type: "reset" });
    expect(events.at(-1).result).toMatchObject({ data, attempts: 2 });
    expect(corrected.requests[1]?.messages.at(-1)?.content).toContain(error.issues[0]?.message);
    expect((await corrected.stored()).map(({ content }) => content)).toEqual([
      "Any bells left?",
      answer,
    ]);
  });
});

test.each([
  "I could use get_stock for that.",
  "get_stock(article) gives the count (in units)",
  'I called `get_stock(article="bell")`, and there are three.',
  `A call looks like \`<tool_call>${CALL}</tool_call>\`.`,
  "The <tool_call> tag would wrap a call to get_stock.",
  'Use it so:\n```python\nbells = 0\nget_stock(article="bell")\n```',
  '{"name": "get_stock", "description": "Counts an article", "parameters": {"type": "object"}}',
  '{"name": "get_stock", "count": 3}',
  '<tool_call>{"name": "get_price", "arguments": {}}</tool_call>',
  "<get_stock>3</get_stock>",
  "<Thinking />\n<Spinner />",
  "0",
])("%j is an answer", async (text) => {
  expect(await shop(said(text)).ask.run()).toMatchObject({ data: text, attempts: 1 });
});

test.each<[any, unknown]>([
  [
    { name: "str", parameters: "dict" },
    { name: "get_stock", parameters: { article: "bell" } },
  ],
  [{ steps: [{ tool: "str", args: "dict" }] }, { steps: [{ tool: "get_stock", args: {} }] }],
  [{ found: "str" }, { found: `<tool_call>${CALL}</tool_call> or <function=get_stock>` }],
  [{ next: "str" }, { next: 'get_stock(article="bell")' }],
])("the output %j may hold what looks like a call", async (shape, data) => {
  const { ask } = shop(said(JSON.stringify(data, null, 1)));
  expect(await ask.output(shape).run()).toMatchObject({ data, attempts: 1 });
});

test("but not between a call's marks", async () => {
  const { ask } = shop(said(`<tool_call>${CALL}</tool_call>`));
  expect(
    (await rejectionOf(ask.output({ name: "str", arguments: "dict" }).run())).message,
  ).toContain("as text");
});

test("a model that wrote its call as text can still make it, also where it is required", async () => {
  const { ask, run } = shop(said(CALL), realCall, said("Three."));
  expect([await ask.toolChoice("required").start(), run.mock.calls.length]).toEqual(["Three.", 1]);
});

test("where no tool may be called, the server is not blamed", async () => {
  expect((await rejectionOf(shop(said(CALL)).ask.toolChoice("none").run())).message).toContain(
    'toolChoice is "none"',
  );
});

test("an empty reply that was cut off is not asked again", async () => {
  const { ask, requests } = shop([{ type: "finish", finishReason: "length" }]);
  expect([(await rejectionOf(ask.run())).code, requests.length]).toEqual(["truncated", 1]);
});

describe("after tool results", () => {
  test.each([[[stop]], [said("<think>Done.</think>")]])(
    "%j ends the run, and the conversation goes on",
    async (reply) => {
      const { ask, requests } = shop(realCall, reply, said("Yes."));
      expect(await ask.run()).toMatchObject({ status: "done", data: "", attempts: 1 });
      expect(await ask.start()).toBe("Yes.");
      expect(
        requests[2]?.messages.filter(({ content, toolCalls }) => content === "" && !toolCalls),
      ).toEqual([]);
    },
  );

  test.each([[[callsEnd]], [said("<think>Three.")], [said(CALL)]])(
    "%j is still no answer",
    async (reply) => {
      expect(await shop(realCall, reply, said("Three.")).ask.run()).toMatchObject({
        data: "Three.",
        attempts: 2,
      });
    },
  );

  test("an output is still owed", async () => {
    const { ask } = shop(realCall, [stop], said('{"count": 3}'));
    expect(await ask.output({ count: "int" }).start()).toEqual({ count: 3 });
  });
});

test.each([
  ["succeeds", said("Three."), undefined],
  ["fails", [stop], "no_payload"],
])("a model is told once for each request that its run %s", async (_name, reply, code) => {
  const told: unknown[] = [];
  const model: Model = {
    async *stream(_request, { onRunEnd }) {
      onRunEnd?.((error) => told.push(error?.code));
      yield* reply;
    },
  };
  await createAgent({ model, maxRetries: 0 })
    .input("x")
    .run()
    .catch(() => {});
  expect(told).toEqual([code]);
});
