// Identifies the prompt that a run used: its name, its version, and a hash that is the same for all
// of its requests.
import { digest } from "../core/digest.js";
import { tryOrReport } from "../core/errors.js";
import type { Json } from "../core/json.js";
import type { PromptRecord } from "../core/model.js";
import type { Scope } from "../core/source.js";
import { NamedPrompt } from "../prompts/registry.js";
import { FILE_NAME_SLOT, META_SLOT } from "../slots/definitions/meta.js";
import { CODE_ORIGINS, mergedValue, type Slot } from "../slots/layer.js";
import { definitionOf } from "../slots/table.js";
import { groupDeclaration } from "../tools/tool-declarations.js";
import { Tool, ToolGroup } from "../tools/tools.js";
import { testsAsData } from "../value/conditions.js";
import {
  child,
  type Data,
  type Dict,
  type Held,
  isScalar,
  type List,
  scalarText,
  stringOf,
  type Template,
  toJson,
  type Value,
} from "../value/value.js";
import { RenderCache } from "./cache.js";
import type { Draft, Settings } from "./draft.js";

/** Whether a leaf is the request's data, which the hash leaves out. */
type IsRequestData = (leaf: Data | Held) => boolean;

const NO_REQUEST_DATA: IsRequestData = () => false;

function requestDataIn(name: string, scope: Scope): IsRequestData {
  const { hashed, isAuthored } = definitionOf(name);
  if (hashed === "whole" || scope === "agent") return NO_REQUEST_DATA;
  if (hashed === "text") return () => true;
  // Among authored text, only a string that is marked as data is the request's.
  if (isAuthored)
    return (leaf) => leaf.origin === CODE_ORIGINS.execution && stringOf(leaf) !== undefined;
  return (leaf) => leaf.origin === CODE_ORIGINS.execution;
}

function heldOutline(thing: unknown, settings: Settings): Json | undefined {
  const whole = (value: Value): Json | undefined => outline(value, NO_REQUEST_DATA, settings);
  if (thing instanceof Tool) return whole(thing.declaration);
  if (thing instanceof ToolGroup) {
    const declarations = thing.tools.map(({ declaration }) => declaration);
    return whole(groupDeclaration(thing, thing.system, declarations));
  }
  if (!(thing instanceof NamedPrompt)) return JSON.stringify(thing);
  // What a source answers depends on the request's arguments.
  return thing.messages && !thing.fetchedWith ? whole(thing.messages) : thing.name;
}

/**
 * A template's source. If it cannot be read, its path is used, and the render reports the error.
 */
function templateText({ source }: Template, { templates }: Settings): string {
  const { location } = source;
  const read = tryOrReport(
    () => {},
    () => templates?.sourceOf?.(source),
  );
  return read ?? ("text" in location ? location.text : String(location.path));
}

/**
 * What the hash covers of a value: its form as written, without the request's data. It is
 * `undefined` if nothing is left.
 */
function outline(value: Value, isRequestData: IsRequestData, settings: Settings): Json | undefined {
  if (value.unmapped) return scalarText(value.unmapped);
  switch (value.kind) {
    case "text":
      return scalarText(value);
    case "data":
      return isRequestData(value) ? undefined : value.value;
    case "held":
      return isRequestData(value) ? undefined : heldOutline(value.held, settings);
    case "template":
      return { template: templateText(value, settings) };
    case "conditional": {
      const branches = [value.whenTrue, value.whenFalse].map((branch) =>
        branch ? [outline(branch, isRequestData, settings) ?? null] : [],
      );
      return { condition: toJson(testsAsData(value.tests)), branches };
    }
    case "join":
      return { join: value.pieces.map((piece) => outline(piece, isRequestData, settings) ?? null) };
    default: {
      const members = outlineMembers(value, isRequestData, settings);
      return members.length > 0 || isRequestData === NO_REQUEST_DATA
        ? { [value.kind]: members }
        : undefined;
    }
  }
}

function outlineMembers(
  value: List | Dict,
  isRequestData: IsRequestData,
  settings: Settings,
): Json[] {
  if (value.kind === "list")
    return value.items
      .map((item) => outline(item, isRequestData, settings))
      .filter((kept) => kept !== undefined);
  return [...value.entries.values()].flatMap(({ key, value: item }): Json[] => {
    const kept = outline(item, isRequestData, settings);
    return kept === undefined ? [] : [[scalarText(key.unmapped ?? key), kept]];
  });
}

/** What identifies a slot in the hash. Only for info does the scope decide where it is sent. */
function slotKey(name: string, { label }: Slot, scope: Scope): string {
  if (name === "info") return `${scope} info`;
  return label ? scalarText(label.unmapped ?? label) : name;
}

const slotDigests = new RenderCache<string>();

/** The digest of one slot. It is empty if the slot holds nothing but the request's data. */
function slotDigest(name: string, slot: Slot, scope: Scope, settings: Settings): string {
  if (definitionOf(name).hashed === "never") return "";
  return slotDigests.get(slot, [], () => {
    const content = slot.value && outline(slot.value, requestDataIn(name, scope), settings);
    if (content === undefined) return "";
    return digest(JSON.stringify([slotKey(name, slot, scope), content, slot.asTurns === true]));
  });
}

function hashOf({ layers, settings }: Draft): string {
  const digests: string[] = [];
  for (const scope of ["agent", "execution"] as const) {
    for (const [name, slot] of layers[scope]) {
      const isHidden = scope === "agent" && layers.execution.get(name)?.hidesAgent;
      if (!isHidden) digests.push(slotDigest(name, slot, scope, settings));
    }
  }
  return digest(digests.sort().join("") + settings.defaultOutputFormat);
}

/**
 * A draft's name, version and hash. This reads no store and fills no placeholder, so it cannot
 * fail.
 */
export function promptRecordOf(draft: Draft): PromptRecord {
  const meta = mergedValue(draft.layers, META_SLOT);
  const name = stringOf(child(meta, "name") ?? mergedValue(draft.layers, FILE_NAME_SLOT));
  const version = child(meta, "version");
  return {
    ...(name !== undefined && { name }),
    ...(version && isScalar(version) && { version: scalarText(version) }),
    hash: hashOf(draft),
  };
}
