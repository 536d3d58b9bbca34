// The placeholders and pointers that a rendering left open, empty or doubled.
import type { Sample } from "../../loader/load.js";
import { type Diagnostic, diagnosticAt } from "../../project/diagnostics.js";
import { placeholdersIn } from "../../project/placeholders.js";
import type { Resolver } from "../../render/resolver.js";
import { isScalar } from "../../value/value.js";

export function placeholderWarnings(resolver: Resolver, sample: Sample | undefined): Diagnostic[] {
  const openIn = (slot: string) =>
    placeholdersIn(resolver.slot(slot)).filter(({ kind }) => kind === "reference");
  const unfilled = (sample ? [...resolver.unfilled, ...openIn("prompt")] : []).filter(
    ({ name }) => !name.startsWith("ENV."),
  );
  const isEmpty = (slot: string): boolean =>
    (slot === "system" ? ["role", "system"] : [slot]).every((name) => !resolver.slot(name)) &&
    (slot !== "input" || sample !== undefined);
  const input = resolver.slot("input");
  const copies =
    !input || isScalar(input) ? openIn("instruct").filter(({ name }) => name === "input") : [];
  return [
    ...unfilled.map(({ text, origin }) =>
      diagnosticAt(
        "warning",
        "unfilled-placeholder",
        `The sample "${sample?.name}" leaves ${text} unfilled. Add it to the sample's args.`,
        origin,
      ),
    ),
    ...resolver.pointers
      .filter(([slot]) => isEmpty(slot))
      .map(([slot, { text, origin }]) =>
        diagnosticAt(
          "warning",
          "empty-pointer",
          `${text} points at the ${slot} slot, which is empty. Fill the slot, or remove the pointer.`,
          origin,
        ),
      ),
    ...copies.map(({ origin }) =>
      diagnosticAt(
        "warning",
        "copied-input",
        "{input} copies the input into the instructions, and it is sent under [INPUT] too. Write ${INPUT} to point at it instead.",
        origin,
      ),
    ),
  ];
}
