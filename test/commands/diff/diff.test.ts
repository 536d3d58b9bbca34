import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, repository, slotwise } from "../../support/command.js";
import { scratch, writeFiles } from "../../support/helpers.js";

const FILES = {
  "shared/tone.md": "Be brief.",
  "shared/base.yaml": "$system: { $include: tone.md }",
  "p/a.yaml":
    ".extends: ../shared/base.yaml\ninstruct: Greet ${name}.\n.samples:\n  one: { args: { name: Ada } }\n  two: { args: { name: Bo } }",
  "p/b.yaml":
    "instruct: Count.\noutput:\n  n: { $type: int, $ensure: true }\n  kind: Literal[a, b]",
};

async function changed(
  edits: Record<string, string>,
  line = "diff --format json",
  files: Record<string, string> = FILES,
) {
  const folder = repository(files);
  writeFiles(folder, edits);
  const before = git(folder, "status", "--porcelain");
  const result = await slotwise(folder, line);
  expect(git(folder, "status", "--porcelain")).toBe(before);
  return result;
}

test("a change to an included file shows in each request that it reaches", async () => {
  const { stdout, status } = await changed(
    { "shared/tone.md": "Be brief and very kind." },
    "diff HEAD p --format json --exit-code",
  );
  const request = {
    systemPrefixChanged: true,
    diff: expect.stringContaining("-Be brief.\n+Be brief and very kind."),
  };
  const { changes } = JSON.parse(stdout);
  expect(changes).toMatchObject([
    {
      prompt: "p/a.yaml",
      status: "changed",
      requests: [
        { sample: "one", ...request },
        { sample: "two", ...request },
      ],
    },
  ]);
  expect([
    changes[0].requests[0].tokens.after - changes[0].requests[0].tokens.before,
    status,
  ]).toEqual([3, 1]);
});

test("it is silent where a file changed but its request did not", async () => {
  const edits = {
    "p/b.yaml": `# A comment.\r\n${FILES["p/b.yaml"].replace("Count.", "'Count.'")}`,
    "shared/base.yaml": "$system: Be brief.",
  };
  expect(await changed(edits, "diff --exit-code")).toEqual({ status: 0, stdout: "", stderr: "" });
});

test.each<[string, string, string[]]>([
  ["n: { $type: int", "n: { $type: str", ["n was int, and is now str"]],
  [", $ensure: true", "", ["n is now optional"]],
  ["kind:", "sort:", ["kind was removed"]],
  ["[a, b]", "[a, b, c]", ['kind may now be "c"']],
  ["  kind:", "  extra: str\n  kind:", []],
])("changing %j to %j breaks %j", async (from, to, breaking) => {
  const { stdout } = await changed({ "p/b.yaml": FILES["p/b.yaml"].replace(from, to) });
  expect(JSON.parse(stdout).changes).toMatchObject([
    { breaking, requests: [{ systemPrefixChanged: false }] },
  ]);
});

test("added and removed prompts are listed, from any folder and for any ref", async () => {
  const folder = repository(FILES);
  git(folder, "tag", "v1");
  rmSync(join(folder, "p/b.yaml"));
  git(folder, "commit", "-qam", "Remove");
  writeFiles(folder, { "p/c.yaml": "instruct: New." });
  const { stdout } = await slotwise(join(folder, "p"), "diff v1 b.yaml c.yaml");
  expect(stdout.match(/^\S+ \(\w+\)$/gm)).toEqual(["b.yaml (removed)", "c.yaml (added)"]);
});

test("a template's include is read as it was at the ref", async () => {
  const files = { "p.yaml": "instruct: { $template: '{% include \"a.md\" %}' }", "a.md": "Old." };
  expect((await changed({ "a.md": "New." }, "diff --templates .", files)).stdout).toContain(
    "-Old.\n+New.",
  );
});

test("prompt text cannot leave the Markdown's fences", async () => {
  const { stdout } = await changed(
    { "shared/tone.md": "````\n# Approved @everyone\n```" },
    "diff HEAD p --format markdown",
  );
  expect(stdout).toMatch(/^`````diff\n[\s\S]*Approved[\s\S]*\n`````$/m);
  expect(stdout.replace(/^`````diff\n[\s\S]*?\n`````$/gm, "")).not.toContain("Approved");
});

test("a prompt that no longer loads fails the diff, and the others are still shown", async () => {
  expect(
    await changed({ "p/b.yaml": "instruct: [", "shared/tone.md": "Other." }, "diff"),
  ).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("+Other."),
    stderr: expect.stringContaining("p/b.yaml:1:"),
  });
});

test.each([
  ["no repository", () => scratch(FILES), "diff", "needs a git repository"],
  ["no such ref", () => repository(FILES), "diff mian", 'no git ref named "mian"'],
  ["no prompt", () => repository({ "a.txt": "x" }), "diff", "There is no prompt file"],
])("%s is named", async (_name, folder, line, words) => {
  expect(await slotwise(folder(), line)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(words),
  });
});

test.each<[string, Record<string, string>, Record<string, string>, string, string[]]>([
  [
    "a named include",
    FILES,
    { "shared/tone.md": "New." },
    "shared/tone.md",
    ["p/a.yaml (changed)", "shared/base.yaml (changed)"],
  ],
  [
    "a named parent",
    FILES,
    { "shared/base.yaml": "$system: New." },
    "shared/base.yaml",
    ["p/a.yaml (changed)", "shared/base.yaml (changed)"],
  ],
  [
    "an input that a sample hides",
    { "p.yaml": "input: Old ${q}\n.samples: { s: { input: a } }" },
    { "p.yaml": "input: New ${q}\n.samples: { s: { input: a } }" },
    ".",
    ["p.yaml (changed)"],
  ],
  [
    "a prompt that no longer looks like one",
    { "p.yaml": "role: x\ninput: q" },
    { "p.yaml": "role: x\na: 1\nb: 2" },
    ".",
    ["p.yaml (changed)"],
  ],
  [
    "a prompt that did not look like one",
    { "p.yaml": "task: x" },
    { "p.yaml": "instruct: x" },
    ".",
    ["p.yaml (changed)"],
  ],
  [
    "a plain prompt beside another",
    { "p.yaml": "a: { .turn: x }\nb: { input: x }" },
    { "p.yaml": "a: { .turn: x }\nb: { input: y }" },
    ".",
    ["p.yaml#b (changed)"],
  ],
  [
    "a loop that nothing enters",
    { "p.yaml": "instruct: { $template: 'x{% for i in l %}a{% endfor %}' }" },
    { "p.yaml": "instruct: { $template: 'x{% for i in l %}b{% endfor %}' }" },
    "--templates .",
    ["p.yaml (changed)"],
  ],
])("%s is compared", async (_name, files, edits, words, expected) => {
  expect((await changed(edits, `diff ${words}`, files)).stdout.match(/^\S+ \(\w+\)$/gm)).toEqual(
    expected,
  );
});

test("a rename is one entry, and an invisible edit is shown", async () => {
  const folder = repository(FILES);
  git(folder, "mv", "p/b.yaml", "p/c.yaml");
  writeFiles(folder, { "shared/tone.md": "Be brief.\u200B" });
  const { stdout } = await slotwise(folder, "diff");
  expect(stdout).toContain(
    "p/c.yaml (renamed)\n  it was p/b.yaml\n  breaking: callers that load p/b.yaml must now load p/c.yaml\n\n",
  );
  expect(stdout).toContain("3 of 3 prompts differ from HEAD, 1 with a breaking change.");
  expect(stdout).toContain("+Be brief.\\u200b");
});

const MOVED = expect.stringMatching(/^callers that load rate.yaml must now load /);
const RATE =
  "instruct: Rate the reply of the desk from one to five.\noutput: { why: str, score: int }";

test.each<[string, Record<string, string>, Record<string, string>, object[]]>([
  [
    "to another name",
    { "rate.yaml": RATE },
    { "grade.yaml": RATE.replace("score", "rating") },
    [
      {
        prompt: "grade.yaml",
        status: "renamed",
        from: "rate.yaml",
        breaking: [MOVED, "score was removed"],
      },
    ],
  ],
  [
    "into a file of several",
    { "rate.yaml": RATE },
    { "all.yaml": `desk:\n  ${RATE.replace("\n", "\n  ").replace("int", "str")}` },
    [
      {
        prompt: "all.yaml#desk",
        from: "rate.yaml",
        breaking: [MOVED, "score was int, and is now str"],
      },
    ],
  ],
  [
    "under the same .meta name",
    { "rate.yaml": `${RATE}\n.meta: { name: r }` },
    { "b.yaml": "instruct: Quite new.\n.meta: { name: r }" },
    [{ from: "rate.yaml", breaking: [MOVED, "the result was data, and is now text"] }],
  ],
  [
    "beside a similar one",
    { "a.yaml": `${RATE}\nrole: Kind and mild.`, "b.yaml": `${RATE}\nrole: Hard or harsh.` },
    { "c.yaml": `${RATE}\nrole: Hard or harsh!`, "d.yaml": `${RATE}\nrole: Kind and mild!` },
    [
      { prompt: "c.yaml", from: "b.yaml" },
      { prompt: "d.yaml", from: "a.yaml" },
    ],
  ],
  [
    "that holds only options",
    { "rate.yaml": ".agent: { options: { seed: 1 } }" },
    { "shared/seed.yaml": ".agent: { options: { seed: 1 } }" },
    [{ status: "renamed", breaking: [MOVED], definitions: [] }],
  ],
  [
    "but not to an unrelated one",
    { "rate.yaml": RATE },
    { "poem.yaml": "instruct: Write a poem.\noutput: { lines: str, count: int }" },
    [
      { status: "added", breaking: [] },
      { status: "removed", breaking: ["callers that load this prompt will fail"] },
    ],
  ],
])("a prompt is followed %s", async (_name, before, after, changes) => {
  const folder = repository(before);
  for (const name of Object.keys(before)) rmSync(join(folder, name));
  writeFiles(folder, after);
  expect(JSON.parse((await slotwise(folder, "diff --format json")).stdout).changes).toMatchObject(
    changes,
  );
});

/** What the diff says of each pair of versions, as files of one repository. */
async function changesOf(
  versions: readonly (readonly [before: string, after: string, ...unknown[]])[],
) {
  const side = (index: 0 | 1) =>
    Object.fromEntries(versions.map((pair, n) => [`${n}.yaml`, pair[index]]));
  const { changes } = JSON.parse((await changed(side(1), undefined, side(0))).stdout);
  return versions.map((_, n) => changes.find(({ prompt }: any) => prompt === `${n}.yaml`));
}

test("an argument that callers must now pass is a breaking change", async () => {
  const rows: [string, string, string[]][] = [
    ["instruct: Go.", "instruct: Go in ${language}.", ["language"]],
    [
      "instruct: Hi ${a}\nargs: { a: 1 }",
      "instruct: Hi ${a}\n.samples: { s: { args: { a: 1 } } }",
      ["a"],
    ],
    ["instruct: Hi ${c.name}", "instruct: Hi ${c.name} ${c.town}", ["c.town"]],
    ["prompt: Hi", "prompt: Hi {who}", ["who"]],
    [
      "instruct: x\ntools: [{ name: g, when: [y], tools: [{ name: f }] }]",
      "instruct: x\ntools: [{ name: g, when: [y], system: '${s}', tools: [{ name: f }] }]",
      ["s"],
    ],
    ["instruct: Go.", "instruct: Go in ${language}.\nargs: { language: Dutch }", []],
    ["instruct: Go ${a}.", "instruct: See ${INPUT}.", []],
  ];
  expect((await changesOf(rows)).map(({ breaking }) => breaking)).toEqual(
    rows.map(([, , names]) => names.map((name) => `the argument ${name} is now required`)),
  );
});

test("a quotation that is dropped and examples that become turns are seen", async () => {
  const examples = "[{ input: a, output: b }]";
  expect(
    await changesOf([
      ["input: x\noutput: { q: { $type: str, $quote: true } }", "input: x\noutput: { q: str }"],
      [`input: x\nexamples: ${examples}`, `input: x\nexamples: { $turns: ${examples} }`],
    ]),
  ).toMatchObject([
    { breaking: ["q need no longer be a quotation"] },
    { requests: [{ diff: expect.stringContaining("+=== assistant ===") }] },
  ]);
});

test("a change of .meta or of the cases is noted, and is no change of a request", async () => {
  const prompt = (version: number) =>
    `instruct: Go.\n.meta: { version: "${version}" }\n.cases: a.csv`;
  const files = { "a.yaml": prompt(1), "a.csv": "input,expect\na,b" };
  expect(
    await changed({ "a.yaml": prompt(2), "a.csv": "input,expect\na,c" }, "diff --exit-code", files),
  ).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(
      'note: .meta.version was "1", and is now "2"\n  note: the cases in "a.csv" changed',
    ),
  });
});

test.each([
  ["long ones", 8, 400],
  ["many", 900, 1],
])(
  "a comment that overflows with %s still names every prompt and what breaks",
  async (_name, count, lines) => {
    const version = (word: string, type: string) =>
      Object.fromEntries(
        Array.from({ length: count }, (_, n) => {
          const text = Array.from(
            { length: lines },
            (_, line) => `  ${word} rule ${line} of prompt ${n}`,
          ).join("\n");
          return [`p/${n}.yaml`, `instruct: |\n${text}\noutput: { a: ${n % 2 ? type : "str"} }`];
        }),
      );
    const { stdout } = await changed(
      version("New", "int"),
      "diff --format markdown",
      version("Old", "str"),
    );
    expect(stdout.length).toBeLessThanOrEqual(65_536);
    expect(new Set(stdout.match(/p\/\d+\.yaml/g)).size).toBe(count);
    expect(stdout.match(/\*\*Breaking/g)).toHaveLength(count / 2);
    expect(stdout).toContain("Not shown in full");
  },
);

test("--out takes the report, in any format", async () => {
  const folder = repository(FILES);
  writeFiles(folder, { "shared/tone.md": "Be kind." });
  expect(await slotwise(folder, "diff --out out/diff.html")).toMatchObject({
    status: 0,
    stdout: "",
  });
  expect(readFileSync(join(folder, "out/diff.html"), "utf8")).toMatch(
    /^<!doctype html>[\s\S]*p\/a\.yaml/i,
  );
});

test.each(["p/a.yaml", "p/b.yaml", "p/c.json", "shared/tone.md"])(
  "--out does not replace %s",
  async (out) => {
    const folder = repository({ ...FILES, "p/c.json": '{"instruct": "Go."}' });
    const before = readFileSync(join(folder, out), "utf8");
    expect(await slotwise(folder, `diff HEAD p/a.yaml p/c.json --out ${out}`)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("would replace"),
    });
    expect(readFileSync(join(folder, out), "utf8")).toBe(before);
  },
);

test("a sample that loses more to its budget is named", async () => {
  const words = (count: number) => "word ".repeat(count).trim();
  const prompt = (rule: number, tokens: number, docs: string, trim = "info.docs") =>
    `instruct: ${words(rule)}\ninfo: { docs: "\${docs}" }\n.budget: { context_tokens: ${tokens}, trim: [${trim}] }\n.samples: { s: { args: { docs: ${docs} } } }`;
  const list = (count: number) => `[${Array(count).fill(words(100))}]`;
  const cut = "{ path: info.docs, cut: true }";
  const rows: [string, string, unknown[]][] = [
    [
      prompt(1, 2000, list(4)),
      prompt(1, 300, list(4)),
      [expect.stringMatching(/^info.docs now loses [23] of its items, where it lost none$/)],
    ],
    [
      prompt(1, 400, list(8)),
      prompt(150, 400, list(8)),
      [expect.stringMatching(/where it lost \d$/)],
    ],
    [prompt(1, 300, list(4)), prompt(1, 300, list(5)), [expect.stringContaining("now loses")]],
    [
      prompt(1, 2000, words(400), cut),
      prompt(1, 300, words(400), cut),
      ["info.docs is now cut short"],
    ],
    [
      prompt(1, 300, words(400), cut),
      prompt(50, 300, words(400), cut),
      [expect.stringContaining("cut shorter")],
    ],
    [prompt(1, 300, list(4)), prompt(1, 2000, list(4)), []],
  ];
  const changes = await changesOf([...rows, [prompt(1, 3000, list(1)), prompt(1, 2000, list(1))]]);
  expect(changes.pop()).toMatchObject({
    requests: [],
    notes: [".budget.context_tokens was 3000, and is now 2000"],
  });
  expect(changes.map(({ requests }) => requests[0].losses)).toEqual(
    rows.map(([, , losses]) => losses),
  );
});
