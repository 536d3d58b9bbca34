// slotwise.yaml: how it is found and read, and what it says about a project's prompts.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { checkProject } from "../../src/commands/check/index.js";
import { localDisk } from "../../src/loader/disk/local-disk.js";
import { findPrompts } from "../../src/project/find-prompts.js";
import { openProject } from "../../src/project/project.js";
import { repository, slotwise } from "../support/command.js";
import { scratch, writeFiles } from "../support/helpers.js";

const SAMPLE = readFileSync("test/cases/slotwise.v1.yaml", "utf8");
const PROMPT = "instruct: Say hello.\n";
const MODELS = "models:\n  smart: { baseURL: 'http://127.0.0.1:1/v1', model: m }\n";

/** Opens the project as a command would that runs in `folder`. */
function openIn(folder: string) {
  const resolve = (path, base = folder) => localDisk.resolve(path, base);
  return openProject({ disk: { ...localDisk, resolve }, purpose: "review" });
}

describe("reading", () => {
  test.each([
    ["as it was stored", SAMPLE],
    ["with a BOM and CRLF", `\uFEFF${SAMPLE.replaceAll("\n", "\r\n")}`],
  ])("the sample opens %s, from a subfolder", async (_name, text) => {
    const folder = scratch({ "slotwise.yaml": text, "prompts/a.yaml": PROMPT });
    const { config } = await openIn(join(folder, "prompts"));
    expect(config).toMatchObject({
      prompts: [{ pattern: "prompts", at: { file: "../slotwise.yaml", line: 2 } }],
      exclude: [{ pattern: "prompts/shared/**" }],
      templates: join(folder, "prompts"),
      build: join(folder, "src/prompts.ts"),
      defaultModel: "local",
      judge: "smart",
    });
    expect(config.models.get("smart").module).toBe(join(folder, "models/claude.mjs"));
    expect(config.models.get("hosted")).toEqual({
      name: "hosted",
      price: { input: 0.3, output: 1.2, cached: 0.03 },
      requestsPerMinute: 60,
      server: {
        baseURL: "https://models.example.com/v1",
        model: "some-model",
        apiKeyEnv: "MODEL_KEY",
        headers: { "x-team": "support" },
        timeoutMs: 30000,
        developerRole: "developer",
      },
    });
  });

  test("the schema that ships accepts the sample, and refuses an unknown key", () => {
    const schema = JSON.parse(readFileSync("schemas/config.schema.json", "utf8"));
    const validate = new Ajv({ allowUnionTypes: true }).compile(schema);
    expect([validate(parse(SAMPLE)), validate({ promts: [] })]).toEqual([true, false]);
  });

  test.each(["", "# Nothing yet.\n", "models:\n"])(
    "%j is a config without models",
    async (text) => {
      const { config } = await openIn(scratch({ "slotwise.yaml": text }));
      expect(config.models.size).toBe(0);
    },
  );

  test("the search ends at the repository's root", async () => {
    const folder = scratch({ "slotwise.yaml": "", "app/.git": "", "app/src/a.yaml": PROMPT });
    expect((await openIn(join(folder, "app/src"))).config).toBeUndefined();
  });

  const model = (line: string) =>
    `models:\n  a:\n    baseURL: http://127.0.0.1:1/v1\n    model: m\n    ${line}\n`;
  test.each([
    ["promts: [p]", 1, 'Did you mean "prompts"?'],
    ["- prompts", 1, "Write a map"],
    ["prompts: [a, '!b']", 1, '"exclude"'],
    ["build: out.js", 1, "TypeScript"],
    ["templates: nowhere", 1, "not found"],
    [`${MODELS}defaultModel: smrat`, 3, 'Did you mean "smart"?'],
    [`${MODELS}judge: other`, 3, "Use one of: smart."],
    ["models:\n  a: { baseUrl: x, model: m }", 2, 'Did you mean "baseURL"?'],
    ["models:\n  a: { model: m, apiKeyEnv: KEY }", 2, 'has no "baseURL"'],
    ["models:\n  a: { baseURL: 'localhost:80', model: m }", 2, "not a URL"],
    ["models:\n  a: { baseURL: 'http://u:sk-secret@h/v1', model: m }", 2, "password"],
    [model("module: m.mjs"), 3, "comes from a module"],
    [model("price: { input: 1 }"), 5, 'has no "output"'],
    [model("price: { input: -1, output: 1 }"), 5, ">= 0"],
    [model("requestsPerMinute: 0"), 5, "> 0"],
    [model("apiKey: sk-secret"), 5, "apiKeyEnv: MODEL_KEY"],
    [model("api_key: sk-secret"), 5, "apiKeyEnv: MODEL_KEY"],
    [model("apiKeyEnv: sk-secret"), 5, "not the name of a variable"],
    [model("headers: Bearer sk-secret"), 5, "Write a map"],
    [model("model: sk-secret"), 5, "twice"],
  ])("%j is refused at line %i", async (text, line, message) => {
    const error = await openIn(scratch({ "slotwise.yaml": text })).catch((thrown) => thrown);
    expect(error).toMatchObject({
      at: { file: "slotwise.yaml", line },
      message: expect.stringContaining(message),
    });
    expect(`${error.message} ${error.sourceLine}`).not.toContain("sk-secret");
  });
});

describe("a config with several mistakes", () => {
  const CONFIG = `promts: p
build: 3
defaultModel: a
judge: nobody
models:
  a: { baseUrl: "http://127.0.0.1:1", model: m, apiKey: sk-secret }
  b: { baseURL: localhost, model: m }
  c/d: 7
`;
  const LINES = [1, 2, 4, 6, 6, 7, 8];

  test("the error tells each once, and none that only follows from another", async () => {
    const { message } = await openIn(scratch({ "slotwise.yaml": CONFIG })).catch((error) => error);
    const lines = message.split("\n").map((one) => Number(one.split(":")[1]));
    expect(lines).toEqual(LINES);
  });

  test.each([
    ["check --format json", "stdout", /"line": (\d+),\s+"column": \d+,\s+"severity"/g],
    ["check --format github", "stdout", /^::error file=slotwise.yaml,line=(\d+)/gm],
    ["build", "stderr", /^slotwise.yaml:(\d+):\d+: error/gm],
  ])("%s shows them all", async (command, stream, place) => {
    const result = await slotwise(scratch({ "slotwise.yaml": CONFIG }), command);
    expect([...result[stream].matchAll(place)].map(([, line]) => Number(line))).toEqual(LINES);
    expect(result.status).toBe(1);
    expect(JSON.stringify(result)).not.toContain("sk-secret");
  });
});

describe("prompts and exclude", () => {
  const FILES = {
    "p/a.yaml": PROMPT,
    "p/custom.yaml": "Glossary: Only a custom slot.\n",
    "p/shared/base.yaml": PROMPT,
    "p/notes.md": "Not YAML.",
    "[x]/b.yaml": PROMPT,
  };

  test.each([
    ["", ".", [], "[x]/b.yaml p/a.yaml p/shared/base.yaml"],
    ["prompts: p", ".", [], "p/a.yaml p/custom.yaml p/shared/base.yaml"],
    ["prompts: [./p/]\nexclude: [p/shared/**]", ".", [], "p/a.yaml p/custom.yaml"],
    ["prompts: [p]\nexclude: [p/shared, '**/a.*']", ".", [], "p/custom.yaml"],
    ["prompts: ['p/*.yaml', '[x]']", ".", [], "[x]/b.yaml p/a.yaml p/custom.yaml"],
    ["prompts: [.]\nexclude: ['[x]', p/shared]", ".", [], "p/a.yaml p/custom.yaml"],
    ["prompts: ['p/*.yaml']", "[x]", [], "../p/a.yaml ../p/custom.yaml"],
    ["exclude: [p/shared]", "p", [], "../[x]/b.yaml a.yaml"],
    ["prompts: [p]\nexclude: [p/shared]", "p", ["."], "a.yaml custom.yaml"],
    ["prompts: [p]\nexclude: [p/shared]", ".", ["p/shared"], "p/shared/base.yaml"],
    ["", ".", ["slotwise.yaml", "p/a.yaml"], "p/a.yaml"],
    ["prompts: [p]\nexclude: [p/a.yaml]", ".", ["p/a.yaml"], "p/a.yaml"],
  ])("%j in %s, with the paths %j", async (config, cwd, paths, expected) => {
    const project = await openIn(join(scratch({ ...FILES, "slotwise.yaml": config }), cwd));
    const found = [...findPrompts(project, paths, (error) => expect.fail(error.message))];
    expect(found.map(({ name }) => name).sort()).toEqual(expected.split(" "));
  });

  test("a path that does not exist is reported at its line", async () => {
    const project = await openIn(scratch({ ...FILES, "slotwise.yaml": "prompts:\n- p\n- q\n" }));
    expect(() => checkProject(project, [])).toThrow("slotwise.yaml:3:3: q was not found.");
  });

  test.each([
    [
      "a model that the config lacks, in the parent that names it",
      { "p/a.yaml": `.extends: ../base.yaml\n${PROMPT}`, "base.yaml": "\n.model: smrat\n" },
      { at: { file: "base.yaml", line: 2 }, message: expect.stringContaining('mean "smart"?') },
    ],
    [
      "included data that is not excluded",
      {
        "p/a.yaml": "output: { $json_schema: { $include: s.json } }",
        "p/s.json": '{ "type": "string" }',
      },
      { at: { file: "p/s.json" }, code: "data-as-prompt" },
    ],
  ])("check reports %s", async (_name, files, problem) => {
    const project = await openIn(scratch({ ...files, "slotwise.yaml": `prompts: p\n${MODELS}` }));
    expect(checkProject(project, []).problems).toMatchObject([problem]);
  });
});

describe("commands without arguments", () => {
  test("check, build and diff cover the project from a subfolder", async () => {
    const folder = repository({
      "slotwise.yaml": "this config at the ref: is never read",
      "shared/base.yaml": `.model: smart\n${PROMPT}`,
      "p/a.yaml": ".extends: ../shared/base.yaml\nrole: { $template: '{{ 1 + 1 }}' }\n",
      "src/app.ts": "",
    });
    const config = `prompts: p\ntemplates: p\nbuild: src/p.ts\n${MODELS}  fast: { module: m.mjs }\n`;
    writeFiles(folder, {
      "slotwise.yaml": config,
      "shared/base.yaml": `.model: fast\n${PROMPT}`,
      "m.mjs": "process.exit(9);",
    });
    const inside = join(folder, "src");
    const [check, build, diff] = await Promise.all(
      ["check --strict", "build", "diff --exit-code"].map((line) => slotwise(inside, line)),
    );
    expect(check).toMatchObject({ status: 0, stderr: expect.stringContaining("1 prompt") });
    expect(build.stderr).toBe("p.ts was written, with 1 prompt.\n");
    expect(readFileSync(join(inside, "p.ts"), "utf8")).toContain('".model": "fast"');
    expect((await slotwise(folder, "build --check")).status).toBe(0);
    expect(diff.status).toBe(1);
    expect(diff.stdout).toContain("../p/a.yaml (changed)");
    expect(diff.stdout).toContain('.model was "smart", and is now "fast"');
  });

  test("init writes a config, but not below one that exists", async () => {
    const folder = scratch();
    expect((await slotwise(folder, "init")).stdout).toContain("and slotwise.yaml.");
    expect((await openIn(folder)).config.prompts).toMatchObject([{ pattern: "prompts" }]);
    expect((await slotwise(join(folder, "prompts"), "init more")).status).toBe(0);
    expect(existsSync(join(folder, "prompts/slotwise.yaml"))).toBe(false);
  });
});
