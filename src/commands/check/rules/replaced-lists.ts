// A file's list takes the place of its parent's, where its author may expect the two to be joined.

import { applyAll } from "../../../agent/write-slot.js";
import { attempt } from "../../../core/errors.js";
import { formatLocation, locate } from "../../../core/source.js";
import { groupBy } from "../../../project/collections.js";
import type { Diagnostic } from "../../../project/diagnostics.js";
import { counted } from "../../../project/printable.js";
import type { Settings } from "../../../render/draft.js";
import { type Assignment, NO_LAYERS } from "../../../slots/layer.js";
import { Tool, ToolGroup } from "../../../tools/tools.js";
import { child, isNull, itemsOf, toJson, type Value } from "../../../value/value.js";
import { type Rule, warning } from "./rule.js";

interface Loss {
  readonly path: string;
  readonly list: Value;
  readonly items: number;
}

/** In these a list is a type or a setting, and not things that add up. */
const WHOLE_SLOTS = ["output", "options", "args", "metadata"];

/** A child's tool of the same name is its own version of the parent's. */
function identityOf(item: Value): string {
  if (item.kind !== "held") return JSON.stringify(toJson(item));
  return item.held instanceof Tool || item.held instanceof ToolGroup
    ? String(item.held.name)
    : JSON.stringify(item.held);
}

/** The lists in `old`, at any depth of maps, that have items which `now` lacks. */
function lostLists(old: Value | undefined, now: Value | undefined, path: string): Loss[] {
  // Whoever writes null or an empty list means to be rid of it.
  if (old === now || (now && now.kind !== "dict" && itemsOf(now).length === 0)) return [];
  if (old?.kind === "dict")
    return [...old.entries].flatMap(([key, { value }]) =>
      lostLists(value, child(now, key), `${path}.${key}`),
    );
  if (old?.kind !== "list") return [];
  const kept = new Set(itemsOf(now).map(identityOf));
  const items = old.items.filter((item) => !kept.has(identityOf(item))).length;
  return items > 0 ? [{ path, list: old, items }] : [];
}

function toDiagnostic({ path, list, items }: Loss, { origin, scope }: Assignment): Diagnostic[] {
  const at = locate(list.origin);
  if (!at || list.origin?.span?.source === origin?.span?.source) return [];
  const fix = path.includes(".")
    ? "Repeat them here, or set only your own entries, with dotted keys."
    : `To add to it, keep the parent's under .agent and this one under .execution. To replace it on purpose, write ${scope === "agent" ? "$" : ""}${path}: null above .${scope}, and this one inside.`;
  const message = `This replaces the list ${path} of ${formatLocation(at)}, so ${counted(items, "item")} of it will not be sent. ${fix}`;
  return [warning("replaced-list", message, origin)];
}

export const replacedLists: Rule = ({ assignments, settings }) => {
  const slots = groupBy(assignments, ({ scope, name }) => `${scope} ${name}`);
  const rewritten = [...slots.values()].filter((writes) => writes.length > 1);
  return rewritten.flatMap(
    (writes) =>
      attempt(
        () => {},
        () => lossesIn(writes, settings),
      ) ?? [],
  );
};

/** `writes` are those of one slot in one scope. */
function lossesIn(writes: readonly Assignment[], settings: Settings): Diagnostic[] {
  let layers = NO_LAYERS;
  return writes.flatMap((write) => {
    const { scope, name, path, value } = write;
    const written = (): Value | undefined =>
      path.reduce<Value | undefined>(child, layers[scope].get(name)?.value);
    const old = written();
    layers = applyAll({ settings, layers }, [write]);
    if (WHOLE_SLOTS.includes(name) || isNull(value)) return [];
    return lostLists(old, written(), [name, ...path].join(".")).flatMap((loss) =>
      toDiagnostic(loss, write),
    );
  });
}
