import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { slotwise } from "../../support/command.js";
import { scratch } from "../../support/helpers.js";
import { complete, serve } from "../../support/server.js";
import { jsonLines, numbered, numberIn } from "../eval/support.js";

export const LABELS = ["red", "green", "blue"];
export const labelOf = (n: number) => LABELS[n % 3];
export const OUTPUT = 'output:\n  hue: { $type: "Literal[red, green, blue]", $ensure: true }\n';
export const PROMPT = `instruct: Sort it.\n${OUTPUT}`;
export const CASES = numbered(60, (n) => ({ hue: labelOf(n) }));
const FILES = { "p.yaml": PROMPT, "c.jsonl": jsonLines(CASES) };

export const shownIn = (body: any): string =>
  JSON.stringify(body.messages.filter(({ role }: any) => role === "assistant"));

/** It knows a label once an earlier turn has shown it. */
export const learner = (body: any) => {
  const label = labelOf(numberIn(body))!;
  return { hue: shownIn(body).includes(label) ? label : "red" };
};

export async function tuning(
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
