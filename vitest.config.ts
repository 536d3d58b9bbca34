import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path: string): string => fileURLToPath(new URL(`src/${path}`, import.meta.url));

// Tests import the package by its public names. Those of the command and the tarball run the build.
const alias = [
  { find: /^slotwise$/, replacement: source("index.ts") },
  { find: /^slotwise\/(openai|ai-sdk|nunjucks)$/, replacement: source("adapters/$1/index.ts") },
  { find: /^slotwise\/(anthropic|mcp|otel|redis|testing)$/, replacement: source("adapters/$1.ts") },
  { find: /^slotwise\/eval$/, replacement: source("commands/eval/index.ts") },
  { find: /^slotwise\/project$/, replacement: source("project/index.ts") },
  { find: /^slotwise\/runtime$/, replacement: source("runtime.ts") },
  { find: "#disk", replacement: source("loader/disk/disk-node.ts") },
];

/** Simulations that take too long to run before each commit. */
const LONG_TESTS = "test/**/*.long.test.ts";

const project = (name: string, include: string[], exclude: string[] = []) => ({
  resolve: { alias },
  oxc: { include: /\.[cm]?ts$/ },
  test: {
    name,
    include,
    exclude,
    testTimeout: name === "unit" && !process.env.FUZZ_RUNS ? 60_000 : 600_000,
    hookTimeout: 600_000,
    setupFiles: ["test/support/setup.ts"],
  },
});

export default defineConfig({
  test: {
    // Vitest would leave one core idle, which doubles the time on a machine with two.
    maxWorkers: "100%",
    projects: [
      project("unit", ["test/**/*.test.ts"], ["test/real/**", "test/package/**", LONG_TESTS]),
      project("long", [LONG_TESTS]),
      project("real", ["test/real/*.test.ts"]),
      project("package", ["test/package/*.test.ts"]),
    ],
  },
});
