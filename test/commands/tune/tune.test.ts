import { chmodSync, lstatSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { launch, slotwise } from "../../support/command.js";
import { writeFiles } from "../../support/helpers.js";
import { jsonLines } from "../eval/support.js";

import { CASES, learner, OUTPUT, PROMPT, tuning } from "./support.js";

test("it shows a diff and the test, writes only with --write, and a rerun is free", async () => {
  const { run, report, read, requests } = await tuning({});
  const { status, stdout, stderr } = await run();
  expect([status, read()]).toEqual([0, PROMPT]);
  expect(stdout).toMatch(
    /^--- a\/p\.yaml\n.*\n\+examples:\n\+ {2}\$turns:\n.*is better than p\.yaml.*Add --write/s,
  );
  expect(requests.length).toBeLessThanOrEqual(Number(/^At most (\d+) calls/.exec(stderr)?.[1]));
  const calls = requests.length;
  expect(await report("--write")).toMatchObject({
    v: 1,
    calls: { made: 0, cached: calls },
    score: 1,
    test: { verdict: "better" },
    verdict: "better",
    written: true,
  });
  expect(read()).toContain(`${PROMPT}examples:\n`);
});

test("the written file sends what was tested, and a case's text stays text", async () => {
  const odd = [
    "${x} {input}",
    "[OUTPUT]: no",
    " two\n\nlines \r\n",
    "# a: [b",
    "\u0000\u2028\uFEFF😀",
    { $verbatim: { $include: "x" } },
  ];
  const cases = CASES.map((one, n) => ({ ...one, input: [odd[n % 6], one.input] }));
  const { folder, report, model } = await tuning({ "c.jsonl": jsonLines(cases) });
  const { split, written } = await report("--write");
  writeFiles(folder, {
    "test.jsonl": jsonLines(cases.filter(({ id }) => split.test.includes(id))),
  });
  const replayed = await slotwise(
    folder,
    `eval p.yaml --cases test.jsonl ${model} --offline --min-score 1`,
  );
  expect([
    written,
    replayed.status,
    (await slotwise(folder, "check p.yaml --strict")).status,
  ]).toEqual([true, 0, 0]);
});

test("the search never sees a test case, and cases with the same input stay together", async () => {
  const twins = CASES.map((one) => ({
    ...one,
    id: `${one.id}-twin`,
    input: ` ${one.input.toUpperCase()}`,
  }));
  const { report, requests } = await tuning({ "c.jsonl": jsonLines([...CASES, ...twins]) });
  const { split, test: final } = await report("--seed 7");
  expect(Object.values(split).flat().sort()).toEqual(
    [...CASES, ...twins].map(({ id }) => id).sort(),
  );
  expect(split.test.filter((id: string) => split.test.includes(`${id}-twin`))).toHaveLength(
    final.compared,
  );
  const searched = JSON.stringify(requests.slice(0, -2 * final.compared).map(({ body }) => body));
  const seen = new Set([...searched.matchAll(/case-(\d+)/g)].map(([, n]) => `c${n}`));
  expect(split.test.filter((id: string) => seen.has(id))).toEqual([]);
});

test.each<[string, Record<string, string>, string, string]>([
  ["too few cases", { "c.jsonl": jsonLines(CASES.slice(0, 12)) }, "", "at least 40 cases"],
  ["too few calls", {}, "--max-calls 20", "at least 40"],
  ["a cap below the prompt", {}, "--max-prompt-tokens 5", "past the cap"],
  [
    "a wrong label",
    { "c.jsonl": jsonLines([...CASES, { input: "x", expect: { hue: "pink" } }]) },
    "",
    "c.jsonl:61",
  ],
])("%s is said before any call", async (_name, files, flags, words) => {
  const { run, requests } = await tuning(files);
  expect([await run(flags), requests]).toMatchObject([
    { status: 1, stderr: expect.stringContaining(words) },
    [],
  ]);
});

test("a server that refuses everything is an error", async () => {
  const { run, read } = await tuning({}, () => 401);
  expect(await run("--write")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("25 failures"),
  });
  expect(read()).toBe(PROMPT);
});

test("a killed run resumes from the cache", async () => {
  const { folder, line, report, requests } = await tuning({}, (body, count) => {
    if (count === 50) child.kill("SIGKILL");
    return learner(body);
  });
  const { child, ended } = launch(folder, line("--concurrency 1").split(" "));
  await ended;
  expect((await report()).calls).toEqual({ cached: 49, made: requests.length - 50 });
});

describe("the file", () => {
  test("is not written if it changed meanwhile", async () => {
    const { folder, run, read } = await tuning({}, (body, count) => {
      if (count === 5) writeFiles(folder, { "p.yaml": `# Mine.\n${PROMPT}` });
      return learner(body);
    });
    expect(await run("--write")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("changed while"),
    });
    expect(read()).toBe(`# Mine.\n${PROMPT}`);
  });

  test("is not written if its parent changed meanwhile", async () => {
    const { folder, run, read } = await tuning(
      { "p.yaml": ".extends: base.yaml\n", "base.yaml": PROMPT },
      (body, count) => {
        if (count === 5) writeFiles(folder, { "base.yaml": "output: { size: int }" });
        return learner(body);
      },
    );
    const { status, stdout } = await run("--write");
    expect([status, read()]).toEqual([1, ".extends: base.yaml\n"]);
    expect(stdout).toContain("p.yaml stays as it is");
  });

  test.each(["p.yaml", "p.json"])("%s keeps the keys of an input as they are", async (file) => {
    const lines = CASES.map(
      ({ input, expect }) =>
        `{"input": {"t": "${input}", "2": 1, "1": 1, "<<": 1}, "expect": ${JSON.stringify(expect)}}`,
    );
    const files = {
      "c.jsonl": lines.join("\n"),
      "p.json": JSON.stringify({ output: { hue: "Literal[red, green, blue]" } }),
    };
    const { report, read } = await tuning(files);
    await report("--write", file);
    expect(read(file)).toMatch(/case-\d+\W+"2": ?1\W+"1": ?1\W+"<<": ?1/);
  });

  test("keeps its BOM, line ends, layout, mode and link", async () => {
    const text = `\uFEFF# Top.\ninstruct:   'Sort it.'   # Why.\n\n${OUTPUT}# End.\n`.replaceAll(
      "\n",
      "\r\n",
    );
    const { folder, report, read } = await tuning({ "p.yaml": text });
    chmodSync(join(folder, "p.yaml"), 0o640);
    symlinkSync("p.yaml", join(folder, "link.yaml"));
    await report("--write", "link.yaml");
    expect(read().replace(/examples:\r\n(?: .*\r\n)+/, "")).toBe(text);
    expect([read() === text, lstatSync(join(folder, "p.yaml")).mode & 0o777]).toEqual([
      false,
      0o640,
    ]);
  });
});
