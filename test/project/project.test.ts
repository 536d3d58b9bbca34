// Opens projects as an editor would, without the command line.
import { readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { previewPrompt } from "../../src/commands/preview.js";
import type { PromptError } from "../../src/core/errors.js";
import { localDisk } from "../../src/loader/disk/local-disk.js";
import { toDiagnostic } from "../../src/project/diagnostics.js";
import { withUnsavedText } from "../../src/project/disks.js";
import { findPrompts } from "../../src/project/find-prompts.js";
import { openProject } from "../../src/project/project.js";
import { repository } from "../support/command.js";
import { scratch } from "../support/helpers.js";

/** A project whose working directory is `folder`. */
function projectIn(folder, unsaved = {}) {
  const root = realpathSync(folder);
  const disk = { ...localDisk, resolve: (path, base = root) => localDisk.resolve(path, base) };
  return openProject({ root, disk: withUnsavedText(disk, new Map(Object.entries(unsaved))) });
}

const requestText = (project, file, options = {}) =>
  JSON.stringify(previewPrompt(project, file, options).request.messages);

describe("unsaved text", () => {
  const files = {
    "p.yaml": "instruct: { $include: ./part.md }\n",
    "part.md": "Saved.",
  };

  test.each([
    ["replaces a prompt", "p.yaml", { "p.yaml": "instruct: Édité.\n" }],
    ["replaces an included file", "p.yaml", { "part.md": "Édité." }],
    ["replaces a file that was opened through a link", "p.yaml", { "link.md": "Édité." }],
    ["adds a file in a new folder", "a/b/new.yaml", { "a/b/new.yaml": "instruct: Édité.\n" }],
  ])("%s", async (_name, file, unsaved) => {
    const folder = scratch(files);
    symlinkSync("part.md", join(folder, "link.md"));
    expect(requestText(await projectIn(folder, unsaved), file)).toContain("Édité.");
    expect(readFileSync(join(folder, "part.md"), "utf8")).toBe("Saved.");
  });

  test("is found by a search, and each file only once", async () => {
    const text = "instruct: Sort it.\noutput: { kind: str }\n";
    const project = await projectIn(scratch({ "p.yaml": text }), {
      "p.yaml": text,
      "new/a.yaml": text,
      "new/b.yaml": text,
    });
    const found = [...findPrompts(project, [], (error) => expect.unreachable(error.message))];
    expect(found.map(({ name }) => name).sort()).toEqual(["new/a.yaml", "new/b.yaml", "p.yaml"]);
  });
});

test("a project at a ref has the committed prompt, and today's file of arguments", async () => {
  const folder = repository({ "p.yaml": "instruct: Old ${who}.\n", "args.yaml": "who: Ada\n" });
  writeFileSync(join(folder, "args.yaml"), "who: Grace\n");
  const project = await projectIn(folder, { "p.yaml": "instruct: New ${who}.\n" });
  const options = { args: "args.yaml" };
  expect(requestText(await project.atRef("HEAD"), "p.yaml", options)).toContain("Old Grace.");
  expect(requestText(await project.workingTree(), "p.yaml", options)).toContain("New Grace.");
});

test.each([
  ["a key", "instruct: Hi.\n.extend: ./a.yaml\n", ".extend"],
  ["a value", "instruct: Hi.\n.extends: ./not here.yaml # why\n", "./not here.yaml"],
  ["a value after CRLF", "instruct: Hi.\r\n.extends: ./é😀.yaml\r\n", "./é😀.yaml"],
])("a diagnostic covers %s", async (_name, text, covered) => {
  const project = await projectIn(scratch({}), { "p.yaml": text });
  const errors: PromptError[] = [];
  try {
    project.load(project.read("p.yaml"), undefined);
  } catch (error) {
    errors.push(error);
  }
  const [{ at, end, sourceLine }] = errors.map(toDiagnostic);
  expect([end.line, sourceLine.slice(at.column - 1, end.column - 1)]).toEqual([at.line, covered]);
});
