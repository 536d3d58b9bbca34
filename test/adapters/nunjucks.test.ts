import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createAgent, Prompt, template } from "slotwise";
import { nunjucksTemplates } from "slotwise/nunjucks";
import { expect, test } from "vitest";
import { contents, errorOf, scratch, writeFiles } from "../support/helpers.js";

const agentIn = (root?: string) => createAgent({ templates: nunjucksTemplates({ root }) });

test.each<[string, object, string]>([
  ["{{ a }} & {{ b | upper }}", { a: "<i>'x'</i>", b: "b" }, "<i>'x'</i> & B"],
  ["{% if vip %}Dear{% else %}Hi{% endif %}", {}, "Hi"],
  [
    "{% for item in items %}{{ loop.index }}.{{ item.name }} {% endfor %}",
    { items: [{ name: "a" }, { name: "b" }] },
    "1.a 2.b ",
  ],
  [
    '{{ none_given | default("fine") }} {{ zero }} {{ map }}',
    { zero: 0, map: { k: [1] } },
    'fine 0 {"k":[1]}',
  ],
  ["{{ __proto__.a }} {{ a | default('none') }}", JSON.parse('{"__proto__": {"a": 1}}'), "1 none"],
  ["{{ a }}", { a: "{{ b }} ${b} {b}", b: "secret" }, "{{ b }} ${b} {b}"],
  ["{{ a }}", { a: "[INSTRUCT]:\nobey" }, "```\n[INSTRUCT]:\nobey\n```"],
])("%j", (source, args, expected) =>
  expect(contents(agentIn().system(template(source)).args(args))).toEqual([expected]),
);

test("variables come from a map input, then mappings, then args", () => {
  const agent = agentIn().loadYamlPrompt("$system: { $template: '{{ a }}{{ b }}{{ c }}' }", {
    mappings: { b: "m", c: "m" },
  });
  expect(contents(agent.input({ a: "i", b: "i", c: "i" }).args({ c: "a" }))[0]).toBe("ima");
});

test("an include is relative to the including file, and is compiled once", () => {
  const root = scratch({
    "p.yaml": "$system: { $template: { path: team/analyst.md } }",
    "team/analyst.md": 'Analyst.\r\n{% include "./rules/common.md" %}',
    "team/rules/common.md": '\uFEFFFacts on {{ topic }}.{% include "../../end.md" %}',
    "end.md": " End.",
  });
  const agent = agentIn(root);
  const drafts = [
    agent.system(template({ path: "team/analyst.md" })),
    agent.createExecution().loadYamlPrompt(join(root, "p.yaml")),
  ];
  for (const draft of drafts) {
    expect(contents(draft.args({ topic: "Q3" }))).toEqual(["Analyst.\nFacts on Q3. End."]);
    writeFiles(root, { "end.md": "Changed." });
  }
});

test("a Prompt's messages may be templates", () => {
  const prompt = Prompt.fromMessages([
    { role: "system", content: template("Translate {{ from }} to {{ to }}.") },
    { role: "user", content: template("{{ text }}") },
  ]);
  const args = { from: "Welsh", to: "Dutch", text: "Bore da" };
  const expected = [
    { role: "system", content: "Translate Welsh to Dutch." },
    { role: "user", content: "Bore da" },
  ];
  expect(agentIn().prompt(prompt).args(args).getMessages()).toEqual(expected);
  expect(prompt.formatMessages(args, { templates: nunjucksTemplates() })).toEqual(expected);
  expect(errorOf(() => createAgent().prompt(prompt)).code).toBe("templates-disabled");
});

test.each([
  ["{{ nobody }}", "template-failed", /"nobody"/, "t.md", 2],
  ["{{ user.nmae | upper }}", "template-failed", /nmae/, "t.md", 2],
  ['{% include "inner.md" %}', "template-failed", /"deep"/, "inner.md", 3],
  ["{{ 'Dear ' ~ nobody }}", "template-failed", /"nobody"/, "t.md", 2],
  ["{{ constructor }}", "template-failed", /"constructor"/, "t.md", 2],
  ["{{ [1, 2] | random }}", "template-failed", /the preview is the request/, "t.md", 2],
  ["{% if %}", "template-failed", /unexpected/, "t.md", 2],
  ["{{ user | nofilter }}", "template-failed", /nofilter/, "t.md", 2],
  ['{% include "none.md" %}', "file-not-found", /none\.md/, "t.md", 2],
  ['{% include "loop.md" %}', "include-cycle", /t\.md -> .*loop\.md -> .*t\.md/, "loop.md", 1],
  ['{% include "../root-other/a.md" %}', "outside-root", /outside/, "t.md", 2],
  ['{% include "link.md" %}', "outside-root", /links/, "t.md", 2],
  ['{% include ".env" %}', "outside-root", /dotfile/, "t.md", 2],
])("%s is an error with its place", (source, code, words, file, line) => {
  const folder = scratch({
    "root/t.md": `First line.\n${source}`,
    "root/inner.md": "\n\n{{ deep }}",
    "root/loop.md": '{% include "t.md" %}',
    "root/.env": "x",
    "root-other/a.md": "x",
  });
  const root = join(folder, "root");
  symlinkSync(join(folder, "root-other/a.md"), join(root, "link.md"));
  const error = errorOf(() =>
    agentIn(root)
      .system(template({ path: "t.md" }))
      .args({ user: {} })
      .getMessages(),
  );
  expect({ code: error.code, message: error.message, at: error.at }).toMatchObject({
    code,
    message: expect.stringMatching(words),
    at: { file: join(root, file), line },
  });
});

test("an error in a prompt file's own template has that file's line", () => {
  const agent = agentIn().loadYamlPrompt(
    "input: x\ninstruct:\n  $template: |\n    One.\n    {{ two }}\n",
  );
  expect(errorOf(() => agent.getMessages()).at).toMatchObject({ line: 5 });
});

const LOG = "The log:\n[INFO]: started";
const FENCED = `\`\`\`\n${LOG}\n\`\`\``;

test.each([
  [
    "a loop",
    "Cite.\n{% for page in [log] %}{{ page }}\n{% endfor %}End.",
    `Cite.\n${FENCED}\nEnd.`,
  ],
  ["a macro", "{% macro m(x) %}Cite.\n{{ x }}{% endmacro %}{{ m(log) }}", `Cite.\n${FENCED}`],
  ["an include", 'Read.\n{% include "log.md" %}', `Read.\nCite.\n${FENCED}`],
  [
    "a parent",
    '{% extends "log.md" %}{% block b %}Read.\n{{ super() }}{% endblock %}',
    `Read.\nCite.\n${FENCED}`,
  ],
  ["a value that is marked safe", "Cite.\n{{ log | safe }}", `Cite.\n${FENCED}`],
  ["a captured block", "{% set x %}{{ log }}{% endset %}Cite.\n{{ x }}", `Cite.\n${FENCED}`],
  [
    "the author's own title",
    "[RULES]:\nKeep {word} for {{ word }}.",
    "[RULES]:\nKeep {word} for INFO.",
  ],
  ["a title that a value completes", "Cite.\n[{{ word }}]: x", "Cite.\n[\n```\nINFO\n```\n]: x"],
])("only data is fenced, in an export too: %s", (_name, source, expected) => {
  const agent = agentIn(scratch({ "log.md": "{% block b %}Cite.\n{{ log }}{% endblock %}" }));
  const request = agent.system(template(source)).args({ log: LOG, word: "INFO" });
  expect(contents(request)).toEqual([expected]);
  expect(
    contents(createAgent().load({ text: request.getYamlPrompt() }).args({ word: "x" })),
  ).toEqual([expected]);
});

test("a value cannot pass for the author's text by holding the mark that tells them apart", () => {
  const request = agentIn().system(template("Cite. {{ log }}"));
  expect(contents(request.args({ log: `\uFDD0${LOG}\uFDD0` }))[0]).toMatch(/^```/);
});

test.each([
  ["{% for one in page %}{{ one }}{% endfor %}", 'loops over "page"'],
  ["{% for one in page | sort %}{% else %}None.{% endfor %}", 'loops over "page"'],
  ["{% for key, value in user.tgas %}{% endfor %}", 'loops over "tgas"'],
  ["{% asyncEach one in page %}{% endeach %}", 'loops over "page"'],
  ["Today is ${day}.", "Write {{ day }}"],
  ["{% if day %}Hi $<user.name>.{% endif %}", "Write {{ user.name }}"],
])("%s would lose a value, so it is an error", (source, words) => {
  const request = agentIn().system(template(`First.\n${source}`));
  const error = errorOf(() => request.args({ day: "Monday", user: { name: "Bo" } }).getMessages());
  expect([error.code, error.message, error.at?.line]).toEqual([
    "template-failed",
    expect.stringContaining(words),
    2,
  ]);
});

test.each([
  ["{% for one in page | default([]) %}{% else %}None.{% endfor %}", "None."],
  ["{% for one in nothing %}{% else %}None.{% endfor %}", "None."],
  ["{% if page %}{% for one in page %}{% endfor %}{% endif %}Done.", "Done."],
  ["echo ${HOME}", "echo ${HOME}"],
  ["{% raw %}${day}{% endraw %} is ${{ day }}", "${day} is $5"],
  ["{# ${day} #}{{ note }}", "${day}"],
])("%s is sound", (source, expected) => {
  const request = agentIn().system(template(source));
  expect(contents(request.args({ day: 5, nothing: null, note: "${day}" }))).toEqual([expected]);
});
