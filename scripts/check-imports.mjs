// Holds `src` to its layers, and refuses cycles. Imports of types count, which the linter's rule leaves out.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

/** A folder may import the folders of the rows above it, and no other. */
const LAYERS = [
  ["core"],
  ["value"],
  ["output", "media"],
  ["prompts", "tools"],
  ["memory"],
  ["slots"],
  ["loader"],
  ["render"],
  ["run"],
  ["agent"],
  ["adapters"],
  ["project"],
  ["commands"],
  ["editor"],
  ["cli"],
];
/** The rest must also run in a browser. */
const MAY_USE_NODE = ["loader/disk", "project", "commands", "editor", "cli"];

/** The top folder, or `undefined` for an entry point. */
const folderOf = (file) => (file.includes("/") ? file.split("/")[0] : undefined);

const layerOf = (folder) => LAYERS.findIndex((row) => row.includes(folder));

function specifiersIn(file) {
  const statements = /^(?:import|export)\b[^;"]*?(?:from )?"([^"]+)";|\bimport\("([^"]+)"\)/gm;
  return [...readFileSync(`src/${file}`, "utf8").matchAll(statements)].map(
    (match) => match[1] ?? match[2],
  );
}

function sourceOf(file, specifier) {
  const path = posix.join(posix.dirname(file), specifier).replace(/js$/, "ts");
  return existsSync(`src/${path}x`) ? `${path}x` : path;
}

function* layerProblems(file, specifiers) {
  const folder = folderOf(file);
  // The entry points, directly in `src`, gather from every layer.
  if (folder === undefined) return;
  if (layerOf(folder) < 0)
    yield `src/${file}: add "${folder}" to the table in scripts/check-imports.mjs.`;
  for (const specifier of specifiers) {
    if (
      specifier.startsWith("node:") &&
      !MAY_USE_NODE.some((allowed) => file.startsWith(`${allowed}/`))
    )
      yield `src/${file} imports ${specifier}, but only ${MAY_USE_NODE.join(", ")} may use Node's modules.`;
    if (!specifier.startsWith(".")) continue;
    const target = folderOf(sourceOf(file, specifier));
    if (target !== folder && (target === undefined || layerOf(target) >= layerOf(folder)))
      yield `src/${file} imports ${specifier}, which is not in a layer above ${folder}.`;
  }
}

function* cycles(imports) {
  const visited = new Set();
  function* visit(file, trail) {
    if (trail.includes(file))
      yield `A cycle: ${[...trail.slice(trail.indexOf(file)), file].join(" → ")}`;
    if (visited.has(file)) return;
    visited.add(file);
    for (const specifier of imports.get(file) ?? [])
      if (specifier.startsWith(".")) yield* visit(sourceOf(file, specifier), [...trail, file]);
  }
  for (const file of imports.keys()) yield* visit(file, []);
}

const files = readdirSync("src", { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  // The VS Code extension installs packages of its own.
  .filter((path) => /\.(?:c?ts|tsx)$/.test(path) && !path.includes("/node_modules/"));
const imports = new Map(files.map((file) => [file, specifiersIn(file)]));
const problems = [
  ...files.flatMap((file) => [...layerProblems(file, imports.get(file))]),
  ...cycles(imports),
];
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
