import { join } from "node:path";
import picocolors from "picocolors";
import { expect, test } from "vitest";
import { renderTuneReport } from "../../../src/commands/report/tune.js";
import { tuneProject } from "../../../src/commands/tune/tune-project.js";
import { openProject } from "../../../src/project/project.js";
import { scratch } from "../../support/helpers.js";
import { complete, serve } from "../../support/server.js";
import { jsonLines } from "../eval/support.js";
import { CASES, learner, PROMPT, shownIn } from "./support.js";

/** Tunes on cases of which one is too long for any prompt with examples. */
async function tuneWithLongCase(long: number) {
  const cases = CASES.map((one, n) =>
    n === long ? { ...one, input: `${one.input} lengthy` } : one,
  );
  const root = scratch({ "p.yaml": PROMPT, "c.jsonl": jsonLines(cases) });
  const { baseURL } = await serve((response, { body }) =>
    body.messages.at(-1).content.includes("lengthy") && shownIn(body) !== "[]"
      ? response.writeHead(400).end()
      : complete(response, JSON.stringify(learner(body))),
  );
  return tuneProject(await openProject({ root }), join(root, "p.yaml"), {
    cases: join(root, "c.jsonl"),
    baseUrl: baseURL,
    model: "m",
    cache: false,
    concurrency: 4,
    seed: 1,
    maxCalls: 200,
    write: true,
  });
}

test("no format calls a winner better if it was refused for a regression", async () => {
  const result = await tuneWithLongCase(0);
  expect(result.report).toMatchObject({
    test: { verdict: "better" },
    verdict: "refused",
    regressions: ["c0"],
    written: false,
  });
  for (const format of ["text", "markdown", "html"] as const) {
    const text = renderTuneReport(result, format, picocolors.createColors(false));
    expect(text).toContain("The best candidate is not used");
    expect(text).not.toContain("is better than");
  }
});
