// Warns of settings that were written as slots, and so are sent to the model as text.
import { mapKeys } from "../../../loader/detect-format.js";
import type { Diagnostic } from "../../../project/diagnostics.js";
import type { Assignment } from "../../../slots/layer.js";
import { isCustomSlot } from "../../../slots/names.js";
import { child, isScalar, stringOf, type Value } from "../../../value/value.js";
import { isOption, likelyOption, snakeCase } from "./options.js";
import { type LintRule, warning } from "./rule.js";

const hasAnyKey = (value: Value, keys: readonly string[]): boolean =>
  keys.some((key) => child(value, key));
const isNumber = (value: Value): boolean =>
  value.kind === "data" && typeof value.value === "number";
/** A name such as `qwen3:8b`, where a section would have a sentence or a placeholder. */
const isOneWord = (value: Value): boolean => !value.dynamic && /^\S+$/.test(stringOf(value) ?? "");

/** The settings of a client, which a prompt file cannot hold. */
const CLIENT_SETTINGS = [
  "provider",
  "base_url",
  "api_key",
  "api_base",
  "endpoint",
  "max_retries",
  "timeout",
  "stream",
];

/** A way to recognize a setting by a custom slot's name and value, and what to do about it. */
interface SettingPattern {
  matches(name: string, value: Value): boolean;
  fix(name: string): string;
}

const PATTERNS: readonly SettingPattern[] = [
  // `temperature: 0`, `model: qwen3`
  {
    matches: (name, value) => isOption(name) && !(name === "model" && value.dynamic),
    fix: (name) =>
      name === "model"
        ? "Move it under options, or write .model for a model of slotwise.yaml"
        : "Move it under options",
  },
  // `temprature: 0`
  {
    matches: (name, value) =>
      name.length > 5 && isNumber(value) && likelyOption(name) !== undefined,
    fix: (name) => `Write it as ${likelyOption(name)}, under options`,
  },
  // `config: { temperature: 0 }`
  {
    matches: (_name, value) =>
      mapKeys(value).some((key) => isOption(key) && !["model", "stop"].includes(key)),
    fix: () => "Move its entries under options",
  },
  // `provider: openai`, `max_retries: 2`
  {
    matches: (name, value) =>
      CLIENT_SETTINGS.includes(snakeCase(name)) &&
      (value.kind === "data" || isOneWord(value) || /key/i.test(name)),
    fix: () => "Remove it, and set it where you make the model or the agent",
  },
  // `format: json`, `native: true`
  {
    matches: (name, value) =>
      ["format", "output_format", "native"].includes(snakeCase(name)) &&
      (value.kind === "data" ||
        ["json", "yaml", "xml", "auto", "hybrid"].includes(stringOf(value) ?? "")),
    fix: (name) => `Write ${name === "native" ? "$native" : "$format"} at the top of the output`,
  },
  // `name: triage`, `version: 2`
  {
    matches: (name, value) =>
      ["name", "version", "description"].includes(name) && isScalar(value) && !value.dynamic,
    fix: () => "Move it under .meta",
  },
  // `budget: { context_tokens: 8000 }`, `meta: { name: triage }`, `cases: tickets.csv`
  {
    matches: (name, value) =>
      (name === "budget" && hasAnyKey(value, ["context_tokens", "contextTokens", "trim"])) ||
      (name === "types" && hasAnyKey(value, ["input", "args"])) ||
      (name === "meta" && hasAnyKey(value, ["name", "version", "description"])) ||
      (name === "cases" && /\.(?:[ct]sv|jsonl?|ya?ml)$/.test(stringOf(value) ?? "")),
    fix: (name) => `Write .${name}`,
  },
  // `tests: [{ input: a, expected: b }]`
  {
    matches: (_name, value) =>
      value.kind === "list" &&
      value.items.some((item) => hasAnyKey(item, ["expect", "expected", "assert"])),
    fix: () => "Move its items to .samples or to a file of .cases",
  },
];

function settingIn({ name, path, value, origin }: Assignment): Diagnostic[] {
  // A name that starts with a capital is meant as a section's title.
  if (!isCustomSlot(name) || path.length > 0 || !/^[a-z]/.test(name)) return [];
  const pattern = PATTERNS.find(({ matches }) => matches(name, value));
  if (!pattern) return [];
  const problem = `"${name}" is sent to the model as a section of text.`;
  const fix = `${pattern.fix(name)}; if it is meant as a section, start its name with a capital.`;
  return [warning("setting-as-slot", `${problem} ${fix}`, origin)];
}

export const settingsAsSlots: LintRule = ({ assignments }) => assignments.flatMap(settingIn);
