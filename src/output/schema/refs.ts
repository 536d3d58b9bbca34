// Finds what a `$ref` names inside its own schema. Nothing is fetched.
import { fail } from "../../core/errors.js";
import { getOwn, isRecord, type Json, type JsonObject } from "../../core/json.js";

/** Undoes the escapes of `/` and `~` in one step of a JSON Pointer. */
export const unescapePointerStep = (step: string): string =>
  step.replaceAll("~1", "/").replaceAll("~0", "~");

/** The schema at a pointer such as `#/$defs/Address`. Any other reference gives `undefined`. */
export function findPointerTarget(
  root: JsonObject,
  reference: Json | undefined,
): JsonObject | undefined {
  if (typeof reference !== "string" || !/^#(?:$|\/)/.test(reference)) return undefined;
  const target = followPointer(root, reference);
  return isRecord(target) ? target : undefined;
}

/** What a reference names by pointer, `$id` or `$anchor`. It throws if `root` has no such part. */
export function requireRefTarget(root: JsonObject, reference: string): Json {
  const [address = "", fragment = ""] = reference.split("#");
  return (
    followPointer(findBase(root, address, fragment), fragment) ??
    fail(
      "invalid-shape",
      `The $ref "${reference}" is not in this schema.`,
      "Put what it names under $defs; nothing is fetched.",
    )
  );
}

/** The schema from which a reference's pointer starts. */
function findBase(root: JsonObject, address: string, fragment: string): Json | undefined {
  const isAnchor = fragment !== "" && !fragment.startsWith("/");
  if (isAnchor)
    return findObject(root, ({ $anchor, $id }) => $anchor === fragment || $id === `#${fragment}`);
  if (address === "") return root;
  return findObject(
    root,
    ({ $id }) => typeof $id === "string" && ($id === address || $id.endsWith(`/${address}`)),
  );
}

/** Searches under every key, since a reference may name a schema under a keyword of any name. */
function findObject(root: JsonObject, matches: (node: JsonObject) => boolean): Json | undefined {
  const nodes: Json[] = [root];
  for (const node of nodes) {
    if (isRecord(node) && matches(node)) return node;
    if (typeof node === "object" && node !== null)
      for (const inner of Object.values(node)) nodes.push(inner);
  }
  return undefined;
}

function followPointer(base: Json | undefined, pointer: string): Json | undefined {
  let target = base;
  for (const step of pointer.split("/").slice(1)) {
    if (typeof target !== "object" || target === null) return undefined;
    target = getOwn(target as JsonObject, unescapePointerStep(decodeURIComponent(step)));
  }
  return target;
}
