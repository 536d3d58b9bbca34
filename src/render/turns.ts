// The slots that hold whole messages or media.

import { atOrigin, fail } from "../core/errors.js";
import type { MediaPart, Message, TextPart } from "../core/messages.js";
import type { Origin } from "../core/source.js";
import { Download } from "../media/download.js";
import { readPart } from "../media/media.js";
import type { Conversation } from "../memory/memory.js";
import { messageOf } from "../prompts/prompt.js";
import { NamedPrompt } from "../prompts/registry.js";
import { MEMORY_SLOT } from "../slots/names.js";
import { child, data, type Held, isScalar, itemsOf, toJson, type Value } from "../value/value.js";
import { type Body, bodyOf } from "./body.js";
import type { Settings } from "./draft.js";
import type { Resolver } from "./resolver.js";

export interface Turn {
  readonly message: Message;
  /** Its text with origins, where it was authored. */
  readonly body?: Body;
  readonly origin?: Origin;
}

const NONE: readonly never[] = [];
const read = new WeakMap<Value, { readonly settings: Settings; readonly turns: readonly Turn[] }>();

function needsResolve(what: string): never {
  return fail(
    "needs-resolve",
    `${what}, so it is not here yet.`,
    "Call await execution.resolve(), and use the execution that it returns.",
  );
}

export function promptSlot(resolver: Resolver): Value | undefined {
  const value = resolver.slot("prompt");
  if (!(value?.kind === "held" && value.held instanceof NamedPrompt)) return value;
  return resolver.supplied(
    value.held.messagesFor(resolver.args) ??
      needsResolve(`The prompt "${value.held.name}" comes from an asynchronous source`),
  );
}

export function turnsOf(resolver: Resolver, slot: "prompt" | "chat_history" | "follow_up"): readonly Turn[] {
  const supplied = slot === "prompt" ? promptSlot(resolver) : resolver.slot(slot);
  if (!supplied) return NONE;
  const value = resolver.finished(supplied, slot, slot === "prompt" ? "leave" : "copy");
  const { settings } = resolver;
  const known = read.get(value);
  if (known?.settings === settings) return known.turns;
  const turns = itemsOf(value)
    .flatMap((item) => (item.kind === "text" && item.whole ? [] : itemsOf(item)))
    .map((item): Turn => {
      const message = messageOf(item, slot, settings.limits);
      const content = child(item, "content");
      // A history's own messages may be earlier requests, titles and all. Text that was put together here is guarded.
      const isComposed = content && isScalar(content) && (content.kind === "text" || slot === "prompt");
      const body = isComposed ? bodyOf(content, settings.titles) : undefined;
      return {
        message: body ? { ...message, content: body.text } : message,
        body,
        origin: item.origin ?? value.origin,
      };
    });
  read.set(value, { settings, turns });
  return turns;
}

export function conversationOf({ layers }: Pick<Resolver, "layers">): Conversation | undefined {
  return (layers.execution.get(MEMORY_SLOT)?.value as Held | undefined)?.held as Conversation | undefined;
}

export function rememberedTurns(resolver: Resolver): readonly Turn[] {
  const { limits, titles } = resolver.settings;
  const window = conversationOf(resolver)?.window(limits);
  // A stored input was data when it was sent, and still is.
  const guarded = (message: Message): Message =>
    message.role === "user" && typeof message.content === "string"
      ? { ...message, content: bodyOf(data(message.content), titles).text }
      : message;
  return window ? window.map((message) => ({ message: guarded(message) })) : NONE;
}

export function attachmentsOf(resolver: Resolver): readonly (TextPart | MediaPart)[] {
  const value = resolver.slot("attachment");
  if (!value) return NONE;
  return itemsOf(resolver.finished(value, "attachment", "leave")).flatMap((item) => {
    if (item.kind === "held")
      return item.held instanceof Download
        ? needsResolve("An attachment is to be downloaded")
        : (item.held as MediaPart);
    // With an unfilled placeholder there is no media to show; `unfilled` names it.
    if (item.dynamic && resolver.unfilled.length > 0) return [];
    return itemsOf(item).map((one) => atOrigin(item.origin, () => readPart(toJson(one), resolver.settings.limits)));
  });
}
