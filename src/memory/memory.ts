// Conversations in a store, and the store that lives in this process.
import { fail, PromptError, reasonOf } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import type { Limits } from "../core/limits.js";
import type { Message } from "../core/messages.js";
import { checkCount, checkOptions } from "../core/options.js";
import { withoutBoundReasoning } from "../core/provider-data.js";
import { readMessage } from "../prompts/messages.js";
import { type WindowOptions, windowOf } from "./window.js";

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

/** One conversation in a store, and its window once that has been read. */
export class Conversation {
  readonly store: MemoryStore;
  readonly options: MemoryOptions;
  readonly #window: readonly Message[] | undefined;

  constructor(store: MemoryStore, options: MemoryOptions, window?: readonly Message[]) {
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
    this.#window = window;
  }

  window(limits: Limits): readonly Message[] {
    if (this.#window) return this.#window;
    const stored = this.#read();
    if (!("then" in stored)) return this.#cut(stored, limits);
    stored.catch(() => {});
    return fail(
      "needs-resolve",
      "The memory store answers asynchronously, so the history is not here yet.",
      "Call await execution.resolve(), and use the execution that it returns.",
    );
  }

  async resolved(limits: Limits): Promise<Conversation> {
    if (this.#window) return this;
    const stored = await Promise.resolve(this.#read()).catch((cause) => this.#readFailed(cause));
    return new Conversation(this.store, this.options, this.#cut(stored, limits));
  }

  #read(): ReturnType<MemoryStore["read"]> {
    const { id, maxMessages = 100 } = this.options;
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
      problem: `The conversation ${excerpt(this.options.id)} could not be read: ${reasonOf(cause)}`,
      fix: "See this error's cause. The model was not called.",
      cause,
    });
  }

  #cut(stored: readonly Message[], limits: Limits): Message[] {
    const recent = stored.slice(Math.max(0, stored.length - (this.options.maxMessages ?? 100)));
    return windowOf(
      recent.map((message) =>
        withoutBoundReasoning(readMessage(message, "the stored conversation", limits)),
      ),
      this.options,
    );
  }
}
