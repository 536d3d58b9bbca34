// The compiler of JSON Schemas, which `slotwise/runtime` leaves out.
import { Ability } from "../../core/ability.js";
import type { JsonObject } from "../../core/json.js";
import type { Check } from "../shape/shape.js";

export const schemaAbility = new Ability<(schema: JsonObject) => Check>(
  "invalid-shape",
  "compile a JSON Schema",
  "Write the shape in field notation or with a library such as Zod",
);
