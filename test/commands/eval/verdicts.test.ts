import { readFileSync } from "node:fs";
import { createAgent, oneOf } from "slotwise";
import { type Case, type EvaluateOptions, evaluate } from "slotwise/eval";
import { describe, expect, test } from "vitest";
import { renderReport } from "../../../src/commands/report/eval/index.js";
import { rejectionOf } from "../../support/helpers.js";
import { modelOf, numbered, numberIn, randomFrom } from "./support.js";

const withStatus = (status: number, message = "No."): Error =>
  Object.assign(new Error(message), { status });

/** How a case goes: right, wrong, unreadable, too long, or down for now. */
const REPLIES: Record<string, unknown> = {
  r: { kind: "a" },
  w: { kind: "b" },
  u: "I cannot say.",
  L: withStatus(400),
  D: withStatus(503),
};

function versionOf(replyTo: (n: number) => unknown, words = "Sort it.") {
  const model = modelOf((request) => {
    const reply = replyTo(numberIn(request));
    return reply instanceof Error ? Promise.reject(reply) : reply;
  });
  return createAgent({ model, maxRetries: 0 })
    .instruct(words)
    .output({ kind: oneOf(["a", "b"]) });
}

const casesOf = (count: number) => numbered(count, () => ({ kind: "a" }));

/** `"wr*6 rL"` is six cases that go from wrong to right, and one that goes from right to too long. */
function comparison(script: string, copiesOfFirst = 0, options: EvaluateOptions = {}) {
  const pairs = script
    .split(" ")
    .flatMap((part) => Array<string>(Number(part.slice(3) || 1)).fill(part));
  const side = (place: number) => versionOf((n) => REPLIES[pairs[n]![place]!]);
  const cases = casesOf(pairs.length);
  const copies = Array.from({ length: copiesOfFirst }, (_, n) => ({
    ...cases[0],
    id: n,
    args: { unused: n },
  }));
  return evaluate(side(1), [...cases, ...copies] as Case[], { against: side(0), ...options });
}

test.each<[string, Error, 0 | null]>([
  ["status 400", withStatus(400), 0],
  ["statusCode 413", Object.assign(new Error("No."), { statusCode: 413 }), 0],
  ["a status in the message", new Error("422 No."), 0],
  ["a full context", new Error("This model's maximum context length is 4096 tokens."), 0],
  ["a full context with status 500", withStatus(500, "the request exceeds the context"), 0],
  ["a rate limit", withStatus(429), null],
  ["a wrong key", withStatus(401), null],
  ["an empty account with status 400", withStatus(400, "Your credit balance is too low."), null],
  ["a deadline", withStatus(500, "context deadline exceeded"), null],
  ["an unknown reason", new Error("socket hang up"), null],
])("a failure with %s", async (_name, error, score) => {
  const report = await evaluate(
    versionOf((n) => (n === 0 ? REPLIES.r : error)),
    casesOf(2),
  );
  expect(report).toMatchObject({
    score: score === null ? 1 : 0.5,
    rows: [{}, { outcome: "failed", score }],
  });
});

test.each<[script: string, verdict: string, reason?: string]>([
  ["wr*16 rL*24", "unclear"],
  ["rL*30 rr*5", "worse"],
  ["Lr*30 rr*5", "better"],
  ["wr*8 LL*20", "better"],
  ["wr*16 rD*20", "unclear", "missing-scores"],
  ["wr*8 Dr*3", "better"],
  ["wr*8 Dw*3", "unclear", "missing-scores"],
  ["wr*8 wD*9", "better"],
  ["wr*8 DD*3", "unclear", "missing-scores"],
  ["wr*30 rD*2", "better"],
  ["rw*8 wD*3", "unclear", "missing-scores"],
  ["rw*8 rD*3", "worse"],
  ["Dr*20 rr*5", "unclear"],
])("%s is %s", async (script, verdict, reason) => {
  const { against } = await comparison(script);
  expect([against?.verdict, against?.reason]).toEqual([verdict, reason]);
});

test.each([
  ["an unknown choice", { kind: "c" }, { issues: [{ path: "kind", message: expect.any(String) }] }],
  ["no text", "", {}],
])("a reply with %s is unreadable, and no failure", async (_name, reply, error) => {
  const { rows } = await evaluate(
    versionOf(() => reply),
    casesOf(1),
  );
  expect(rows).toMatchObject([{ outcome: "unreadable", score: 0, error }]);
});

test("with repeats, only the runs without a score are in doubt", async () => {
  let calls = 0;
  const flaky = versionOf((n) => (n >= 8 && calls++ % 4 === 0 ? REPLIES.D : REPLIES.r));
  const old = versionOf((n) => (n < 8 ? REPLIES.w : REPLIES.r));
  const { against } = await evaluate(flaky, casesOf(11), {
    against: old,
    repeat: 4,
    concurrency: 1,
  });
  expect(against).toMatchObject({ verdict: "better", compared: 8 });
});

test("figures side by side cover the same cases", async () => {
  const report = await comparison("rr*2 wr rL wD*3 Dr*4");
  const figures = {
    usage: { inputTokens: 21 },
    score: 0.75,
    passRate: 0.75,
    fields: { kind: 0.75 },
  };
  expect(report).toMatchObject({ ...figures, against: { ...figures, compared: 4, difference: 0 } });
  expect(report.against?.passInterval).toEqual(report.interval);
  expect(report.confusion[0]?.counts[0]).toEqual([3, 1]);
  expect(renderReport(report, "text")).toMatch(
    /Totals of the 4 cases .*Passed +3 +3\n +Wrong +1 +0\n/s,
  );
});

describe("cases with the same request", () => {
  test.each<[script: string, copies: number, expected: object]>([
    [
      "wr rr*20",
      5,
      { verdict: "unclear", p: 1, compared: 26, distinct: { requests: 21, differing: 1 } },
    ],
    ["rw rr*20", 30, { verdict: "unclear", p: 1 }],
    ["wr*6", 9, { verdict: "better", p: 1 / 32 }],
    ["rw wr*12", 20, { verdict: "unclear", reason: "repeated-cases" }],
  ])("%s with %d copies of the first", async (script, copies, expected) => {
    expect((await comparison(script, copies)).against).toMatchObject(expected);
  });

  test("do not narrow the interval", async () => {
    expect((await comparison("wr rr*20", 5)).against?.interval[0]).toBeLessThan(0);
  });

  test.each(["rr*6 ww*4", "rr*10", "ww*10", "rr"])(
    "do not narrow the interval of a pass rate: %s",
    async (script) => {
      const replies = script
        .split(" ")
        .flatMap((part) => Array(Number(part.slice(3) || 1)).fill(REPLIES[part[0]!]));
      const version = versionOf((n) => replies[n]);
      const cases = casesOf(replies.length);
      const copies = [0, 1, 2, 3, 4].flatMap(() => cases.map(({ id: _, ...rest }) => rest));
      const { interval } = await evaluate(version, cases);
      const same = interval.map((end) => expect.closeTo(end, 12));
      expect(await evaluate(version, copies, { against: version })).toMatchObject({
        interval: same,
        against: { passInterval: same },
      });
    },
  );

  test("leave a pass rate in doubt where most cases are copies of one", async () => {
    const { passRate, interval } = await comparison("rr ww*4", 95);
    expect([passRate, interval[0] < 0.25, interval[1] > passRate]).toEqual([0.96, true, true]);
  });

  test("count separately where one version tells them apart", async () => {
    const cases = casesOf(8).map(({ input, expect }) => ({
      input: "Which?",
      args: { text: input },
      expect,
    }));
    const against = versionOf(() => REPLIES.r, "Sort ${text}.");
    const withoutText = versionOf(() => REPLIES.w);
    expect((await evaluate(withoutText, cases, { against })).against?.verdict).toBe("worse");
  });
});

describe("a score() that throws", () => {
  test("fails only its case, which cannot help a verdict", async () => {
    const score = (data: any, { id }: Case) => {
      if (data.kind === "b" && Number(String(id).slice(1)) >= 6)
        throw new Error("The judge is busy.");
      return data.kind === "a";
    };
    const { rows, outcomes, against } = await comparison("wr*6 rw*6", 0, { score });
    expect([outcomes.passed, outcomes.failed, against?.verdict]).toEqual([6, 6, "unclear"]);
    const error = { code: "score-failed", message: "score() threw: The judge is busy." };
    expect(rows[6]).toMatchObject({ score: null, got: { kind: "b" }, error });
  });

  test("does not hide an abort", async () => {
    const controller = new AbortController();
    const score = () => {
      controller.abort();
      return Promise.reject(controller.signal.reason);
    };
    expect(
      (await rejectionOf(comparison("rr", 0, { score, signal: controller.signal }))).code,
    ).toBe("aborted");
  });
});

test.each<[script: string, copies: number, words: string]>([
  [
    "wr*16 rD*20",
    0,
    "the score rose by 100.0 points, but the 20 cases without a score could overturn that.",
  ],
  ["wr rr*20", 5, "the score differs on 1 of 21 different requests, and it takes at least 6."],
  ["rw wr*12", 20, "but most different requests moved the other way."],
  [
    "rL*2 rr",
    0,
    "With this version, 2 of 3 cases got no reply for a reason that a retry will not cure",
  ],
  ["LL*30", 0, "There is nothing to compare"],
  ["ru*3 uu Du", 0, "Unreadable replies rose from 1 to 4."],
])("the report of %s with %d copies says why", async (script, copies, words) => {
  const report = await comparison(script, copies);
  for (const format of ["text", "markdown"] as const)
    expect(renderReport(report, format).slice(0, 700)).toContain(words);
});

describe("a simulation with failures and repeated cases", () => {
  /**
   * Each version has one reply to each request, as with a cache. Outages hit the new version on the
   * cases that it would get wrong, which is what makes a failure look like a win.
   */
  async function verdicts(trials: number, rates: { old: number; now: number; outage: number }) {
    const found: unknown[] = [];
    for (let seed = 1; seed <= trials; seed++) {
      const random = randomFrom(seed);
      const distinct = casesOf(40);
      const replies = (rate: number, outage: number) =>
        distinct.map(() => {
          if (random() < rate) return REPLIES.r;
          if (random() < outage) return REPLIES.D;
          return random() < 0.2 ? REPLIES.L : REPLIES.w;
        });
      const [old, now] = [replies(rates.old, 0.05), replies(rates.now, rates.outage)];
      const copies = Array.from({ length: 16 }, (_, n) => ({
        ...distinct[n % 2]!,
        id: `copy-${n}`,
      }));
      const report = await evaluate(
        versionOf((n) => now[n]),
        [...distinct, ...copies],
        { against: versionOf((n) => old[n]) },
      );
      found.push(report.against?.verdict);
    }
    return (verdict: string) => found.filter((one) => one === verdict).length / trials;
  }

  test.each([0.05, 0.7])(
    "gives at most 5 in 100 false verdicts, at an outage rate of %d",
    async (outage) => {
      const share = await verdicts(100, { old: 0.5, now: 0.5, outage });
      expect(share("better") + share("worse")).toBeLessThanOrEqual(0.05);
    },
    60_000,
  );

  test.each([
    ["better", 0.4, 0.9],
    ["worse", 0.9, 0.4],
  ])(
    "still finds a version that is %s",
    async (verdict, old, now) => {
      expect((await verdicts(25, { old, now, outage: 0.05 }))(verdict)).toBeGreaterThanOrEqual(0.8);
    },
    60_000,
  );
});

describe("a stored report from before these keys were added", () => {
  const stored = JSON.parse(
    readFileSync(new URL("./samples/report-v1.json", import.meta.url), "utf8"),
  );

  test("has no key that today's lacks, and the same values", async () => {
    const { time: _, request, hash, against, ...rest } = stored;
    const today = await comparison("wr*7 rr ru");
    const stable = ({ id, outcome, score, expected, got, fields }: any) => ({
      id,
      outcome,
      score,
      expected,
      got,
      fields,
    });
    const keysOf = (report: any) =>
      [report, report.against, ...report.rows].map((part) => Object.keys(part));
    expect(keysOf(today)).toEqual(keysOf(stored).map((keys) => expect.arrayContaining(keys)));
    expect(today).toMatchObject({ ...rest, rows: rest.rows.map(stable) });
    const { verdict, p, difference, compared, better, worse, score, passInterval, interval } =
      against;
    expect(today.against).toMatchObject({
      verdict,
      p,
      difference,
      compared,
      better,
      worse,
      score,
      passInterval,
    });
    expect(today.against?.interval).toEqual(interval.map((end: number) => expect.closeTo(end, 12)));
  });

  test.each(["text", "markdown", "html"] as const)("is shown as %s", (format) => {
    expect(renderReport(stored, format)).toContain("Of 9 cases, 7 got better and 1 worse.");
  });
});
