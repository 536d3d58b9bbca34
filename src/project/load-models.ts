// Gives an app the models of its `slotwise.yaml`.
import { fail, PromptError } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import type { Model } from "../core/model.js";
import { localDisk } from "../loader/disk/local-disk.js";
import { withFileErrors } from "../loader/disk/read.js";
import { CONFIG_FILE, type ModelConfig } from "./config/config.js";
import { findConfig } from "./config/read.js";
import { importModel, openServerModel } from "./open-model.js";

/** What `loadModels()` returns. Both are options of `createAgent()`. */
export interface ProjectModels {
  /** The config's `defaultModel`, if it has one. */
  readonly model?: Model;
  /** Every model of the config, by name. */
  readonly models: Readonly<Record<string, Model>>;
}

/**
 * The models of the `slotwise.yaml` in `root` or above it. The default is the working directory.
 * Keys come from the environment, and `.env` is not read. A model whose key is missing, or whose
 * module cannot be imported, throws that error when it is asked, so an app needs only the keys of
 * the models that it uses.
 *
 * @example
 * const agent = createAgent(await loadModels());
 */
export async function loadModels(root: string | URL = "."): Promise<ProjectModels> {
  if (typeof root !== "string" && !(root instanceof URL))
    fail("invalid-value", `${excerpt(root)} is not a folder.`, "Pass its path or its file URL.");
  const folder = withFileErrors(String(root), localDisk, () =>
    localDisk.realPath(localDisk.resolve(root)),
  );
  const config =
    (await findConfig(folder, localDisk)) ??
    fail(
      "file-not-found",
      `There is no ${CONFIG_FILE} in ${folder} or above it.`,
      "Pass the folder that has it, or write one with: slotwise init",
    );
  const entries: [string, Model][] = [];
  for (const [name, model] of config.models) entries.push([name, await openOrDefer(model)]);
  const models = Object.fromEntries(entries);
  const { defaultModel } = config;
  return defaultModel === undefined ? { models } : { model: models[defaultModel], models };
}

async function openOrDefer({ name, server, module }: ModelConfig): Promise<Model> {
  try {
    return await (server ? openServerModel(server, name) : importModel(module));
  } catch (error) {
    if (!(error instanceof PromptError)) throw error;
    return {
      id: server?.model ?? name,
      stream() {
        // A run writes its record onto the error, so each run gets a new one.
        const problem = `The model "${name}" cannot be used.`;
        throw new PromptError({ code: "missing-model", problem, fix: error.message, cause: error });
      },
    };
  }
}
