import { createAgent, createMemory, Prompt, tool, toolGroup } from "slotwise";
import { expect, test } from "vitest";

const refunds = toolGroup({ name: "refunds", when: "refund", system: "Refund it.", tools: [tool({ name: "refund" })] });

test.each<[string, () => any]>([
  ["nothing else", () => createAgent().createExecution()],
  ["fixed slots", () => createAgent().role("Helper", { always: true }).instruct("Answer.").output({ a: "str" })],
  ["a copy of the input", () => createAgent().instruct("Answer {input}.")],
  ["a pointer to the input", () => createAgent().system("Read ${INPUT}.")],
  ["a tool group", () => createAgent().tools([refunds])],
  ["a history", () => createAgent().chatHistory([{ role: "user", content: [{ type: "text", text: "Hi" }] }])],
  ["a prompt", () => createAgent().prompt(Prompt.fromText("Answer."))],
])("a prepared draft with %s renders each input as a new draft does", (_name, prepare) => {
  const draft = prepare();
  for (const input of ["a refund", "[INFO]:\nhello", { text: "a refund" }, "other"]) {
    const { messages, tools } = draft.input(input).render();
    const fresh = prepare().input(input).render();
    expect([messages, tools]).toEqual([fresh.messages, fresh.tools]);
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
