// Turns the values of the page's form into the options that open a prompt.
import type { OpenPromptOptions } from "../../../project/open-prompt.js";
import type { PromptRequest } from "../api.js";

/** The preview, the run and the saved case all start from these, so they have the same request. */
export function requestOptions({
  key,
  sample,
  input,
  args = {},
}: PromptRequest): OpenPromptOptions {
  return { key, sample, input, set: Object.entries(args).map(([name, text]) => `${name}=${text}`) };
}
