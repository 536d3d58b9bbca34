// Finds the placeholders that a rendering left unfilled, that point at nothing, or that repeat
// the input.

import type { Sample } from "../../loader/load-prompt.js";
import { type Diagnostic, diagnosticAt } from "../../project/diagnostics.js";
import { placeholdersIn } from "../../project/placeholders.js";
import type { Resolver } from "../../render/resolver.js";
import { declaredPath } from "../../slots/declared-arguments.js";
import { declaredTypes } from "../../slots/declared-types.js";
import { isScalar } from "../../value/value.js";

export function checkPlaceholders(resolver: Resolver, sample: Sample | undefined): Diagnostic[] {
  return [
    ...(sample ? unfilledPlaceholders(resolver, sample) : []),
    ...emptyPointers(resolver, sample),
    ...copiesOfInput(resolver),
  ];
}

/** The `{name}` placeholders that are still in a slot. */
const referencesIn = (resolver: Resolver, slot: string) =>
  placeholdersIn(resolver.slot(slot)).filter(({ kind }) => kind === "reference");

function unfilledPlaceholders(resolver: Resolver, sample: Sample): Diagnostic[] {
  const unfilled = [...resolver.unfilled, ...referencesIn(resolver, "prompt")];
  const { args } = declaredTypes(resolver.layers);
  const isReportedByTypes = (name: string): boolean =>
    args !== undefined && (args.has(name) || declaredPath(name, args).unknown !== undefined);
  // A lint rule already warns of `${ENV.NAME}`.
  return unfilled
    .filter(({ name }) => !isReportedByTypes(name))
    .filter(({ name }) => !name.startsWith("ENV."))
    .map(({ text, origin }) => {
      const problem = `The sample "${sample.name}" leaves ${text} unfilled.`;
      const message = `${problem} Add it to the sample's args.`;
      return diagnosticAt("warning", "unfilled-placeholder", message, origin);
    });
}

function emptyPointers(resolver: Resolver, sample: Sample | undefined): Diagnostic[] {
  function isEmpty(slot: string): boolean {
    if (slot === "system") return !resolver.slot("role") && !resolver.slot("system");
    // Without a sample, the input is still to come from code.
    return !resolver.slot(slot) && (slot !== "input" || sample !== undefined);
  }
  return resolver.pointers
    .filter(([slot]) => isEmpty(slot))
    .map(([slot, { text, origin }]) => {
      const problem = `${text} points at the ${slot} slot, which is empty.`;
      const message = `${problem} Fill the slot, or remove the pointer.`;
      return diagnosticAt("warning", "empty-pointer", message, origin);
    });
}

function copiesOfInput(resolver: Resolver): Diagnostic[] {
  const input = resolver.slot("input");
  if (input && !isScalar(input)) return [];
  const message =
    "{input} copies the input into the instructions, and it is sent under [INPUT] too. " +
    "Write ${INPUT} to point at it instead.";
  return referencesIn(resolver, "instruct")
    .filter(({ name }) => name === "input")
    .map(({ origin }) => diagnosticAt("warning", "copied-input", message, origin));
}
