// Finds the changes between two versions that an override hides, by replacing a setting in both.
import { isDeepStrictEqual } from "node:util";
import { looseName } from "../../../output/shape/shape.js";
import { modelNameOf } from "../../../render/chosen-model.js";
import type { Draft } from "../../../render/draft.js";
import { mapSlot } from "../../../render/offered-tools.js";
import { outputPlan } from "../../../render/output.js";
import { Resolver } from "../../../render/resolver.js";
import { MODEL_SLOT } from "../../../slots/definitions/model.js";
import type { ModelChoice } from "../../models/choose.js";
import type { Connection } from "../../models/connect.js";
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

type Untested = NonNullable<Comparison["untested"]>;

function flagThatChoseModel({ modelFile, model, baseUrl }: ModelChoice): string | undefined {
  if (modelFile !== undefined) return "--model-file";
  if (model !== undefined) return "--model";
  return baseUrl ? "--base-url" : undefined;
}

/** The versions ask for different models, but an option sent both to the same one. */
function hiddenModelChanges(
  evaluated: Draft,
  old: Draft,
  choice: ModelChoice,
  connection: Connection,
): Untested {
  const flag = flagThatChoseModel(choice);
  if (flag === undefined) return [];
  const hidden: Untested[number][] = [];
  if (modelNameOf(evaluated)?.name !== modelNameOf(old)?.name)
    hidden.push({ setting: MODEL_SLOT, flag });
  if (connection.replacesModelOption && optionOf(evaluated, "model") !== optionOf(old, "model"))
    hidden.push({ setting: MODEL_SETTING, flag });
  return hidden;
}

/** Both drafts have a case's values, but none of the overrides. */
export function untestedChanges(
  evaluated: Draft,
  old: Draft,
  overrides: Overrides & ModelChoice,
  connection: Connection,
): Comparison["untested"] {
  const hidden = OVERRIDES.filter(
    ({ key, read }) =>
      overrides[key] !== undefined && !isDeepStrictEqual(read(evaluated), read(old)),
  );
  const untested = [
    ...hiddenModelChanges(evaluated, old, overrides, connection),
    ...hidden.map(({ setting, flag }) => ({ setting, flag })),
  ];
  return untested.length > 0 ? untested : undefined;
}
