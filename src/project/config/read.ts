// Finds a project's `slotwise.yaml`, checks it, and resolves its paths.
import { dirname, join } from "node:path";
import { fail, PromptError, throwError } from "../../core/errors.js";
import { DEFAULT_LIMITS } from "../../core/limits.js";
import { locate } from "../../core/source.js";
import { reportSchemaErrors } from "../../loader/check-schema.js";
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
import { relativePath, withProjectNames } from "./paths.js";
import { readModel, refuseKeyInFile } from "./read-model.js";
import { CONFIG_SCHEMA } from "./schema.js";

/** Reads the config in `folder`, or the nearest one above it in the same repository. */
export async function findConfig(folder: string, disk: Disk): Promise<ProjectConfig | undefined> {
  const file = findConfigFile(folder, disk);
  if (file === undefined) return undefined;
  try {
    return await readConfig(file, withProjectNames(disk, { folder: dirname(file) }));
  } catch (error) {
    // A line of the config may hold a key, so an error has the line's number but not its text.
    throw error instanceof PromptError && error.at ? error.withLocation(error.at) : error;
  }
}

export function findConfigFile(folder: string, disk: Disk): string | undefined {
  const file = join(folder, CONFIG_FILE);
  if (disk.kindOf(file)) return file;
  const isTop = dirname(folder) === folder || disk.kindOf(join(folder, ".git")) !== undefined;
  return isTop ? undefined : findConfigFile(dirname(folder), disk);
}

async function readConfig(file: string, disk: Disk): Promise<ProjectConfig> {
  const source = readSource(file, { disk, limits: DEFAULT_LIMITS });
  const root = parseYaml(source, new LoadLimits(DEFAULT_LIMITS));
  const modelsNode = child(root, "models");
  const entries = modelsNode?.kind === "dict" ? [...modelsNode.entries] : [];
  for (const [, { value }] of entries) refuseKeyInFile(value);
  await checkAgainstSchema(root);

  const folder = dirname(file);
  const models = new Map<string, ModelConfig>();
  for (const [name, entry] of entries) models.set(name, readModel(name, entry, folder));

  function pathAt(key: string): string | undefined {
    const path = stringOf(child(root, key));
    return path === undefined ? undefined : disk.resolve(path, folder);
  }
  function modelNameAt(key: string): string | undefined {
    const node = child(root, key);
    return node && configuredModel({ models }, stringOf(node) ?? "", node.origin).name;
  }
  const patternsAt = (key: string): PathPattern[] =>
    itemsOf(child(root, key)).map((node) => readPattern(node, folder, disk));

  checkBuildPath(child(root, "build"));
  const templates = pathAt("templates");
  if (templates !== undefined && disk.kindOf(templates) !== "folder")
    fail(
      "file-not-found",
      "The folder of templates was not found.",
      `Give its path from the folder of ${CONFIG_FILE}.`,
      child(root, "templates")?.origin,
    );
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

async function checkAgainstSchema(root: Value): Promise<void> {
  const { Ajv } = await import("ajv");
  const ajv = new Ajv({ meta: false, validateSchema: false, verbose: true, strict: false });
  const validate = ajv.compile(CONFIG_SCHEMA);
  if (validate(toJson(root))) return;
  const subject = { root, name: CONFIG_FILE, mayHoldSecrets: true };
  reportSchemaErrors(validate.errors ?? [], subject, throwError);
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
