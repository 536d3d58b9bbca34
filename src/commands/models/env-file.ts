// Reads the `.env` beside a project's config, for the commands that call a model.
import { join } from "node:path";
import { parseEnv } from "node:util";
import { DEFAULT_LIMITS } from "../../core/limits.js";
import { localDisk } from "../../loader/disk/local-disk.js";
import { readSource } from "../../loader/disk/read.js";
import type { ProjectConfig } from "../../project/config/config.js";

export const envFileOf = ({ folder }: ProjectConfig): string => join(folder, ".env");

/** Sets each variable of `.env` that the environment does not have yet. Returns all their names. */
export function loadEnvFile(config: ProjectConfig | undefined): string[] {
  if (!config) return [];
  const path = envFileOf(config);
  // A folder of this name is usually a Python environment.
  if (localDisk.kindOf(path) !== "file") return [];
  // `process.loadEnvFile()` has the same parser, but takes a BOM for a part of the first name.
  const { text } = readSource(path, { disk: localDisk, limits: DEFAULT_LIMITS });
  const variables = parseEnv(text);
  for (const [name, value] of Object.entries(variables)) process.env[name] ??= value;
  return Object.keys(variables);
}
