// Builds dist: the compiled prompt schema, one bundle per entry point, and the declarations.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Ajv } from "ajv";
import standaloneCode from "ajv/dist/standalone/index.js";
import { build } from "esbuild";

const ENTRY_POINTS = {
  index: "src/index.ts",
  openai: "src/adapters/openai/index.ts",
  anthropic: "src/adapters/anthropic.ts",
  "ai-sdk": "src/adapters/ai-sdk/index.ts",
  nunjucks: "src/adapters/nunjucks/index.ts",
  mcp: "src/adapters/mcp.ts",
  redis: "src/adapters/redis.ts",
  testing: "src/adapters/testing.ts",
  otel: "src/adapters/otel.ts",
  eval: "src/eval/index.ts",
  runtime: "src/runtime.ts",
  cli: "src/cli/main.ts",
  "disk-node": "src/io/disk-node.ts",
  "disk-browser": "src/io/disk-browser.ts",
};

const readJson = (path, reviver) => JSON.parse(readFileSync(path, "utf8"), reviver);

function compilePromptSchema() {
  const withoutProse = (key, value) => (key === "description" && typeof value === "string" ? undefined : value);
  const schema = readJson("schemas/prompt.schema.json", withoutProse);
  // The loader's own reader checks shapes, and gives better messages.
  schema.definitions.shape = true;
  const ajv = new Ajv({
    code: { source: true, esm: true },
    allErrors: true,
    verbose: true,
    inlineRefs: false,
    ownProperties: true,
    strict: false,
  });
  writeFileSync("src/files/prompt-schema.js", standaloneCode(ajv, ajv.compile(schema)));
}

const { dependencies, peerDependencies } = readJson("package.json");
const external = [...Object.keys({ ...dependencies, ...peerDependencies }), "#disk"];
const common = { outdir: "dist", target: "node20", logLevel: "warning" };

// lazy-packages.cts stays a CommonJS file of its own, so that its `require` calls stay lazy.
const keepLazy = {
  name: "keep-lazy",
  setup: ({ onResolve }) =>
    onResolve({ filter: /lazy-packages\.cjs$/ }, () => ({ path: "./lazy-packages.cjs", external: true })),
};

rmSync("dist", { recursive: true, force: true });
compilePromptSchema();
await build({
  ...common,
  entryPoints: ["src/core/lazy-packages.cts"],
  format: "cjs",
  platform: "node",
  outExtension: { ".js": ".cjs" },
});
// A hundred small modules would take longer to import than everything else together.
await build({
  ...common,
  entryPoints: Object.fromEntries(Object.entries(ENTRY_POINTS).filter(([, source]) => existsSync(source))),
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  tsconfigRaw: {},
  external,
  plugins: [keepLazy],
});
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });
