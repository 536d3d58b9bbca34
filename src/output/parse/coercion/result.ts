// The result of coercing a value: the value, and what was repaired, dropped or found wrong.
import type { Json, JsonObject } from "../../../core/json.js";
import type { Repair } from "../../../core/model.js";
import type { ValidationIssue } from "../../shape/shape.js";
import type { Raw, RawObject } from "../raw.js";

/** A key that the shape does not have. */
export interface DroppedKey {
  readonly key: string;
  readonly raw: Raw;
  readonly path: string;
  /** The object that has the key, as the model wrote it. */
  readonly written: RawObject;
  /** The coerced object that the key was left out of. */
  readonly holder: JsonObject;
  /** The keys and indexes that lead to that object. */
  readonly steps: readonly (string | number)[];
  /** The field that was written just before the key. */
  readonly previous: string | undefined;
}

export interface CoercionResult {
  readonly value: Json;
  readonly repairs: Repair[];
  readonly issues: ValidationIssue[];
  readonly droppedKeys: DroppedKey[];
}

/** Whether a value fits with no issue and no dropped key. */
export const isLossless = ({ issues, droppedKeys }: CoercionResult): boolean =>
  issues.length === 0 && droppedKeys.length === 0;

/** A result with one issue and no value. */
export const failedCoercion = (issue: ValidationIssue): CoercionResult => ({
  value: null,
  repairs: [],
  issues: [issue],
  droppedKeys: [],
});
