// Reads a conversation from a memory store, and defines the store that lives in this process.
import { describeCause, fail, PromptError } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import type { Limits } from "../core/limits.js";
import type { Message } from "../core/messages.js";
import { checkCount, checkOptions } from "../core/options.js";
import { withoutSignedReasoning } from "../core/provider-data.js";
import { readMessage } from "../prompts/messages.js";
import { type MessageCost, selectWindow, truncateMessage, type WindowOptions } from "./window.js";

/** Where conversations are kept. Each method may be synchronous or not. */
export interface MemoryStore {
  /** The last `limit` messages, oldest first; all of them without a limit. */
  read(id: string, limit?: number): readonly Message[] | Promise<readonly Message[]>;
  /** Adds the messages in one step, so that another writer's cannot come between them. */
  append(id: string, messages: readonly Message[]): void | Promise<void>;
  clear(id: string): void | Promise<void>;
}

/** Which conversation to use, and how much of it. */
export interface MemoryOptions extends WindowOptions {
  readonly id: string;
  /** The most recent messages to send. The default is 100. */
  readonly maxMessages?: number;
  /** Whether a successful run is appended. The default is true. */
  readonly record?: boolean;
}

/** A store in this process's memory. */
export interface InProcessMemory extends MemoryStore {
  read(id: string, limit?: number): Message[];
  append(id: string, messages: readonly Message[]): void;
  clear(id: string): void;
}

/** A store that lives in this process, and answers at once. */
export function createMemory(): InProcessMemory {
  const conversations = new Map<string, Message[]>();
  return {
    read(id, limit = Infinity) {
      const messages = conversations.get(id) ?? [];
      return structuredClone(messages.slice(Math.max(0, messages.length - limit)));
    },
    append(id, added) {
      const messages = conversations.get(id) ?? [];
      for (const message of structuredClone(added)) messages.push(message);
      conversations.set(id, messages);
    },
    clear(id) {
      conversations.delete(id);
    },
  };
}

const DEFAULT_MAX_MESSAGES = 100;

/** One conversation in a store. */
export class Conversation {
  readonly store: MemoryStore;
  readonly options: MemoryOptions;
  /** The last messages, once they have been read ahead of rendering. */
  readonly #recent: readonly Message[] | undefined;

  constructor(store: MemoryStore, options: MemoryOptions, recent?: readonly Message[]) {
    if (typeof store?.read !== "function" || typeof store.append !== "function")
      fail(
        "invalid-value",
        "memory() was not given a store.",
        "Pass createMemory() or redisMemory(client).",
      );
    checkOptions(
      options,
      ["id", "maxMessages", "maxTokens", "countTokens", "truncate", "record"],
      "memory()",
    );
    const { id, maxMessages, maxTokens, truncate } = options;
    if (typeof id !== "string" || id === "")
      fail(
        "invalid-value",
        `The conversation's id is ${excerpt(id)}.`,
        "Give a non-empty string; conversations that share an id share their history.",
      );
    checkCount(maxMessages ?? 0, "maxMessages");
    checkCount(maxTokens ?? 0, "maxTokens");
    if (typeof truncate !== "function") checkCount(truncate ?? 1, "truncate", 1);
    this.store = store;
    this.options = { ...options };
    this.#recent = recent;
  }

  /** The messages to send. `costOf` counts their tokens for `maxTokens`. */
  window(limits: Limits, costOf: MessageCost): readonly Message[] {
    return selectWindow(this.#recent ?? this.#readNow(limits), this.options.maxTokens, costOf);
  }

  /** Waits for the store, and returns a copy that holds the messages and needs no more reads. */
  async resolve(limits: Limits): Promise<Conversation> {
    if (this.#recent) return this;
    const stored = await Promise.resolve(this.#read()).catch((cause) => this.#readFailed(cause));
    return new Conversation(this.store, this.options, this.#prepare(stored, limits));
  }

  #readNow(limits: Limits): Message[] {
    const stored = this.#read();
    if (!("then" in stored)) return this.#prepare(stored, limits);
    // Nobody awaits this read, so its failure must not become an unhandled rejection.
    stored.catch(() => {});
    return fail(
      "needs-resolve",
      "The memory store answers asynchronously, so the history is not here yet.",
      "Call await execution.resolve(), and use the execution that it returns.",
    );
  }

  #read(): ReturnType<MemoryStore["read"]> {
    const { id, maxMessages = DEFAULT_MAX_MESSAGES } = this.options;
    try {
      return maxMessages === 0 ? [] : (this.store.read(id, maxMessages) ?? []);
    } catch (cause) {
      return this.#readFailed(cause);
    }
  }

  #readFailed(cause: unknown): never {
    if (cause instanceof PromptError) throw cause;
    throw new PromptError({
      code: "memory-failed",
      problem: `The conversation ${excerpt(this.options.id)} could not be read: ${describeCause(cause)}`,
      fix: "See this error's cause. The model was not called.",
      cause,
    });
  }

  /** Checks and truncates the last `maxMessages` messages. A store may return more than that. */
  #prepare(stored: readonly Message[], limits: Limits): Message[] {
    const { maxMessages, truncate } = this.options;
    return stored
      .slice(Math.max(0, stored.length - (maxMessages ?? DEFAULT_MAX_MESSAGES)))
      .map((message) => readMessage(message, "the stored conversation", limits))
      .map((message) => truncateMessage(withoutSignedReasoning(message), truncate));
  }
}
