// Fetches the parts of a prompt that arrive asynchronously, so that rendering can be synchronous.
import { abortable } from "../core/abort.js";
import type { JsonObject } from "../core/json.js";
import { Download } from "../media/download.js";
import { NamedPrompt } from "../prompts/registry.js";
import { Conditions } from "../render/conditions.js";
import type { Draft } from "../render/draft.js";
import { Resolver } from "../render/resolver.js";
import { conversationOf } from "../render/turns.js";
import { BUDGET_SLOT, historyStepIn } from "../slots/definitions/budget.js";
import { type Layer, mergedValue } from "../slots/layer.js";
import { MEMORY_SLOT } from "../slots/names.js";
import { mapItems } from "../value/conditions.js";
import { held, itemsOf, toJson, type Value } from "../value/value.js";

/** The draft with its conversation, its named prompt and its downloads fetched. */
export async function resolveDraft(draft: Draft, signal?: AbortSignal): Promise<Draft> {
  const { layers, settings } = draft;
  const fetched = new Map<unknown, unknown>();
  const conversation = conversationOf(draft);
  const { choose } = new Conditions(layers);
  const prompt = mergedValue(layers, "prompt", choose);
  const args = mergedValue(layers, "args");
  const downloads = itemsOf(mergedValue(layers, "attachment", choose)).flatMap((item) =>
    item.kind === "held" && item.held instanceof Download ? [item.held] : [],
  );
  const work = downloads.map(async (download) =>
    fetched.set(download, await download.fetch(settings.limits, signal)),
  );
  if (conversation) {
    const budgetStep = historyStepIn(new Resolver(draft).slot(BUDGET_SLOT));
    const reading = conversation.resolve(settings.limits, budgetStep);
    work.push(reading.then((resolved) => fetched.set(conversation, resolved)));
  }
  const named =
    prompt?.kind === "held" && prompt.held instanceof NamedPrompt ? prompt.held : undefined;
  if (named && settings.prompts && !(named.fetchedWith && named.messagesFor(args))) {
    const fetching = settings.prompts.fetch(
      named.name,
      args ? (toJson(args) as JsonObject) : {},
      signal,
    );
    work.push(
      fetching.then((found) =>
        fetched.set(named, found ? new NamedPrompt(named.name, found.messages, { args }) : named),
      ),
    );
  }
  if (work.length === 0) return draft;
  await abortable(Promise.all(work), signal);

  return withFetched(draft, fetched);
}

/** The draft with each pending value replaced by what was fetched for it. */
function withFetched({ layers, settings }: Draft, fetched: ReadonlyMap<unknown, unknown>): Draft {
  const replace = (value: Value): Value => {
    return value.kind === "held" && fetched.has(value.held)
      ? held(fetched.get(value.held), value.origin)
      : value;
  };
  const updated = (layer: Layer): Layer =>
    new Map(
      [...layer].map(([name, slot]) => [
        name,
        slot.value && [MEMORY_SLOT, "prompt", "attachment"].includes(name)
          ? { ...slot, value: mapItems(slot.value, replace) }
          : slot,
      ]),
    );
  return {
    settings,
    layers: { agent: updated(layers.agent), execution: updated(layers.execution) },
  };
}
