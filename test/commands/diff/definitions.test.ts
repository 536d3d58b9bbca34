import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { repository, slotwise } from "../../support/command.js";
import { writeFiles } from "../../support/helpers.js";

type Files = Record<string, string>;
/** A prompt's text, or the files of a folder whose prompt is `p.yaml`. */
type Version = string | Files;
type Row<T> = [name: string, before: Version, after: Version, expected: T];

/** Runs one diff over a folder for each row, and gives each row's name with what `pick` takes from its entry. */
async function outcomes<T>(rows: Row<T>[], pick: (change: any) => T) {
  const side = (index: 1 | 2): Files =>
    Object.fromEntries(
      rows.flatMap((row, n) => {
        const version = row[index];
        const files = typeof version === "string" ? { "p.yaml": version } : version;
        return Object.entries(files).map(([name, text]) => [`${n}/${name}`, text]);
      }),
    );
  const folder = repository(side(1));
  writeFiles(folder, side(2));
  const { changes, errors } = JSON.parse(
    (await slotwise(folder, "diff --templates . --format json")).stdout,
  );
  expect(errors).toEqual([]);
  return rows.map(([name], n) => [
    name,
    pick(changes.find(({ prompt }: any) => prompt === `${n}/p.yaml`)),
  ]);
}

const expectedOf = <T>(rows: Row<T>[]) => rows.map(([name, , , expected]) => [name, expected]);

const SAMPLE = "\n.samples: { s: { input: Hello, args: { a: x, b: x } } }";
const group = (tool: string, when = "broke") =>
  `tools: [{ name: g, when: [${when}], tools: [{ name: ${tool} }] }]`;
const template = (text: string) => `instruct: { $template: ${JSON.stringify(text)} }`;

test("a definition is listed exactly where no request shows its change", async () => {
  /** Both versions also get a sample, and differ in a role that it shows. */
  const beside = (
    name: string,
    before: string,
    after: string,
    expected: string[],
  ): Row<string[]> => [
    name,
    `role: Old.\n${before}${SAMPLE}`,
    `role: New.\n${after}${SAMPLE}`,
    expected,
  ];
  const including = (
    name: string,
    tag: string,
    file: string,
    expected: string[],
  ): Row<string[]> => [
    name,
    {
      "p.yaml": template(`Go.{% if z %}{% ${tag} %}{% endif %}`) + SAMPLE,
      "t/a.md": '{% include "b.md" ignore missing %}',
      [file]: "1",
    },
    { [file]: "2" },
    expected,
  ];
  const rows: Row<string[] | undefined>[] = [
    beside("text around a placeholder", "instruct: Greet ${a}.", "instruct: Thank ${a}.", []),
    beside("an entry of info", "info: { a: 1, b: 2 }", "info: { a: 1, b: 3, c: 4 }", []),
    beside("an option", "options: { seed: 1, topP: 1 }", "options: { topP: 1, seed: 2 }", []),
    beside("a new slot", "", "notes: [One, Two]", []),
    beside("a group's tool", group("open_claim"), group("refund_all"), ["tools"]),
    beside("a group's keyword", group("f"), group("f", "broken"), ["tools"]),
    beside("a default that the sample overrides", "args: { a: 1 }", "args: { a: 2 }", ["args"]),
    beside("an input that the sample overrides", "input: Old.", "input: New.", ["input"]),
    beside("another placeholder of equal value", "instruct: Greet ${a}.", "instruct: Thank ${b}.", [
      "instruct",
    ]),
    beside("a placeholder that became data", "instruct: '{c}'", "instruct: { $verbatim: '{c}' }", [
      "instruct",
    ]),
    beside("another scope", "$instruct: One.", "instruct: Two.", ["instruct"]),
    beside(
      "the agent's hidden value",
      "$instruct: Old.\ninstruct: Old.",
      "$instruct: New.\ninstruct: New.",
      ["instruct"],
    ),
    beside("metadata", "metadata: { a: Old. }", "metadata: { a: New. }", ["metadata"]),
    beside("the order of slots", "c: 1\nd: 2", "d: 2\nc: 1", ["the order of slots"]),
    beside("a branch", template("{% if z %}1{% endif %}"), template("{% if z %}2{% endif %}"), [
      "instruct",
    ]),
    beside(
      "a comment in raw text",
      template("{% raw %}{#1#}{% endraw %}"),
      template("{% raw %}{#2#}{% endraw %}"),
      ["instruct"],
    ),
    beside(
      "an attachment's bytes",
      "attachment: [{ file: 'data:text/plain;base64,QQ==' }]",
      "attachment: [{ file: 'data:text/plain;base64,Qg==' }]",
      ["attachment"],
    ),
    including("an include of an include", 'include "t/a.md"', "t/b.md", ["template t/b.md"]),
    including("an include that a variable picks", 'include "t/" + z + ".md"', "t/c.md", [
      "template t/c.md",
    ]),
    including("one of two includes", 'include "t/a.md" if y else "c.md"', "c.md", [
      "template c.md",
    ]),
    including("an import", 'from "c.md" import m', "c.md", ["template c.md"]),
    [
      "a file that no include can pick",
      { "p.yaml": template('Go.{% if z %}{% include "t/" + z %}{% endif %}'), "a.md": "1" },
      { "a.md": "2" },
      undefined,
    ],
    [
      "a template's comment",
      template("a{{ a }}b") + SAMPLE,
      template("a{{a}}{# c #}b") + SAMPLE,
      undefined,
    ],
    [
      "another spelling of a shape",
      "input: a\noutput: { n: int }",
      "input: a\noutput: { n: { $type: int } }",
      undefined,
    ],
    ["dotted keys", "info: { a: 1, b: 2 }", "info.a: 1\ninfo.b: 2", undefined],
  ];
  const names = (change: any) =>
    change?.definitions.map(({ name }: any) => name.replace(/ \d+\//, " "));
  expect(await outcomes(rows, names)).toEqual(expectedOf(rows));
});

test("a variable that a template now needs from its callers is a breaking change", async () => {
  const OLD =
    "{{ a }}{% if vip %}{{ title }}{% endif %}{% for i in items %}{{ i.name }}{% endfor %}";
  const adding = (text: string, expected: string[], rest = ""): Row<string[]> => [
    text,
    {
      "p.yaml": template(OLD),
      "part.md": "{{ c }}",
      "base.md": "{% block b %}{{ d }}{% endblock %}{{ e }}",
    },
    template(OLD + text) + rest,
    expected,
  ];
  const rows: Row<string[]>[] = [
    adding("{{ b }}", ["b"]),
    adding("{{ b }}", ["b"], "\n.samples: { s: { input: Hi, args: { a: x, b: x, items: [] } } }"),
    adding("{{ b.c | upper }}", ["b.c"]),
    adding("{{ a ~ b }}", ["b"]),
    adding("{{ title }}", ["title"]),
    adding("{% if vip %}{{ b }}{% endif %}", ["b"]),
    adding("{% if not z %}{{ b }}{% endif %}", ["b"]),
    adding("{% for j in items %}{{ j.price }}{% endfor %}", ["items[*].price"]),
    adding("{% set y = b %}{{ y }}", ["b"]),
    adding("{% macro m(y) %}{{ y }}{% endmacro %}{{ m(b) }}", ["b"]),
    adding('{% include "part.md" %}', ["c"]),
    adding('{% extends "base.md" %}{% block b %}{% endblock %}', ["e"]),
    adding("{{ b }}", [], "\nargs: { b: 1 }"),
    adding("{{ b }}", [], "\ninput: { b: 1 }"),
    adding('{{ b | default("") | upper }}{{ c or "none" }}{{ d if d else "" }}', []),
    adding("{% if b %}{{ b }}{{ c }}{% endif %}{% if d is defined %}{{ d }}{% endif %}", []),
    adding("{% for j in more %}{{ j.x }}{{ loop.index }}{% endfor %}", ["more"]),
    adding("{% for j in more | sort %}{{ j }}{% endfor %}", ["more"]),
    adding("{% for j in items %}{% for t in j.tags %}{% endfor %}{% endfor %}", ["items[*].tags"]),
    adding("{% for j in more | default([]) %}{{ j.x }}{% endfor %}", []),
    adding("{% if more %}{% for j in more %}{{ j.x }}{% endfor %}{% endif %}", []),
    adding("{% for n in range(2) %}{{ n }}{% endfor %}", []),
    adding('{% set c = 1 %}{% include "part.md" %}', []),
    adding("{% macro m(y, w=1) %}{{ y }}{{ w }}{% endmacro %}{{ m(a, b) }}", []),
    ["a placeholder that became a variable", "instruct: Hi ${b}", template("Hello {{ b }}"), []],
    ["a variable that became a placeholder", template("Hi {{ b }}"), "instruct: Hello ${b}", []],
  ];
  const required = (change: any) =>
    change.breaking.map((line: string) => /^the argument (.*) is now required$/.exec(line)?.[1]);
  expect(await outcomes(rows, required)).toEqual(expectedOf(rows));
});

test("a change that only a definition shows fails --exit-code, and names its place", async () => {
  const folder = repository({ "p.yaml": group("open_claim") + SAMPLE });
  writeFiles(folder, { "p.yaml": group("refund_all") + SAMPLE });
  const { status, stdout } = await slotwise(folder, "diff --exit-code");
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /definition of tools:\n@@ .* @@ tools > name: g > tools\n[\s\S]*^\+ +- name: refund_all$/m,
  );
});

test("the headline counts prompts that do not load, not their errors", async () => {
  const child = ".extends: base.yaml\ninstruct: Go.";
  const several = "a: { instruct: x }\nb: { instruct: y }";
  const folder = repository({
    "base.yaml": "$role: x",
    "a.yaml": child,
    "b.yaml": child,
    "two.yaml": several,
    "ok.yaml": "instruct: Fine.",
  });
  rmSync(join(folder, "base.yaml"));
  writeFiles(folder, { "two.yaml": "a: [", "new.yaml": "instruct: [" });
  const headline =
    "4 prompts no longer load. 1 more prompt does not load. 1 of 2 other prompts differs from";
  for (const format of ["text", "markdown"]) {
    const { stdout } = await slotwise(folder, `diff --format ${format}`);
    expect(stdout).toContain(headline);
    expect(stdout).toContain("two.yaml#b");
  }
});

test.each(["text", "markdown"])("no edit is too small to see in %s", async (format) => {
  const hidden = [
    "200d",
    "200e",
    "061c",
    "034f",
    "fe0f",
    "180e",
    "3164",
    "00a0",
    "2800",
    "000d",
    "{e0100}",
    "{1d173}",
  ];
  const characterOf = (code: string) =>
    String.fromCodePoint(Number.parseInt(code.replace(/\W/g, ""), 16));
  const long = (word: string) => `${"alpha ".repeat(3000)}${word}${" omega".repeat(3000)}`;
  const edits = [
    ...hidden.map((code) => ["ab", `a${characterOf(code)}b`, `+a\\u${code}b`]),
    ["a\nb", "a \nb", "+a\\u0020"],
    ["a b", "a\tb", "+a\\tb"],
    ["caf\u00e9", "cafe\u0301", "+cafe\\u0301"],
    [long("always"), long("never"), "alpha never omega"],
  ];
  const side = (index: number) =>
    Object.fromEntries(
      edits.map((edit, n) => [`${n}.json`, JSON.stringify({ instruct: edit[index] })]),
    );
  const folder = repository(side(0));
  writeFiles(folder, { ...side(1), "new\u200b.yaml": "instruct: Go." });
  const { stdout } = await slotwise(folder, `diff --format ${format}`);
  for (const [, , shown] of edits) expect(stdout).toContain(shown);
  expect(stdout).toContain("new\\u200b.yaml");
  expect(stdout.length).toBeLessThan(6000);
});
