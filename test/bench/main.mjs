// npm run bench [-- GROUP...]. Each group has a process of its own, with a 512 MB heap.
import { spawnSync } from "node:child_process";
import { cpus } from "node:os";

const GROUPS = {
  render: "peers",
  budget: "budget",
  parse: "peers",
  stream: "peers",
  startup: "peers",
  tenfold: "scale",
  heap: "scale",
  extremes: "extremes",
  review: "commands",
  batch: "commands",
  keystroke: "editor",
  evaluation: "eval",
  suite: "suite",
  slips: "slips",
  runs: "runs",
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS);
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of names) {
  if (!Object.hasOwn(GROUPS, name))
    throw new Error(`There is no group "${name}". Use one of: ${Object.keys(GROUPS).join(", ")}.`);
  const script = `await (await import("./test/bench/${GROUPS[name]}.mjs")).${name}()`;
  const { status } = spawnSync(
    process.execPath,
    ["--expose-gc", "--max-old-space-size=512", "--input-type=module", "-e", script],
    { stdio: "inherit" },
  );
  if (status !== 0) process.exitCode = 1;
}
