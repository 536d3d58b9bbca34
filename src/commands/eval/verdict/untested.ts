// Finds the changes between two versions that an override hides, by replacing a setting in both.
import { isDeepStrictEqual } from "node:util";
import { looseName } from "../../../output/shape/shape.js";
import type { Draft } from "../../../render/draft.js";
import { mapSlot } from "../../../render/offered-tools.js";
import { outputPlan } from "../../../render/output.js";
import { Resolver } from "../../../render/resolver.js";
import type { ModelChoice } from "../../models/choose.js";
import type { Overrides } from "../../models/overrides.js";
import { type Comparison, MODEL_SETTING } from "../types.js";

/** A file may spell `maxTokens` as `max_tokens`. */
function optionOf(draft: Draft, name: string): unknown {
  const options = Object.entries(mapSlot(new Resolver(draft), "options"));
  return options.find(([key]) => looseName(key) === looseName(name))?.[1] ?? null;
}

function replyFormatOf(draft: Draft): unknown {
  const plan = outputPlan(new Resolver(draft));
  return [plan?.format, plan?.responseFormat !== undefined];
}

/** `flag` is part of the stored report, whose readers know an override by its flag. */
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

/** Both drafts have a case's values, but none of the overrides. */
export function untestedChanges(
  evaluated: Draft,
  old: Draft,
  overrides: Overrides & ModelChoice,
): Comparison["untested"] {
  const hidden = OVERRIDES.filter(
    ({ key, read }) =>
      overrides[key] !== undefined && !isDeepStrictEqual(read(evaluated), read(old)),
  );
  return hidden.length > 0 ? hidden.map(({ setting, flag }) => ({ setting, flag })) : undefined;
}
