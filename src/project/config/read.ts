// Finds a project's `slotwise.yaml`, checks it, and resolves its paths.
import { dirname, join } from "node:path";
import uniqBy from "lodash-es/uniqBy.js";
import { type ErrorHandler, fail, type PromptError, tryOrReport } from "../../core/errors.js";
import { DEFAULT_LIMITS } from "../../core/limits.js";
import { locate } from "../../core/source.js";
import { reportSchemaErrors, stepsTo } from "../../loader/check-schema.js";
import type { Disk } from "../../loader/disk/disk.js";
import { readSource } from "../../loader/disk/read.js";
import { LoadLimits } from "../../loader/load-limits.js";
import { parseYaml } from "../../loader/parse-yaml.js";
import { child, itemsOf, stringOf, toJson, type Value } from "../../value/value.js";
import {
  CONFIG_FILE,
  configuredModel,
  type ModelConfig,
  type PathPattern,
  type ProjectConfig,
} from "./config.js";
import { ConfigError } from "./config-error.js";
import { relativePath, withProjectNames } from "./paths.js";
import { readModel, refuseKeyInFile } from "./read-model.js";
import { CONFIG_SCHEMA } from "./schema.js";

/** Reads the config in `folder`, or the nearest one above it in the same repository. */
export async function findConfig(folder: string, disk: Disk): Promise<ProjectConfig | undefined> {
  const file = findConfigFile(folder, disk);
  if (file === undefined) return undefined;
  const mistakes: PromptError[] = [];
  const report: ErrorHandler = (mistake) => void mistakes.push(mistake);
  const named = withProjectNames(disk, { folder: dirname(file) });
  const root = tryOrReport(report, () => parseConfig(file, named));
  const config = root && (await readConfig(root, file, named, report));
  throwMistakes(mistakes);
  return config;
}

const byLine = (a: PromptError, b: PromptError): number => (a.at?.line ?? 0) - (b.at?.line ?? 0);

function throwMistakes(mistakes: readonly PromptError[]): void {
  // Two checks may refuse the same value.
  const distinct = uniqBy(mistakes, ({ at }) => `${at?.line}:${at?.column}`);
  // A line of the config may hold a key, so an error has the line's number but not its text.
  const [first, ...others] = distinct
    .toSorted(byLine)
    .map((mistake) => (mistake.at ? mistake.withLocation(mistake.at) : mistake));
  if (first) throw new ConfigError(first, others);
}

export function findConfigFile(folder: string, disk: Disk): string | undefined {
  const file = join(folder, CONFIG_FILE);
  if (disk.kindOf(file)) return file;
  const isTop = dirname(folder) === folder || disk.kindOf(join(folder, ".git")) !== undefined;
  return isTop ? undefined : findConfigFile(dirname(folder), disk);
}

function parseConfig(file: string, disk: Disk): Value {
  const source = readSource(file, { disk, limits: DEFAULT_LIMITS });
  return parseYaml(source, new LoadLimits(DEFAULT_LIMITS));
}

/** The result is complete only if nothing was reported. */
async function readConfig(
  root: Value,
  file: string,
  disk: Disk,
  report: ErrorHandler,
): Promise<ProjectConfig> {
  const modelsNode = child(root, "models");
  const entries = new Map(modelsNode?.kind === "dict" ? modelsNode.entries : []);
  for (const { value } of entries.values()) tryOrReport(report, () => refuseKeyInFile(value));
  const refusedModels = await checkAgainstSchema(root, report);

  const folder = dirname(file);
  const models = new Map<string, ModelConfig>();
  for (const [name, entry] of entries) {
    if (refusedModels.has(name)) continue;
    tryOrReport(report, () => models.set(name, readModel(name, entry, folder)));
  }

  function pathAt(key: string): string | undefined {
    const path = stringOf(child(root, key));
    return path === undefined ? undefined : disk.resolve(path, folder);
  }
  function modelNameAt(key: string): string | undefined {
    const node = child(root, key);
    const name = stringOf(node);
    if (name !== undefined)
      tryOrReport(report, () => configuredModel({ models: entries }, name, node?.origin));
    return name;
  }
  const patternsAt = (key: string): PathPattern[] =>
    itemsOf(child(root, key)).flatMap(
      (node) => tryOrReport(report, () => readPattern(node, folder, disk)) ?? [],
    );

  const templates = pathAt("templates");
  tryOrReport(report, () => checkBuildPath(child(root, "build")));
  tryOrReport(report, () => checkTemplatesFolder(templates, child(root, "templates"), disk));
  return {
    file,
    folder,
    prompts: patternsAt("prompts"),
    exclude: patternsAt("exclude"),
    templates,
    build: pathAt("build"),
    defaultModel: modelNameAt("defaultModel"),
    judge: modelNameAt("judge"),
    models,
  };
}

/** Returns the names of the models whose entries the schema refuses. */
async function checkAgainstSchema(root: Value, report: ErrorHandler): Promise<Set<string>> {
  const { Ajv } = await import("ajv");
  const ajv = new Ajv({
    meta: false,
    validateSchema: false,
    verbose: true,
    strict: false,
    allErrors: true,
  });
  const validate = ajv.compile(CONFIG_SCHEMA);
  validate(toJson(root));
  const errors = validate.errors ?? [];
  reportSchemaErrors(errors, { root, name: CONFIG_FILE, mayHoldSecrets: true }, report);
  const paths = errors.map(stepsTo).filter(([key]) => key === "models");
  return new Set(paths.flatMap(([, name]) => name ?? []));
}

function checkTemplatesFolder(path: string | undefined, node: Value | undefined, disk: Disk): void {
  if (path === undefined || disk.kindOf(path) === "folder") return;
  fail(
    "file-not-found",
    "The folder of templates was not found.",
    `Give its path from the folder of ${CONFIG_FILE}.`,
    node?.origin,
  );
}

function readPattern(node: Value, folder: string, disk: Disk): PathPattern {
  const written = stringOf(node) ?? "";
  if (written.startsWith("!"))
    fail(
      "invalid-value",
      'A path cannot start with "!".',
      'List the prompts under "prompts", and what to leave out under "exclude".',
      node.origin,
    );
  const pattern = relativePath(folder, disk.resolve(written, folder));
  return { pattern: pattern || ".", at: locate(node.origin) };
}

/** A `.d.ts` file is refused, since it could not hold the constants. */
export const isTypeScriptModule = (path: string): boolean => /(?<!\.d)\.[cm]?ts$/.test(path);

function checkBuildPath(node: Value | undefined): void {
  if (!node || isTypeScriptModule(stringOf(node) ?? "")) return;
  fail(
    "invalid-value",
    "The built module is TypeScript.",
    "Give it a name such as src/prompts.ts.",
    node.origin,
  );
}
