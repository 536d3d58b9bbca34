// Chooses a prompt's model from a command's options, the prompt and the project's config.
import { fail, PromptError } from "../../core/errors.js";
import {
  CONFIG_FILE,
  configuredModel,
  type ModelConfig,
  type ProjectConfig,
} from "../../project/config/config.js";
import { type ModelName, modelNameOf } from "../../render/chosen-model.js";
import type { Draft } from "../../render/draft.js";
import { Resolver } from "../../render/resolver.js";
import { child, stringOf } from "../../value/value.js";
import { type Connection, configConnection, fileConnection, serverConnection } from "./connect.js";
import type { Pacers } from "./pacing.js";

/** The options that choose a model. They win over the prompt's `.model` and over the config. */
export interface ModelChoice {
  readonly baseUrl?: string;
  /** With `baseUrl`, the model's name on that server. Without it, a model of the config. */
  readonly model?: string;
  /** The environment variable that holds the server's key. */
  readonly apiKeyEnv?: string;
  /** A module whose default export is a slotwise or AI SDK model. */
  readonly modelFile?: string;
  /** Whether `model` wins over a prompt's `options.model` even without a config. */
  readonly forcesModel?: boolean;
  /** Paces the requests to the chosen model together with the command's other requests to it. */
  readonly pacers?: Pacers;
  /** Receives warnings, such as that a model's name is not used. */
  note?(message: string): void;
}

/** Nothing chooses a model. */
export class NoModelError extends PromptError {
  /** What would choose one. */
  readonly needs: string;

  constructor(needs: string) {
    super({ code: "missing-model", problem: "No model is chosen.", fix: `Give ${needs}.` });
    this.needs = needs;
  }
}

/** The two ways in which a prompt can say which model it wants. */
interface PromptChoice {
  /** Its `.model`. */
  readonly named?: ModelName;
  /** Its `options.model`, which is a name on a server. */
  readonly option?: string;
}

/** The model for one prompt. `file` is what messages call the prompt. */
export function connectionFor(
  config: ProjectConfig | undefined,
  draft: Draft,
  file: string,
  choice: ModelChoice,
): Connection {
  const own = {
    named: modelNameOf(draft),
    option: stringOf(child(new Resolver(draft).slot("options"), "model")) || undefined,
  };
  const connection = choose(config, own, choice);
  for (const note of unusedNames(config, connection, own, choice)) choice.note?.(`${file} ${note}`);
  return choice.pacers?.pace(connection) ?? connection;
}

function choose(
  config: ProjectConfig | undefined,
  own: PromptChoice,
  choice: ModelChoice,
): Connection {
  const { baseUrl, model, modelFile } = choice;
  if (modelFile !== undefined)
    return { ...fileConnection(config, modelFile), replacesModelOption: true };
  if (baseUrl) return onGivenServer(config, own, { ...choice, baseUrl });
  if (!config)
    throw new NoModelError(
      `${own.option ? "`baseUrl`" : "`baseUrl` and `model`"}, or \`modelFile\`, or a model in ${CONFIG_FILE}`,
    );
  if (model === undefined) return fromConfig(config, own, choice);
  return { ...pickedByName(config, model, choice), replacesModelOption: true };
}

/** The config's keys, headers and prices are for its own addresses, so none of them is used. */
function onGivenServer(
  config: ProjectConfig | undefined,
  own: PromptChoice,
  { baseUrl, model: given, apiKeyEnv, forcesModel }: ModelChoice & { readonly baseUrl: string },
): Connection {
  // Without a config, `model` is only the default for prompts that have no `options.model`.
  const forced = (config || forcesModel) && given;
  const model = forced || own.option || given || modelInConfig(config, own)?.server?.model;
  if (!model) throw new NoModelError("`baseUrl` and `model`, or `modelFile`");
  const connection = serverConnection(config, { baseURL: baseUrl, model, apiKeyEnv });
  return { ...connection, replacesModelOption: Boolean(forced) };
}

function pickedByName(config: ProjectConfig, name: string, { apiKeyEnv }: ModelChoice): Connection {
  const model = configuredModel(config, name);
  const connection = configConnection(config, model);
  if (apiKeyEnv === undefined) return connection;
  if (!model.server)
    fail(
      "invalid-value",
      `The model "${name}" comes from a module, which reads its own key.`,
      "Leave out `apiKeyEnv`.",
    );
  return { ...connection, ...serverConnection(config, { ...model.server, apiKeyEnv }) };
}

function fromConfig(config: ProjectConfig, own: PromptChoice, choice: ModelChoice): Connection {
  // Each prompt may name another server, and a key must go to only one.
  if (choice.apiKeyEnv !== undefined)
    throw new NoModelError("`model` or `baseUrl`, to say whose key `apiKeyEnv` names");
  const model = modelInConfig(config, own);
  if (!model)
    throw new NoModelError(
      config.models.size > 0
        ? `\`model\` (${[...config.models.keys()].join(", ")}), or defaultModel in ${CONFIG_FILE}`
        : `\`baseUrl\` and \`model\`, or models and defaultModel in ${CONFIG_FILE}`,
    );
  const { option } = own;
  if (!model.server || option === undefined || option === model.server.model)
    return configConnection(config, model);
  // The prompt asks the same server for another model, whose price is not known.
  const server = { ...model.server, model: option };
  return configConnection(config, { ...model, server, price: undefined });
}

function modelInConfig(
  config: ProjectConfig | undefined,
  { named }: PromptChoice,
): ModelConfig | undefined {
  const name = named?.name ?? config?.defaultModel;
  return config && name !== undefined ? configuredModel(config, name, named?.origin) : undefined;
}

/** A sentence, without its subject, for each name of a model that was given but is not used. */
function* unusedNames(
  config: ProjectConfig | undefined,
  { name, configName, file, replacesModelOption }: Connection,
  { named, option }: PromptChoice,
  choice: ModelChoice,
): Generator<string> {
  const unnamed = file ? "the model of `modelFile`" : `"${name}" at \`baseUrl\``;
  const used = configName === undefined ? unnamed : `"${configName}"`;
  if (named && named.name !== configName)
    yield `names the model "${named.name}", but ${used} is used.`;
  if (option === undefined) return;
  if (replacesModelOption) {
    if (option !== name) yield `sets options.model to "${option}", but ${used} is used.`;
    return;
  }
  const configured = configName === undefined ? undefined : config?.models.get(configName);
  const replaced = choice.model ?? configured?.server?.model;
  const source = configured ? `the model ${used}` : "`model`";
  if (replaced && replaced !== option)
    yield `sets options.model, so "${option}" is used, and not "${replaced}" of ${source}.`;
}
