// From the command's options to a model, and a draft that is asked as they say.
import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import { withOptions, withOutputKeys } from "../../commands/eval/overrides.js";
import { fail, PromptError, reasonOf } from "../../core/errors.js";
import type { Model } from "../../core/model.js";
import { isModel } from "../../core/options.js";
import { localDisk } from "../../loader/disk/local-disk.js";
import { onDisk } from "../../loader/disk/read.js";
import type { Draft } from "../../render/draft.js";
import { Resolver } from "../../render/resolver.js";
import { child, stringOf } from "../../value/value.js";
import { printableLine, say } from "../shared/terminal.js";
import type { ModelOptions } from "./model-options.js";

export interface Connection {
  /** The model's name, or its file's hash. */
  readonly name: string;
  /** The server's address with the model's name, or the file's hash. */
  readonly id: string;
  /** A model file can export any model, so its `id` does not say which. */
  readonly isFile?: boolean;
  open(): Promise<Model>;
}

/** The draft with the options of the command line in place of the file's. */
export function withOverrides(draft: Draft, options: ModelOptions): Draft {
  const {
    temperature,
    maxTokens,
    maxRetries = draft.settings.maxRetries,
    native,
    modelFile,
  } = options;
  // A model file is the whole choice of model.
  const changed = withOptions(draft, {
    temperature,
    maxTokens,
    model: modelFile === undefined ? undefined : null,
  });
  const { layers } = native ? withOutputKeys(changed, { $format: "json", $native: true }) : changed;
  return { layers, settings: { ...draft.settings, maxRetries } };
}

export const withModel = (draft: Draft, model: Model): Draft => ({
  ...draft,
  settings: { ...draft.settings, model },
});

/** `file` is what messages call the prompt. */
export function connectionFor(
  draft: Draft,
  file: string,
  options: ModelOptions,
  command: Command,
): Connection {
  const { baseUrl, model: given, modelFile } = options;
  if (modelFile !== undefined) return fromFile(modelFile);
  const own = stringOf(child(new Resolver(draft).slot("options"), "model"));
  const name = own || given;
  if (!baseUrl || !name) {
    const replay = command.name() === "run" ? ", or --sample with --replay" : "";
    return command.error(
      `error: ${command.name()} needs --base-url${own ? "" : " and --model"}, or --model-file${replay}`,
    );
  }
  if (given && given !== name)
    say(
      printableLine(
        `${file} sets options.model, so "${name}" is used, and not "${given}" of --model.`,
      ),
    );
  return {
    name,
    id: `${baseUrl.replace(/\/+$/, "")} ${name}`,
    open: () => onServer(name, options),
  };
}

async function onServer(model: string, { baseUrl, apiKeyEnv }: ModelOptions): Promise<Model> {
  const apiKey = apiKeyEnv === undefined ? undefined : process.env[apiKeyEnv];
  if (apiKeyEnv !== undefined && !apiKey) {
    // What is no variable's name may be the key itself, and must not be printed.
    const name = /^[A-Z_][A-Z\d_]*$/.test(apiKeyEnv) ? apiKeyEnv : "that --api-key-env names";
    fail(
      "invalid-value",
      `The environment variable ${name} is not set.`,
      "Set it to the key, and give --api-key-env the variable's name.",
    );
  }
  const { openaiCompatible } = await import("../../adapters/openai/model.js");
  return openaiCompatible({ baseURL: baseUrl, model, apiKey });
}

function fromFile(file: string): Connection {
  const path = localDisk.resolve(file);
  const bytes = onDisk(path, localDisk, () => localDisk.read(path));
  const name = `file ${createHash("sha256").update(bytes).digest("hex")}`;
  return { name, id: name, isFile: true, open: () => importModel(path, file) };
}

async function importModel(path: string, file: string): Promise<Model> {
  const { default: exported } = await import(pathToFileURL(path).href).catch((cause) => {
    throw new PromptError({
      code: "missing-model",
      problem: `${file} cannot be imported: ${reasonOf(cause)}`,
      fix: "Give a JavaScript module that runs with node.",
      cause,
    });
  });
  if (typeof exported?.doStream === "function")
    return (await import("../../adapters/ai-sdk/index.js")).fromAiSdk(exported);
  if (isModel(exported)) return exported;
  return fail(
    "missing-model",
    `The default export of ${file} is not a model.`,
    'Export a slotwise or AI SDK model, as in: export default openai("gpt-5").',
  );
}
