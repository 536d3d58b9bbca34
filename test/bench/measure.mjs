import { spawnSync } from "node:child_process";
import { Bench } from "tinybench";

const ROUNDS = 7;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Milliseconds for one call. Calls are timed in batches, since the clock costs as much as the quickest of them. */
async function timeOf(work, batch) {
  const isAsync = work() instanceof Promise;
  const repeated = isAsync
    ? async () => {
        for (let call = 0; call < batch; call++) await work();
      }
    : () => {
        for (let call = 0; call < batch; call++) work();
      };
  const [task] = await new Bench({ time: 100, iterations: 3, warmup: false, throws: true })
    .add("work", repeated, { async: isAsync })
    .run();
  return task.result.latency.p50 / batch;
}

/** Times the two in turn, round after round, so that a busy moment slows both. The first round only warms up. */
export async function compare(ours, theirs, batch = 1) {
  const rounds = [];
  for (let round = 0; round <= ROUNDS; round++)
    rounds.push([await timeOf(ours, batch), await timeOf(theirs, batch)]);
  const counted = rounds.slice(1);
  return {
    ours: median(counted.map(([a]) => a)),
    theirs: median(counted.map(([, b]) => b)),
    ratio: median(counted.map(([a, b]) => a / b)),
  };
}

/** Runs Node in a process of its own, and gives what it prints and how long it took. */
export function node(args, options = {}) {
  const start = performance.now();
  const { stdout, stderr, status } = spawnSync(process.execPath, args, {
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    ...options,
  });
  if (status !== 0) throw new Error(`node ${args.join(" ")} failed:\n${stderr}`);
  return { stdout, stderr, milliseconds: performance.now() - start };
}

export const duration = (milliseconds) =>
  milliseconds < 1
    ? `${(milliseconds * 1000).toPrecision(3)} µs`
    : `${Number(milliseconds.toPrecision(3))} ms`;

/** Prints one figure. A figure without a target is only published. */
export function report(name, figure, target, detail = "") {
  const verdict = figure > (target ?? Infinity) ? "OVER" : "ok  ";
  const limit = target === undefined ? "" : ` (at most ${target})`;
  console.log(`${verdict} ${name.padEnd(58)} ${figure.toFixed(2).padStart(7)}${limit}  ${detail}`);
}

export const reportRatio = (name, { ours, theirs, ratio }, target) =>
  report(name, ratio, target, `${duration(ours)} against ${duration(theirs)}`);
