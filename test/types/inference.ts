// Compiled by types.test.ts, and never run.
import type Anthropic from "@anthropic-ai/sdk";
import type { Client as ClientV2 } from "@modelcontextprotocol/client";
import type { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { generateText, type LanguageModel, streamText } from "ai";
import { type } from "arktype";
import type OpenAI from "openai";
import { createClient } from "redis";
import {
  type Agent,
  type BuiltPrompt,
  createAgent,
  type Execution,
  field,
  jsonSchema,
  oneOf,
  Prompt,
  type SetOptions,
  tool,
  when,
} from "slotwise";
import { toAiSdk } from "slotwise/ai-sdk";
import { toAnthropic } from "slotwise/anthropic";
import { mcpPrompts } from "slotwise/mcp";
import { toOpenAI } from "slotwise/openai";
import { redisMemory } from "slotwise/redis";
import * as v from "valibot";
import { expectTypeOf } from "vitest";
import { z } from "zod";

const agent = createAgent();

expectTypeOf(agent.role("x", { always: true })).toEqualTypeOf<Agent>();
expectTypeOf(agent.role("x")).toEqualTypeOf<Execution>();
expectTypeOf(await agent.input("x").start()).toEqualTypeOf<string>();

const triage = agent.output({
  severity: field(oneOf(["P0", "P1"]), "how urgent", true),
  tags: [field("str", "a topic")],
});
expectTypeOf(await triage.input("x").start()).toEqualTypeOf<{
  severity: "P0" | "P1";
  tags?: string[];
}>();
expectTypeOf(await triage.output(null).start()).toEqualTypeOf<string>();
expectTypeOf(
  await createAgent()
    .define({ output: { n: "int" } })
    .start(),
).toEqualTypeOf<{ n?: number }>();
expectTypeOf(
  await triage.setExecutionPrompt("output", ["int"]).setTurnPrompt("input", 1).start(),
).toEqualTypeOf<number[]>();
triage.validate((data) => data.severity === "P0" || "not urgent");
// @ts-expect-error A rule sees the result's type.
triage.validate((data) => data.severity === "P9");

const tokens = agent.output(
  {
    a: "list[int | str]",
    b: "dict[str, bool]",
    c: "Optional[float]",
    d: "Literal[x, y z, 3]",
    e: "a description",
  },
  { ensureAllKeys: true },
);
expectTypeOf(await tokens.start()).toEqualTypeOf<{
  a: (number | string)[];
  b: Record<string, boolean>;
  c: number | null;
  d: "x" | "y z" | 3;
  e: unknown;
}>();

const below = agent.output({
  items: [{ id: { $type: "int", $ensure: true }, note: field("Optional[str]", "why", "not_null") }],
  more: { n: "int" },
});
expectTypeOf(await below.start()).toEqualTypeOf<{
  items: { id: number; note: string }[];
  more?: { n?: number };
}>();
expectTypeOf(await agent.output(["int"]).start()).toEqualTypeOf<number[]>();

expectTypeOf(
  await agent.output(z.object({ n: z.string().transform(Number) })).start(),
).toEqualTypeOf<{ n: number }>();
expectTypeOf(await agent.output(type({ n: "number" })).start()).toEqualTypeOf<{ n: number }>();
expectTypeOf(
  await agent.output(toStandardJsonSchema(v.object({ n: v.number() }))).start(),
).toEqualTypeOf<{
  n: number;
}>();
expectTypeOf(await agent.output(jsonSchema<{ n: 1 }>({})).start()).toEqualTypeOf<{ n: 1 }>();

expectTypeOf(await agent.loadYamlPrompt("p.yaml").start()).toEqualTypeOf<unknown>();
const loaded = agent.loadYamlPrompt<{ n: number }, { plan: string }>("p.yaml");
expectTypeOf(await loaded.args({ plan: "team" }).start()).toEqualTypeOf<{ n: number }>();
// @ts-expect-error The argument is missing.
loaded.args({});

for await (const event of triage.stream()) {
  if (event.type === "done" && event.result.status === "done")
    expectTypeOf(event.result.data.severity).toEqualTypeOf<"P0" | "P1">();
}

tool({
  name: "t",
  input: { city: field("str", "where", true) },
  run: (input) => expectTypeOf(input).toEqualTypeOf<{ city: string }>(),
});
triage.chatHistory((await triage.run()).messages);

declare const [openai, anthropic, model, v1, v2]: [
  OpenAI,
  Anthropic,
  LanguageModel,
  ClientV1,
  ClientV2,
];
const request = triage.render();
await openai.chat.completions.create({ model: "m", ...toOpenAI(request) });
await anthropic.messages.create({
  model: "m",
  max_tokens: 1,
  ...toAnthropic(request, { cache: true }),
});
await generateText({ model, ...toAiSdk(request) });
streamText({ model, ...toAiSdk(request) });
mcpPrompts(v1);
mcpPrompts(v2);
Prompt.from(await v1.getPrompt({ name: "p" }));
redisMemory(createClient());

declare const built: BuiltPrompt<
  { n: number },
  { plan: string; product: string; tone?: string },
  "plan" | "product"
>;
const ready = agent.load(built, { mappings: { product: "bell" } }).args({ plan: "team" });
expectTypeOf(await ready.input("x").start()).toEqualTypeOf<{ n: number }>();
agent
  .createExecution()
  .load(built)
  .args({ plan: "a", tone: undefined })
  .input("x")
  .args({ product: "b" })
  .stream();
declare const allArguments: { plan: string; product: string; tone?: string };
agent.load(built).args(allArguments).run();
agent.load(built).getMessages();
// @ts-expect-error A required argument is missing.
agent.load(built).args({ plan: "team" }).input("x").start();
// @ts-expect-error So it is here, where another was given.
agent.load(built, { mappings: { tone: "dry" } }).run();
// @ts-expect-error And here, where none was.
agent.load(built).stream();
// @ts-expect-error The argument is misspelt.
ready.args({ tnoe: "dry" });
// @ts-expect-error So is this one, beside two that are right.
agent.load(built).args({ plan: "a", product: "b", tnoe: "dry" });
// @ts-expect-error So is the mapping.
agent.load(built, { mappings: { prodcut: "bell" } });
// @ts-expect-error `undefined` fills nothing.
agent.load(built).args({ plan: undefined });
expectTypeOf(await agent.load<{ n: number }>("p.yaml").start()).toEqualTypeOf<{ n: number }>();
expectTypeOf(
  await agent.load(new URL("file:///p.yaml"), { mappings: { a: 1 } }).start(),
).toEqualTypeOf<unknown>();

export const general: Execution<unknown>[] = [triage, ready, loaded.createExecution()];
export const startAny = <T, Args>(draft: Execution<T, Args>): Promise<T> =>
  draft.input("x").start();
export const withArgs = <T, Args>(draft: Execution<T, Args>, values: Args): Promise<T> =>
  draft.args(values).start();
expectTypeOf(loaded.render().parser).toEqualTypeOf(loaded.createExecution().render().parser);

// Only an agent takes { always: true }.
declare const setOptions: SetOptions;
expectTypeOf(createAgent().role("x", { always: true })).toEqualTypeOf<Agent>();
agent.input("x").role("x", { always: false, mode: "replace" });
agent.input("x").role("x", setOptions);
// @ts-expect-error An execution cannot change its agent.
agent.input("x").role("x", { always: true });
// @ts-expect-error Nor can it beside another option.
agent.createExecution().output({ a: "str" }, { always: true, format: "json" });
// @ts-expect-error Nor can the execution that load() gives.
agent.load(built).args({ plan: "a" }, { always: true });

// A condition gives the type of either branch, and a field that it chooses may be absent.
const conditional = createAgent().input("x");
expectTypeOf(conditional.output(when("n", "int", "bool")).start()).resolves.toEqualTypeOf<
  number | boolean
>();
expectTypeOf(conditional.output(when("n", "int")).start()).resolves.toEqualTypeOf<
  number | string
>();
expectTypeOf(
  conditional.output({ id: "int", why: when("deep", "str") }, { ensureAllKeys: true }).start(),
).resolves.toEqualTypeOf<{ id: number; why?: string }>();
conditional.instruct(["Go.", when({ mode: ["fast", null], vip: true }, "A", when("b", "B"))]);
conditional.tools(when("vip", [tool({ name: "refund" })]));
// @ts-expect-error A condition is a name or a map, not a value that code has computed.
when(true, "A");
// @ts-expect-error Nor is it a function.
when(() => true, "A");
// @ts-expect-error An argument is compared with scalars only.
when({ user: { plan: "pro" } }, "A");
// @ts-expect-error A condition needs a branch.
when("city");
// @ts-expect-error A branch must suit its slot.
conditional.tools(when("vip", 3));
// @ts-expect-error So must the other branch.
conditional.tools(when("vip", tool({ name: "refund" }), 3));
