// Reads what `.types` declares, across both scopes.
import { memoizeByIdentity } from "../core/memo.js";
import { DeclaredType } from "../output/shape/declared-type.js";
import { child, heldInstance, type Value } from "../value/value.js";
import { TYPES_SLOT } from "./definitions/types.js";
import { type Layers, mergedValue } from "./layer.js";

export interface DeclaredTypes {
  readonly input?: DeclaredType;
  /** The arguments by name, or `undefined` if the prompt does not declare its arguments. */
  readonly args?: ReadonlyMap<string, DeclaredType>;
}

const NO_TYPES: DeclaredTypes = {};

const readTypes = memoizeByIdentity((types: Value): DeclaredTypes => {
  const input = heldInstance(child(types, "input"), DeclaredType);
  const declared = child(types, "args");
  if (declared?.kind !== "dict") return { input };
  const args = new Map<string, DeclaredType>();
  for (const [name, { value }] of declared.entries) {
    const type = heldInstance(value, DeclaredType);
    if (type) args.set(name, type);
  }
  return { input, args };
});

export function declaredTypes(layers: Layers): DeclaredTypes {
  const types = mergedValue(layers, TYPES_SLOT);
  return types ? readTypes(types) : NO_TYPES;
}
