// Words a failure for the page, without any key in it.
import { NoModelError } from "../../../commands/models/choose.js";
import { describeCause } from "../../../core/errors.js";
import { CONFIG_FILE } from "../../../project/config/config.js";

const SECRET_NAME = /(?:KEY|TOKEN|SECRET|PASSWORD)$/i;
/** A shorter value, such as `none`, would match ordinary words. */
const MIN_SECRET_LENGTH = 12;

/** A server's model hides its own key. A model from a module may quote any variable in an error. */
export function withoutSecrets(text: string): string {
  let rest = text;
  for (const [name, value = ""] of Object.entries(process.env))
    if (SECRET_NAME.test(name) && value.length >= MIN_SECRET_LENGTH)
      rest = rest.replaceAll(value, "[redacted]");
  return rest;
}

export function errorText(error: unknown): string {
  if (error instanceof NoModelError)
    return `No model is chosen. Add one under "models" in ${CONFIG_FILE}, and name it as "defaultModel".`;
  return withoutSecrets(error instanceof Error ? error.message : describeCause(error));
}
