import { createAgent } from "slotwise";
import { toAnthropic } from "slotwise/anthropic";
import { toOpenAI } from "slotwise/openai";
import { describe, expect, test } from "vitest";
import { launch, slotwise } from "../support/command.js";
import { scratch, writeFiles } from "../support/helpers.js";
import { complete, serve } from "../support/server.js";

const triage = createAgent()
  .loadYamlPrompt("prompts/triage.yaml")
  .args({ plan: "team" })
  .input("Help.");
const PREVIEW = "preview prompts/triage.yaml --set plan=team --input Help.";

describe("preview", () => {
  test("prints what the library renders", async () => {
    expect(await slotwise(".", PREVIEW)).toEqual({
      status: 0,
      stdout: `${triage.getPromptText()}\n`,
      stderr: "",
    });
  });

  test.each([
    ["messages", triage.getMessages()],
    ["openai", toOpenAI(triage.render())],
    ["anthropic", toAnthropic(triage.render())],
  ])("--format %s", async (format, expected) =>
    expect(JSON.parse((await slotwise(".", `${PREVIEW} --format ${format}`)).stdout)).toEqual(
      expected,
    ),
  );

  test("takes a key, a sample, a file of arguments and standard input, the later winning", async () => {
    const folder = scratch({
      "p.yaml":
        "one:\n  instruct: ${a} ${b} ${c} ${d}\n  .samples: { s: { args: { a: s, b: s, c: s }, input: s } }",
      "args.json": '{"b": "file", "c": "file"}',
    });
    expect(
      await slotwise(
        folder,
        "preview p.yaml --key one --sample s --args args.json --set c=x=y --input -",
        {
          input: "piped",
        },
      ),
    ).toMatchObject({
      stdout: "=== user ===\n[INSTRUCT]:\ns file x=y ${d}\n\n[INPUT]:\npiped\n",
      stderr: expect.stringContaining("Unfilled: d"),
    });
  });

  test("--explain follows text into the files that it came from", async () => {
    const [estimated, exact] = await Promise.all(
      ["", " --tokenizer o200k"].map((flag) => slotwise(".", `${PREVIEW} --explain${flag}`)),
    );
    expect(estimated!.stdout).toMatch(/agent +prompts\/shared\/tone\.md:2 +│ Never promise/);
    expect(estimated!.stdout).toMatch(
      /execution prompts\/triage\.yaml:10 +│ Classify[\s\S]*Tokens \(estimated\)[\s\S]*~\d+ {2}total/,
    );
    expect(exact!.stdout).toMatch(/Tokens \(o200k\)[^~]* \d+ {2}total/);
  });

  test("--watch follows an included file, through a mistake and back", async () => {
    const folder = scratch({ "p.yaml": "input: { $include: a.md }", "a.md": "first" });
    const { output } = launch(folder, ["preview", "p.yaml", "--watch"]);
    const steps = [
      [{}, "first"],
      [{ "a.md": "second" }, "second"],
      [{ "p.yaml": "input: [" }, "syntax-error"],
      [{ "p.yaml": "input: third" }, "third"],
    ] as const;
    for (const [files, words] of steps) {
      writeFiles(folder, files);
      await expect.poll(() => output.stdout + output.stderr, { timeout: 20_000 }).toContain(words);
      await new Promise((resolve) => setTimeout(resolve, 300));
    }
  });

  test("templates run only with --templates", async () => {
    const folder = scratch({ "p.yaml": "input: { $template: '{{ 6 * 7 }}' }" });
    expect(await slotwise(folder, "preview p.yaml")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("with --templates DIR;"),
    });
    expect((await slotwise(folder, "preview p.yaml --templates .")).stdout).toContain("42");
  });
});

test("parse prints the data, or says why there is none", async () => {
  const parse = (input: string) => slotwise(".", "parse prompts/triage.yaml", { input });
  const [good, bad] = await Promise.all([
    parse("{severity: 'p1', reason: 'x'}"),
    parse('{"severity": "P1"}'),
  ]);
  expect([good.status, JSON.parse(good.stdout)]).toEqual([0, { severity: "P1", reason: "x" }]);
  expect(bad).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("reason: is missing"),
  });
});

describe("run", () => {
  test("sends the preview, with the key that was named and no other", async () => {
    const { baseURL, requests } = await serve((response) =>
      complete(response, '{"severity": "P2", "reason": "x"}'),
    );
    const line = `${PREVIEW.replace("preview", "run")} --base-url ${baseURL} --model m`;
    const env = { OPENAI_API_KEY: "ambient", MINE: "named" };
    expect(JSON.parse((await slotwise(".", line, { env })).stdout)).toEqual({
      severity: "P2",
      reason: "x",
    });
    await slotwise(".", `${line} --api-key-env MINE`, { env });
    expect(requests[0]!.body.messages).toEqual(triage.getMessages());
    expect(requests.map(({ headers }) => headers.authorization)).toEqual([
      undefined,
      "Bearer named",
    ]);
  });

  test("--replay uses the stored reply, and says so", async () => {
    const { stdout, stderr } = await slotwise(
      ".",
      "run prompts/triage.yaml --sample outage --replay",
    );
    expect([JSON.parse(stdout).severity, stderr]).toEqual([
      "P0",
      expect.stringContaining("no model is called"),
    ]);
  });
});

describe("every command", () => {
  test.each(["preview", "parse", "run", "check", "diff", "types"])(
    "%s --help has an example",
    async (verb) => {
      expect(await slotwise(".", `${verb} --help`)).toMatchObject({
        status: 0,
        stdout: expect.stringContaining(`Example:\n  slotwise ${verb} `),
      });
    },
  );

  test.each([
    "prevew p.yaml",
    "preview",
    "preview p.yaml --set a",
    "run prompts/triage.yaml --sample outage",
    "run p.yaml --replay",
    "check --format xml",
  ])("%s is wrong usage", async (line) => {
    expect(await slotwise(".", line)).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("error:"),
    });
  });

  test("shows a mistake with its line and a caret, in colour only where that is wanted", async () => {
    const folder = scratch({ "p.yaml": "output:\n  名前: { $type: strr }" });
    expect(
      await slotwise(folder, "preview p.yaml", { env: { FORCE_COLOR: "1", NO_COLOR: "1" } }),
    ).toEqual({
      status: 1,
      stdout: "",
      stderr:
        'p.yaml:2:16: error: "strr" is not a type. Did you mean "str"? [unknown-type]\n 2 |   名前: { $type: strr }\n   |                  ^\n',
    });
    expect(
      (await slotwise(folder, "preview p.yaml", { env: { FORCE_COLOR: "1" } })).stderr,
    ).toContain("\u001B[31m");
  });

  test.each([
    "preview p.yaml",
    "preview p.yaml --explain",
    "preview p.yaml --format openai",
    "check",
    "types",
  ])("%s prints no control character", async (line) => {
    const folder = scratch({
      "p.yaml":
        'instruct: "\\e[2J\\x9b\\a\\r {{ x }} \u202E"\noutput: { "\\e[0m": "\\e]0;title\\a" }',
    });
    const { stdout, stderr } = await slotwise(folder, line);
    expect(stdout).not.toBe("");
    expect(stdout + stderr).not.toMatch(/[^\n\P{Cc}]|\u202E/u);
  });

  test("ends quietly when its pipe is closed", async () => {
    const { child, ended } = launch(scratch({ "p.yaml": `input: ${"long ".repeat(200_000)}` }), [
      "preview",
      "p.yaml",
    ]);
    child.stdout.destroy();
    expect(await ended).toMatchObject({ status: 0, stderr: "" });
  });
});

test("a misspelt --set is pointed out", async () => {
  const folder = scratch({ "p.yaml": "instruct: Sell ${product}.\nargs: { product: bells }" });
  expect((await slotwise(folder, "preview p.yaml --set prodcut=x")).stderr).toContain(
    'Did you mean "product"?',
  );
  expect((await slotwise(folder, "preview p.yaml --set product=x")).stderr).toBe("");
});

test("a file of several prompts suggests a whole key path", async () => {
  const folder = scratch({
    "p.yaml": "support:\n  triage:\n    .execution: { instruct: Sort it. }",
  });
  expect((await slotwise(folder, "preview p.yaml")).stderr).toContain("--key support.triage ");
});
