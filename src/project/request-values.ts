// Gives a loaded prompt the input and arguments of one request.
import { writeSlot } from "../agent/write-slot.js";
import { fail } from "../core/errors.js";
import { suggest } from "../core/suggest.js";
import type { Sample } from "../loader/load.js";
import type { Draft } from "../render/draft.js";
import { parseSlotKey } from "../slots/names.js";

export function findSample(name: string, samples: readonly Sample[], file: string): Sample {
  const sample = samples.find((candidate) => candidate.name === name);
  if (sample) return sample;
  const names = samples.map((candidate) => candidate.name);
  const fix = names.length > 0 ? suggest(name, names) : "Add one under .samples.";
  return fail("unknown-key", `${file} has no sample named "${name}".`, fix);
}

/** The draft with arguments that are written as `name=text`, such as `customer.name=Ada`. */
export function withTextArguments(draft: Draft, pairs: readonly string[]): Draft {
  let { layers } = draft;
  for (const pair of pairs) {
    const equals = pair.indexOf("=");
    const key = parseSlotKey(`args.${pair.slice(0, equals)}`);
    layers = writeSlot({ ...draft, layers }, "execution", key, pair.slice(equals + 1));
  }
  return { ...draft, layers };
}
