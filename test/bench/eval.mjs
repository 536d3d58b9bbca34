// `slotwise eval` beside a plain batch, on a model that answers at once, and its page in Chromium.
import { equal } from "node:assert";
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { duration, median, report, reportRatio } from "./measure.mjs";

const COMMAND = resolve("dist/cli.js");
const ROUNDS = 5;
const TEAMS = ["billing", "access", "engineering", "sales"];

export async function instantModel() {
  const choice = {
    index: 0,
    delta: { content: '{"team": "access", "blocked": true}' },
    finish_reason: "stop",
  };
  const chunk = JSON.stringify({
    choices: [choice],
    usage: { prompt_tokens: 120, completion_tokens: 12 },
  });
  const server = createServer((request, response) => {
    request.resume().on("end", () => {
      response
        .writeHead(200, { "content-type": "text/event-stream" })
        .end(`data: ${chunk}\n\ndata: [DONE]\n\n`);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** Each input is different, so that the cache cannot answer one case with another's reply. */
function writeProject(cwd) {
  const prompt = readFileSync("prompts/route.yaml", "utf8")
    .split(".samples:")[0]
    .replace(/^\.cases:.*/m, "");
  writeFileSync(join(cwd, "p.yaml"), prompt);
  writeFileSync(join(cwd, "other.yaml"), prompt.replace("Choose the team", "Pick a team"));
  const inputOf = (n) =>
    `Ticket ${n}: since this morning nobody in our office can log in, and the reset email is late.`;
  const write = (name, length, rowOf) =>
    writeFileSync(
      join(cwd, name),
      Array.from({ length }, (_, n) => JSON.stringify(rowOf(n))).join("\n"),
    );
  write("rows.jsonl", 1000, (n) => ({ input: inputOf(n) }));
  for (const length of [1000, 10_000])
    write(`${length}.jsonl`, length, (n) => ({
      input: inputOf(n),
      expect: { team: TEAMS[n % 4], blocked: true },
    }));
}

/** From asking for the file until its filters work and the next frame is drawn. */
async function secondsToOpen(file) {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  const times = [];
  try {
    for (let round = 0; round < ROUNDS; round++) {
      const page = await browser.newPage();
      await page.goto(pathToFileURL(file).href);
      times.push(
        await page.evaluate(
          "new Promise((done) => requestAnimationFrame(() => done(performance.now())))",
        ),
      );
      equal(await page.textContent("#status"), "10,000 of 10,000, the first 50 shown");
      await page.close();
    }
  } finally {
    await browser.close();
  }
  return median(times) / 1000;
}

async function measure(cwd, model) {
  async function timed(line) {
    const start = performance.now();
    const args = [COMMAND, ...`${line} ${model}`.split(" ")];
    const { stdout } = await promisify(execFile)(process.execPath, args, {
      cwd,
      maxBuffer: 2 ** 30,
    });
    return { stdout, milliseconds: performance.now() - start };
  }
  async function evalTime(cases, cache, callsMade) {
    const { stdout, milliseconds } = await timed(
      `eval p.yaml --cases ${cases}.jsonl --cache ${cache} --format json`,
    );
    equal(JSON.parse(stdout).calls.made, callsMade);
    return milliseconds;
  }

  const rounds = [];
  for (let round = 0; round < ROUNDS; round++)
    rounds.push({
      batch: (await timed(`run p.yaml --inputs rows.jsonl --out results-${round}.jsonl`))
        .milliseconds,
      fresh: await evalTime(1000, `cache-${round}`, 1000),
      cached: await evalTime(1000, `cache-${round}`, 0),
    });
  const medianOf = (name) => median(rounds.map((round) => round[name]));
  const ratioOf = (ours, theirs) => ({
    ours: medianOf(ours),
    theirs: medianOf(theirs),
    ratio: median(rounds.map((round) => round[ours] / round[theirs])),
  });
  reportRatio("eval of 1,000 cases, to run --inputs", ratioOf("fresh", "batch"), 1.5);
  reportRatio("the same from the cache, to the first eval", ratioOf("cached", "fresh"), 0.5);
  const tenfold = await evalTime(10_000, "cache", 10_000);
  report("eval of 10,000 cases, to 1,000", tenfold / medianOf("fresh"), 12, duration(tenfold));

  await timed(
    "eval p.yaml --cases 10000.jsonl --cache cache --against other.yaml --format html --out page.html",
  );
  const page = join(cwd, "page.html");
  const size = `${(statSync(page).size / 1e6).toFixed(1)} MB`;
  report("seconds to open a comparison of 10,000 cases", await secondsToOpen(page), 2, size);
}

export async function evaluation() {
  const cwd = mkdtempSync(join(tmpdir(), "slotwise-"));
  const server = await instantModel();
  try {
    writeProject(cwd);
    await measure(cwd, `--base-url http://127.0.0.1:${server.address().port}/v1 --model instant`);
  } finally {
    server.close();
    rmSync(cwd, { recursive: true });
  }
}
