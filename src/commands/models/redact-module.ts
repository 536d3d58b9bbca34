// Keeps keys out of the errors of a module's model. The module reads its own key, so every value
// that could be one is removed.
import { redact } from "../../adapters/redact.js";
import { PromptError } from "../../core/errors.js";
import type { Model } from "../../core/model.js";
import { importModel } from "../../project/open-model.js";
import { fallback, fallbackModels } from "../../run/fallback.js";
import { toModelError } from "../../run/model-call.js";
import { modelProperties } from "../eval/cache/cached-model.js";
import { statusOf } from "../eval/run/permanent-failure.js";

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL/i;
/** A shorter value, such as `true` or `3000`, is a setting, and may be any word of a message. */
const SHORTEST_SECRET = 8;

/** Imports a module's model. `envFileNames` are the variables that `.env` has. */
export async function importRedactedModel(
  path: string,
  envFileNames: readonly string[],
): Promise<Model> {
  const model = await importModel(path).catch((thrown) => {
    throw withoutSecrets(thrown, envFileNames);
  });
  return redactedModel(model, envFileNames);
}

function redactedModel(model: Model, envFileNames: readonly string[]): Model {
  // Each model of a fallback has its own pace, and its own replies in the cache.
  const members = fallbackModels(model);
  if (members) return fallback(members.map((member) => redactedModel(member, envFileNames)));
  return {
    ...modelProperties(model),
    async *stream(request, options) {
      try {
        yield* model.stream(request, options);
      } catch (thrown) {
        throw withoutSecrets(thrown, envFileNames);
      }
    },
  };
}

/** The environment is read at each error, since a module may add to it. */
function possibleSecrets(envFileNames: readonly string[]): string[] {
  return Object.entries(process.env)
    .filter(([name]) => SECRET_NAME.test(name) || envFileNames.includes(name))
    .map(([, value = ""]) => value.trim())
    .filter((value) => value.length >= SHORTEST_SECRET);
}

/** An error that held a secret loses its cause, which holds it too. */
function withoutSecrets(thrown: unknown, envFileNames: readonly string[]): unknown {
  const error = toModelError(thrown);
  const secrets = possibleSecrets(envFileNames);
  const message = redact(error.message, secrets);
  const providerCode = error.providerCode && redact(error.providerCode, secrets);
  if (message === error.message && providerCode === error.providerCode) return thrown;
  return new PromptError({
    code: error.code,
    problem: "In the model's module:",
    fix: message,
    status: statusOf(error),
    providerCode,
    retryAfterMs: error.retryAfterMs,
  }).withResponse(error.response);
}
