// Reads the slots that hold whole messages or media: the prompt, histories and attachments.
import { withErrorOrigin } from "../core/errors.js";
import { isRecord } from "../core/json.js";
import type { MediaPart, Message, TextPart } from "../core/messages.js";
import { Download } from "../media/download.js";
import { readPart } from "../media/media.js";
import { Conversation } from "../memory/memory.js";
import { toMessage } from "../prompts/prompt.js";
import { NamedPrompt } from "../prompts/registry.js";
import { BUDGET_SLOT, historyStepIn } from "../slots/definitions/budget.js";
import { needsResolve } from "../slots/definitions/shared.js";
import { MEMORY_SLOT } from "../slots/names.js";
import {
  child,
  data,
  heldInstance,
  heldItems,
  isScalar,
  itemsOf,
  toJson,
  type Value,
} from "../value/value.js";
import { bodyOf } from "./body.js";
import { messageText, TokenCounter } from "./budget/token-counter.js";
import { RenderCache } from "./cache.js";
import type { Settings } from "./draft.js";
import type { Turn } from "./plan.js";
import type { Resolver } from "./resolver.js";

const cache = new RenderCache<readonly Turn[]>();

/** The messages of the `prompt` slot, with a registered prompt looked up by its name. */
export function promptSlot(resolver: Resolver): Value | undefined {
  const value = resolver.slot("prompt");
  if (!(value?.kind === "held" && value.held instanceof NamedPrompt)) return value;
  return resolver.fillArgs(
    value.held.messagesFor(resolver.args) ??
      needsResolve(`The prompt "${value.held.name}" comes from an asynchronous source`),
  );
}

/** The messages of a slot, with their placeholders filled. */
export function turnsOf(
  resolver: Resolver,
  slot: "prompt" | "chat_history" | "follow_up",
): readonly Turn[] {
  const supplied = slot === "prompt" ? promptSlot(resolver) : resolver.slot(slot);
  if (!supplied) return [];
  const value = resolver.fillReferences(supplied, slot, slot === "prompt" ? "leave" : "copy");
  const { settings } = resolver;
  return cache.get(value, [settings, slot], () => readTurns(value, slot, settings));
}

function readTurns(value: Value, slot: string, { limits, titles }: Settings): Turn[] {
  const isUnfilled = (item: Value): boolean => item.kind === "text" && item.whole;
  const items = itemsOf(value).flatMap((item) => (isUnfilled(item) ? [] : itemsOf(item)));
  return items.map((item): Turn => {
    const message = toMessage(item, slot, limits);
    const content = child(item, "content");
    // A history's messages may be earlier requests, with real titles, so they are sent unchanged.
    // Only text that was put together here is guardTitles against data that looks like a title.
    const isComposed =
      content && isScalar(content) && (content.kind === "text" || slot === "prompt");
    const body = isComposed ? bodyOf(content, titles) : undefined;
    return {
      slot,
      isVerbatim: slot !== "prompt",
      message: body ? { ...message, content: body.text } : message,
      body,
      origin: item.origin ?? value.origin,
    };
  });
}

/** The conversation that `memory()` set, if any. */
export function conversationOf({ layers }: Pick<Resolver, "layers">): Conversation | undefined {
  return heldInstance(layers.execution.get(MEMORY_SLOT)?.value, Conversation);
}

const isBlankReply = (message: Message | undefined): boolean =>
  message?.role === "assistant" &&
  !message.toolCalls &&
  typeof message.content === "string" &&
  !message.content.trim();

/** The messages of the memory window, without blank replies. */
export function memoryTurns(resolver: Resolver): readonly Turn[] {
  const { limits, titles } = resolver.settings;
  const conversation = conversationOf(resolver);
  if (!conversation) return [];
  const { maxTokens, countTokens } = conversation.options;
  const counter = new TokenCounter(maxTokens === undefined ? undefined : countTokens);
  const window = conversation.window(
    limits,
    (message, room) => counter.upTo(messageText(message), room),
    historyStepIn(resolver.slot(BUDGET_SLOT)),
  );
  // A stored input is still data, so anything in it that looks like a title is fenced.
  const guardTitles = (message: Message): Message =>
    message.role === "user" && typeof message.content === "string"
      ? { ...message, content: bodyOf(data(message.content), titles).text }
      : message;
  return window.flatMap(({ message, position }, index): Turn[] => {
    if (isBlankReply(message)) return [];
    // A run records a reply after each question. So a question without one was stored by the app
    // itself, and is sent as a message of its own.
    const next = window[index + 1]?.message;
    const isGiven = message.role === "user" && (next === undefined || next.role === "user");
    return [{ slot: "memory", message: guardTitles(message), isVerbatim: isGiven, position }];
  });
}

const isPart = (thing: unknown): thing is TextPart | MediaPart =>
  isRecord(thing) && "type" in thing;

/** The parts that the `attachment` slot adds to the user message. */
export function attachmentsOf(resolver: Resolver): readonly (TextPart | MediaPart)[] {
  const value = resolver.slot("attachment");
  if (!value) return [];
  return itemsOf(resolver.fillReferences(value, "attachment", "leave")).flatMap((item) => {
    if (heldInstance(item, Download)) needsResolve("An attachment is to be downloaded");
    if (item.kind === "held") return heldItems(item, isPart);
    // With an unfilled placeholder there is no media to show; `unfilled` names it.
    if (item.dynamic && resolver.unfilled.length > 0) return [];
    return itemsOf(item).map((one) =>
      withErrorOrigin(item.origin, () => readPart(toJson(one), resolver.settings.limits)),
    );
  });
}
