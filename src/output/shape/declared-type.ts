// The declared type of a value that a prompt takes: its input, or one of its arguments.
import type { Origin } from "../../core/source.js";
import type { Value } from "../../value/value.js";
import { allowsNull, alternatives, type Shape } from "./shape.js";

/** `Optional[str]` and `str | None` are optional. `any` accepts null, but needs a value. */
const isOptional = (shape: Shape): boolean =>
  alternatives(shape).some((option) => option.kind !== "any" && allowsNull(option));

/** Requires each field that is not `Optional`. A schema says itself which fields it requires. */
function requireFields(shape: Shape): Shape {
  if (shape.check) return shape;
  if (shape.kind === "list") return { ...shape, item: requireFields(shape.item) };
  if (shape.kind !== "object") return shape;
  const fields = new Map<string, Shape>();
  for (const [name, field] of shape.fields)
    fields.set(name, { ...requireFields(field), ensure: field.ensure || !isOptional(field) });
  return { ...shape, fields };
}

export class DeclaredType {
  /** The type as it was written, for exports. */
  readonly source: Value;
  readonly shape: Shape;
  /** Whether the value may be absent or null. A default in `args` does not make it optional. */
  readonly isOptional: boolean;
  /** Where its name is declared. */
  readonly origin: Origin | undefined;

  constructor(source: Value, shape: Shape, origin: Origin | undefined) {
    this.source = source;
    this.shape = requireFields(shape);
    this.isOptional = isOptional(shape);
    this.origin = origin;
  }
}
