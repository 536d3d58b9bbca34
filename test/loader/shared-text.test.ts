import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createAgent } from "slotwise";
import { expect, test } from "vitest";
import { contents, errorOf, scratch } from "../support/helpers.js";

test(".extends loads first, and $include is authored text with its own origin", () => {
  const root = scratch({
    "team/p.yaml": ".extends: [../base/a.yaml, ../base/b.json]\ninput: mine",
    "base/a.yaml": "$role: First.\n$system:\n  $include: ./tone.md\ninput: theirs",
    "base/b.json": '{ "$role": "Second." }',
    "base/tone.md": "\uFEFFBe brief.\r\nSign as ${name}.",
  });
  const agent = createAgent().loadYamlPrompt(join(root, "team/p.yaml"), {
    root,
    mappings: { name: "Ada" },
  });
  expect(contents(agent)).toEqual(["Second.\n\nBe brief.\nSign as Ada.", "mine"]);
  expect(agent.explain().sections[1]!.lines[1]).toEqual({
    text: "Sign as Ada.",
    scope: "agent",
    file: join(root, "base/tone.md"),
    line: 2,
  });
});

test("two parents may share a parent", () => {
  const root = scratch({
    "p.yaml": ".extends: [a.yaml, b.yaml]",
    "a.yaml": ".extends: c.yaml",
    "b.yaml": ".extends: c.yaml",
    "c.yaml": "input: once",
  });
  expect(contents(createAgent().loadYamlPrompt(join(root, "p.yaml")))).toEqual(["once"]);
});

test("text has a root only when it is given one", () => {
  const root = scratch({ "a.md": "Included." });
  const text = "input: { $include: a.md }";
  expect(contents(createAgent().loadYamlPrompt(text, { root }))).toEqual(["Included."]);
  expect(errorOf(() => createAgent().loadYamlPrompt(text)).code).toBe("outside-root");
});

test.each([
  [".extends: loop.yaml", "include-cycle", /p\.yaml -> .*loop\.yaml -> .*p\.yaml/, "loop.yaml"],
  [".extends: broken.yaml", "unknown-type", /"strr"/, "broken.yaml"],
  [".extends: none.yaml", "file-not-found", /none\.yaml/, "p.yaml"],
  ["input: { $include: none.md }", "file-not-found", /none\.md/, "p.yaml"],
  ["input: { $include: ../secret.md }", "outside-root", /outside the root/, "p.yaml"],
  ["input: { $include: ../root-other/a.md }", "outside-root", /outside the root/, "p.yaml"],
  ["input: { $include: link.md }", "outside-root", /links to a file/, "p.yaml"],
  ["input: { $include: .env }", "outside-root", /dotfile/, "p.yaml"],
  ["input: { $include: .keys/a.md }", "outside-root", /dot folder/, "p.yaml"],
  ["input: { $include: '${path}' }", "invalid-value", /known when the file is loaded/, "p.yaml"],
  ["attachment: { image: ../secret.md }", "outside-root", /outside the root/, "p.yaml"],
])("%s is refused", (text, code, words, file) => {
  const folder = scratch({
    "root/p.yaml": text,
    "root/loop.yaml": ".extends: p.yaml",
    "root/broken.yaml": "output: { a: { $type: strr } }",
    "root/.env": "x",
    "root/.keys/a.md": "x",
    "root-other/a.md": "x",
    "secret.md": "x",
  });
  symlinkSync(join(folder, "secret.md"), join(folder, "root/link.md"));
  expect(errorOf(() => createAgent().loadYamlPrompt(join(folder, "root/p.yaml")))).toMatchObject({
    code,
    message: expect.stringMatching(words),
    at: { file: join(folder, "root", file), line: 1 },
  });
});
