// `$calls` on the command line, with a server that starts its ids afresh in each round.
import { expect, test } from "vitest";
import { repository, slotwise } from "../../support/command.js";
import { callDelta, complete, serve } from "../../support/server.js";
import { jsonLines } from "./support.js";

const PROMPT = `instruct: Help the traveller.
tools:
  - name: weather
    input: { city: { $type: str, $ensure: true } }
.cases: cases.jsonl
.expect: { $not: { $contains: As an AI } }
`;

/** The call of each round, by the case's input. */
const ROUNDS: Record<string, [name: string, input: object][]> = {
  single: [["weather", { city: "Porto" }]],
  twice: [
    ["weather", { city: "Porto" }],
    ["weather", { city: "Faro" }],
  ],
  corrected: [
    ["weather", { city: "Porto" }],
    ["weather", {}],
    ["weather", { city: "Faro" }],
  ],
  unknown: [
    ["forecast", {}],
    ["weather", { city: "Porto" }],
  ],
};

const calls = (...cities: string[]) => ({ $calls: cities.map((city) => ({ weather: { city } })) });
const tool_results = { weather: "rain" };

async function evalOf(cases: object[]) {
  const { baseURL, requests } = await serve((response, { body: { messages } }) => {
    const script = Object.keys(ROUNDS).find((key) => messages[0].content.includes(key)) ?? "";
    const round = messages.filter(({ role }: any) => role === "tool").length;
    const call = ROUNDS[script]?.[round];
    if (!call) return complete(response, "Take a coat.");
    complete(response, [callDelta("call_0", call[0], JSON.stringify(call[1]))], "tool_calls");
  });
  const cwd = repository({ "p.yaml": PROMPT, "cases.jsonl": jsonLines(cases) });
  const run = await slotwise(cwd, `eval p.yaml --base-url ${baseURL} --model m --format json`);
  return { ...run, requests };
}

test("the calls of every round count", async () => {
  const table = [
    ["passed", { input: "single", expect: calls("Porto") }],
    ["wrong", { input: "single", expect: calls("Faro") }],
    ["unreadable", { input: "single" }],
    ["passed", { input: "single", tool_results }],
    ["passed", { input: "Hello!", expect: calls() }],
    ["passed", { input: "twice", tool_results, expect: calls("Faro", "Porto") }],
    ["wrong", { input: "twice", tool_results, expect: calls("Faro") }],
    ["passed", { input: "corrected", tool_results, expect: calls("Porto", "Faro") }],
    ["wrong", { input: "unknown", expect: calls("Porto") }],
  ] as const;

  const { stdout } = await evalOf(table.map(([, one]) => one));

  const outcomes = JSON.parse(stdout).rows.map(({ outcome }: any) => outcome);
  expect(outcomes).toEqual(table.map(([outcome]) => outcome));
});

test("an unknown tool is an error at its line, and nothing is sent", async () => {
  const { status, stderr, requests } = await evalOf([
    { input: "single", expect: calls("Porto") },
    { input: "single", expect: { $calls: ["wether"] } },
  ]);

  expect([status, requests.length]).toEqual([1, 0]);
  expect(stderr).toMatch(/cases\.jsonl:2.*"wether".*"weather"/s);
});
