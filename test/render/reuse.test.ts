import { authored, createAgent, createMemory, Prompt, template, tool, toolGroup } from "slotwise";
import { nunjucksTemplates } from "slotwise/nunjucks";
import { expect, test } from "vitest";

const refunds = toolGroup({
  name: "refunds",
  when: "refund",
  system: "Refund it.",
  tools: [tool({ name: "refund" })],
});

test.each<[string, () => any]>([
  ["nothing else", () => createAgent().createExecution()],
  [
    "fixed slots",
    () => createAgent().role("Helper", { always: true }).instruct("Answer.").output({ a: "str" }),
  ],
  ["a copy of the input", () => createAgent().instruct("Answer {input}.")],
  ["a pointer to the input", () => createAgent().system("Read ${INPUT}.")],
  ["a tool group", () => createAgent().tools([refunds])],
  [
    "a history",
    () => createAgent().chatHistory([{ role: "user", content: [{ type: "text", text: "Hi" }] }]),
  ],
  ["a prompt", () => createAgent().prompt(Prompt.fromText("Answer."))],
  ["placeholders", () => createAgent().instruct("Say ${a} and ${b}.").args({ a: 1 })],
  [
    "a template",
    () =>
      createAgent({ templates: nunjucksTemplates() }).system(template("{{ text | default('-') }}")),
  ],
  [
    "an input of the agent's",
    () => createAgent().input({ from: "a" }, { always: true }).instruct("Answer."),
  ],
  [
    "examples as turns",
    () => createAgent().examples([{ input: "q", output: "a" }], { as: "turns" }),
  ],
  [
    "a budget",
    () =>
      createAgent()
        .chatHistory({ role: "user", content: "earlier" })
        .budget({ contextTokens: 33, trim: ["memory"], countTokens: (text) => text.length }),
  ],
])("a prepared draft with %s renders each input as a new draft does", (_name, prepare) => {
  const draft = prepare();
  for (const input of ["a refund", "[INFO]:\nhello", { text: "a refund" }, "other"]) {
    const { messages, tools, unfilled } = draft.input(input).render();
    const fresh = prepare().input(input).render();
    expect([messages, tools, unfilled]).toEqual([fresh.messages, fresh.tools, fresh.unfilled]);
    for (const message of messages) {
      if (Array.isArray(message.content)) message.content.push({ type: "text", text: "changed" });
      else message.content = "changed";
    }
    messages.reverse();
  }
});

test("a prepared draft reads its memory anew for each input", () => {
  const store = createMemory();
  const draft = createAgent().memory(store, { id: "c" });
  expect(draft.input("one").getMessages()).toHaveLength(1);
  store.append("c", [{ role: "user", content: "earlier" }]);
  expect(draft.input("two").getMessages()).toHaveLength(2);
});

test("an unfilled placeholder in ensureKeys is reported at every render", () => {
  const draft = createAgent()
    .createExecution()
    .output({ a: "dict" })
    .ensureKeys(authored(["a.${field}"]) as any)
    .instruct("x");
  expect([draft.render().unfilled, draft.render().unfilled]).toEqual([["field"], ["field"]]);
});
