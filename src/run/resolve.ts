import { abortable } from "../core/abort.js";
import type { JsonObject } from "../core/json.js";
import { Download } from "../media/download.js";
import { NamedPrompt } from "../prompts/registry.js";
import type { Draft } from "../render/draft.js";
import { conversationOf } from "../render/turns.js";
import { type Layer, mergedValue } from "../slots/layer.js";
import { MEMORY_SLOT } from "../slots/names.js";
import { held, itemsOf, list, toJson, type Value } from "../value/value.js";

/** The draft with everything that answers asynchronously filled in: memory, a source's prompt and downloads. */
export async function resolveDraft(draft: Draft, signal?: AbortSignal): Promise<Draft> {
  const { layers, settings } = draft;
  const answers = new Map<unknown, unknown>();
  const conversation = conversationOf(draft);
  const prompt = mergedValue(layers, "prompt");
  const args = mergedValue(layers, "args");
  const downloads = itemsOf(mergedValue(layers, "attachment")).flatMap((item) =>
    item.kind === "held" && item.held instanceof Download ? [item.held] : [],
  );
  const work = downloads.map(async (download) =>
    answers.set(download, await download.fetch(settings.limits, signal)),
  );
  if (conversation)
    work.push(
      conversation
        .resolved(settings.limits)
        .then((resolved) => answers.set(conversation, resolved)),
    );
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
        answers.set(named, found ? new NamedPrompt(named.name, found.messages, { args }) : named),
      ),
    );
  }
  if (work.length === 0) return draft;
  await abortable(Promise.all(work), signal);

  const answered = (value: Value): Value => {
    if (value.kind === "list") return list(value.items.map(answered), value.origin);
    return value.kind === "held" && answers.has(value.held)
      ? held(answers.get(value.held), value.origin)
      : value;
  };
  const updated = (layer: Layer): Layer =>
    new Map(
      [...layer].map(([name, slot]) => [
        name,
        slot.value && [MEMORY_SLOT, "prompt", "attachment"].includes(name)
          ? { ...slot, value: answered(slot.value) }
          : slot,
      ]),
    );
  return {
    settings,
    layers: { agent: updated(layers.agent), execution: updated(layers.execution) },
  };
}
