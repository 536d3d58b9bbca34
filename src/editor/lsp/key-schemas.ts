// Looks up what may be written at a place in a prompt, in the schema that the slots define.
import { getOwn, isRecord, type Json, type JsonObject } from "../../core/json.js";
import { promptSchema } from "../../loader/schema/index.js";
import type { Step } from "./scalars.js";

const ROOT = promptSchema();
const DEFINITIONS = ROOT.definitions as JsonObject;

const mapOf = (json: Json | undefined): JsonObject => (isRecord(json) ? (json as JsonObject) : {});

/** A schema, and all that it refers to or offers as alternatives. */
function expand(json: Json | undefined): JsonObject[] {
  if (Array.isArray(json)) return json.flatMap(expand);
  if (!isRecord(json)) return [];
  const schema = json as JsonObject;
  const name = typeof schema.$ref === "string" ? schema.$ref.split("/").at(-1) : undefined;
  const parts = [name && DEFINITIONS[name], schema.allOf, schema.anyOf, schema.else, schema.then];
  return [schema, ...parts.flatMap(expand)];
}

function memberOf(schema: JsonObject, step: Step): Json | undefined {
  if (typeof step === "number") return schema.items;
  const patterns = Object.entries(mapOf(schema.patternProperties));
  return (
    getOwn(mapOf(schema.properties), step) ??
    patterns.find(([pattern]) => new RegExp(pattern).test(step))?.[1] ??
    schema.additionalProperties
  );
}

function stepInto(schemas: readonly JsonObject[], step: Step): JsonObject[] {
  const members = schemas.flatMap((schema) => expand(memberOf(schema, step)));
  // Authored text and data may have directives at any depth.
  const isAuthored = schemas.includes(mapOf(DEFINITIONS.value)) && step !== "$verbatim";
  return [...new Set(isAuthored ? [...members, ...expand(DEFINITIONS.value)] : members)];
}

/** `output.reason` is short for `reason` under `output`. */
export const splitDottedKey = (step: Step): Step[] =>
  typeof step === "string" && !step.startsWith(".") ? step.split(".") : [step];

const schemasAt = (path: readonly Step[]): JsonObject[] =>
  path.flatMap(splitDottedKey).reduce(stepInto, [ROOT]);

/** What the key at the end of a path means. */
export function descriptionAt(path: readonly Step[]): string | undefined {
  return schemasAt(path).find(({ description }) => description)?.description as string | undefined;
}

/** The keys to offer in the map at a path. */
export function keysAt(path: readonly Step[]): string[] {
  return [...new Set(schemasAt(path).flatMap(({ properties }) => Object.keys(mapOf(properties))))];
}

/** The values to offer at a path, where there are only a few. */
export function choicesAt(path: readonly Step[]): Json[] {
  return schemasAt(path).flatMap((schema) =>
    schema.type === "boolean" ? [true, false] : ((schema.enum ?? []) as Json[]),
  );
}

/** Whether a type such as `list[str]` may be written at a path. */
export const isTypeAt = (path: readonly Step[]): boolean =>
  schemasAt(path).includes(mapOf(DEFINITIONS.shape));
