// Generates prompts with conditions, as file data, and gives each its form in code and its meaning.
import fc from "fast-check";
import { authored, createAgent, tool, verbatim, when } from "slotwise";
import { trickyText, trickyValue } from "./values.js";

const TYPES = {
  input: "str",
  args: {
    count: { $type: "int", $desc: "How many." },
    pages: [{ id: "str", note: "Optional[str]" }],
    mode: "Optional[Literal[fast, slow, deep]]",
    city: "Optional[str]",
    vip: "Optional[bool]",
    tags: "Optional[list[str]]",
  },
};

const orAbsent = <T>(values: fc.Arbitrary<T>) =>
  fc.oneof({ weight: 3, arbitrary: values }, fc.constantFrom(null, undefined));

export const someArgs = fc.record({
  count: fc.integer(),
  pages: fc.array(fc.record({ id: trickyText, note: orAbsent(trickyText) }), { maxLength: 2 }),
  mode: orAbsent(fc.constantFrom("fast", "slow", "deep")),
  city: orAbsent(trickyText),
  vip: orAbsent(fc.boolean()),
  tags: orAbsent(fc.array(trickyText, { maxLength: 2 })),
});

/** One argument that breaks its declaration, and the path that the error names. */
export const wrongArgument = fc.constantFrom<[object, string]>(
  [{ count: "3" }, "args.count"],
  [{ count: undefined }, "args.count"],
  [{ pages: [{ id: "a" }, { note: "b" }] }, "args.pages[1].id"],
  [{ mode: "Fast" }, "args.mode"],
  [{ tags: ["a", 1] }, "args.tags[1]"],
);

const condition = fc.constantFrom<unknown>(
  "city",
  "vip",
  "tags",
  { mode: "fast" },
  { mode: ["slow", null] },
  { mode: ["fast", "deep"], vip: true },
  { vip: false, city: null },
);

const conditionalOf = (branch: fc.Arbitrary<unknown>) =>
  fc.oneof(
    fc.record({ $if: condition, $then: branch }),
    fc.record({ $if: condition, $else: branch }),
    fc.record({ $if: condition, $then: branch, $else: branch }),
  );

/** A value, or conditions around such values. */
const conditionally = (value: fc.Arbitrary<unknown>) =>
  fc.oneof(value, conditionalOf(value), conditionalOf(conditionalOf(value)));

const words = fc.constantFrom("Be brief.", "a\nb", "$", "[INFO", "]:", "See ${INPUT}.", "");
const text = fc.oneof(words, fc.constant({ $if: "city", $then: "Near ${city}." }));
const data = fc.oneof(trickyValue, fc.constant({ $if: "vip", $then: "only data" }));

const anyValue = (hasJoins: boolean) =>
  fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.constantFrom("${city}", "${tags}", "${vip}", "${pages}", "Name ${count}.", 0, false),
      data.map((value) => ({ $verbatim: value })),
      conditionalOf(tie("value")),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom("a", "b", "c"), tie("value"), { noNullPrototype: true }),
      hasJoins ? fc.record({ $join: fc.array(conditionally(text), { maxLength: 3 }) }) : text,
    ),
  })).value;

const toolNamed = (name: string) =>
  conditionally(
    fc.record({
      name: fc.constant(name),
      description: conditionally(text),
      input: fc.record({ id: fc.constant("int"), note: conditionally(fc.constant("str")) }),
    }),
  );

const message = fc.record({ role: fc.constant("user"), content: fc.constantFrom("Hi", "Bye") });

function slots(hasJoins: boolean) {
  const value = anyValue(hasJoins);
  const field = conditionally(
    fc.oneof(fc.constant("int"), fc.record({ $type: fc.constant("str"), $desc: text })),
  );
  return fc.record(
    {
      role: value,
      info: value,
      instruct: value,
      notes: value,
      output: conditionally(fc.record({ id: fc.constant("int"), extra: field })),
      options: conditionally(fc.record({ seed: conditionally(fc.constantFrom(1, 2)) })),
      tools: conditionally(fc.tuple(toolNamed("find"), toolNamed("book"))),
      chat_history: fc.array(conditionally(message), { maxLength: 2 }),
    },
    { requiredKeys: [] },
  );
}

/** A prompt file's data. Code has no `$join`, so a prompt with joins has no form in code. */
export const conditionalPrompt = (hasJoins: boolean) =>
  fc.record({ agent: slots(hasJoins), execution: slots(hasJoins) }).map(({ agent, execution }) => ({
    ".types": TYPES,
    // An agent's tools and an execution's are joined, and could have the same name.
    ".agent": { ...agent, tools: undefined },
    ...execution,
    input: "A question",
  }));

const isMap = (node: any) => typeof node === "object" && node !== null && !Array.isArray(node);

const mapValues = (map: object, convert: (value: any, key: string) => unknown) =>
  Object.fromEntries(
    Object.entries(map).flatMap(([key, value]) => {
      const converted = value === undefined ? undefined : convert(value, key);
      return converted === undefined ? [] : [[key, converted]];
    }),
  );

function inCode(node: any, leaf = (value: any): unknown => value): unknown {
  if (Array.isArray(node)) return node.map((item) => inCode(item, leaf));
  if (!isMap(node)) return node;
  if ("$verbatim" in node) return verbatim(node.$verbatim);
  if ("$if" in node) return when(node.$if, inCode(node.$then, leaf), inCode(node.$else, leaf));
  return leaf(mapValues(node, (value) => inCode(value)));
}

function slotInCode(name: string, value: unknown): unknown {
  if (name === "tools") return inCode(value, tool);
  return name === "info" || name === "notes" ? authored(inCode(value)) : inCode(value);
}

/** The same prompt, made with setters. */
export function buildInCode({ ".types": types, ".agent": lasting, ...passing }: any) {
  const agent = createAgent();
  for (const [name, value] of Object.entries(mapValues(lasting, (one) => one)))
    agent.setAgentPrompt(name, slotInCode(name, value) as any);
  return Object.entries(passing).reduce(
    (draft: any, [name, value]) => draft.setExecutionPrompt(name, slotInCode(name, value)),
    agent.types(types),
  );
}

function isTrue(test: any, args: any): boolean {
  if (typeof test === "string") return Boolean(args[test]) && args[test].length !== 0;
  return Object.entries(test).every(([name, values]) =>
    [values].flat().includes(args[name] ?? null),
  );
}

/** The file that an author would write for these arguments if there were no conditions. */
export function withoutConditions(node: any, args: any): any {
  if (Array.isArray(node))
    return node.map((item) => withoutConditions(item, args)).filter((item) => item !== undefined);
  const name = typeof node === "string" ? /^\$\{(\w+)\}$/.exec(node)?.[1] : undefined;
  if (name) return (args[name] ?? null) === null ? undefined : node;
  if (!isMap(node) || "$verbatim" in node) return node;
  if ("$if" in node)
    return withoutConditions(isTrue(node.$if, args) ? node.$then : node.$else, args);
  return mapValues(node, (value) => withoutConditions(value, args));
}
