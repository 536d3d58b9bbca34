import { pathToFileURL } from "node:url";
import { type BuiltPrompt, createAgent, createRegistry, Prompt, verbatim } from "slotwise";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { contents, errorOf, scratch, userText } from "../support/helpers.js";

const FILES = {
  "sort.yaml": "$role: You sort ${things}.\noutput: { bin: int }\noptions: { seed: 1 }",
  "sum.json": '{ "instruct": "Sum it up.", /* short */ "output": { "gist": "str" } }',
  "plain.prompts": "instruct: No ending of ours.",
};

function warnings(): () => string[] {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  return () => warn.mock.calls.map(([message]) => message);
}

describe("load()", () => {
  test("each file gives its own execution, and the agent stays as it was", () => {
    const folder = scratch(FILES);
    const agent = createAgent().system("Be brief.", { always: true });
    const sort = agent.load(`${folder}/sort.yaml`, { mappings: { things: "bolts" } });
    const sum = agent.load(pathToFileURL(`${folder}/sum.json`));
    expect([contents(sort)[0], contents(sum)[0], contents(agent)]).toEqual([
      "You sort bolts.\n\nBe brief.",
      "Be brief.",
      ["Be brief."],
    ]);
    expect([sort.parse('{"bin": 2}').ok, userText(sum).includes("bin")]).toEqual([true, false]);
  });

  test("a string is a path whatever it ends in, and text is still text", () => {
    const folder = scratch(FILES);
    expect(userText(createAgent().load(`${folder}/plain.prompts`))).toContain("No ending");
    expect(errorOf(() => createAgent().load(`${folder}/sort`)).code).toBe("file-not-found");
    for (const text of ["input: hi", { text: "input: hi" }])
      expect(userText(createAgent().load(text))).toBe("hi");
  });

  test("a built prompt of version 1 is read, parents first", () => {
    const built: BuiltPrompt = {
      v: 1,
      name: "b",
      files: [{ $role: "Base.", input: "old" }, { input: "${word}" }],
    };
    expect(contents(createAgent().load(built, { mappings: { word: "new" } }))).toEqual([
      "Base.",
      "new",
    ]);
    expect(errorOf(() => createAgent().load({ ...built, v: 3 as 1 })).message).toContain(
      "slotwise build",
    );
    expect(
      errorOf(() => createAgent().load({ ...built, files: [{ ".extends": "a.yaml" }] })).code,
    ).toBe("invalid-value");
    expect(errorOf(() => createAgent().loadYamlPrompt(built as never)).message).toContain(
      "Pass it to load()",
    );
  });
});

test("an agent renders and parses without becoming an execution", () => {
  const agent = createAgent().loadYamlPrompt("output: { n: int }\ninput: ${word}");
  expect([agent.render().unfilled, agent.parse('{"n": 1}')]).toMatchObject([
    ["word"],
    { data: { n: 1 } },
  ]);
  expect(
    userText(agent.loadYamlPrompt("input: ${word}", { mappings: { word: "late" } })),
  ).toContain("late");
});

test("directives are followed in args, where the result is data", () => {
  const folder = scratch({
    "policy.md": "Refunds take ${days} days.",
    "p.yaml":
      "input: ${a.policy} ${b} ${c}\nargs:\n  a: { policy: { $include: policy.md } }\n  b: { $verbatim: { $include: x } }\n  c: { $join: [x, y] }\n  days: 5",
  });
  expect(userText(createAgent().load(`${folder}/p.yaml`))).toBe(
    'Refunds take ${days} days. {"$include":"x"} xy',
  );
});

test("a second prompt() takes back all that the first one set, and nothing else", () => {
  const prompts = createRegistry().addDirectory(
    scratch({ "sort.yaml": FILES["sort.yaml"], "b.yaml": "instruct: Second." }),
  );
  const base = createAgent({ prompts }).role("Mine.", { always: true }).options({ topK: 2 });
  const first = base.prompt("sort").options({ topP: 1 }).input("x");
  const direct = base.options({ topP: 1 }).input("x");
  for (const next of ["b", Prompt.fromText("Text."), null])
    expect(first.prompt(next).getPromptText()).toBe(direct.prompt(next).getPromptText());
  expect(direct.prompt(Prompt.fromText("Text.")).prompt("b").getPromptText()).toBe(
    direct.prompt("b").getPromptText(),
  );
});

describe("warnings", () => {
  test("a second file that replaces the output of an agent warns, once", () => {
    const [folder, said, agent] = [scratch(FILES), warnings(), createAgent()];
    agent
      .loadYamlPrompt(`${folder}/sort.yaml`)
      .loadYamlPrompt(`${folder}/sort.yaml`)
      .loadYamlPrompt("instruct: More.");
    agent.load(`${folder}/sum.json`);
    expect(said()).toEqual([]);
    agent.loadJsonPrompt(`${folder}/sum.json`).loadYamlPrompt(`${folder}/sort.yaml`);
    expect(said()).toEqual([
      expect.stringMatching(/sum\.json replaces the output of .*sort\.yaml.*agent\.load\(/),
    ]);
  });

  test.each<[string, object, string]>([
    ["$include", { $include: "rules.md" }, 'Prompt.from({ path }, { role: "system" })'],
    ["a path without an ending", { path: "./rules" }, "Prompt.from({ path }"],
    ["a path", { path: "prompts/rules.md" }, 'Prompt.from({ path }, { role: "system" })'],
  ])("system() of %s is refused, with the right call", (_name, value, advice) => {
    expect(errorOf(() => createAgent().system(value)).message).toContain(advice);
    expect(contents(createAgent().system(verbatim(value)))[0]).toContain("rules");
  });

  test("system() of a Prompt is refused, with the right call", () => {
    expect(errorOf(() => createAgent().system(Prompt.fromText("Be kind."))).message).toContain(
      "Pass it to prompt()",
    );
  });

  test("data that only looks like that is neither refused nor warned of", () => {
    const said = warnings();
    createAgent()
      .system({ path: "north" })
      .instruct({ path: "a.md", mode: "read" })
      .input({ path: "a.md" });
    expect(said()).toEqual([]);
  });
});
