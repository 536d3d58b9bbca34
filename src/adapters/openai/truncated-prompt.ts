// Ollama cuts an overlong request in silence, and answers with success. Only its count of tokens gives that away.
import { PromptError } from "../../core/errors.js";
import { type Message, textOf } from "../../core/messages.js";
import type { Completion } from "./completion.js";

/** Pieces that a tokenizer keeps apart: a word, three digits, or a few characters of a script that has no spaces. */
const PIECE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,3}|\p{sc=Thai}{1,8}|[\p{L}\p{M}'’]+|\p{N}{1,3}/gu;
/** Room for a tokenizer that joins a few of them all the same. */
const MARGIN = 0.9;
const SMALLEST_CONTEXT = 2048;

/** Fewer tokens than any model could make of these messages. A template may leave out reasoning, so this does too. */
function minimumTokens(messages: readonly Message[]): number {
  let pieces = 0;
  for (const { role, content } of messages) {
    const text = textOf(content);
    for (const _piece of (role === "assistant"
      ? (text.split("</think>").at(-1) ?? "")
      : text
    ).matchAll(PIECE))
      pieces++;
  }
  return Math.floor(pieces * MARGIN);
}

const isContextSize = (tokens: number): boolean =>
  tokens >= SMALLEST_CONTEXT && Number.isInteger(Math.log2(tokens));

export function checkPromptNotTruncated(
  messages: readonly Message[],
  completion: Completion,
  server: string,
): void {
  const { inputTokens: read = 0, cachedTokens } = completion.details.usage ?? {};
  // Other servers may leave cached tokens out of the count. Behind a proxy, only a full context marks Ollama.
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
