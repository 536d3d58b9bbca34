// Loads a prompt with its mappings, so that they count as values of the arguments that it declares.
import { childPath } from "../core/json.js";
import { optionalPartOf } from "../slots/declared-arguments.js";
import { declaredTypes } from "../slots/declared-types.js";
import { MAPPINGS_SLOT, TYPES_SLOT } from "../slots/definitions/types.js";
import { type Assignment, assign, type Layers } from "../slots/layer.js";
import type { IsOptional } from "../value/fill-placeholders.js";
import { type Dict, dict, isNull, type Value } from "../value/value.js";

/** Whether the value at `path`, or any member of it, is an optional one that is null. */
function hasOptionalNull(value: Value, path: string, isOptional: IsOptional): boolean {
  if (value.kind === "list")
    return value.items.some((item, at) => hasOptionalNull(item, childPath(path, at), isOptional));
  if (value.kind === "dict")
    return [...value.entries].some(([name, entry]) =>
      hasOptionalNull(entry.value, childPath(path, name), isOptional),
    );
  return isNull(value) && isOptional(path);
}

function setSlot(name: string, value: Dict): Assignment[] {
  return value.entries.size > 0 ? [{ scope: "execution", name, path: [], value }] : [];
}

/**
 * The assignments that `load` gives, and a record of the mappings for the check of the types.
 * `layers` are those that the prompt is loaded into, which may declare types too.
 */
export function loadWithMappings(
  mappings: Dict,
  layers: Layers,
  load: (isOptional?: IsOptional) => readonly Assignment[],
): readonly Assignment[] {
  const assignments = load();
  if (mappings.entries.size === 0) return assignments;
  const { args } = declaredTypes(
    assignments
      .filter(({ name }) => name === TYPES_SLOT)
      .reduce((all, one) => assign(all, one), layers),
  );
  const isOptional: IsOptional = (path) => Boolean(args && optionalPartOf(path, args));
  const withNulls = [...mappings.entries].filter(
    ([name, { value }]) => args?.has(name) && hasOptionalNull(value, name, isOptional),
  );
  const record = setSlot(MAPPINGS_SLOT, mappings);
  if (withNulls.length === 0) return [...assignments, ...record];
  // The types were not known during the first load, which filled these nulls in. The second leaves
  // their placeholders for the render, where an optional argument removes its item or entry.
  return [...load(isOptional), ...setSlot("args", dict(new Map(withNulls))), ...record];
}
