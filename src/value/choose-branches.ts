// Replaces each condition in a value with the branch that it takes, and removes the items and
// entries that are left without a value. This comes before any placeholder is filled, so a branch
// that is not taken needs no arguments.
import { conditional, joinPiecesOfText } from "./conditions.js";
import {
  type ArgumentTest,
  type Conditional,
  dict,
  type Entry,
  isPlaceholder,
  list,
  type Placeholder,
  stringOf,
  type Text,
  type Value,
} from "./value.js";

/** Makes the decisions of one pass. */
export interface Chooser {
  /** Whether a test passes, or `undefined` to keep it for later, with both of its branches. */
  passes(test: ArgumentTest): boolean | undefined;
  /** Whether the item, entry or slot that is only this placeholder is removed. */
  omits(placeholder: Placeholder): boolean;
  /** Is called for each condition that was reached and decided. */
  onDecided?(node: Conditional, isTrue: boolean): void;
}

/** Whether an argument passes a test. An absent argument counts as null. */
export function passesTest({ choices }: ArgumentTest, argument: Value | undefined): boolean {
  if (argument?.kind === "list") return !choices && argument.items.length > 0;
  if (argument?.kind === "dict") return !choices;
  const scalar = argument?.kind === "data" ? argument.value : (stringOf(argument) ?? null);
  if (choices) return choices.includes(scalar);
  return scalar !== null && scalar !== false && scalar !== "";
}

/** The placeholder that is all of a value, as in `city: ${city}` or `city: "{city}"`. */
export function solePlaceholder({ parts, whole }: Text): Placeholder | undefined {
  const part = parts[0];
  if (parts.length !== 1 || !part || !isPlaceholder(part)) return undefined;
  return whole || part.kind === "reference" ? part : undefined;
}

/** The value with its conditions decided, or `undefined` if nothing is left of it. */
export function chooseBranches(value: Value | undefined, chooser: Chooser): Value | undefined {
  function choose(node: Value | undefined, isInsideText: boolean): Value | undefined {
    if (!node?.dynamic) return node;
    switch (node.kind) {
      case "text": {
        const placeholder = isInsideText ? undefined : solePlaceholder(node);
        return placeholder && chooser.omits(placeholder) ? undefined : node;
      }
      case "conditional":
        return decide(node, isInsideText);
      case "join": {
        const pieces = node.pieces.flatMap((piece) => choose(piece, true) ?? []);
        return joinPiecesOfText(pieces, node.origin);
      }
      case "list": {
        const items = node.items.flatMap((item) => choose(item, false) ?? []);
        return list(items, node.origin);
      }
      case "dict": {
        const entries = new Map<string, Entry>();
        for (const [name, entry] of node.entries) {
          const chosen = choose(entry.value, false);
          if (chosen) entries.set(name, { key: entry.key, value: chosen });
        }
        return dict(entries, node.origin);
      }
      default:
        return node;
    }
  }

  function decide(node: Conditional, isInsideText: boolean): Value | undefined {
    const results = node.tests.map((test) => chooser.passes(test));
    const hasFailed = results.includes(false);
    if (hasFailed || !results.includes(undefined)) {
      chooser.onDecided?.(node, !hasFailed);
      return choose(hasFailed ? node.whenFalse : node.whenTrue, isInsideText);
    }
    const openTests = node.tests.filter((_, index) => results[index] === undefined);
    const whenTrue = choose(node.whenTrue, isInsideText);
    const whenFalse = choose(node.whenFalse, isInsideText);
    if (!whenTrue && !whenFalse) return undefined;
    return conditional(openTests, whenTrue, whenFalse, node.origin);
  }

  return choose(value, false);
}
