// Warns of a model option that is probably misspelt.
import type { Origin } from "../../../core/source.js";
import type { Diagnostic } from "../../../project/diagnostics.js";
import { type LintRule, likelyName, warning } from "./rule.js";

export const snakeCase = (name: string): string =>
  name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
const camelCase = (name: string): string =>
  name.replace(/[-_ ](\w)/g, (_, letter: string) => letter.toUpperCase());

/** The options that adapters translate, in either spelling. */
const OWN_OPTIONS = [
  "model",
  "temperature",
  "topP",
  "topK",
  "maxTokens",
  "stop",
  "seed",
  "presencePenalty",
  "frequencyPenalty",
];
/** Providers' own options, which are passed on as they are. Many are a letter away from ours. */
const PROVIDER_OPTIONS = [
  "max_completion_tokens",
  "max_output_tokens",
  "min_tokens",
  "stop_sequences",
  "reasoning_effort",
  "response_format",
  "parallel_tool_calls",
  "repetition_penalty",
  "repeat_penalty",
  "logit_bias",
  "top_logprobs",
  "min_p",
  "top_a",
  "provider_options",
];
/** Real options of some servers. They look like misspellings of ours, but are never suggested. */
const PLAIN_WORDS = ["mode", "models", "speed", "store", "top_n"];

const ALL_OPTIONS = [...OWN_OPTIONS, ...PROVIDER_OPTIONS];
const SPELLINGS = new Set(ALL_OPTIONS.flatMap((name) => [camelCase(name), snakeCase(name)]));

export const isOption = (name: string): boolean => SPELLINGS.has(name);

/** The known option that `name` is probably a misspelling of. */
export function likelyOption(name: string): string | undefined {
  if (PLAIN_WORDS.includes(name)) return undefined;
  return likelyName(name, ALL_OPTIONS) ?? likelyName(camelCase(name), OWN_OPTIONS);
}

/** `options: { temprature: 0 }` is passed on, and most servers ignore it. */
export const misspeltOptions: LintRule = ({ assignments }) =>
  assignments.flatMap(({ name, path, value, origin }) => {
    if (name !== "options") return [];
    // In `options.temprature: 0`, the option's name is in the path.
    if (path[0] !== undefined) return checkOptionName(path[0], origin);
    if (value.kind !== "dict") return [];
    return [...value.entries].flatMap(([option, { key }]) => checkOptionName(option, key.origin));
  });

function checkOptionName(name: string, origin: Origin | undefined): Diagnostic[] {
  const meant = name === "" || isOption(name) ? undefined : likelyOption(name);
  if (!meant) return [];
  const message = `"${name}" is passed to the model's server as it is. Did you mean "${meant}"?`;
  return [warning("near-option", message, origin)];
}
