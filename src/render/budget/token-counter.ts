// Counts tokens for a budget or a memory window, and reads no more of a long text than it must.
import { describeCause, fail, PromptError } from "../../core/errors.js";
import { excerpt } from "../../core/json.js";
import { argumentText, type Message, textOf } from "../../core/messages.js";
import { checkCounter } from "../../slots/definitions/budget.js";
import { estimateTokens } from "./estimate-tokens.js";

export type CountTokens = (text: string) => number;

/** For a first guess at how much text fits. English has four to five characters to a token. */
const CHARACTERS_PER_TOKEN = 5;

/** A text that is cut inside a word may have a few tokens more than its share. */
const CUT_WORD_TOKENS = 4;

/** Counts with the user's tokenizer, or else with the estimate. Each text is counted only once. */
export class TokenCounter {
  readonly isEstimate: boolean;
  readonly #countTokens: CountTokens;
  readonly #known = new Map<string, number>();

  constructor(countTokens: CountTokens | undefined) {
    if (countTokens !== undefined) checkCounter(countTokens);
    this.isEstimate = countTokens === undefined;
    this.#countTokens = countTokens ?? estimateTokens;
  }

  count(text: string): number {
    let tokens = this.#known.get(text);
    if (tokens === undefined) {
      tokens = text === "" ? 0 : this.#ask(text);
      this.#known.set(text, tokens);
    }
    return tokens;
  }

  /** The text's tokens. If its start alone has more than `room`, only that start is counted. */
  upTo(text: string, room: number): number {
    let length = Math.ceil((Math.max(room, 0) + 2 * CUT_WORD_TOKENS) * CHARACTERS_PER_TOKEN);
    for (; length * 1.5 < text.length && !this.#known.has(text); length *= 2) {
      const tokens = this.count(text.slice(0, length));
      if (tokens > room + CUT_WORD_TOKENS) return tokens;
    }
    return this.count(text);
  }

  #ask(text: string): number {
    let tokens: unknown;
    try {
      tokens = this.#countTokens(text);
    } catch (cause) {
      const problem = `countTokens failed for ${excerpt(text)}: ${describeCause(cause)}`;
      throw new PromptError({
        code: "invalid-value",
        problem,
        fix: "Make it count any text.",
        cause,
      });
    }
    if (typeof tokens === "number" && Number.isFinite(tokens) && tokens >= 0) return tokens;
    return fail(
      "invalid-value",
      `countTokens returned ${describeCount(tokens)} for ${excerpt(text)}.`,
      "Return the number of tokens at once, such as (text) => encode(text).length.",
    );
  }
}

function describeCount(tokens: unknown): string {
  if (tokens instanceof Promise) return "a promise";
  return typeof tokens === "number" || typeof tokens === "bigint"
    ? String(tokens)
    : excerpt(tokens);
}

/** A message's text, followed by its tool calls. */
export function messageText({ content, toolCalls }: Message): string {
  const text = textOf(content);
  return toolCalls ? text + toolCalls.map((call) => call.name + argumentText(call)).join("") : text;
}
