// Reads one entry of the config's `models`. No message quotes a value that could be a key.
import { resolve } from "node:path";
import { fail } from "../../core/errors.js";
import { excerpt } from "../../core/json.js";
import { looseName } from "../../output/shape/shape.js";
import { child, type Entry, stringOf, toJson, type Value } from "../../value/value.js";
import type { ModelConfig, ModelRates, ServerModelConfig } from "./config.js";
import { SERVER_KEYS } from "./schema.js";

type WrittenModel = ServerModelConfig & ModelRates & { readonly module?: string };

const KEY_FIX =
  "Put the key into an environment variable or into .env, and write the variable's name, as in apiKeyEnv: MODEL_KEY.";

/** The config is committed, so `apiKey` is the one option of a server that it cannot hold. */
export function refuseKeyInFile(model: Value): void {
  if (model.kind !== "dict") return;
  for (const [name, { key }] of model.entries) {
    if (looseName(name) === looseName("apiKey"))
      fail("unknown-key", "A key does not belong in this file.", KEY_FIX, key.origin);
  }
}

/** The entry has passed the schema, which checks each key alone. This checks them together. */
export function readModel(name: string, { key, value }: Entry, folder: string): ModelConfig {
  const { price, requestsPerMinute, module, ...server } = toJson(value) as unknown as WrittenModel;
  if (module !== undefined) {
    refuseServerKeys(name, value);
    return { name, price, requestsPerMinute, module: resolve(folder, module) };
  }
  const missing = ["baseURL", "model"].find((needed) => !child(value, needed));
  if (missing)
    fail(
      "invalid-value",
      `The model ${excerpt(name)} has no "${missing}".`,
      'Give it "baseURL" and "model", or "module".',
      key.origin,
    );
  checkBaseUrl(child(value, "baseURL"));
  checkVariableName(child(value, "apiKeyEnv"));
  return { name, price, requestsPerMinute, server };
}

function refuseServerKeys(name: string, model: Value): void {
  const extra = Object.keys(SERVER_KEYS).find((key) => child(model, key));
  if (extra === undefined) return;
  fail(
    "invalid-value",
    `The model ${excerpt(name)} comes from a module, so "${extra}" would have no effect.`,
    'Set it in the module, or remove "module".',
    child(model, extra)?.origin,
  );
}

function checkBaseUrl(node: Value | undefined): void {
  const address = stringOf(node) ?? "";
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address) || address.includes("${"))
    fail(
      "invalid-value",
      "baseURL is not a URL.",
      "Write it in full and without variables, as in http://localhost:11434/v1.",
      node?.origin,
    );
  const { username, password } = new URL(address);
  if (username || password)
    fail("invalid-value", "baseURL holds a user name or a password.", KEY_FIX, node?.origin);
}

function checkVariableName(node: Value | undefined): void {
  if (!node || /^[A-Za-z_]\w*$/.test(stringOf(node) ?? "")) return;
  fail("invalid-value", "apiKeyEnv is not the name of a variable.", KEY_FIX, node.origin);
}
