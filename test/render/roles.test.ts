import fc from "fast-check";
import { createAgent, createMemory, image, type Message, Prompt } from "slotwise";
import { expect, test } from "vitest";

const said = (script: string): Message[] =>
  script.split(" ").map((word) => ({
    role: ({ s: "system", u: "user", a: "assistant" } as const)[word[0] as "s"],
    content: word.endsWith("_") ? " " : word,
  }));
const scriptOf = (messages: Message[]) =>
  messages.map(({ content }) => String(content).replaceAll("\n\n", "+")).join(" ");

function remembering(script: string, options = {}) {
  const store = createMemory();
  store.append("c", said(script));
  return createAgent().memory(store, { id: "c", ...options });
}

test.each<[string, () => { input(text: string): { getMessages(): Message[] } }, string]>([
  [
    "a window by count opens on a user turn",
    () => remembering("u1 a1 u2 a2", { maxMessages: 3 }),
    "u2 a2 now",
  ],
  [
    "so does one by tokens",
    () => remembering("u1 a1 u2 a2", { maxTokens: 3, countTokens: () => 1 }),
    "u2 a2 now",
  ],
  ["and one after a stored system message", () => remembering("s1 a0 u1 a1"), "s1 u1 a1 now"],
  ["a blank reply joins its neighbours", () => remembering("u1 a_ u2 a2 u3 a_"), "u1+u2 a2 u3+now"],
  ["a run without input joins two replies", () => remembering("u1 a1 a2"), "u1 a1+a2 now"],
  [
    "a Prompt's user messages are joined",
    () => createAgent().prompt(Prompt.fromMessages(said("u1 u2") as never)),
    "u1+u2+[INPUT]:\nnow",
  ],
  [
    "a given history is sent as given",
    () => createAgent().chatHistory(said("a1 u1 u2")),
    "a1 u1 u2 now",
  ],
  ["so is a follow-up", () => createAgent().followUp(said("u1")), "now u1"],
])("%s", (_name, draft, expected) => {
  expect(scriptOf(draft().input("now").getMessages())).toBe(expected);
});

test("joined messages keep their media, and explain() counts them as one", () => {
  const picture = { role: "user", content: ["Look.", image("https://shop.test/a.png")] } as const;
  const draft = createAgent().prompt(
    Prompt.fromMessages([picture, { role: "user", content: "What is it?" }]),
  );
  expect(draft.getMessages()).toMatchObject([
    { content: [{ text: "Look." }, { type: "image" }, { text: "What is it?" }] },
  ]);
  expect(draft.explain().sections.map(({ message }) => message)).toEqual([0, 0]);
});

test("whatever slotwise puts together has one system message, first, and then alternating roles", () => {
  const runs = fc.array(fc.constantFrom("u a", "u a_", "a"), { minLength: 1, maxLength: 5 });
  const prompts = fc.array(fc.constantFrom("s", "u", "u a", "u a a"), {
    minLength: 1,
    maxLength: 4,
  });
  fc.assert(
    fc.property(runs, prompts, fc.nat(10), fc.boolean(), (stored, prompt, maxMessages, asTurns) => {
      const roles = remembering(stored.join(" "), { maxMessages })
        .role("Help.")
        .prompt(Prompt.fromMessages(said(prompt.join(" ")) as never))
        .examples([{ input: "q", output: "r" }], { as: asTurns ? "turns" : "section" })
        .input("now")
        .getMessages()
        .map(({ role }) => role[0]);
      expect(roles.join("")).toMatch(/^s(?:ua)*u$/);
    }),
  );
});
