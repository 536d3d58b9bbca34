// Lists a value's placeholders together with the conditions around them.
import { solePlaceholder } from "../value/choose-branches.js";
import {
  type ArgumentTest,
  childValues,
  isPlaceholder,
  type Placeholder,
  type Value,
} from "../value/value.js";

/** A condition around a placeholder, and how it must come out for the placeholder to be used. */
export interface Guard {
  readonly tests: readonly ArgumentTest[];
  readonly isTrue: boolean;
}

export interface GuardedPlaceholder {
  readonly placeholder: Placeholder;
  /** The outermost comes first. */
  readonly guards: readonly Guard[];
  /** Whether it is only a part of a text, or of a key. */
  readonly isInsideText: boolean;
}

export function guardedPlaceholders(
  value: Value | undefined,
  guards: readonly Guard[] = [],
  isInsideText = false,
): GuardedPlaceholder[] {
  if (!value?.dynamic) return [];
  switch (value.kind) {
    case "text":
      return value.parts.filter(isPlaceholder).map((placeholder) => ({
        placeholder,
        guards,
        isInsideText: isInsideText || !solePlaceholder(value),
      }));
    case "conditional":
      return [true, false].flatMap((isTrue) => {
        const branch = isTrue ? value.whenTrue : value.whenFalse;
        const guard = { tests: value.tests, isTrue };
        return guardedPlaceholders(branch, [...guards, guard], isInsideText);
      });
    case "dict":
      return [...value.entries.values()].flatMap((entry) => [
        ...guardedPlaceholders(entry.key, guards, true),
        ...guardedPlaceholders(entry.value, guards),
      ]);
    default:
      return childValues(value).flatMap((member) =>
        guardedPlaceholders(member, guards, value.kind === "join"),
      );
  }
}

/** The names of the placeholders that a value uses whichever branches are taken. */
export function alwaysUsedNames(value: Value | undefined): string[] {
  if (!value?.dynamic) return [];
  if (value.kind === "text") return value.parts.filter(isPlaceholder).map(({ name }) => name);
  if (value.kind === "conditional") {
    const ifFalse = new Set(alwaysUsedNames(value.whenFalse));
    return alwaysUsedNames(value.whenTrue).filter((name) => ifFalse.has(name));
  }
  const keys = value.kind === "dict" ? [...value.entries.values()].map(({ key }) => key) : [];
  return [...keys, ...childValues(value)].flatMap(alwaysUsedNames);
}
