// The manual's GitHub Actions workflows, checked by actionlint.
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { blocksOf, PAGES } from "../support/manual.js";

const workflows = PAGES.flatMap(blocksOf).filter(({ path }) => path?.startsWith(".github/"));

function actionlint(input: string) {
  const { status, stdout, error } = spawnSync("actionlint", ["-"], { input, encoding: "utf8" });
  if (error) throw error;
  return { status, stdout };
}

test.each(workflows)("$path passes actionlint", ({ code }) => {
  expect(actionlint(code)).toEqual({ status: 0, stdout: "" });
});

test("actionlint finds a mistake in a workflow of the manual", () => {
  expect(actionlint(workflows[0].code.replace("runs-on", "run-on")).status).toBe(1);
});
