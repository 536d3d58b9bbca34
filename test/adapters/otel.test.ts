import { context, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import {
  InMemorySpanExporter,
  NodeTracerProvider,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-node";
import { createAgent, createMemory, fallback, tool } from "slotwise";
import { openaiCompatible } from "slotwise/openai";
import { otel } from "slotwise/otel";
import { scriptedModel } from "slotwise/testing";
import { afterAll, beforeEach, expect, test } from "vitest";
import { errorOf, rejectionOf } from "../support/helpers.js";
import { callDelta, complete, serve } from "../support/server.js";
import { anthropic } from "./servers/anthropic.js";
import { scripted } from "./servers/provider.js";

const exporter = new InMemorySpanExporter();
const provider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
provider.register();
const tracer = trace.getTracer("test");
beforeEach(() => exporter.reset());
afterAll(() => provider.shutdown());

const spans = () => exporter.getFinishedSpans();
const spanOf = (start: string) => spans().find(({ name }) => name.startsWith(start))!;
const everything = () =>
  JSON.stringify(
    spans().map(({ name, attributes, events, status }) => [name, attributes, events, status]),
  );

function treeOf(span: any): string {
  const children = spans().filter(
    ({ parentSpanContext }) => parentSpanContext?.spanId === span.spanContext().spanId,
  );
  return children.length === 0 ? span.name : `${span.name} [${children.map(treeOf).join(", ")}]`;
}

test("the spans of concurrent streams nest as run, call and tool, whoever reads them", async () => {
  const { baseURL } = await serve((response, { body: { messages } }) =>
    messages.length === 1
      ? complete(
          response,
          [callDelta("c", "look", JSON.stringify({ n: messages[0].content }))],
          "tool_calls",
        )
      : complete(response, [{ content: "a" }, { content: "b" }]),
  );
  const look = tool({
    name: "look",
    input: { n: "int" },
    run: async ({ n }) => tracer.startSpan(`query ${n}`).end(),
  });
  const agent = createAgent({
    model: openaiCompatible({ baseURL, model: "m" }),
    hooks: [otel()],
  }).tools([look]);
  const numbers = [0, 1, 2, 3, 4];
  const streams = numbers.map((n) =>
    agent
      .meta({ name: `p${n}` })
      .input(`${n}`)
      .stream()
      [Symbol.asyncIterator](),
  );
  const requests = numbers.map((n) => tracer.startSpan(`request ${n}`));
  await Promise.all(
    numbers.map((n) =>
      context.with(trace.setSpan(context.active(), requests[n]!), () => streams[n]!.next()),
    ),
  );
  await tracer.startActiveSpan("reader", async () => {
    for (let steps = [{ done: false }]; steps.some(({ done }) => !done); )
      steps = (await Promise.all(streams.map((one) => one.next()))) as any;
  });
  for (const request of requests) request.end();
  expect(numbers.map((n) => treeOf(spanOf(`request ${n}`)))).toEqual(
    numbers.map(
      (n) => `request ${n} [invoke_agent p${n} [chat m, execute_tool look [query ${n}], chat m]]`,
    ),
  );
});

async function traced(options?: object) {
  const { model } = await scripted(anthropic, [
    { reasoning: "private thought", calls: [{ name: "look", input: { q: "private query" } }] },
    "private answer",
  ]);
  return createAgent({
    model: fallback([scriptedModel([new Error("private")]), model]),
    hooks: [otel(options)],
  })
    .memory(createMemory(), { id: "talk-1" })
    .meta({ name: "help", version: "3" })
    .system("private rules")
    .tools([tool({ name: "look", input: { q: "str" }, run: () => "private result" })])
    .options({
      max_tokens: 9,
      temperature: 0,
      stop: "private",
      headers: { "x-key": "private key" },
    })
    .metadata({ user: "private user" })
    .input("private question")
    .run();
}

test("spans follow the conventions, and hold no content", async () => {
  const { prompt } = await traced();
  const shared = {
    "gen_ai.conversation.id": "talk-1",
    "gen_ai.prompt.name": "help",
    "gen_ai.prompt.version": "3",
    "slotwise.prompt.hash": prompt.hash,
  };
  expect(spanOf("invoke_agent help")).toMatchObject({
    kind: SpanKind.INTERNAL,
    attributes: {
      ...shared,
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.usage.input_tokens": 60,
    },
  });
  expect(spanOf("chat").kind).toBe(SpanKind.CLIENT);
  expect(spanOf("chat").attributes).toEqual({
    ...shared,
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "anthropic",
    "gen_ai.request.max_tokens": 9,
    "gen_ai.request.temperature": 0,
    "gen_ai.output.type": "text",
    "gen_ai.response.id": "response1",
    "gen_ai.response.model": "model-1",
    "gen_ai.response.finish_reasons": ["tool_call"],
    "gen_ai.response.time_to_first_chunk": expect.any(Number),
    "gen_ai.usage.input_tokens": 30,
    "gen_ai.usage.output_tokens": 12,
    "gen_ai.usage.cache_read.input_tokens": 20,
    "gen_ai.usage.cache_write.input_tokens": 0,
    "gen_ai.usage.reasoning.output_tokens": 5,
  });
  expect(spanOf("execute_tool look").attributes).toMatchObject({
    "gen_ai.tool.name": "look",
    "gen_ai.tool.call.id": "call1x0",
  });
  expect(everything()).not.toContain("private");
});

test("captureContent adds messages, arguments and results, and still no header", async () => {
  await traced({ captureContent: true });
  const json = (name: string) => JSON.parse(String(spanOf("chat").attributes[`gen_ai.${name}`]));
  expect(json("system_instructions")).toEqual([{ type: "text", content: "private rules" }]);
  expect(json("input.messages")).toEqual([
    { role: "user", parts: [{ type: "text", content: "private question" }] },
  ]);
  expect(json("output.messages")).toMatchObject([
    { parts: [{ type: "reasoning" }, { type: "tool_call", arguments: { q: "private query" } }] },
  ]);
  expect(spanOf("execute_tool").attributes).toMatchObject({
    "gen_ai.tool.call.arguments": '{"q":"private query"}',
    "gen_ai.tool.call.result": "private result",
  });
  expect(everything()).not.toMatch(/private (key|user)/);
});

const breaks = tool({ name: "breaks", run: () => Promise.reject(new RangeError("private")) });
const hangs = tool({ name: "hangs", run: () => new Promise(() => {}) });

test.each<[string, any, object]>([
  ["a model", new Error("private"), { chat: "model-failed", invoke_agent: "model-failed" }],
  ["a reply", '{"n": "private"}', { chat: undefined, invoke_agent: "invalid" }],
  [
    "a tool",
    { toolCalls: [{ name: "breaks" }, { name: "hangs" }] },
    {
      chat: undefined,
      "execute_tool breaks": "RangeError",
      "execute_tool hangs": "aborted",
      invoke_agent: "tool-failed",
    },
  ],
])(
  "the failure of %s ends every span, with its type and without its words",
  async (_name, reply, types) => {
    const agent = createAgent({ model: scriptedModel([reply]), maxRetries: 0, hooks: [otel()] });
    await rejectionOf(agent.tools([breaks, hangs]).input("x").output({ n: "int" }).start());
    await new Promise((resolve) => setImmediate(resolve));
    expect(
      Object.fromEntries(spans().map(({ name, attributes }) => [name, attributes["error.type"]])),
    ).toStrictEqual(types);
    expect([spanOf("invoke_agent").status.code, everything().includes("private")]).toEqual([
      SpanStatusCode.ERROR,
      false,
    ]);
  },
);

test("a stream that is left ends its spans", async () => {
  for await (const _event of createAgent({ model: scriptedModel(["a"]), hooks: [otel()] })
    .input("x")
    .stream())
    break;
  expect(spans().map(({ name, attributes }) => [name, attributes["error.type"]])).toEqual([
    ["chat", "aborted"],
    ["invoke_agent", "aborted"],
  ]);
});

test("captureContent takes no text, which would turn it on", () =>
  expect(errorOf(() => otel({ captureContent: "false" as any })).code).toBe("invalid-value"));

test.each([
  ["api.groq.com", "groq"],
  ["groq.chat", "groq"],
  ["api.mistral.ai", "mistral_ai"],
  ["mistral.chat", "mistral_ai"],
  ["api.deepseek.com", "deepseek"],
  ["api.x.ai", "x_ai"],
  ["xai.responses", "x_ai"],
  ["shop.services.ai.azure.com", "azure.ai.openai"],
  ["mistral.intranet.example", "mistral.intranet.example"],
])("the provider %s is named %s", async (name, expected) => {
  const model = { ...scriptedModel(["ok"]), provider: name };
  await createAgent({ model, hooks: [otel()] })
    .input("x")
    .start();
  expect(spans().map(({ attributes }) => attributes["gen_ai.provider.name"])).toEqual([
    expected,
    expected,
  ]);
});
