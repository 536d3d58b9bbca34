// Describes the models that a command can call, without opening them yet.

import { createHash } from "node:crypto";
import { basename } from "node:path";
import { withoutUndefined } from "../../core/json.js";
import type { Model } from "../../core/model.js";
import { localDisk } from "../../loader/disk/local-disk.js";
import { withFileErrors } from "../../loader/disk/read.js";
import {
  configuredModel,
  type ModelConfig,
  type ModelRates,
  type ProjectConfig,
  type ServerModelConfig,
} from "../../project/config/config.js";
import { openServerModel } from "../../project/open-model.js";
import { loadEnvFile } from "./env-file.js";
import { importRedactedModel } from "./redact-module.js";
import { refusingEchoedKey } from "./refuse-echo.js";

/** A model that is chosen but not yet opened, so that an offline run needs no key. */
export interface Connection extends ModelRates {
  /** The model's name on its server, or its file's hash. */
  readonly name: string;
  /** The server's address with the model's name, or the file's hash. It is never shown. */
  readonly id: string;
  /** The model's name in the config, if it comes from there. */
  readonly configName?: string;
  /** The module that exports the model. It can export any model, so `id` does not say which. */
  readonly file?: string;
  /** Whether this is the whole choice of model, so that a prompt's `options.model` is removed. */
  readonly replacesModelOption?: boolean;
  /** Reads `.env`, and throws if the model's key is missing. */
  open(): Promise<Model>;
}

/** The config's model of this name. An unknown name is an error that suggests the nearest. */
export function connectionNamed(config: ProjectConfig | undefined, name: string): Connection {
  return { ...configConnection(config, configuredModel(config, name)), replacesModelOption: true };
}

export function configConnection(
  config: ProjectConfig | undefined,
  { name, server, module, price, requestsPerMinute }: ModelConfig,
): Connection {
  const connection = server
    ? serverConnection(config, server, name)
    : fileConnection(config, module);
  return { ...connection, configName: name, price, requestsPerMinute };
}

export function serverConnection(
  config: ProjectConfig | undefined,
  server: ServerModelConfig,
  configName?: string,
): Connection {
  return {
    name: server.model,
    id: serverId(server),
    async open() {
      loadEnvFile(config);
      const key = server.apiKeyEnv && process.env[server.apiKeyEnv]?.trim();
      return refusingEchoedKey(await openServerModel(server, configName), key);
    },
  };
}

/** Covers all that changes what the server receives, except the key. */
function serverId(server: ServerModelConfig): string {
  const { headers, developerRole, maxTokensName, video, plainTools, nativeWithTools } = server;
  const dialect = { headers, developerRole, maxTokensName, video, plainTools, nativeWithTools };
  const address = `${server.baseURL.replace(/\/+$/, "")} ${server.model}`;
  const hasDialect = Object.keys(withoutUndefined(dialect)).length > 0;
  return hasDialect ? `${address} ${sha256(JSON.stringify(dialect))}` : address;
}

export function fileConnection(config: ProjectConfig | undefined, file: string): Connection {
  const path = localDisk.resolve(file);
  const name = `file ${sha256(withFileErrors(path, localDisk, () => localDisk.read(path)))}`;
  return {
    name,
    id: name,
    file: path,
    async open() {
      return importRedactedModel(path, loadEnvFile(config));
    },
  };
}

function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** What a report calls a model. It never has the address, which may hold a secret. */
export function modelLabel({ configName, file, name }: Connection): string {
  return configName ?? (file === undefined ? name : basename(file));
}
