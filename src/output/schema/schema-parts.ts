// Reads a JSON Schema's keywords, any of which may be absent.
import { isRecord, type Json, type JsonObject, type Scalar } from "../../core/json.js";

export const asList = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
export const asObject = (value: Json | undefined): JsonObject => (isRecord(value) ? value : {});
export const isJsonScalar = (value: Json): value is Scalar =>
  value === null || typeof value !== "object";
export const choicesOf = (node: JsonObject): Json[] =>
  node.const === undefined ? asList(node.enum) : [node.const];
