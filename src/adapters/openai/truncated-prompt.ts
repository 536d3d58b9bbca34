// Detects a prompt that Ollama truncated. It does so in silence and answers with success, so the
// only sign is a count of input tokens that is too low.
import { PromptError } from "../../core/errors.js";
import { type Message, textOf } from "../../core/messages.js";
import type { Completion } from "./completion.js";

/** Each of these is at least one token: a word, three digits, or a few Chinese or Thai characters. */
const PIECE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,3}|\p{sc=Thai}{1,8}|[\p{L}\p{M}'’]+|\p{N}{1,3}/gu;
/** Allows for a tokenizer that joins a few pieces into one token. */
const MARGIN = 0.9;
const SMALLEST_CONTEXT = 2048;

/** A lower bound on the tokens of these messages, for any model. */
function minimumTokens(messages: readonly Message[]): number {
  let pieces = 0;
  for (const message of messages) for (const _piece of textSent(message).matchAll(PIECE)) pieces++;
  return Math.floor(pieces * MARGIN);
}

/** A chat template may leave out the reasoning of earlier replies. */
function textSent({ role, content }: Message): string {
  const text = textOf(content);
  return role === "assistant" ? (text.split("</think>").at(-1) ?? "") : text;
}

const isContextSize = (tokens: number): boolean =>
  tokens >= SMALLEST_CONTEXT && Number.isInteger(Math.log2(tokens));

export function checkPromptNotTruncated(
  messages: readonly Message[],
  completion: Completion,
  server: string,
): void {
  const { inputTokens: read = 0, cachedTokens } = completion.details.usage ?? {};
  // Other servers may leave cached tokens out of the count, so only Ollama is checked. Behind a
  // proxy it has no fingerprint, and is recognised by a count that fills a typical context.
  const mayCut =
    completion.fingerprint === "fp_ollama" || isContextSize(read) || isContextSize(read + 1);
  if (!mayCut || read === 0 || cachedTokens) return;
  const least = minimumTokens(messages);
  if (read >= least) return;
  throw new PromptError({
    code: "model-failed",
    problem: `${server} read ${read} tokens of a prompt that has at least ${least}, so it cut the rest to fit its context.`,
    fix: "Raise the context (in Ollama, OLLAMA_CONTEXT_LENGTH), or let budget() trim the prompt.",
  });
}
