import { describe, expect, test } from "vitest";
import { jsonLines, numbered, numberIn } from "../eval/support.js";

import { CASES, LABELS, labelOf, learner, OUTPUT, PROMPT, shownIn, tuning } from "./support.js";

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
