// What coercion gives.
import type { Json, JsonObject } from "../../../core/json.js";
import type { Repair } from "../../../core/model.js";
import type { Finding } from "../../shape/shape.js";
import type { Raw, RawObject } from "../raw.js";

/** A key that the shape does not have. */
export interface DroppedKey {
  readonly key: string;
  readonly raw: Raw;
  readonly path: string;
  /** The object that has the key, as the model wrote it. */
  readonly written: RawObject;
  /** The object that it was left out of, the way there, and the field that was written before it. */
  readonly holder: JsonObject;
  readonly steps: readonly (string | number)[];
  readonly previous: string | undefined;
}

export interface CoercionResult {
  readonly value: Json;
  readonly repairs: Repair[];
  readonly findings: Finding[];
  readonly droppedKeys: DroppedKey[];
}

/** Whether a value fits with nothing left out. */
export const isLossless = ({ findings, droppedKeys: drops }: CoercionResult): boolean =>
  findings.length === 0 && drops.length === 0;

export const failedCoercion = (finding: Finding): CoercionResult => ({
  value: null,
  repairs: [],
  findings: [finding],
  droppedKeys: [],
});
