// How long the language server takes to answer a keystroke, among 1,000 prompts.
import { deepStrictEqual, match } from "node:assert";
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { startEditor } from "../support/editor.mjs";
import { duration, median, node, report, reportRatio } from "./measure.mjs";

const PROMPTS = 1000;
const KEYSTROKES = 21;
const PARENT = "shared/support.yaml";

/** Each keystroke makes another mistake, so the answer cannot be an earlier one. */
async function timeKeystrokes(editor, file, text) {
  const times = [];
  for (let n = 0; n < KEYSTROKES; n++) {
    const start = performance.now();
    await editor.type(file, `${text}.typo${n}: x\n`);
    while (!editor.diagnostics[file]?.some(({ message }) => message.includes(`.typo${n}`)))
      await editor.nextDiagnostics(file);
    times.push(performance.now() - start);
    await setTimeout(50);
  }
  return median(times);
}

export async function keystroke() {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "slotwise-")));
  const triage = readFileSync("prompts/triage.yaml", "utf8");
  cpSync("prompts/shared", join(cwd, "shared"), { recursive: true });
  writeFileSync(join(cwd, "slotwise.yaml"), "prompts: ['*.yaml', shared]");
  for (let n = 1; n < PROMPTS; n++)
    writeFileSync(join(cwd, `p${n}.yaml`), triage.replace("Classify", `Classify (${n})`));
  const checks = Array.from({ length: 3 }, () => node([resolve("dist/cli.js"), "check"], { cwd }));
  match(checks[0].stderr, /1000 files: no problems/);
  const theirs = median(checks.map(({ milliseconds }) => milliseconds));

  // With a warning in each prompt, the diagnostics show when the server has read them all.
  for (let n = 1; n < PROMPTS; n++)
    writeFileSync(join(cwd, `p${n}.yaml`), "instuct: x\n", { flag: "a" });
  const start = performance.now();
  const editor = await startEditor(cwd);
  try {
    while (Object.keys(editor.diagnostics).length < PROMPTS - 1) await setTimeout(10);
    const ready = performance.now() - start;
    report(
      "the language server's first pass, to a full check",
      ready / theirs,
      undefined,
      duration(ready),
    );
    for (const [name, file] of [
      ["a keystroke among 1,000 prompts, to a full check", "p1.yaml"],
      ["a keystroke in the parent of them all, to a full check", PARENT],
    ]) {
      const ours = await timeKeystrokes(editor, file, readFileSync(join(cwd, file), "utf8"));
      reportRatio(name, { ours, theirs, ratio: ours / theirs }, 0.05);
    }
    deepStrictEqual(editor.logged, []);
  } finally {
    editor.stop();
    rmSync(cwd, { recursive: true });
  }
}
