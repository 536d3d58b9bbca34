import fc from "fast-check";
import { countTokens as o200k } from "gpt-tokenizer/encoding/o200k_base";
import {
  type BudgetOptions,
  createAgent,
  createMemory,
  file,
  type Message,
  quote,
  tool,
} from "slotwise";
import { scriptedModel } from "slotwise/testing";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { contents, errorOf, rejectionOf, scratch, userText } from "../support/helpers.js";

const words = (text: string) => text.split(/\s+/).filter(Boolean).length;
const filler = (name: string, count: number) => `${name}${" w".repeat(count - 1)}`;
const conversation = (count: number, size = 10): Message[] =>
  Array.from({ length: count }, (_, index) => ({
    role: index % 2 ? "assistant" : "user",
    content: filler(`m${index}`, size),
  }));
const namesIn = (draft: { getPromptText(): string }) =>
  draft
    .getPromptText()
    .match(/\b[a-z]\d+\b/g)
    ?.join(" ") ?? "";

function rag(sizes: number[], budget: BudgetOptions) {
  return createAgent()
    .examples([filler("e0", 20), filler("e1", 20)])
    .chatHistory(conversation(4))
    .info({ shop: "bikes", documents: sizes.map((size, index) => filler(`d${index}`, size)) })
    .input("Why?")
    .budget({ countTokens: words, trim: ["examples", "memory", "info.documents"], ...budget });
}

describe("what gives way", () => {
  test.each<[string, number[], number, string, object]>([
    ["nothing, where all fits", [50, 50], 1000, "m0 m1 m2 m3 d0 d1 e0 e1", {}],
    ["the first named, from its end", [50, 50], 200, "m0 m1 m2 m3 d0 d1 e0", { examples: 1 }],
    ["then the oldest turn", [50, 50], 145, "m2 m3 d0 d1", { examples: 2, memory: 2 }],
    ["then the last named", [50, 50], 100, "d0", { examples: 2, memory: 4, "info.documents": 1 }],
    [
      "an item is passed by",
      [50, 60, 10],
      100,
      "d0 d2",
      { examples: 2, memory: 4, "info.documents": 1 },
    ],
    [
      "an oversized item goes alone",
      [900, 20],
      200,
      "m0 m1 m2 m3 d1 e0 e1",
      { "info.documents": 1 },
    ],
    ["much room is handed back", [600, 600], 1000, "m0 m1 m2 m3 d0 e0 e1", { "info.documents": 1 }],
  ])("%s", (_name, sizes, contextTokens, kept, dropped) => {
    const draft = rag(sizes, { contextTokens });
    expect(namesIn(draft)).toBe(kept);
    // The document named d1 is at position 1, and so on.
    const positions = (letter: string) =>
      kept.split(" ").flatMap((name) => (name[0] === letter ? Number(name[1]) : []));
    const trimmed = Object.entries(dropped).map(([path, count]) => ({
      path,
      dropped: count,
      cut: false,
      kept: path === "memory" ? undefined : positions(path === "examples" ? "e" : "d"),
    }));
    expect([draft.render().trimmed, draft.explain().trimmed]).toEqual([trimmed, trimmed]);
  });

  test.each<[string, BudgetOptions["trim"], number[], string]>([
    ["items", [{ path: "examples", keep: 1 }, "memory", "info.documents"], [50, 50], "d0 e0"],
    [
      "messages, as whole turns",
      ["examples", { path: "memory", keep: 1 }, "info.documents"],
      [50, 50],
      "m2 m3 d0",
    ],
    [
      "the shortest, where the first cannot fit",
      ["examples", "memory", { path: "info.documents", keep: 1 }],
      [900, 100],
      "d1",
    ],
  ])("keep holds on to %s", (_name, trim, sizes, kept) => {
    expect(namesIn(rag(sizes, { contextTokens: 125, trim }))).toBe(kept);
  });

  test("options.maxTokens and the headroom are left free", () => {
    const expected = rag([50, 50], { contextTokens: 145 }).getMessages();
    expect(rag([50, 50], { contextTokens: 245 }).options({ maxTokens: 100 }).getMessages()).toEqual(
      expected,
    );
    expect(rag([50, 50], { contextTokens: 245, headroomTokens: 100 }).getMessages()).toEqual(
      expected,
    );
    expect(namesIn(rag([50, 50], { contextTokens: 245, headroomTokens: 245 }))).toBe("");
  });

  test("tools and attached text count", () => {
    const draft = rag([50, 50], { contextTokens: 220 });
    const long = filler("x", 30);
    const attached = file(new TextEncoder().encode(long), { filename: "notes.txt" });
    const losses = [
      draft,
      draft.tools(tool({ name: "t", description: long })),
      draft.attachment(attached),
    ];
    expect(losses.map((one) => one.render().trimmed.length)).toEqual([0, 1, 1]);
  });

  test("kept has the original position of each item that is sent, the agent's first", () => {
    const sizes = fc.array(fc.constantFrom(1, 5, 40, 200), { maxLength: 6 });
    fc.assert(
      fc.property(sizes, sizes, (lasting, passing) => {
        const pages = [...lasting, ...passing].map((size, at) => `p${at} ${"word ".repeat(size)}`);
        const draft = createAgent()
          .info(pages.slice(0, lasting.length), { always: true })
          .info(pages.slice(lasting.length))
          .input("Which?")
          .budget({ contextTokens: 100, countTokens: words, trim: ["info"] });
        const sent = [...draft.getPromptText().matchAll(/p(\d+) word/g)].map(([, at]) =>
          Number(at),
        );
        expect(draft.render().trimmed[0]?.kept ?? [...pages.keys()]).toEqual(sent);
      }),
    );
  });

  test("what is named but absent is skipped", () => {
    const trim = ["examples", "memory", "info.documents", "notes"];
    const draft = createAgent().setExecutionPrompt("notes", [filler("n0", 9), filler("n1", 90)]);
    expect(draft.budget({ contextTokens: 30, countTokens: words, trim }).render().trimmed).toEqual([
      { path: "notes", dropped: 1, cut: false, kept: [0] },
    ]);
  });

  test("a history keeps its system message, and a call with its result", () => {
    const toolCalls = [{ id: "c", name: "t", input: {} }];
    const history: Message[] = [
      { role: "system", content: "s0" },
      { role: "user", content: filler("m0", 50) },
      { role: "assistant", content: "", toolCalls },
      { role: "tool", toolCallId: "c", content: "m1" },
      { role: "assistant", content: "m2" },
      ...conversation(2, 1).map((message, index) => ({ ...message, content: `m${index + 3}` })),
    ];
    const budget = { contextTokens: 70, countTokens: words, trim: ["memory"] };
    expect(contents(createAgent().chatHistory(history).input("now").budget(budget))).toEqual([
      "s0",
      "m3",
      "m4",
      "now",
    ]);
  });

  test.each(["section", "turns"] as const)("a worked example in a %s goes whole", (as) => {
    const examples = [0, 1, 2].map((index) => ({
      input: filler(`q${index}`, index === 1 ? 200 : 5),
      output: { a: `a${index}` },
    }));
    const draft = createAgent().examples(examples, { as }).output({ a: "str" }).input("now");
    expect(
      namesIn(draft.budget({ contextTokens: 120, countTokens: words, trim: ["examples"] })),
    ).toBe("q0 a0 q2 a2");
  });
});

test("a run sends the preview, reports what was trimmed, and remembers the whole input", async () => {
  const [model, store] = [scriptedModel(["ok"]), createMemory()];
  const trim = [{ path: "input", cut: true }];
  const input = filler("q0", 200);
  const draft = createAgent({ model })
    .memory(store, { id: "c" })
    .input(input)
    .budget({ contextTokens: 50, trim });
  const preview = draft.getMessages();
  expect((await draft.run()).trimmed).toEqual([{ path: "input", dropped: 0, cut: true }]);
  expect([model.requests[0]!.messages, store.read("c")[0]!.content]).toEqual([preview, input]);
});

test("a quotation may come only from what was sent, and a run with nothing to quote sends nothing", async () => {
  const model = scriptedModel(['{"proof": "d1"}']);
  const asking = createAgent({ model }).output({ proof: quote() });
  const budget = { contextTokens: 150, countTokens: words, trim: ["info"] };
  const { parser } = asking
    .info(["d0", filler("d1", 200)])
    .budget(budget)
    .render();
  expect(["d0", "d1"].map((proof) => parser.parse(JSON.stringify({ proof })).ok)).toEqual([
    true,
    false,
  ]);
  expect([(await rejectionOf(asking.start())).code, model.requests]).toEqual(["invalid-value", []]);
});

describe("cutting", () => {
  const FAMILY = "👨‍👩‍👧";
  const byLength = (contextTokens: number, ...trim: NonNullable<BudgetOptions["trim"]>) => ({
    contextTokens,
    trim,
    countTokens: (text: string) => text.length,
  });

  test("a text is cut between characters, with a mark", () => {
    const draft = createAgent()
      .input(FAMILY.repeat(100))
      .budget(byLength(100, { path: "input", cut: true }));
    expect(draft.render()).toMatchObject({
      messages: [{ content: `${FAMILY.repeat(10)}… [cut]` }],
      trimmed: [{ path: "input", dropped: 0, cut: true }],
    });
  });

  test("in a list, the first item that does not fit loses the end of its longest text", () => {
    const documents = ["a", "b", "c"].map((title) => ({ title, body: title.repeat(300) }));
    const draft = createAgent()
      .info({ documents })
      .budget(byLength(550, { path: "info.documents", cut: true }));
    expect(parse(userText(draft).replace("[INFO]:", "")).documents).toEqual([
      documents[0],
      { title: "b", body: expect.stringMatching(/^b{150,}… \[cut\]$/) },
    ]);
    expect(draft.render().trimmed).toEqual([
      { path: "info.documents", dropped: 1, cut: true, kept: [0, 1] },
    ]);
  });

  test.each<[string, unknown, NonNullable<BudgetOptions["trim"]>[number], string]>([
    ["a text without cut", "x".repeat(200), "info", "only with cut: true"],
    ["a map", { a: "x".repeat(200) }, "info", "name a list or a text in it"],
    ["what keep holds", "x".repeat(200), { path: "info", cut: true, keep: 150 }, "keep: 150"],
    [
      "a misspelt entry",
      { documents: ["x".repeat(200)] },
      "info.documnets",
      'did you mean "documents"',
    ],
  ])("%s does not give way, and the error says so", (_name, info, entry, hint) => {
    const error = errorOf(() =>
      createAgent()
        .info(info as object)
        .input("Why?")
        .budget(byLength(100, entry))
        .render(),
    );
    expect(error).toMatchObject({
      code: "over-budget",
      issues: [{ path: "info" }, { path: "input" }],
    });
    expect(error.message).toMatch(/the budget is 100\. By section: info \d+, input 4\./);
    expect(error.message).toContain(hint);
  });
});

describe("bad input", () => {
  test.each<[unknown, string]>([
    ...[0, -1, 1.5, Number.NaN, Infinity, "8000", undefined, null].map(
      (contextTokens): [unknown, string] => [{ contextTokens }, "whole number of at least 1"],
    ),
    [8000, "Pass an object"],
    [{ trim: ["memory"] }, "does not say how many tokens"],
    [{ contextTokens: 99, maxTokens: 1 }, "is not an option"],
    [{ contextTokens: 99, trim: "memory" }, "Give a list"],
    [{ contextTokens: 99, trim: [""] }, "Write a path"],
    [{ contextTokens: 99, trim: ["exmaples"] }, 'Did you mean "examples"'],
    [{ contextTokens: 99, trim: ["output"] }, "cannot trim"],
    [{ contextTokens: 99, trim: ["info", "info.documents"] }, "overlap"],
    [{ contextTokens: 99, trim: [{ path: "info", keep: -1 }] }, "at least 0"],
    [{ contextTokens: 99, trim: [{ path: "info", cut: "yes" }] }, "true or false"],
    [{ contextTokens: 99, countTokens: 4 }, "Pass a function"],
    [{ contextTokens: 99, countTokens: () => [1, 2] }, "returned [1,2]"],
    [{ contextTokens: 99, countTokens: () => Number.NaN }, "returned NaN"],
    [{ contextTokens: 99, countTokens: async () => 1 }, "returned a promise"],
  ])("%j is refused", (budget, words) => {
    expect(
      errorOf(() =>
        createAgent()
          .input("x")
          .budget(budget as object)
          .getMessages(),
      ).message,
    ).toContain(words);
  });

  test.each([
    ["context_tokens: 0", 3, "at least 1"],
    ["context_tokens: 99\n  trim: [memory, exmaples]", 4, 'Did you mean "examples"'],
    ["contextTokens: 99", 3, "context_tokens"],
  ])("in a file, %j is refused with its line", (budget, line, words) => {
    const error = errorOf(() =>
      createAgent().loadYamlPrompt(`input: x\n.budget:\n  ${budget}`).getMessages(),
    );
    expect([error.at?.line, error.message]).toEqual([line, expect.stringContaining(words)]);
  });
});

describe("in files", () => {
  const documents = ["Bells ring. ".repeat(20), "Lamps shine. ".repeat(20)];

  test("a parent hands its budget down, and a placeholder may give its size", () => {
    const folder = scratch({
      "base.yaml": ".budget:\n  context_tokens: 9000\n  trim: [info.documents]",
      "ask.yaml":
        ".extends: base.yaml\n.budget: { context_tokens: '${size}' }\ninfo: { documents: '${documents}' }",
    });
    const draft = createAgent().loadYamlPrompt(`${folder}/ask.yaml`).args({ documents });
    expect(draft.render()).toMatchObject({ unfilled: ["size"], trimmed: [] });
    expect(draft.args({ size: "120" }).render().trimmed).toMatchObject([
      { path: "info.documents", dropped: 1, cut: false },
    ]);
  });

  test("an export carries the budget and the whole values", () => {
    const draft = createAgent()
      .info({ documents })
      .budget({ contextTokens: 120, trim: ["info.documents"] });
    expect(parse(draft.getYamlPrompt())).toEqual({
      ".budget": { context_tokens: 120, trim: ["info.documents"] },
      ".execution": { info: { documents } },
    });
  });

  test("an export still knows a custom slot that the budget names and the request lacks", () => {
    const draft = createAgent().load(
      "notes: null\ninput: x\n.budget: { context_tokens: 99, trim: [notes] }",
    );
    expect(contents(createAgent().load(draft.getYamlPrompt()))).toEqual(["x"]);
  });

  test("without a dot, budget and meta are custom slots", () => {
    expect(userText(createAgent().loadYamlPrompt("budget: 5\nmeta: a"))).toBe(
      "[BUDGET]:\n5\n\n[META]:\na",
    );
  });
});

test("any fitted request is within its budget, whole elsewhere, and what the previews and an export show", () => {
  const pieces = [
    "word ",
    "\n",
    "语言",
    "👨‍👩‍👧",
    "[INFO]:\n",
    "a1f9",
    ": ",
    "`",
    "{input}",
    "Longer words follow here. ",
  ];
  const text = fc
    .array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" })
    .map((parts) => `t${parts.join("")}`);
  const paths = ["examples", "memory", "info.documents", "input", "notes", "info.rules"];
  const entry = (path: string) =>
    fc.record({ path: fc.constant(path), cut: fc.boolean(), keep: fc.nat(1) });
  const drafts = fc.record({
    documents: fc.array(fc.oneof(text, fc.record({ title: text, body: text })), { maxLength: 6 }),
    examples: fc.array(fc.record({ input: text, output: fc.record({ a: fc.nat(9) }) }), {
      maxLength: 3,
    }),
    history: fc.array(text, { maxLength: 6 }),
    notes: fc.array(text, { maxLength: 2 }),
    input: text,
    as: fc.constantFrom("section" as const, "turns" as const),
    trim: fc
      .shuffledSubarray(paths, { minLength: 3 })
      .chain((named) => fc.tuple(...named.map(entry))),
    share: fc.integer({ min: 30, max: 105 }),
  });
  const tokensOf = (messages: Message[]) =>
    messages.reduce((sum, { content }) => sum + 4 + o200k(content as string), 3);
  let fits = 0;
  fc.assert(
    fc.property(drafts, ({ documents, examples, history, notes, input, as, trim, share }) => {
      const store = createMemory();
      const stored = history.map(
        (content, index): Message => ({ role: index % 2 ? "assistant" : "user", content }),
      );
      store.append("c", stored);
      const whole = createAgent()
        .info({ rules: notes }, { always: true })
        .setAgentPrompt("notes", notes)
        .memory(store, { id: "c" })
        .setExecutionPrompt("notes", ["last"])
        .info({ documents })
        .examples(examples, { as })
        .output({ a: "int" })
        .input(input);
      const before = whole.getMessages();
      const contextTokens = Math.ceil((tokensOf(before) * share) / 100);
      const draft = whole.budget({ contextTokens, trim, countTokens: o200k });
      let request: ReturnType<typeof draft.render>;
      try {
        request = draft.render();
      } catch (error) {
        expect([(error as { code: string }).code, share < 100]).toEqual(["over-budget", true]);
        return;
      }
      fits++;
      expect(tokensOf(request.messages)).toBeLessThanOrEqual(contextTokens);
      expect(request.trimmed.length > 0).toBe(tokensOf(before) > contextTokens);
      expect(trim.map(({ path }) => path)).toEqual(
        expect.arrayContaining(request.trimmed.map(({ path }) => path)),
      );

      const exported = parse(draft.getYamlPrompt());
      const original = parse(whole.getYamlPrompt());
      const valueAt = (file: any, path: string) =>
        ({
          examples: file[".execution"].examples,
          memory: file[".execution"].chat_history,
          "info.documents": file[".execution"].info,
          input: file[".execution"].input,
          notes: [...(file[".agent"].notes ?? []), ...(file[".execution"].notes ?? [])],
          "info.rules": file[".agent"].info,
        })[path];
      for (const path of paths) {
        const isWhole =
          JSON.stringify(valueAt(exported, path)) === JSON.stringify(valueAt(original, path));
        expect([path, isWhole]).toEqual([
          path,
          !request.trimmed.some((loss) => loss.path === path),
        ]);
      }
      expect(draft.getMessages()).toEqual(request.messages);
      expect(createAgent().loadYamlPrompt(draft.getYamlPrompt()).getMessages()).toEqual(
        request.messages,
      );
      expect([store.read("c"), whole.getMessages()]).toEqual([stored, before]);
    }),
  );
  expect(fits).toBeGreaterThan(50);
});

test("a room too small for any cut does not send each later item to the tokenizer", () => {
  const pages = Array.from({ length: 200 }, (_, n) => `Page ${n} is about bells. `.repeat(10));
  const callsFor = (contextTokens: number) => {
    let calls = 0;
    const countTokens = (text: string) => {
      calls++;
      return Math.ceil(text.length / 4);
    };
    const trim = [{ path: "info.pages", cut: true }];
    createAgent()
      .info({ pages })
      .input("Which?")
      .budget({ contextTokens, countTokens, trim })
      .render();
    return calls;
  };
  expect(
    Math.max(...Array.from({ length: 16 }, (_, step) => callsFor(400 + 4 * step))),
  ).toBeLessThan(100);
});
