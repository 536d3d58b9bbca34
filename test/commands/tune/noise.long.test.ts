import { createHash } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { throwCaseErrors } from "../../../src/commands/eval/cases/check.js";
import { tune } from "../../../src/commands/tune/tune.js";
import { localDisk } from "../../../src/loader/disk/local-disk.js";
import type { Document } from "../../../src/loader/document.js";
import { openProject } from "../../../src/project/project.js";
import { data } from "../../../src/value/value.js";
import { scratch } from "../../support/helpers.js";
import { modelOf, numbered } from "../eval/support.js";

// The search has no public function, and 200 runs of the command would take minutes.
test("on a model whose answers are noise, at most 5% of 200 runs find a gain", {
  timeout: 300_000,
}, async () => {
  const path = join(
    scratch({ "p.yaml": 'instruct: Sort it.\noutput: { kind: "Literal[a, b]" }\n' }),
    "p.yaml",
  );
  const project = await openProject({ disk: localDisk });
  const document = project.read(path);
  const cases = numbered(60, (n) => ({ kind: n % 2 ? "a" : "b" })).map((one) => ({
    ...one,
    input: data(one.input),
  }));
  let [challenged, gains] = [0, 0];
  for (let seed = 0; seed < 200; seed++) {
    const coin = (request: unknown) =>
      createHash("sha256")
        .update(JSON.stringify([seed, request]))
        .digest()[0]! % 2;
    const model = modelOf((request) => ({ kind: coin(request) ? "a" : "b" }));
    const load = (text: Document) => {
      const { settings, layers } = project.load(text, undefined).draft;
      return { layers, settings: { ...settings, model, maxRetries: 0 } };
    };
    const { report, winner, current } = await tune(
      { name: "p.yaml", document, key: undefined, disk: localDisk, draft: load(document), load },
      cases,
      { seed, maxCalls: 160, concurrency: 1, refuse: throwCaseErrors },
    );
    challenged += Number(winner !== current);
    gains += Number(report.against?.verdict === "better");
  }
  // Chance alone usually finds a winner; it is the test that must turn it down.
  expect(challenged).toBeGreaterThan(100);
  expect(gains).toBeLessThanOrEqual(10);
});
