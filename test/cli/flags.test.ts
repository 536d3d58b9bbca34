// The library names options, and only the command line names flags.
import { readdirSync, readFileSync } from "node:fs";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { withFlags } from "../../src/cli/shared/flags.js";

test.each([
  ["Raise `maxCalls`.", "Raise --max-calls."],
  ["Use `promptKeyPath: a.b` to choose one.", "Use --key a.b to choose one."],
  [
    "Give `out` another file, or add `allowMixed`.",
    "Give --out another file, or add --allow-mixed.",
  ],
  ['"the `root` cause" is outside `root`.', '"the `root` cause" is outside --root.'],
  ["`constructor` and `other: x` are no options.", "`constructor` and `other: x` are no options."],
])("%s", (message, shown) => {
  expect(withFlags(message)).toBe(shown);
});

const sources = readdirSync("src", { recursive: true })
  .map((path) => `src/${String(path).replaceAll("\\", "/")}`)
  .filter((path) => path.endsWith(".ts") && !path.includes("/node_modules/"));

/** Flags that are not part of any message. */
const ALLOWED = [
  // Stored data: `untested[].flag` of an eval report, and the hash by which a batch resumes.
  "src/commands/eval/verdict/untested.ts: --max-tokens",
  "src/commands/eval/verdict/untested.ts: --model-file",
  "src/commands/eval/verdict/untested.ts: --model",
  "src/commands/eval/verdict/untested.ts: --base-url",
  "src/commands/eval/verdict/untested.ts: --native",
  "src/commands/eval/verdict/untested.ts: --temperature",
  "src/commands/models/prepare-run.ts: --replay",
  // A comment in the starter prompt that `slotwise init` writes.
  "src/commands/init.ts: --set",
];

const read = (path) => readFileSync(path, "utf8");
const withoutComments = (code) =>
  transformSync(code, { loader: "ts", minifyWhitespace: true }).code;

test("no string outside src/cli names a flag", () => {
  const cli = sources.filter((path) => path.startsWith("src/cli/"));
  const declared = cli.flatMap((path) => read(path).match(/(?<=")--[a-z][a-z-]+/g) ?? []);
  expect(declared).toContain("--max-calls");
  // Git has flags of its own, and a page's style has variables such as `var(--line)`.
  const library = sources.filter((path) => !/^src\/(?:cli|project\/git)\//.test(path));
  const flag = new RegExp(`(?<!var\\()(?:${declared.join("|")})(?![\\w:-])`, "g");
  const named = library
    .filter((path) => read(path).match(flag))
    .flatMap((path) =>
      (withoutComments(read(path)).match(flag) ?? []).map((name) => `${path}: ${name}`),
    );
  expect(named.filter((use) => !ALLOWED.includes(use))).toEqual([]);
});
