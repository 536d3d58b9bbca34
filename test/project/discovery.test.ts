import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, repository, slotwise } from "../support/command.js";
import { scratch, writeFiles } from "../support/helpers.js";

const PROMPT = "instruct: Go.";

/** The prompts that a search finds, and the reason for each thing that it skips. */
async function search(folder: string, paths = ".") {
  const types = await slotwise(folder, `types ${paths}`);
  const { skipped } = JSON.parse((await slotwise(folder, `check ${paths} --format json`)).stdout);
  return {
    found: [...types.stdout.matchAll(/The arguments of (.*)\. \*/g)].map(([, name]) => name),
    skipped: Object.fromEntries(skipped.map(({ file, reason }: any) => [file, reason])),
  };
}

test("a prompt is found whatever its other slots are called, and configuration is not", async () => {
  const prompts = {
    "a.yaml": ".agent: { role: x }\nservices: [billing]",
    "b.yaml": "instruct: Pick.\njobs: [a]\ndependencies: none",
    "c.yaml": "role: You route the tickets.\nopenapi: the spec",
    "d.json": '{"prompt": [{"role": "user", "content": "Say which job fits."}], "jobs": "many"}',
    "e.yaml": "task: x\n.meta: { name: e }",
    "f.yaml": "services: { instruct: Pick. }\nother: { instruct: Go. }",
    "g.yaml": "a: { b: { c: { d: { e: { f: { instruct: Deep. } } } } } }",
  };
  const others = {
    "package.json":
      '{"name": "app", "dependencies": {"prompt": "^1.0.0"}, "exports": {"./agent": "./a.js"}}',
    "compose.yaml": "services:\n  app:\n    environment: { prompt: type your name here }",
    "api.yaml": "openapi: 3.0.0\ninfo: { title: The shop of things }",
    "ci.yml": ".cache: { paths: [a] }\njobs: { build: { input: a, output: b } }",
    "bundle.json": '{"input": "src/a.js", "output": {"file": "b.js"}}',
  };
  expect(await search(scratch({ ...prompts, ...others }))).toEqual({
    found: [
      "a.yaml",
      "b.yaml",
      "c.yaml",
      "d.json",
      "e.yaml",
      "f.yaml#other",
      "f.yaml#services",
      "g.yaml#a.b.c.d.e.f",
    ],
    skipped: Object.fromEntries(Object.keys(others).map((file) => [file, "no prompt found"])),
  });
});

test("a broken file is reported if its keys are a prompt's, and named in any case", async () => {
  const folder = scratch({
    "a.yaml": "services: x\ninstruct: a: b",
    "b.json": '{\n  "triage": {\n    ".execution": {,\n',
    "chart.yaml": "apiVersion: v1\nrole: {{ .Values.role }",
  });
  writeFileSync(join(folder, "c.yaml"), Buffer.from(`\uFEFF${PROMPT}`, "utf16le"));
  const { problems, skipped } = JSON.parse((await slotwise(folder, "check --format json")).stdout);
  expect(problems.map(({ file, code }: any) => `${file} ${code}`)).toEqual([
    "a.yaml syntax-error",
    "b.json syntax-error",
    "c.yaml invalid-encoding",
  ]);
  expect(skipped).toEqual([{ file: "chart.yaml", reason: "not readable as YAML or JSON" }]);
});

test("links are followed, each folder once", async () => {
  const top = scratch({ "app/real/a.yaml": PROMPT, "library/b.yaml": PROMPT });
  const links = {
    alias: "real",
    shared: "../library",
    "real/loop": "..",
    "c.yaml": "real/a.yaml",
    "gone.yaml": "x",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(top, "app", name));
  expect(await search(join(top, "app"))).toEqual({
    found: ["c.yaml", "real/a.yaml", "shared/b.yaml"],
    skipped: { "gone.yaml": "a broken link" },
  });
});

test.each([
  ["in a repository", repository],
  ["without one", scratch],
])(".gitignore is honoured %s, unless the path is named", async (_name, make) => {
  const folder = make({
    ".gitignore": "dist/\r\n*.gen.yaml\r\n",
    "dist/deep/a.yaml": PROMPT,
    "p/.gitignore": "!kept.gen.yaml\n/local.yaml",
    ...Object.fromEntries(
      ["a", "a.gen", "kept.gen", "local", "sub/local"].map((name) => [`p/${name}.yaml`, PROMPT]),
    ),
  });
  expect(await search(folder)).toEqual({
    found: ["p/a.yaml", "p/kept.gen.yaml", "p/sub/local.yaml"],
    skipped: {
      "dist/": "ignored by git",
      "p/a.gen.yaml": "ignored by git",
      "p/local.yaml": "ignored by git",
    },
  });
  expect((await search(folder, "dist p/local.yaml")).found).toEqual([
    "dist/deep/a.yaml",
    "p/local.yaml",
  ]);
});

test("a tracked prompt is read even where a rule of a folder above would ignore it", async () => {
  const folder = repository({ ".gitignore": "*.yaml" });
  writeFiles(folder, { "p/a.yaml": PROMPT, "p/b.yaml": PROMPT });
  git(folder, "add", "-f", "p/a.yaml");
  expect(await search(join(folder, "p"))).toEqual({
    found: ["a.yaml"],
    skipped: { "b.yaml": "ignored by git" },
  });
});

test("a repository inside an ignored folder of another keeps its own rules", async () => {
  const outer = repository({ ".gitignore": "app/" });
  writeFiles(outer, { "app/.gitignore": "dist", "app/a.yaml": PROMPT, "app/dist/b.yaml": PROMPT });
  git(join(outer, "app"), "init", "-q");
  expect(await search(join(outer, "app"))).toEqual({
    found: ["a.yaml"],
    skipped: { "dist/": "ignored by git" },
  });
});

test("check says what it skipped and why, but not what a prompt uses", async () => {
  const folder = scratch({
    "a.yaml": `.extends: base.yaml\n${PROMPT}`,
    "base.yaml": "options: { seed: 1 }",
    "b.prompty": "---\nname: b\n---\nHi",
    "c.prompt.yml": "testData: []\nmessages: [{ role: user, content: Hi }]",
    "d.yaml": "_type: prompt\ntemplate: Hi",
    "chat.json": '[{"role": "user", "content": "Hi"}]',
    ".drafts/e.yaml": PROMPT,
    "node_modules/x/f.yaml": PROMPT,
  });
  const { status, stderr } = await slotwise(folder, "check --strict");
  expect([status, stderr.match(/^Skipped .*/gm)?.sort()]).toEqual([
    0,
    [
      "Skipped (a GitHub Models prompt): c.prompt.yml.",
      "Skipped (a LangChain prompt): d.yaml.",
      "Skipped (a Prompty file): b.prompty.",
      "Skipped (hidden): .drafts/.",
      "Skipped (only a list of messages): chat.json.",
    ],
  ]);
  for (const line of ["check d.yaml", "preview b.prompty", "build c.prompt.yml"]) {
    const { status, stdout, stderr } = await slotwise(folder, line);
    expect([status, stdout + stderr]).toEqual([1, expect.stringContaining("[foreign-file]")]);
  }
});
