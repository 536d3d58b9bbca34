// Loads a prompt with its mappings, so that they count as values of the arguments that it declares.
import { declaredTypes } from "../slots/declared-types.js";
import { MAPPINGS_SLOT, TYPES_SLOT } from "../slots/definitions/types.js";
import { type Assignment, assign, NO_LAYERS } from "../slots/layer.js";
import { type Dict, dict, isNull } from "../value/value.js";

/** The mappings that are null, and that the loaded prompt declares as optional. */
function emptyOptionals(mappings: Dict, assignments: readonly Assignment[]): Dict {
  const layers = assignments
    .filter(({ name }) => name === TYPES_SLOT)
    .reduce((all, one) => assign(all, one), NO_LAYERS);
  const { args } = declaredTypes(layers);
  const entries = [...mappings.entries].filter(
    ([name, { value }]) => isNull(value) && args?.get(name)?.isOptional,
  );
  return dict(new Map(entries));
}

function setSlot(name: string, value: Dict): Assignment[] {
  return value.entries.size > 0 ? [{ scope: "execution", name, path: [], value }] : [];
}

/** The assignments that `load` gives, and a record of the mappings for the check of the types. */
export function loadWithMappings(
  mappings: Dict,
  load: (mappings: Dict) => readonly Assignment[],
): readonly Assignment[] {
  const assignments = load(mappings);
  const empty = emptyOptionals(mappings, assignments);
  if (empty.entries.size === 0) return [...assignments, ...setSlot(MAPPINGS_SLOT, mappings)];
  // These have been filled in as "null". As arguments, they remove their item or entry instead.
  const others = dict(new Map([...mappings.entries].filter(([name]) => !empty.entries.has(name))));
  return [...load(others), ...setSlot("args", empty), ...setSlot(MAPPINGS_SLOT, others)];
}
