// Translates a request's options into the names that a provider uses.
import type { ModelOptions } from "../core/model.js";

const OTHER_SPELLINGS = new Map([
  ["top_p", "topP"],
  ["top_k", "topK"],
  ["max_tokens", "maxTokens"],
  ["presence_penalty", "presencePenalty"],
  ["frequency_penalty", "frequencyPenalty"],
  ["maxOutputTokens", "maxTokens"],
  ["stopSequences", "stop"],
]);

const AI_SDK_SETTINGS = ["providerOptions", "headers", "maxRetries"];

/**
 * Removes the AI SDK's own settings, which a fallback hands to every model. No API takes them as
 * parameters, and `headers` may hold a key.
 */
export function withoutAiSdkSettings(options: ModelOptions): ModelOptions {
  return Object.fromEntries(
    Object.entries(options).filter(([name]) => !AI_SDK_SETTINGS.includes(name)),
  );
}

/**
 * Renames the options for a provider. A standard option may also be spelt in snake case, or as the
 * AI SDK spells it. `stop` always becomes a list.
 */
export function renameOptions(
  options: ModelOptions,
  names: Readonly<Record<string, string>>,
): Record<string, unknown> {
  const renamed = Object.entries(options).map(([written, value]) => {
    const name = OTHER_SPELLINGS.get(written) ?? written;
    return [
      Object.hasOwn(names, name) ? names[name] : name,
      name === "stop" ? [value].flat() : value,
    ];
  });
  return Object.fromEntries(renamed);
}
