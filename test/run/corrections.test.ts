import fc from "fast-check";
import { createAgent, createMemory, field, tool } from "slotwise";
import { scriptedModel } from "slotwise/testing";
import { describe, expect, test } from "vitest";
import { rejectionOf } from "../support/helpers.js";

const GOOD = '{"n": 1}';
const CALL = { toolCalls: [{ id: "", name: "look" }] };

function asking(replies: any[], result = "seen") {
  const model = scriptedModel(replies);
  const draft = createAgent({ model, maxRetries: 20 })
    .system("Count.")
    .tools([tool({ name: "look", run: () => result })])
    .input("How many?")
    .output({ n: field("int", undefined, true) });
  const roles = () =>
    model.requests.map(({ messages }) => messages.map(({ role }) => role[0]).join(""));
  return { model, draft, roles };
}

test("a reply that repeats an earlier one gets the first request again, with a reminder", async () => {
  const { model, draft, roles } = asking(["No.", "Never.", "No.\n", GOOD]);
  expect(await draft.run()).toMatchObject({ data: { n: 1 }, attempts: 4 });
  expect(roles()).toEqual(["su", "suau", "suauau", "su"]);
  const [first, last] = [model.requests[0]!, model.requests[3]!].map(({ messages }) =>
    String(messages[1]!.content),
  );
  expect([last!.startsWith(`${first}\n\n`), last!.length > first!.length + 20]).toEqual([
    true,
    true,
  ]);
});

test("after a tool round, starting over keeps the round", async () => {
  const { draft, roles } = asking([CALL, "No.", "Never.", "No.", GOOD]);
  await draft.start();
  expect(roles().slice(-2)).toEqual(["suatauau", "suatau"]);
});

test("whatever the model does, roles alternate, ids are unique and no message is blank", async () => {
  const reply = fc.constantFrom<any>("", " \n", "No.", "Never.", '{"n": "x"}', CALL, {
    ...CALL,
    text: "<think>a</think>",
  });
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(reply, { maxLength: 5 }), { maxLength: 3 }),
      fc.nat(9),
      async (turns, maxMessages) => {
        const { model, draft } = asking(turns.flatMap((replies) => [...replies, GOOD]));
        const store = createMemory();
        for (const _turn of turns) await draft.memory(store, { id: "a", maxMessages }).start();
        for (const { messages } of model.requests) {
          expect(
            messages.map(({ role, toolCalls }) => (toolCalls ? "c" : role[0])).join(""),
          ).toMatch(/^su(ct)*(au(ct)*)*$/);
          expect(
            messages.filter(
              ({ content, toolCalls }) => !toolCalls && String(content).trim() === "",
            ),
          ).toEqual([]);
          const ids = messages.flatMap(({ toolCalls = [] }) => toolCalls.map(({ id }) => id));
          expect(new Set(ids).size).toBe(ids.length);
        }
      },
    ),
  );
});

test("the last error says how often the model was asked, and what the run cost", async () => {
  const usage = { inputTokens: 5, outputTokens: 1, cachedTokens: 2 };
  const model = scriptedModel([
    { text: "No.", usage },
    { text: "Never.", usage },
  ]);
  expect(
    await rejectionOf(
      createAgent({ model, maxRetries: 1 }).input("x").output({ n: "int" }).start(),
    ),
  ).toMatchObject({
    message: expect.stringMatching(/2 times.*native/),
    usage: { inputTokens: 10, outputTokens: 2, cachedTokens: 4 },
    calls: [{ finishReason: "stop" }, { finishReason: "stop" }],
    prompt: { hash: expect.any(String) },
  });
});

describe("under a budget", () => {
  const budget = { contextTokens: 2500, trim: [], countTokens: (text: string) => text.length };
  const long = (letter: string) => letter.repeat(1200);

  test("a correction that would not fit drops earlier attempts", async () => {
    const { model, draft, roles } = asking([long("a"), long("b"), GOOD]);
    expect(await draft.budget(budget).run()).toMatchObject({ attempts: 3, trimmed: [] });
    expect([roles(), model.requests[2]!.messages[2]!.content]).toEqual([
      ["su", "suau", "suau"],
      long("b"),
    ]);
  });

  test.each([
    ["a correction", "a".repeat(3000)],
    ["a tool round", CALL],
  ])("%s that cannot fit is not sent", async (_name, reply) => {
    const { model, draft } = asking([reply, GOOD], "r".repeat(3000));
    expect([(await rejectionOf(draft.budget(budget).start())).code, model.requests.length]).toEqual(
      ["over-budget", 1],
    );
  });

  test("a correction that cannot fit names the refusal", async () => {
    const { draft } = asking(["x".repeat(3000), GOOD], "");
    expect((await rejectionOf(draft.budget(budget).start())).message).toContain(
      "The reply was refused (",
    );
  });
});
