import { chmodSync, lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { launch, slotwise } from "../../support/command.js";
import { scratch, writeFiles } from "../../support/helpers.js";
import { complete, serve } from "../../support/server.js";
import { jsonLines, numbered, numberIn } from "../eval/support.js";

const LABELS = ["red", "green", "blue"];
const labelOf = (n: number) => LABELS[n % 3];
const OUTPUT = 'output:\n  hue: { $type: "Literal[red, green, blue]", $ensure: true }\n';
const PROMPT = `instruct: Sort it.\n${OUTPUT}`;
const CASES = numbered(60, (n) => ({ hue: labelOf(n) }));
const FILES = { "p.yaml": PROMPT, "c.jsonl": jsonLines(CASES) };

const shownIn = (body: any): string =>
  JSON.stringify(body.messages.filter(({ role }: any) => role === "assistant"));

/** It knows a label once an earlier turn has shown it. */
const learner = (body: any) => {
  const label = labelOf(numberIn(body))!;
  return { hue: shownIn(body).includes(label) ? label : "red" };
};

async function tuning(
  files: Record<string, string>,
  rule: (body: any, count: number) => unknown = learner,
) {
  const folder = scratch({ ...FILES, ...files });
  const { baseURL, requests } = await serve((response, { body }, count) => {
    const reply = rule(body, count);
    return typeof reply === "number"
      ? response.writeHead(reply).end()
      : complete(response, JSON.stringify(reply));
  });
  const model = `--base-url ${baseURL} --model m`;
  const line = (flags: string, file = "p.yaml") =>
    `tune ${file} --cases c.jsonl ${model} ${flags}`.trim();
  const run = (flags = "", file?: string) => slotwise(folder, line(flags, file));
  const report = async (flags = "", file?: string) => {
    const { stdout, stderr } = await run(`--format json ${flags}`, file);
    expect(stdout, stderr).not.toBe("");
    return JSON.parse(stdout);
  };
  const read = (file = "p.yaml") => readFileSync(join(folder, file), "utf8");
  return { folder, requests, model, line, run, report, read };
}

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
    written: true,
  });
  expect(read()).toContain(`${PROMPT}examples:\n`);
});

test("a log gets a line for each stage, and more in a long one", async () => {
  const { run, requests } = await tuning({
    "c.jsonl": jsonLines(numbered(200, (n) => ({ hue: labelOf(n) }))),
  });
  const [, ...lines] = (await run()).stderr.trimEnd().split("\n");
  const steps = lines.map(
    (line) => /^(\d+)\/\d+ calls, ([a-z ]+)$/.exec(line) ?? expect.unreachable(line),
  );
  const stages = steps.map((step) => step[2]);
  expect([...stages.slice(0, 2), ...stages.slice(-2)]).toEqual([
    "finding mistakes",
    "trying styles",
    "testing",
    "testing",
  ]);
  expect(lines.length).toBeLessThan(requests.length / 20);
});

test("the written file sends what was tested, and a case's text stays text", async () => {
  const odd = [
    "${x} {input}",
    "[OUTPUT]: no",
    " two\n\nlines \r\n",
    "# a: [b",
    "\u0000\u2028\uFEFF😀",
    { $include: "x" },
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

test.each([
  [40, 0],
  [100, 0],
  [170, 3],
])("it makes at most %d calls, with %d corrections of each reply", async (most, retries) => {
  const { report, requests } = await tuning({}, () => ({}));
  const { calls, written } = await report(
    `--write --no-cache --max-calls ${most} --max-retries ${retries}`,
  );
  expect([calls.made, written]).toEqual([requests.length, false]);
  expect(requests.length).toBeLessThanOrEqual(most);
});

test("--max-prompt-tokens caps the prompt", async () => {
  const { report } = await tuning({});
  const free = await report();
  const capped = await report(`--max-prompt-tokens ${free.tokens.after - 1}`);
  expect(capped.tokens.after).toBeLessThan(free.tokens.after);
  expect(capped.examples.length).toBeGreaterThan(0);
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

test("a field that the cases lack comes from the model's own passing replies", async () => {
  const prompt = PROMPT.replace("output:\n", "output:\n  why: { $type: str, $ensure: true }\n");
  const rule = (body: any) => ({
    why: `mine ${numberIn(body)}`,
    hue: shownIn(body) === "[]" ? "red" : labelOf(numberIn(body)),
  });
  const { report, read } = await tuning({ "p.yaml": prompt }, rule);
  const { examples } = await report("--write");
  expect(examples.length).toBeGreaterThan(0);
  for (const id of examples)
    expect(read()).toContain(`{ why: mine ${id.slice(1)}, hue: ${labelOf(Number(id.slice(1)))} }`);
});

test.each<[string, string, unknown, unknown, string]>([
  ["a list of texts", "[str]", ["Ann", "Bo"], ["bo", "ann"], "[ Ann, Bo ]"],
  [
    "a list of objects",
    "[{ name: str, age: int }]",
    [{ name: "Ann" }, { name: "Bo" }],
    [
      { name: "bo", age: 2 },
      { name: "ann", age: 1 },
    ],
    "[ { name: Ann, age: 1 }, { name: Bo, age: 2 } ]",
  ],
  ["a list with a matcher", "[str]", ["Ann", { $contains: "b" }], ["bo", "ann"], "[ Ann, bo ]"],
  [
    "an object with a matcher",
    "{ a: str, b: str }",
    { a: "Ann", b: { $regex: "b" } },
    { a: "ann", b: "bo" },
    "{ a: Ann, b: bo }",
  ],
])(
  "a completed example keeps the spelling and order of its labels: %s",
  async (_, shape, labels, reply, written) => {
    const files = {
      "p.yaml": `${PROMPT}  who: ${shape}\n  why: { $type: str, $ensure: true }\n`,
      "c.jsonl": jsonLines(numbered(60, (n) => ({ hue: labelOf(n), who: labels }))),
    };
    const rule = (body: any) => ({
      hue: shownIn(body) === "[]" ? "red" : labelOf(numberIn(body)),
      who: reply,
      why: "so",
    });
    const { report, read } = await tuning(files, rule);
    await report("--write");
    expect(read()).toContain(`who: ${written}, why: so }`);
  },
);

test.each<[string, string, (hue: string) => unknown]>([
  ["a field", OUTPUT, (hue) => ({ hue })],
  ["a field after a text", OUTPUT.replace("\n", "\n  note: str\n"), (hue) => ({ note: "a", hue })],
  [
    "a nested field",
    "output:\n  look:\n    hue: Literal[red, green, blue]\n",
    (hue) => ({ look: { hue } }),
  ],
])(
  "examples go round the labels of %s, and the full rounds come last",
  async (_, output, replyOf) => {
    const hueOf = (n: number) => (n % 20 === 0 ? "blue" : LABELS[n % 2]!);
    const files = {
      "p.yaml": `instruct: Sort it.\n${output}`,
      "c.jsonl": jsonLines(numbered(200, (n) => replyOf(hueOf(n)))),
    };
    const huesIn = (body: any) => shownIn(body).match(/red|green|blue/g) ?? [];
    const { report, requests } = await tuning(files, (body) =>
      replyOf(huesIn(body).length > 20 ? hueOf(numberIn(body)) : "red"),
    );
    await report();
    const sent = new Set(requests.map(({ body }) => huesIn(body).join(" ")).filter(Boolean));
    expect(sent.size).toBeGreaterThan(1);
    for (const hues of sent) {
      const rounds = hues
        .split(/ (?=blue)|(?<!blue) (?=green)|(?<=red) /)
        .map((round) => round.split(" "));
      expect(rounds.at(-1)).toEqual(["blue", "green", "red"]);
      for (const [n, round] of rounds.slice(1).entries())
        expect(round, hues).toEqual(expect.arrayContaining(rounds[n]!));
    }
  },
);

test.each<[string, string, string | number, boolean]>([
  ["made-up labels: yes", "pink", "red", true],
  ["no made-up labels: no", "red", "red", false],
  ["a server that refuses it: no", "pink", 400, false],
  ["a server that ignores it: no", "pink", "pink", false],
])(
  "does a large set get a schema that scores no higher? With %s",
  async (_, guess, withSchema, isNative) => {
    const rule = (body: any) => {
      const hue = body.response_format ? withSchema : guess;
      if (typeof hue === "number") return hue;
      const isTaught = body.messages.length > 40;
      return isTaught || numberIn(body) % 3 === 0 ? learner(body) : { hue };
    };
    const { report, read } = await tuning(
      { "c.jsonl": jsonLines(numbered(200, (n) => ({ hue: labelOf(n) }))) },
      rule,
    );
    expect(await report("--write")).toMatchObject({ written: true, score: 1 });
    expect(read().includes("$native: true")).toBe(isNative);
  },
);

test("examples come from the mistakes that remain", async () => {
  // A tenth of the cases are of a kind that the model gets right only after it has seen three of them.
  const isRare = (n: number) => n % 10 === 0;
  const rule = (body: any) => {
    const rareShown = [...JSON.stringify(body).matchAll(/case-\d*0\b/g)].length - 1;
    return isRare(numberIn(body)) && rareShown < 3
      ? { hue: labelOf(numberIn(body) + 1) }
      : learner(body);
  };
  const { report } = await tuning(
    { "c.jsonl": jsonLines(numbered(300, (n) => ({ hue: labelOf(n) }))) },
    rule,
  );
  expect((await report()).score).toBe(1);
});

test("where mistakes make poor examples, a balanced set wins", async () => {
  // A quarter of the cases cannot be learnt. An eighth need many examples, of which few are of that quarter.
  const isHopeless = (n: number) => n % 4 === 0;
  const rule = (body: any) => {
    const n = numberIn(body);
    const shown = [...JSON.stringify(body).matchAll(/case-(\d+)/g)].map(([, digits]) =>
      Number(digits),
    );
    const isTaught = shown.length > 36 && shown.filter(isHopeless).length < 15;
    return isHopeless(n) || (n % 8 === 1 && !isTaught) ? { hue: labelOf(n + 1) } : learner(body);
  };
  const { report } = await tuning(
    { "c.jsonl": jsonLines(numbered(200, (n) => ({ hue: labelOf(n) }))) },
    rule,
  );
  const { examples, split, score } = await report();
  const learnable = split.test.filter((id: string) => !isHopeless(Number(/\d+/.exec(id))));
  expect([examples.length, score]).toEqual([48, learnable.length / split.test.length]);
});

test.each(LABELS)(
  "the mix of examples moves towards a label that the model gives too seldom: %s",
  async (shy) => {
    // A balanced set has a third of each label, and half of the shy one's cases need more than that.
    const rule = (body: any) => {
      const n = numberIn(body);
      const shown = shownIn(body).match(/red|green|blue/g) ?? [];
      const needed = n % 2 === 0 ? 0 : 0.34 + (n % 10) / 50;
      const isLed =
        shown.length > 40 && shown.filter((label) => label === shy).length / shown.length > needed;
      return labelOf(n) === shy && !isLed ? { hue: labelOf(n + 1) } : learner(body);
    };
    const { report } = await tuning(
      { "c.jsonl": jsonLines(numbered(300, (n) => ({ hue: labelOf(n) }))) },
      rule,
    );
    expect((await report()).score).toBe(1);
  },
);

test("a candidate that the server refuses is dropped", async () => {
  const { report } = await tuning({}, (body) => (body.response_format ? 400 : learner(body)));
  expect(await report("--write")).toMatchObject({ score: 1, written: true });
});

describe("a case that only the file answers", () => {
  const withLong = (isLong: (n: number) => boolean) => ({
    "c.jsonl": jsonLines(
      CASES.map((one, n) => (isLong(n) ? { ...one, input: `${one.input} lengthy` } : one)),
    ),
  });
  /** A long case fails once the prompt has examples. */
  const failing = (status: number) => (body: any) =>
    body.messages.at(-1).content.includes("lengthy") && shownIn(body) !== "[]"
      ? status
      : learner(body);

  test.each([400, 403])("keeps the file, whatever the rest gain: status %d", async (status) => {
    const { run, read } = await tuning(
      withLong((n) => n % 9 === 0),
      failing(status),
    );
    const { stdout } = await run("--write");
    expect(read()).toBe(PROMPT);
    expect(stdout).toMatch(/none did better|The best candidate is not used/);
  });

  test("is found where it is the only long one, and not in the test", async () => {
    for (let long = 0; ; long += 3) {
      const { report, read } = await tuning(
        withLong((n) => n === long),
        failing(400),
      );
      const { split, regressions, written } = await report("--write");
      expect([written, read()]).toEqual([false, PROMPT]);
      if (split.examples.includes(`c${long}`)) return expect(regressions).toEqual([`c${long}`]);
    }
  });
});

test("a case that neither the file nor the winner can send does not keep a gain from being written", async () => {
  const { report } = await tuning({}, (body) => (numberIn(body) % 10 === 0 ? 400 : learner(body)));
  expect(await report("--write")).toMatchObject({ written: true, regressions: [] });
});

test("a server that refuses everything is an error", async () => {
  const { run, read } = await tuning({}, () => 401);
  expect(await run("--write")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("25 failures"),
  });
  expect(read()).toBe(PROMPT);
});

test("where the file is right already, nothing changes", async () => {
  const { run, read } = await tuning({}, (body) => ({ hue: labelOf(numberIn(body)) }));
  expect([(await run("--write")).stdout, read()]).toEqual([
    expect.stringContaining("none did better"),
    PROMPT,
  ]);
});

test("where no case can become an example, it says so", async () => {
  const prompt = PROMPT.replace("output:\n", "output:\n  why: { $type: str, $ensure: true }\n");
  const { run } = await tuning({ "p.yaml": prompt });
  expect((await run("--max-calls 60")).stdout).toContain("No candidate had new examples.");
});

test("cases that differ only in their arguments do not become examples", async () => {
  const cases = CASES.map((one) => ({ ...one, input: "Which hue?", args: { thing: one.input } }));
  const files = { "p.yaml": `info: \${thing}\n${PROMPT}`, "c.jsonl": jsonLines(cases) };
  const { report } = await tuning(files, (body) => ({
    hue: shownIn(body) === "[]" ? "red" : labelOf(numberIn(body)),
  }));
  expect(await report("--write")).toMatchObject({ examples: [], written: false });
});

test("a prompt's own budget leaves it fewer examples", async () => {
  const { report } = await tuning({
    "p.yaml": `${PROMPT}.budget: { context_tokens: 200, headroom_tokens: 0 }\n`,
  });
  const { written, examples } = await report("--write");
  expect([written, examples.length < 8]).toEqual([true, true]);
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

  const OWN = "{ input: mine, output: { hue: red } }";
  const JSON_PROMPT = { instruct: "Sort it.", output: { hue: "Literal[red, green, blue]" } };
  /** It needs both kinds of change, and the prompt's own example if there is one. */
  const demanding = (own: boolean) => (body: any) =>
    body.response_format && JSON.stringify(body).includes("mine") === own
      ? learner(body)
      : { hue: "red" };

  test.each<[string, string, string, string[], string?]>([
    [
      "a list with comments",
      "p.yaml",
      `examples: # A.\n  # B.\n  - ${OWN} # C.\n# D.\n${PROMPT}`,
      ["# A.", "# B.", "# C.", "# D.", "mine"],
    ],
    ["turns", "p.yaml", `${PROMPT}examples:\n  $turns:\n    - ${OWN} # C.`, ["# C.", "mine"]],
    ["a flow list", "p.yaml", `examples: [${OWN}]\n${PROMPT}`, ["mine"]],
    ["an empty key", "p.yaml", `examples:\n${PROMPT}`, []],
    ["an empty key with a comment", "p.yaml", `examples: # A.\n${PROMPT}`, ["# A."]],
    ["empty turns with a comment", "p.yaml", `examples:\n  $turns: # A.\n${PROMPT}`, ["# A."]],
    [
      "a comment on a block",
      "p.yaml",
      `${PROMPT}examples:\n  - input: | # A.\n      old\n    output: { hue: red }`,
      ["# A."],
    ],
    ["a comment on a text", "p.yaml", `${PROMPT}examples: | # A.\n  old`, ["# A."]],
    [
      "a long number",
      "p.yaml",
      `${PROMPT}examples:\n  - [mine, 12345678901234567890] # A.`,
      ["mine", "67890"],
    ],
    [
      "a number in JSON",
      "p.json",
      `{"examples": [{"input": ["mine", 1.50], "output": {"hue": "red"}}], "output": ${JSON.stringify(JSON_PROMPT.output)}}`,
      ["mine", "1.50"],
    ],
    [
      "a parent's examples and output",
      "p.yaml",
      ".extends: base.yaml\n",
      ["mine", "output.$native: true"],
    ],
    [
      "the agent's output",
      "p.yaml",
      `.agent:\n${PROMPT.replace(/^(?=.)/gm, "    ")}`,
      ["\n      $native: true"],
    ],
    [
      "a block",
      "p.yaml",
      `.execution:\n${`${PROMPT}examples: [${OWN}]`.replace(/^/gm, "  ")}`,
      ["mine"],
    ],
    ["a last text without a line end", "p.yaml", `${OUTPUT}instruct: |\n  Sort it.`, []],
    [
      "a flow output",
      "p.yaml",
      'instruct: Sort it.\noutput: { hue: "Literal[red, green, blue]", $native: false }',
      ["$native: true }"],
    ],
    [
      "anchors that another prompt shares",
      "p.yaml",
      `a:\n  instruct: A.\n  examples: &e [${OWN}]\n  output: &o { hue: "Literal[red, green, blue]" }\nb:\n  instruct: B.\n  examples: *e\n  output: *o\nc:\n  instruct: C.\n`,
      [
        `&e [${OWN}]\n  output: &o { hue: "Literal[red, green, blue]" }\n`,
        "mine",
        "\nc:\n  instruct: C.\n",
      ],
      "--key b",
    ],
    ["JSON", "p.json", JSON.stringify(JSON_PROMPT, undefined, "\t"), ['\t\t"$native": true']],
    [
      "JSON5",
      "p.json5",
      `// Top.\n{ instruct: 'Sort it.', examples: [{ input: 'mine', output: { hue: 'red' } }], output: ${JSON.stringify(JSON_PROMPT.output)}, /* End. */ }`,
      ["// Top.", "/* End. */", "mine"],
    ],
  ])("may have %s", async (_name, file, text, kept, key = "") => {
    const base = `${PROMPT}examples: [${OWN}]\n`;
    const { report, read } = await tuning(
      { [file]: text, "base.yaml": base },
      demanding(kept.includes("mine")),
    );
    expect(await report(`--write ${key}`.trim(), file)).toMatchObject({ written: true, score: 1 });
    for (const part of kept) expect(read(file)).toContain(part);
    expect(read("base.yaml")).toBe(base);
  });
});
