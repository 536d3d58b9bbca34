// The built command, on large inputs.
import { match } from "node:assert";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { median, node, report, reportRatio } from "./measure.mjs";

const COMMAND = resolve("dist/cli.js");
const ROUNDS = 5;
/** The least that any review of the folder must do. */
const READ_AND_PARSE = `
  const { readdirSync, readFileSync } = require("node:fs");
  const { parse } = require(${JSON.stringify(createRequire(import.meta.url).resolve("yaml"))});
  const files = [...readdirSync("."), "shared/support.yaml"].filter((name) => name.endsWith(".yaml"));
  console.log(String(files.map((name) => parse(readFileSync(name, "utf8"))).length));
`;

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
    for (const args of [
      "init -q",
      "add -A",
      "-c user.name=bench -c user.email=bench@example.com commit -qm Start",
    ])
      execFileSync("git", args.split(" "), { cwd });
    const time = (name, verb, expected) => {
      const rounds = Array.from({ length: ROUNDS }, () => [
        node([COMMAND, verb], { cwd }),
        node(["--eval", READ_AND_PARSE], { cwd }),
      ]);
      const [ours, theirs] = rounds[0];
      match(ours.stdout + ours.stderr, expected);
      match(theirs.stdout, /^1000$/m);
      const times = rounds.map((round) => round.map(({ milliseconds }) => milliseconds));
      const figures = {
        ours: median(times.map(([a]) => a)),
        theirs: median(times.map(([, b]) => b)),
        ratio: median(times.map(([a, b]) => a / b)),
      };
      reportRatio(`1,000 files, to parsing them: ${name}`, figures);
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
      return node(
        [
          "--expose-gc",
          "--max-old-space-size=48",
          "--import",
          printHeap,
          COMMAND,
          ...line.split(" "),
        ],
        {
          cwd,
        },
      );
    });
    report(
      "heap after 100,000 rows, to that after 10,000",
      Number(many.stdout) / Number(few.stdout),
      1.2,
      `in a 48 MB heap, ${(many.milliseconds / 1000).toFixed(0)} s`,
    );
  });
}
