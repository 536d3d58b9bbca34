// Finds the changes between two versions that a flag hides, by replacing a setting in both.
import { isDeepStrictEqual } from "node:util";
import type { Comparison } from "../../commands/eval/types.js";
import { looseName } from "../../output/shape/shape.js";
import type { Draft } from "../../render/draft.js";
import { mapSlot } from "../../render/offered-tools.js";
import { outputPlan } from "../../render/output.js";
import { Resolver } from "../../render/resolver.js";
import type { ModelOptions } from "../run/model-options.js";

export const MODEL_SETTING = "options.model";

/** A file may spell `maxTokens` as `max_tokens`. */
function optionOf(draft: Draft, name: string): unknown {
  const options = Object.entries(mapSlot(new Resolver(draft), "options"));
  return options.find(([key]) => looseName(key) === looseName(name))?.[1] ?? null;
}

function replyFormatOf(draft: Draft): unknown {
  const plan = outputPlan(new Resolver(draft));
  return [plan?.format, plan?.responseFormat !== undefined];
}

const OVERRIDES = [
  {
    key: "modelFile",
    flag: "--model-file",
    setting: MODEL_SETTING,
    read: (draft: Draft) => optionOf(draft, "model"),
  },
  {
    key: "temperature",
    flag: "--temperature",
    setting: "options.temperature",
    read: (draft: Draft) => optionOf(draft, "temperature"),
  },
  {
    key: "maxTokens",
    flag: "--max-tokens",
    setting: "options.maxTokens",
    read: (draft: Draft) => optionOf(draft, "maxTokens"),
  },
  { key: "native", flag: "--native", setting: "the output's format", read: replyFormatOf },
] as const;

/** Both drafts have a case's values, but none of the flags. */
export function untestedChanges(
  evaluated: Draft,
  old: Draft,
  options: ModelOptions,
): Comparison["untested"] {
  const hidden = OVERRIDES.filter(
    ({ key, read }) => options[key] !== undefined && !isDeepStrictEqual(read(evaluated), read(old)),
  );
  return hidden.length > 0 ? hidden.map(({ setting, flag }) => ({ setting, flag })) : undefined;
}
