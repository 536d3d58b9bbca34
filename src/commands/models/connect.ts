// Finds the model that a command is to call: one on a server, or the export of a module.
import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import { describeCause, fail, PromptError } from "../../core/errors.js";
import type { Model } from "../../core/model.js";
import { isModel } from "../../core/options.js";
import { localDisk } from "../../loader/disk/local-disk.js";
import { withFileErrors } from "../../loader/disk/read.js";
import type { Draft } from "../../render/draft.js";
import { Resolver } from "../../render/resolver.js";
import { child, stringOf } from "../../value/value.js";

/** Which model to call: `modelFile`, or else `model` on the server at `baseUrl`. */
export interface ModelChoice {
  readonly baseUrl?: string;
  /** The model's name on the server. A prompt's own `options.model` wins over it. */
  readonly model?: string;
  /** The environment variable that holds the server's key. */
  readonly apiKeyEnv?: string;
  /** A module whose default export is a slotwise or AI SDK model. */
  readonly modelFile?: string;
  /** Receives warnings, such as that `model` is not used. */
  note?(message: string): void;
}

/** A model that is chosen but not yet opened, so that an offline run needs no key. */
export interface Connection {
  /** The model's name, or its file's hash. */
  readonly name: string;
  /** The server's address with the model's name, or the file's hash. */
  readonly id: string;
  /** A model file can export any model, so its `id` does not say which. */
  readonly isFile?: boolean;
  open(): Promise<Model>;
}

/** The options choose no model. */
export class NoModelError extends PromptError {
  /** The options that would choose one. */
  readonly needs: string;

  constructor(needs: string) {
    super({ code: "missing-model", problem: "No model is chosen.", fix: `Give ${needs}.` });
    this.needs = needs;
  }
}

/** The model for one prompt. `file` is what messages call the prompt. */
export function connectionFor(draft: Draft, file: string, choice: ModelChoice): Connection {
  const { baseUrl, model: givenName, modelFile, note } = choice;
  if (modelFile !== undefined) return fileConnection(modelFile);
  const ownName = stringOf(child(new Resolver(draft).slot("options"), "model"));
  const name = ownName || givenName;
  if (!baseUrl || !name)
    throw new NoModelError(`${ownName ? "`baseUrl`" : "`baseUrl` and `model`"}, or \`modelFile\``);
  if (givenName && givenName !== name)
    note?.(
      `${file} sets options.model, so "${name}" is used, and not "${givenName}" of \`model\`.`,
    );
  return {
    name,
    id: `${baseUrl.replace(/\/+$/, "")} ${name}`,
    open: () => openServerModel(name, choice),
  };
}

async function openServerModel(model: string, { baseUrl, apiKeyEnv }: ModelChoice): Promise<Model> {
  const apiKey = apiKeyEnv === undefined ? undefined : process.env[apiKeyEnv];
  if (apiKeyEnv !== undefined && !apiKey) {
    // Text that does not look like a variable's name may be the key itself, so it is not printed.
    const name = /^[A-Z_][A-Z\d_]*$/.test(apiKeyEnv) ? apiKeyEnv : "that `apiKeyEnv` names";
    fail(
      "invalid-value",
      `The environment variable ${name} is not set.`,
      "Set it to the key, and give `apiKeyEnv` the variable's name.",
    );
  }
  const { openaiCompatible } = await import("../../adapters/openai/model.js");
  return openaiCompatible({ baseURL: baseUrl, model, apiKey });
}

function fileConnection(file: string): Connection {
  const path = localDisk.resolve(file);
  const bytes = withFileErrors(path, localDisk, () => localDisk.read(path));
  const name = `file ${createHash("sha256").update(bytes).digest("hex")}`;
  return { name, id: name, isFile: true, open: () => importModel(path, file) };
}

async function importModel(path: string, file: string): Promise<Model> {
  const { default: exported } = await import(pathToFileURL(path).href).catch((cause) => {
    throw new PromptError({
      code: "missing-model",
      problem: `${file} cannot be imported: ${describeCause(cause)}`,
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
