import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, repository, slotwise } from "../support/command.js";
import { scratch, writeFiles } from "../support/helpers.js";

const FILES = {
  "shared/tone.md": "Be brief.",
  "shared/base.yaml": "$system: { $include: tone.md }",
  "p/a.yaml":
    ".extends: ../shared/base.yaml\ninstruct: Greet ${name}.\n.samples:\n  one: { args: { name: Ada } }\n  two: { args: { name: Bo } }",
  "p/b.yaml": "instruct: Count.\noutput:\n  n: { $type: int, $ensure: true }\n  kind: Literal[a, b]",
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
  const request = { systemPrefixChanged: true, diff: expect.stringContaining("-Be brief.\n+Be brief and very kind.") };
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
  expect([changes[0].requests[0].tokens.after - changes[0].requests[0].tokens.before, status]).toEqual([3, 1]);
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
  expect(JSON.parse(stdout).changes).toMatchObject([{ breaking, requests: [{ systemPrefixChanged: false }] }]);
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
  expect((await changed({ "a.md": "New." }, "diff --templates .", files)).stdout).toContain("-Old.\n+New.");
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
  expect(await changed({ "p/b.yaml": "instruct: [", "shared/tone.md": "Other." }, "diff")).toMatchObject({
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
  expect(await slotwise(folder(), line)).toMatchObject({ status: 1, stderr: expect.stringContaining(words) });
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
  expect((await changed(edits, `diff ${words}`, files)).stdout.match(/^\S+ \(\w+\)$/gm)).toEqual(expected);
});

test("a rename is not shown as two requests, and an invisible edit is", async () => {
  const folder = repository(FILES);
  git(folder, "mv", "p/b.yaml", "p/c.yaml");
  writeFiles(folder, { "shared/tone.md": "Be brief.\u200B" });
  const { stdout } = await slotwise(folder, "diff");
  expect(stdout).toContain("p/b.yaml (removed)\n  the same requests as p/c.yaml\n\np/c.yaml (added)");
  expect(stdout).toContain("+Be brief.\\u200b");
});
