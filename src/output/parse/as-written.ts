// Which values a Standard Schema sees as the model wrote them, so that `z.preprocess` can read them.
import { isTextual, type Shape } from "../shape/shape.js";
import type { CoercionResult } from "./coercion/result.js";
import { Bare, type Raw, rawText } from "./raw.js";

/** All the values, or only those that coercion has no reading for. */
export type KeepMode = "all" | "unreadable";

/** `reading` is what coercion makes of the value. */
export function shouldKeepAsWritten(
  shape: Shape,
  raw: Raw,
  reading: CoercionResult,
  keeps: KeepMode | undefined,
): boolean {
  if (reading.findings.length > 0) return true;
  const isScalar = rawText(raw) !== undefined || typeof raw !== "object";
  if (keeps !== "all" || !isScalar || reading.repairs.length === 0) return false;
  // The text `4.20` would lose a digit as a number, and `z.coerce.boolean()` makes true of "false".
  return !(raw instanceof Bare && isTextual(shape)) && reading.value !== false;
}
