// `slotwise eval` on a repository of 200 prompts, beside `diff` and the evals of the 2 that changed.
import { equal, match } from "node:assert";
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { instantModel } from "./eval.mjs";
import { median, reportRatio } from "./measure.mjs";

const COMMAND = resolve("dist/cli.js");
const ROUNDS = 5;
const PROMPTS = 200;
const CASES = 100;
const CHANGED = [7, 99];

/** Each prompt has its own file of cases. */
function writeRepository(cwd, baseURL) {
  const route = readFileSync("prompts/route.yaml", "utf8")
    .split(".samples:")[0]
    .replace(/^\.cases:.*/m, "");
  const writePrompt = (n, words) =>
    writeFileSync(
      join(cwd, `prompts/${n}.yaml`),
      `${route.replace("Choose the team", `${words} (${n})`)}\n.cases: ${n}.jsonl\n`,
    );
  mkdirSync(join(cwd, "prompts"));
  const config = {
    prompts: ["prompts"],
    defaultModel: "instant",
    models: { instant: { baseURL, model: "instant" } },
  };
  writeFileSync(join(cwd, "slotwise.yaml"), JSON.stringify(config));
  for (let n = 0; n < PROMPTS; n++) {
    writePrompt(n, "Choose the team");
    const cases = Array.from({ length: CASES }, (_, index) =>
      JSON.stringify({
        input: `Ticket ${n}-${index}: since this morning nobody in our office can log in.`,
        expect: { team: "access", blocked: true },
      }),
    );
    writeFileSync(join(cwd, `prompts/${n}.jsonl`), cases.join("\n"));
  }
  for (const args of [
    "init -q",
    "add -A",
    "-c user.name=bench -c user.email=bench@example.com commit -qm Start",
  ])
    execFileSync("git", args.split(" "), { cwd });
  for (const n of CHANGED) writePrompt(n, "Pick a team");
}

async function measureRound(cwd) {
  async function timed(line) {
    const start = performance.now();
    const { stdout } = await promisify(execFile)(process.execPath, [COMMAND, ...line.split(" ")], {
      cwd,
    });
    return { stdout, milliseconds: performance.now() - start };
  }
  const whole = await timed("eval --against HEAD --no-cache");
  match(whole.stdout, new RegExp(`Requests: ${2 * CASES * CHANGED.length} sent`));
  const diff = await timed("diff HEAD --format json");
  equal(JSON.parse(diff.stdout).changes.length, CHANGED.length);
  let parts = diff.milliseconds;
  for (const n of CHANGED)
    parts += (await timed(`eval prompts/${n}.yaml --against HEAD --no-cache`)).milliseconds;
  return { whole: whole.milliseconds, parts };
}

export async function suite() {
  const cwd = mkdtempSync(join(tmpdir(), "slotwise-"));
  const server = await instantModel();
  try {
    writeRepository(cwd, `http://127.0.0.1:${server.address().port}/v1`);
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) rounds.push(await measureRound(cwd));
    const figures = {
      ours: median(rounds.map(({ whole }) => whole)),
      theirs: median(rounds.map(({ parts }) => parts)),
      ratio: median(rounds.map(({ whole, parts }) => whole / parts)),
    };
    reportRatio("eval of 200 prompts, 2 changed, to diff and 2 evals", figures, 2);
  } finally {
    server.close();
    rmSync(cwd, { recursive: true });
  }
}
