import { fail } from "../../core/errors.js";
import { getOwn, isRecord, type Json, type JsonObject } from "../../core/json.js";

/** What a `$ref` names, within `root`. */
export function requireRefTarget(root: JsonObject, reference: string): Json {
  const [address = "", fragment = ""] = reference.split("#");
  const named = (matches: (node: JsonObject) => boolean): Json | undefined => {
    const nodes: Json[] = [root];
    for (const node of nodes) {
      if (isRecord(node) && matches(node)) return node;
      if (typeof node === "object" && node !== null)
        for (const inner of Object.values(node)) nodes.push(inner);
    }
    return undefined;
  };
  let target =
    address === ""
      ? root
      : named(
          ({ $id }) => typeof $id === "string" && ($id === address || $id.endsWith(`/${address}`)),
        );
  if (fragment !== "" && !fragment.startsWith("/"))
    target = named(({ $anchor, $id }) => $anchor === fragment || $id === `#${fragment}`);
  for (const step of fragment.split("/").slice(1)) {
    const key = decodeURIComponent(step).replaceAll("~1", "/").replaceAll("~0", "~");
    target =
      typeof target === "object" && target !== null ? getOwn(target as JsonObject, key) : undefined;
  }
  return (
    target ??
    fail(
      "invalid-shape",
      `The $ref "${reference}" is not in this schema.`,
      "Put what it names under $defs; nothing is fetched.",
    )
  );
}
