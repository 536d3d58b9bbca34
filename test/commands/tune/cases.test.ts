import { expect, test } from "vitest";
import { jsonLines } from "../eval/support.js";
import { CASES, PROMPT, tuning } from "./support.js";

test("an example shows the prompt's input with the case's args filled in", async () => {
  const { report } = await tuning({
    "p.yaml": `${PROMPT}input: "Note: \${text}"\n`,
    "c.jsonl": jsonLines(CASES.map(({ input, ...rest }) => ({ ...rest, args: { text: input } }))),
  });
  const { verdict, diff } = await report("--max-calls 200");
  expect(verdict).toBe("better");
  expect(diff).toMatch(/input: "Note: case-\d+"/);
});

test("with only .expect, passing replies become the examples", async () => {
  const files = {
    "p.yaml": `${PROMPT}.expect: { hue: { $not: red } }\n`,
    "c.jsonl": jsonLines(CASES.map(({ input }) => ({ input }))),
  };
  const { report } = await tuning(files, ({ messages }) => {
    const isShown = messages.some(({ role }) => role === "assistant");
    return { hue: isShown || /case-\d*[05]\b/.test(messages.at(-1).content) ? "blue" : "red" };
  });
  expect(await report("--max-calls 200")).toMatchObject({ verdict: "better", score: 1 });
});

const CONVERSATIONS = CASES.map(({ input }) => ({
  chat_history: [{ role: "user", content: input }],
  input: "And then?",
}));

test("with nothing to try, it says why and calls no model", async () => {
  const { run, requests } = await tuning({
    "p.yaml": "instruct: Go on.\n.expect: { $words: { max: 9 } }\n",
    "c.jsonl": jsonLines(CONVERSATIONS),
  });
  const { status, stderr } = await run();
  expect([status, requests.length]).toEqual([1, 0]);
  expect(stderr).toMatch(/nothing to try.*history/);
});

test("calls in .expect rule out examples, as a case's own do", async () => {
  const { run, requests } = await tuning({
    "p.yaml": "instruct: Go on.\ntools: [{ name: look }]\n.expect: { $calls: [look] }\n",
    "c.jsonl": jsonLines(CASES.map(({ input }) => ({ input, expect: "Done." }))),
  });
  const { status, stderr } = await run();
  expect([status, requests.length]).toEqual([1, 0]);
  expect(stderr).toMatch(/nothing to try.*tool calls/);
});

test("where only the format can be tried, it says so first", async () => {
  const { run } = await tuning({
    "p.yaml": `${PROMPT}.expect: { hue: red }\n`,
    "c.jsonl": jsonLines(CONVERSATIONS),
  });
  expect((await run("--max-calls 40")).stderr).toMatch(/No case can become an example.*At most/s);
});

test("a case that is among the examples of a condition never judges the prompt", async () => {
  const cases = CASES.slice(0, 41);
  const [first, second] = cases.map(({ input }) => `{ input: ${input}, output: { hue: red } }`);
  const { run } = await tuning({
    "p.yaml": `${PROMPT}examples: { $if: vip, $then: [${first}], $else: [${second}] }\n`,
    "c.jsonl": jsonLines(cases),
  });
  expect((await run()).stderr).toContain("beside the prompt's examples, and there are 39");
});

test("a condition around the examples stays around each one, and nests no list", async () => {
  const own = "[{ input: gold, output: { hue: red } }, { input: sky, output: { hue: blue } }]";
  const { report } = await tuning({
    "p.yaml": `${PROMPT}examples: { $if: vip, $then: ${own} }\n`,
    "c.jsonl": jsonLines(CASES),
  });
  const { diff } = await report("--max-calls 200");
  for (const input of ["gold", "sky"])
    expect(diff).toMatch(new RegExp(String.raw`- \$if: vip\n\+ +\$then:\n\+ +input: ${input}`));
});
