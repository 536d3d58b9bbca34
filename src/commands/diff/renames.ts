// Pairs each removed prompt with the added one that it most likely became.

import { selectPrompt } from "../../loader/document.js";
import { TYPE_NAMES } from "../../output/shape/type-tokens.js";
import { groupBy } from "../../project/collections.js";
import type { FoundPrompt } from "../../project/find-prompts.js";
import { child, stringOf, type Value } from "../../value/value.js";
import type { PromptChange } from "./change.js";

/** A prompt that only one side has. */
export interface Unpaired {
  readonly found: FoundPrompt;
  /** The prompt's requests, shown as all removed or all added. */
  readonly change: PromptChange;
}

interface Candidate {
  readonly prompt: Unpaired;
  readonly requests: string;
  /** Its `.meta.name`. */
  readonly givenName: string | undefined;
  /** Its name without the folder and the extension. */
  readonly stem: string;
  readonly words: ReadonlySet<string>;
}

/** The share of words that two prompts must have in common. It is lower where their names match. */
const MIN_SIMILARITY = 0.5;
const MIN_SIMILARITY_OF_SAME_NAME = 0.25;
/** Words, and single characters in the scripts that have no spaces. */
const WORD = /\p{Lo}|[\p{L}\p{N}_]+/gu;
const BLOCK_OF_SLOTS = /^\.(?:agent|execution|request|turn)$/;

/**
 * The author's own words. Slot names, `$` keys and a parent's path are left out, since unrelated
 * prompts share them.
 */
function* ownTexts(node: Value, hasSlotKeys: boolean): Generator<string> {
  if (node.kind === "list") {
    for (const item of node.items) yield* ownTexts(item, false);
  } else if (node.kind === "dict") {
    for (const [key, { value }] of node.entries) {
      if (!hasSlotKeys && !key.startsWith("$")) yield key;
      const holdsSlots = BLOCK_OF_SLOTS.test(key);
      if (holdsSlots || !key.startsWith(".")) yield* ownTexts(value, holdsSlots);
    }
  } else {
    yield stringOf(node) ?? "";
  }
}

function toCandidate(prompt: Unpaired): Candidate {
  const { document, file, key = "" } = prompt.found;
  const root = selectPrompt(document, key);
  const words = [...ownTexts(root, true)].join(" ").match(WORD) ?? [];
  return {
    prompt,
    requests: [...prompt.change.requests, ...prompt.change.definitions]
      .map(({ text }) => text.before + text.after)
      .join(),
    givenName: stringOf(child(child(root, ".meta"), "name")),
    stem: key ? key.replace(/.*\./, "") : file.replace(/.*\/|\.\w+$/g, ""),
    words: new Set(words.filter((word) => !TYPE_NAMES.includes(word))),
  };
}

/** The Dice coefficient of the two prompts' words, from 0 to 1. */
function similarity({ words: some }: Candidate, { words: others }: Candidate): number {
  let shared = 0;
  for (const word of some) if (others.has(word)) shared++;
  return (2 * shared) / (some.size + others.size || 1);
}

/** Pairs the prompts that have an equal `key`, and whose similarity is at least `least`. */
interface PairingRule {
  key(candidate: Candidate): string | undefined;
  readonly least: number;
}

/** From the surest rule to the weakest. */
const PAIRING_RULES: readonly PairingRule[] = [
  { key: ({ requests, stem }) => `${stem}\0${requests}`, least: 0 },
  { key: ({ requests }) => requests, least: 0 },
  { key: ({ givenName }) => givenName, least: 0 },
  { key: ({ stem }) => stem, least: MIN_SIMILARITY_OF_SAME_NAME },
  { key: () => "any", least: MIN_SIMILARITY },
];

export function findRenames(
  removed: readonly Unpaired[],
  added: readonly Unpaired[],
): [old: Unpaired, now: Unpaired][] {
  if (removed.length === 0 || added.length === 0) return [];
  const olds = new Set(removed.map(toCandidate));
  const nows = new Set(added.map(toCandidate));
  const pairs: [Unpaired, Unpaired][] = [];
  for (const { key, least } of PAIRING_RULES) {
    const oldsByKey = groupBy([...olds].filter(key), key);
    const matches = [...nows].filter(key).flatMap((now) => {
      const scored = (oldsByKey.get(key(now)) ?? []).map((old) => ({
        old,
        now,
        score: similarity(old, now),
      }));
      return scored.filter(({ score }) => score >= least);
    });
    for (const { old, now } of matches.sort((a, b) => b.score - a.score)) {
      if (!olds.has(old) || !nows.has(now)) continue;
      olds.delete(old);
      nows.delete(now);
      pairs.push([old.prompt, now.prompt]);
    }
  }
  return pairs;
}
