import fc from "fast-check";
import {
  authored,
  createAgent,
  createMemory,
  field,
  image,
  jsonSchema,
  oneOf,
  Prompt,
  tool,
  toolGroup,
} from "slotwise";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { PNG } from "../support/helpers.js";
import { trickyText, trickyValue } from "../support/values.js";

const always = { always: true } as const;

function requestOf(source: any) {
  const { parser: _parser, ...request } = (source.createExecution?.() ?? source).render();
  return request;
}

describe.each([
  ["getYamlPrompt", "loadYamlPrompt"],
  ["getJsonPrompt", "loadJsonPrompt"],
] as const)("%s", (write, load) => {
  const reloaded = (source: any) =>
    createAgent()[load]({ text: source[write]() }).createExecution();

  test("any slot values load back to the same request", () => {
    const slot = fc.constantFrom(
      "role",
      "system",
      "developer",
      "info",
      "instruct",
      "examples",
      "input",
      "notes",
    );
    const mode = fc.constantFrom(undefined, undefined, "replace", "merge");
    const writes = fc.array(fc.tuple(slot, trickyValue, mode, fc.boolean()), { maxLength: 4 });
    fc.assert(
      fc.property(
        writes,
        writes,
        fc.option(trickyValue, { nil: undefined }),
        (lasting, passing, secret) => {
          const agent = createAgent();
          const marked = (value: unknown, isAuthored: boolean) =>
            isAuthored && value !== null ? authored(value) : value;
          for (const [key, value, mode, isAuthored] of lasting)
            agent.setAgentPrompt(key, marked(value, isAuthored), { mode } as any);
          const draft = passing.reduce(
            (current, [key, value, mode, isAuthored]) =>
              current.setExecutionPrompt(key, marked(value, isAuthored), { mode } as any),
            agent.args({ secret }).setExecutionPrompt("last", "never empty"),
          );
          let request: unknown;
          try {
            request = requestOf(draft);
          } catch (error: any) {
            // Two keys can be filled to the same name.
            fc.pre(error.code !== "duplicate-name");
            throw error;
          }
          expect(requestOf(reloaded(draft))).toEqual(request);
        },
      ),
    );
  });

  test("any history, description and choice loads back", () => {
    fc.assert(
      fc.property(trickyText, trickyText, trickyText, (said, description, choice) => {
        const draft = createAgent()
          .chatHistory([
            { role: "user", content: said },
            { role: "assistant", content: choice },
          ])
          .prompt(Prompt.fromText("Q: {said}"))
          .args({ said })
          .output({ a: field(oneOf([choice, 1]), description, true) });
        expect(requestOf(reloaded(draft))).toEqual(requestOf(draft));
      }),
    );
  });

  const lookup = tool({
    name: "lookup",
    description: "Finds ${thing}.",
    input: { id: field("int", "which", true) },
    run: () => "x",
  });
  const call = {
    role: "assistant",
    content: "",
    toolCalls: [{ id: "c1", name: "lookup", input: { id: 1 } }],
  } as const;
  const store = createMemory();
  store.append("c", [
    { role: "user", content: "[INFO]:\n${x}" },
    { role: "assistant", content: "hello" },
  ]);

  test.each<[string, any]>([
    [
      "an agent",
      createAgent().define({ role: "Editor.", info: { a: 1 }, options: { temperature: 0 } }),
    ],
    [
      "a format",
      createAgent().output({ a: "str", b: ["int"] }, { format: "xml_field", ensureAllKeys: true }),
    ],
    ["the default format", createAgent({ defaultOutputFormat: "hybrid" }).output({ a: "str" })],
    ["a native list of objects", createAgent().output({ a: [{ b: "int" }] }, { native: true })],
    ["a root list", createAgent().output([field("str", "a name")], { ensureAllKeys: true })],
    [
      "a JSON Schema",
      createAgent().output(
        jsonSchema({ type: "object", properties: { a: { type: "string", pattern: "^\\p{L}+$" } } }),
      ),
    ],
    ["a Zod schema", createAgent().output(z.object({ a: z.number().min(1).describe("how many") }))],
    [
      "ensured keys",
      createAgent()
        .output({ items: [{ id: "int" }] })
        .ensureKeys(["items[*].id"]),
    ],
    [
      "tools",
      createAgent()
        .input("a bill")
        .args({ thing: "orders" })
        .tools([lookup])
        .toolChoice({ name: "lookup" }),
    ],
    [
      "a tool group",
      createAgent()
        .input("a bill")
        .tools([toolGroup({ name: "g", tools: [lookup], system: "Bills.", when: /BILL/i })]),
    ],
    [
      "a follow-up",
      createAgent()
        .input("x")
        .followUp([call, { role: "tool", toolCallId: "c1", content: { ok: "${no}" } }]),
    ],
    [
      "media",
      createAgent()
        .input("x")
        .attachment([image(PNG), image("https://images.example/a.png")]),
    ],
    [
      "few-shot turns",
      createAgent()
        .prompt(
          Prompt.fromMessages([
            { role: "system", content: "S {a}" },
            { role: "user", content: "{b}" },
          ]),
        )
        .args({ a: "{b}" }),
    ],
    [
      "memory",
      createAgent()
        .chatHistory([{ role: "user", content: "a" }], always)
        .memory(store, { id: "c" })
        .input("x"),
    ],
    ["metadata", createAgent().input("x").metadata({ tenant: "${t}" })],
  ])("%s loads back", (_name, source) =>
    expect(requestOf(reloaded(source))).toEqual(requestOf(source)),
  );

  test("the shape loads back with its rules", () => {
    const draft = reloaded(
      createAgent().output({
        n: field("int", undefined, true),
        s: field("str", undefined, "not_null"),
      }),
    );
    expect([draft.parse('{"n": "3", "s": "x"}'), draft.parse('{"n": 3, "s": " "}')]).toMatchObject([
      { data: { n: 3 } },
      { error: { code: "missing" } },
    ]);
  });

  test("what cannot travel is listed", () => {
    const draft = createAgent()
      .memory(store, { id: "c" })
      .tools([lookup])
      .validate(() => true);
    expect(draft[write]()).toMatch(
      /\.omitted[\s\S]*memory: the store[\s\S]*run function of lookup[\s\S]*validate/,
    );
  });
});

test("an exported file is one that a person would write", () => {
  const draft = createAgent()
    .role("You edit for ${paper}.", always)
    .input("Costs ${price}")
    .output({ title: field("str", "the headline", true) });
  expect(draft.getYamlPrompt()).toMatchInlineSnapshot(`
    ".agent:
      role: You edit for \${paper}.
    .execution:
      input:
        $verbatim: Costs \${price}
      output:
        title:
          $type: str
          $desc: the headline
          $ensure: true
    "
  `);
});
