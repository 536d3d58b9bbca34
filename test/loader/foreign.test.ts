import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createAgent, createRegistry, Prompt, template } from "slotwise";
import { nunjucksTemplates } from "slotwise/nunjucks";
import { describe, expect, test } from "vitest";
import { errorOf, scratch } from "../support/helpers.js";

const FRONT = "---\nmodel: some/model\nsample: { answer: SECRET }\n---\n";
const MESSAGES =
  "messages:\n  - { role: system, content: Be brief. }\n  - { role: user, content: 'Hi {a}' }\n";

const TEXT_FILES: [file: string, text: string, words: string][] = [
  ["a.prompt", `${FRONT}Greet {{name}}.`, "Dotprompt"],
  ["a.prompty", `${FRONT}system:\nBe brief.\n\nuser:\n{{question}}`, "Prompty"],
  ["a.md", `${FRONT}Review the change.`, "front matter"],
  ["a.md", `\uFEFF\n${FRONT}# Review\n`.replaceAll("\n", "\r\n"), "front matter"],
  ["a.md", "---\n# settings\nmodèle: SECRET\n...\nTask: review.", "front matter"],
  ["a.prompt", `# Copyright\n${FRONT}Review the change.`, "Dotprompt"],
  ["a.md", '+++\nmodel = "SECRET"\n+++\nReview.', "front matter"],
];
const DATA_FILES: [file: string, text: string, words: string][] = [
  ["a.prompt.yml", `name: Mood\ntestData: [{ expected: SECRET }]\n${MESSAGES}`, "GitHub Models"],
  ["a.yaml", `model: m\nmodelParameters: { temperature: 0 }\n${MESSAGES}`, "GitHub Models"],
  ["a.prompt.yml", `name: Mood\nmodel: SECRET\n${MESSAGES}`, "GitHub Models"],
  ["a.yaml", "prompts: [Hi]\ntests: [{ assert: [{ type: equals, value: SECRET }] }]", "promptfoo"],
  ["a.yaml", "_type: prompt\ninput_variables: [topic]\ntemplate: Tell me of {topic}.", "LangChain"],
  [
    "a.json",
    '{"_type": "few_shot", "examples": [{"a": "b"}], "example_prompt": {}, "suffix": "{a}"}',
    "LangChain",
  ],
  [
    "a.json",
    '{"lc": 1, "type": "constructor", "id": ["langchain"], "kwargs": {"template": "x"}}',
    "LangChain",
  ],
  [
    "a.yaml",
    "template: Hello.\nexecution_settings: { default: { temperature: 0 } }",
    "Semantic Kernel",
  ],
];
const ONLY_WHEN_PARSED: typeof DATA_FILES = [
  ["a.yaml", `model: m\n${MESSAGES}`, "chat request"],
  [
    "a.json",
    '{"system": "Be brief.", "max_tokens": 9, "messages": [{"role": "user", "content": "Hi"}]}',
    "chat request",
  ],
  ["a.yaml", `${FRONT}system:\nBe brief.`, "front matter"],
];
const WITHOUT_FRONT_MATTER: typeof DATA_FILES = [
  ["a.prompt", '{{role "system"}}\nBe brief.', "Dotprompt"],
  ["a.prompty", "system:\n  Be brief.\nuser:\n  Hi.", "Prompty"],
];

const refusal = (words: string) => ({
  code: "foreign-file",
  message: expect.stringContaining(words),
});
const inFolder = (folder: string, text: string) =>
  createAgent().loadYamlPrompt({ text }, { root: folder });

describe("another tool's file is refused by name", () => {
  test.each([...TEXT_FILES, ...DATA_FILES, ...ONLY_WHEN_PARSED, ...WITHOUT_FRONT_MATTER])(
    "as a prompt file, a parent and a registry's: %s %j",
    (file, text, words) => {
      const folder = scratch({ [file]: text, "ours.yaml": "instruct: Ours." });
      const path = join(folder, file);
      const prompts = createRegistry().addDirectory(folder);
      for (const route of [
        () => createAgent().loadYamlPrompt({ path }),
        () => createAgent().loadJsonPrompt({ path }),
        () => inFolder(folder, `.extends: ${file}`),
        () => createAgent({ prompts }).prompt(file.replace(/\.\w+$/, "")),
      ])
        expect(errorOf(route)).toMatchObject({
          ...refusal(words),
          at: { file: expect.stringContaining(file) },
        });
    },
  );

  test.each([...TEXT_FILES, ...DATA_FILES, ...WITHOUT_FRONT_MATTER])(
    "as text: %s %j",
    (file, text, words) => {
      const folder = scratch({ [file]: text });
      expect(errorOf(() => Prompt.from({ path: join(folder, file) }))).toMatchObject(
        refusal(words),
      );
      expect(errorOf(() => inFolder(folder, `instruct: { $include: ${file} }`))).toMatchObject(
        refusal(words),
      );
    },
  );

  test.each(TEXT_FILES)("as a template: %s %j", (file, text, words) => {
    const agent = createAgent({
      templates: nunjucksTemplates({ root: scratch({ [file]: text }) }),
    });
    for (const source of [template({ path: file }), template(`{% include "${file}" %}`)])
      expect(errorOf(() => agent.instruct(source).getMessages())).toMatchObject(refusal(words));
  });

  test("as a string, and under a key", () => {
    expect(errorOf(() => createAgent().loadYamlPrompt(`${FRONT}Hello.`))).toMatchObject(
      refusal("front matter"),
    );
    const nested = "joke: { _type: prompt, template: Joke. }";
    expect(
      errorOf(() => createAgent().loadYamlPrompt(nested, { promptKeyPath: "joke" })),
    ).toMatchObject(refusal("LangChain"));
  });
});

test.each([
  ["a.md", "---\nA rule above, and one below.\n---\nGo on."],
  ["a.md", "Title\n---\nkey: value\n---\n"],
  ["a.prompt", 'Answer as {"a": {"b": 1}}.'],
  ["a.json", '{"pages": [{"_type": "page", "template": "wide"}]}'],
  ["a.yaml", "---\nkind: Pod\n---\nkind: Service\n"],
])("text that only looks like one is sent whole: %s %j", (file, text) => {
  expect(Prompt.from({ path: join(scratch({ [file]: text }), file) }).formatText()).toBe(text);
});

test.each([
  ["a.prompt.yml", `instruct: Sum up.\nmodel: m\n${MESSAGES}`],
  ["a.prompt", "---\ninstruct: Sum up.\n"],
  ["a.yaml", ".execution: { instruct: Sum up., template: x, input_variables: y }"],
])("a prompt of ours with such a name or slot loads: %s %j", (file, text) => {
  const path = join(scratch({ [file]: text }), file);
  expect(createAgent().loadYamlPrompt({ path }).getPromptText()).toContain("[INSTRUCT]:\nSum up.");
});

test.each([MESSAGES, `name: Greeting\n${MESSAGES}`, MESSAGES.replace("messages:\n", "")])(
  "a file of nothing but messages is the same messages by every route: %j",
  (text) => {
    const folder = scratch({ "a.yaml": text });
    const prompts = createRegistry().addDirectory(folder);
    const routes = [
      createAgent().loadYamlPrompt(text),
      inFolder(folder, ".extends: a.yaml"),
      createAgent({ prompts }).prompt("a"),
    ];
    for (const route of routes)
      expect(route.args({ a: "A" }).getMessages()).toEqual([
        { role: "system", content: "Be brief." },
        { role: "user", content: "Hi A" },
      ]);
  },
);

describe("a registry's folder", () => {
  test("serves our prompts beside another tool's, also under the same name", async () => {
    const folder = scratch({
      "a.prompt": `${FRONT}Old.`,
      "a.md": "New.",
      "README.md": `${FRONT}Notes.`,
    });
    const prompts = createRegistry().addDirectory(folder);
    expect(await prompts.list()).toEqual(["a"]);
    expect(createAgent({ prompts }).prompt("a").getMessages()).toEqual([
      { role: "user", content: "New." },
    ]);
  });

  test("that holds only another tool's files says so", () => {
    expect(
      errorOf(() => createRegistry().addDirectory(scratch({ "a.prompty": FRONT }))),
    ).toMatchObject(refusal("Prompty"));
  });

  test("explains a prompt behind a link that leaves it", () => {
    const top = scratch({ "prompts/a.md": "A.", "outside/b.md": "B." });
    symlinkSync("../outside", join(top, "prompts/linked"));
    const prompts = createRegistry().addDirectory(join(top, "prompts"));
    expect(errorOf(() => createAgent({ prompts }).prompt("linked/b"))).toMatchObject({
      code: "outside-root",
    });
  });
});

test.each([
  ["triage", 'Did you mean "support.triage"?'],
  ["triag", 'Did you mean "support.triage"?'],
  ["suport.triage", 'Did you mean "support.triage"?'],
  ["sales.triage", 'Did you mean "support.triage"?'],
  ["support.rply", 'Did you mean "support.reply"?'],
  ["reply", "Use one of: support.reply, sales.reply."],
  ["other", "Use one of: support.triage, support.reply, sales.reply."],
])("the wrong key path %s suggests a whole one", (promptKeyPath, words) => {
  const text =
    "support:\n  triage: { instruct: a }\n  reply: { instruct: b }\nsales:\n  reply: { instruct: c }";
  expect(errorOf(() => createAgent().loadYamlPrompt(text, { promptKeyPath }))).toMatchObject({
    code: "key-path-not-found",
    message: expect.stringContaining(words),
  });
});
