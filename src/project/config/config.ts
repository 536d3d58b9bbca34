// The types of a project's `slotwise.yaml`, and the look-up of its models by name.
import type { OpenAICompatibleOptions } from "../../adapters/openai/endpoint.js";
import { fail } from "../../core/errors.js";
import { excerpt } from "../../core/json.js";
import type { Origin, SourceLocation } from "../../core/source.js";
import { suggestName } from "../../core/suggest.js";

export const CONFIG_FILE = "slotwise.yaml";

/** What a million tokens cost. */
export interface Price {
  readonly input: number;
  readonly output: number;
  /** For input tokens that the provider had cached. */
  readonly cached?: number;
}

/** What a command must know of a model to pace its requests and count their cost. */
export interface ModelRates {
  readonly price?: Price;
  readonly requestsPerMinute?: number;
}

export interface ServerModelConfig extends Omit<OpenAICompatibleOptions, "apiKey" | "fetch"> {
  readonly baseURL: string;
  /** The environment variable that holds the key. */
  readonly apiKeyEnv?: string;
}

/** One entry of `models`. It has either `server` or `module`, which is an absolute path. */
export type ModelConfig = ModelRates & { readonly name: string } & (
    | { readonly server: ServerModelConfig; readonly module?: undefined }
    | { readonly server?: undefined; readonly module: string }
  );

/** One entry of `prompts` or `exclude`. */
export interface PathPattern {
  /** A file, folder or glob, relative to the config's folder and with forward slashes. */
  readonly pattern: string;
  readonly at?: SourceLocation;
}

/** A checked `slotwise.yaml`. Its paths are absolute. */
export interface ProjectConfig {
  readonly file: string;
  readonly folder: string;
  /** Empty if the config does not say where its prompts are. */
  readonly prompts: readonly PathPattern[];
  readonly exclude: readonly PathPattern[];
  readonly templates?: string;
  readonly build?: string;
  /** The name of one of `models`. */
  readonly defaultModel?: string;
  /** The name of one of `models`. */
  readonly judge?: string;
  readonly models: ReadonlyMap<string, ModelConfig>;
}

/** The model of this name. `origin` is where the name was written, for the error. */
export function configuredModel<T>(
  config: { readonly models: ReadonlyMap<string, T> } | undefined,
  name: string,
  origin?: Origin,
): T {
  const model = config?.models.get(name);
  if (model) return model;
  const problem = config
    ? `${CONFIG_FILE} has no model named ${excerpt(name)}.`
    : `There is no ${CONFIG_FILE} to say which model ${excerpt(name)} is.`;
  const fix = config?.models.size
    ? suggestName(name, config.models.keys())
    : `Add it under "models" in ${CONFIG_FILE}.`;
  return fail("missing-model", problem, fix, origin);
}
