// The built command, on large inputs.
import { match } from "node:assert";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { median, node, report } from "./measure.mjs";

const COMMAND = resolve("dist/cli.js");

function inCopyOfExamples(work) {
  const cwd = mkdtempSync(join(tmpdir(), "slotwise-"));
  try {
    cpSync("prompts/shared", join(cwd, "shared"), { recursive: true });
    work(cwd, readFileSync("prompts/triage.yaml", "utf8"));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export function review() {
  inCopyOfExamples((cwd, triage) => {
    for (let n = 1; n < 1000; n++)
      writeFileSync(join(cwd, `p${n}.yaml`), triage.replace("Classify", `Classify (${n})`));
    for (const args of ["init -q", "add -A", "-c user.name=bench -c user.email=bench@example.com commit -qm Start"])
      execFileSync("git", args.split(" "), { cwd });
    const time = (name, verb, expected) => {
      const runs = Array.from({ length: 3 }, () => node([COMMAND, verb], { cwd }));
      match(runs[0].stdout + runs[0].stderr, expected);
      report(`seconds for 1,000 files: ${name}`, median(runs.map(({ milliseconds }) => milliseconds)) / 1000, 3);
    };
    time("check", "check", /1000 files: no problems/);
    writeFileSync(join(cwd, "p1.yaml"), triage);
    time("diff, one changed", "diff", /1 of 1000/);
    writeFileSync(join(cwd, "shared/tone.md"), "Be kind.");
    time("diff, all changed by an include", "diff", /1000 of 1000/);
  });
}

export function batch() {
  inCopyOfExamples((cwd, triage) => {
    writeFileSync(join(cwd, "p.yaml"), triage);
    const printHeap =
      "data:text/javascript,process.on('exit', () => { gc(); console.log(String(process.memoryUsage().heapUsed)) })";
    const [few, many] = [10_000, 100_000].map((rows) => {
      writeFileSync(join(cwd, "rows.jsonl"), '{"input": "Nobody can log in."}\n'.repeat(rows));
      const line = `run p.yaml --sample outage --replay --inputs rows.jsonl --out ${rows}.jsonl`;
      return node(["--expose-gc", "--max-old-space-size=48", "--import", printHeap, COMMAND, ...line.split(" ")], {
        cwd,
      });
    });
    report(
      "heap after 100,000 rows, to that after 10,000",
      Number(many.stdout) / Number(few.stdout),
      1.2,
      `in a 48 MB heap, ${(many.milliseconds / 1000).toFixed(0)} s`,
    );
  });
}
