// Finds the model that a draft is to be sent to.
import { fail } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import type { Model } from "../core/model.js";
import type { Origin } from "../core/source.js";
import { suggestName } from "../core/suggest.js";
import { MODEL_SLOT } from "../slots/definitions/model.js";
import { mergedValue } from "../slots/layer.js";
import { stringOf } from "../value/value.js";
import type { Draft } from "./draft.js";

/** What `.model` or `model()` says, and where. */
export interface ModelName {
  readonly name: string;
  readonly origin?: Origin;
}

export function modelNameOf({ layers }: Draft): ModelName | undefined {
  const value = mergedValue(layers, MODEL_SLOT);
  const name = stringOf(value);
  return name === undefined ? undefined : { name, origin: value?.origin };
}

/** The named model, or else the agent's. An agent without `models` always uses its `model`. */
export function findModel(draft: Draft): Model | undefined {
  const { model, models } = draft.settings;
  const named = models && modelNameOf(draft);
  return named ? models.get(named.name) : model;
}

/** Like `findModel()`, but a name that the agent's `models` lack is an error. */
export function chosenModel(draft: Draft): Model | undefined {
  const model = findModel(draft);
  const { models } = draft.settings;
  const named = modelNameOf(draft);
  if (model || !models || !named) return model;
  return fail(
    "missing-model",
    `The agent has no model named ${excerpt(named.name)}.`,
    models.size > 0 ? suggestName(named.name, models.keys()) : "Add it to createAgent({ models }).",
    named.origin,
  );
}

/** The draft with the one model that answers it, whatever model the prompt names. */
export function withModel(draft: Draft, model: Model): Draft {
  return { ...draft, settings: { ...draft.settings, model, models: undefined } };
}
