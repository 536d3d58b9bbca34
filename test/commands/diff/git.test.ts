import { rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { git, repository, slotwise } from "../../support/command.js";
import { scratch, writeFiles } from "../../support/helpers.js";

const SILENT = { status: 0, stdout: "", stderr: "" };
const child = (parent: string) => `.extends: ../${parent}\ninput: x\n`;
const numbered = (count: number, entry: (n: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => entry(n)));

function commit(folder: string): string {
  git(folder, "add", "-A");
  git(folder, "commit", "-qm", "More");
  return folder;
}

async function edits(folder: string, line = "diff"): Promise<string[]> {
  const { stdout, stderr } = await slotwise(folder, line);
  expect(stderr).toBe("");
  return stdout.match(/^\S+ \(\w+\)$|^[-+].*/gm) ?? [];
}

describe("a submodule", () => {
  function withSubmodule(): string {
    const folder = repository({ "p/a.yaml": child("shared/base.yaml") });
    const shared = repository({ "base.yaml": "instruct: One." });
    git(folder, "-c", "protocol.file.allow=always", "submodule", "add", "-q", shared, "shared");
    return commit(folder);
  }

  test("is read at the commit that the ref names", async () => {
    const folder = withSubmodule();
    expect(await slotwise(folder, "diff --exit-code")).toEqual(SILENT);
    writeFiles(folder, { "shared/base.yaml": "instruct: Two." });
    commit(join(folder, "shared"));
    expect(await edits(folder, "diff HEAD p")).toEqual(["p/a.yaml (changed)", "-One.", "+Two."]);
    expect(await slotwise(commit(folder), "diff --exit-code")).toEqual(SILENT);
    expect(await edits(folder, "diff HEAD^ shared")).toEqual([
      "shared/base.yaml (changed)",
      "-One.",
      "+Two.",
    ]);
  });

  test("that lacks that commit is named, and its prompts do not pass for new", async () => {
    const folder = withSubmodule();
    git(folder, "update-index", "--cacheinfo", `160000,${"1".repeat(40)},shared`);
    git(folder, "commit", "-qm", "Point elsewhere");
    expect(await slotwise(folder, "diff")).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining("The submodule shared lacks the commit 1111"),
    });
  });
});

test("an ignored parent is the same on both sides, unless it is a link back into the repository", async () => {
  const folder = repository({
    ".gitignore": "node_modules\n*.local.yaml",
    "node_modules/lib/base.yaml": "instruct: Library.",
    "packages/own/base.yaml": "instruct: One.",
    "p/a.yaml": child("node_modules/lib/base.yaml"),
    "p/b.yaml": child("node_modules/own/base.yaml"),
    "p/c.yaml": child("p/base.local.yaml"),
    "p/base.local.yaml": "instruct: Local.",
  });
  symlinkSync("../packages/own", join(folder, "node_modules/own"));
  expect(await slotwise(folder, "diff --exit-code")).toEqual(SILENT);
  writeFiles(folder, { "packages/own/base.yaml": "instruct: Two." });
  expect(await edits(folder, "diff HEAD p")).toEqual(["p/b.yaml (changed)", "-One.", "+Two."]);
});

test("a link is followed as it was at the ref", async () => {
  const folder = repository({
    "v1/a.yaml": "instruct: One.",
    "v2/a.yaml": "instruct: Two.",
    "p/b.yaml": child("live/a.yaml"),
  });
  symlinkSync("v1", join(folder, "live"));
  expect(await slotwise(commit(folder), "diff --exit-code")).toEqual(SILENT);
  rmSync(join(folder, "live"));
  symlinkSync("v2", join(folder, "live"));
  expect(await edits(folder)).toEqual(["p/b.yaml (changed)", "-One.", "+Two."]);
});

test("what a sparse checkout leaves out is not removed", async () => {
  const folder = repository({
    "p/a.yaml": child("other/b.yaml"),
    "other/b.yaml": "instruct: One.",
  });
  writeFiles(folder, { "other/b.yaml": "instruct: Two." });
  git(commit(folder), "sparse-checkout", "set", "p");
  expect(await slotwise(folder, "diff --exit-code")).toEqual(SILENT);
  expect(await edits(folder, "diff HEAD^ p")).toEqual(["p/a.yaml (changed)", "-One.", "+Two."]);
});

test("a file that git is told not to look at is still compared", async () => {
  const folder = repository({ "a.yaml": "instruct: One." });
  git(folder, "update-index", "--assume-unchanged", "a.yaml");
  writeFiles(folder, { "a.yaml": "instruct: Two." });
  expect(await edits(folder)).toEqual(["a.yaml (changed)", "-One.", "+Two."]);
});

test("filters are applied to the ref's files, also where many are read together", async () => {
  const folder = repository({ ".gitattributes": "*.md filter=scramble" });
  for (const way of ["clean", "smudge"])
    git(folder, "config", `filter.scramble.${way}`, "tr a-z n-za-m");
  const files = {
    ...numbered(6, (n) => [`${n}.yaml`, `instruct: { $include: ${n}.md }`]),
    ...numbered(6, (n) => [`${n}.md`, `text ${n}`]),
  };
  writeFiles(folder, files);
  commit(folder);
  for (const name of Object.keys(files)) utimesSync(join(folder, name), 1, 1);
  expect(await slotwise(folder, "diff --exit-code")).toEqual(SILENT);
  writeFiles(folder, { "5.md": "other" });
  expect(await edits(folder)).toEqual(["5.yaml (changed)", "-text 5", "+other"]);
});

test("a partial clone fetches only what the prompts read", async () => {
  const version = (word: string) => ({
    ...numbered(20, (n) => [`data/${n}.json`, `"${word} ${n}"`]),
    ...numbered(5, (n) => [`p/${n}.yaml`, `instruct: ${word} ${n}`]),
  });
  const origin = repository(version("old"));
  writeFiles(origin, version("new"));
  for (const key of ["allowFilter", "allowAnySHA1InWant"])
    git(origin, "config", `uploadpack.${key}`, "true");
  const clone = scratch({});
  git(clone, "clone", "-q", "--filter=blob:none", `file://${commit(origin)}`, ".");
  expect(await edits(clone, "diff HEAD^ p")).toHaveLength(15);
  expect(
    git(clone, "rev-list", "--objects", "--missing=print", "HEAD^").match(/^\?/gm),
  ).toHaveLength(20);
});

test("a changed file that was skipped is named, and an unchanged one is not", async () => {
  const folder = repository({
    "a.yaml": "instruct: One.",
    "b.yaml": "task: One.",
    "c.yaml": "task: One.",
  });
  writeFiles(folder, { "b.yaml": "task: Two." });
  const { stdout, stderr } = await slotwise(folder, "diff");
  expect([stdout, stderr.split("\n")[0]]).toEqual(["", "Skipped (no prompt found): b.yaml."]);
});
