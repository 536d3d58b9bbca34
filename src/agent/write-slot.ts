// From a setter's arguments to new layers.

import { atOrigin, attempt, fail, type Report, raise } from "../core/errors.js";
import type { OutputFormat } from "../core/format-names.js";
import { excerpt } from "../core/json.js";
import { checkOptions } from "../core/options.js";
import type { Origin, Scope } from "../core/source.js";
import { slotValue } from "../files/slot-value.js";
import { Download, type DownloadOptions } from "../media/download.js";
import { readPart } from "../media/media.js";
import { readMessage } from "../prompts/messages.js";
import { Prompt } from "../prompts/prompt.js";
import type { Draft, Settings } from "../render/draft.js";
import { shapeFromCode } from "../shape/builders.js";
import { readOutput, withRootKeys } from "../shape/output.js";
import { type Assignment, assign, type Layers, type Unshared } from "../slots/layer.js";
import type { SlotKey } from "../slots/names.js";
import { Tool, ToolGroup } from "../tools/tools.js";
import { fromCode } from "../value/from-code.js";
import { data, dictOf, held, list, type Value } from "../value/value.js";
import { loadFile } from "./load-file.js";

/** What every setter takes. */
export interface SetOptions {
  /** On an agent: write its own scope, for every execution to come, and return the agent. */
  readonly always?: boolean;
  /** `replace` also hides the agent's value; `merge` adds to this scope's value instead of replacing it. */
  readonly mode?: "replace" | "merge";
}

/** What `output()` takes. */
export interface OutputOptions extends SetOptions {
  readonly format?: OutputFormat;
  /** Requires every field, at any depth. */
  readonly ensureAllKeys?: boolean;
  /** Also sends the shape as a strict schema for the provider to enforce. */
  readonly native?: boolean;
}

/** What `attachment()` takes. */
export interface AttachmentOptions extends SetOptions {
  readonly download?: DownloadOptions;
}

export type AnyOptions = OutputOptions & AttachmentOptions;

const ORIGINS: Readonly<Record<Scope, Origin>> = { agent: { scope: "agent" }, execution: { scope: "execution" } };
const AUTHORED_SLOTS = new Set(["role", "system", "developer", "instruct"]);
const OWN_OPTIONS = new Map([
  ["output", ["format", "ensureAllKeys", "native"]],
  ["attachment", ["download"]],
]);

export function writeSlot(
  { settings, layers }: Draft,
  scope: Scope,
  { name, path }: SlotKey,
  input: unknown,
  options?: AnyOptions,
): Layers {
  if (options !== undefined) {
    checkOptions(options, ["always", "mode", ...(OWN_OPTIONS.get(name) ?? [])], `${name}()`);
    if (![undefined, "replace", "merge"].includes(options.mode))
      fail("invalid-value", `${excerpt(options.mode)} is not a mode.`, 'Use "replace" or "merge".');
  }
  if (input === undefined) fail("invalid-value", `${name} is undefined.`, "Pass a value, or null to remove the slot.");
  const registered = name === "prompt" && typeof input === "string" ? settings.prompts?.find(input) : undefined;
  if (registered && !(registered instanceof Prompt)) {
    const assignments = loadFile({ path: registered.path }, "yaml", { root: registered.root }, settings);
    return applyAll(layers, scope === "agent" ? assignments.map((one) => ({ ...one, scope })) : assignments);
  }
  const origin = ORIGINS[scope];
  const value = slotValue(
    { name, path, value: input === null ? data(null, origin) : treeOf(name, input, settings, origin, options) },
    settings,
    raise,
  );
  const assignment = { scope, name, path, value, mode: options?.mode };
  return setsOneField(assignment) ? applyAll(layers, [assignment]) : assign(layers, assignment);
}

const setsOneField = ({ name, path }: Assignment): boolean => name === "output" && path.length > 0;

export function applyAll(layers: Layers, assignments: readonly Assignment[], report: Report = raise): Layers {
  const unshared: Unshared = new Set();
  const applied = assignments.reduce(
    (current, one) => attempt(report, () => atOrigin(one.origin, () => assign(current, one, unshared))) ?? current,
    layers,
  );
  // An output that was put together from dotted keys is a shape only now.
  for (const scope of new Set(assignments.filter(setsOneField).map((one) => one.scope))) {
    const output = applied[scope].get("output")?.value;
    if (output) readOutput(output, report);
  }
  return applied;
}

function treeOf(
  name: string,
  input: unknown,
  { limits }: Settings,
  origin: Origin,
  options: AnyOptions | undefined,
): Value {
  const each = (read: (item: unknown) => unknown): Value =>
    list(
      (Array.isArray(input) ? input : [input]).map((item) => held(read(item), origin)),
      origin,
    );
  switch (name) {
    case "output":
      return withRootKeys(shapeFromCode(input, name, limits, origin), {
        $format: options?.format,
        $native: options?.native,
        $ensure_all_keys: options?.ensureAllKeys,
      });
    case "prompt":
      if (input instanceof Prompt) return { ...input.messages, origin };
      return typeof input === "string"
        ? dictOf([["name", data(input)]], origin)
        : fromCode(input, { name, as: "authored", limits, origin });
    case "chat_history":
    case "follow_up":
      return each((item) => readMessage(item, name, limits));
    case "attachment":
      return each((item) => {
        const part = readPart(item, limits);
        return options?.download && part.type !== "text" && part.url ? new Download(part, options.download) : part;
      });
    case "tools":
      return each((item) =>
        item instanceof Tool || item instanceof ToolGroup
          ? item
          : fail(
              "invalid-value",
              "tools() was given something that is not a tool.",
              "Make each with tool() or toolGroup().",
            ),
      );
    case "validate":
      return each((rule) =>
        typeof rule === "function"
          ? rule
          : fail(
              "invalid-value",
              `validate() was given ${excerpt(rule)}.`,
              "Pass a function that returns true or a reason.",
            ),
      );
    case "args":
      // Without an origin of their own, arguments take that of the placeholder that they fill.
      return fromCode(input, { name, as: "sealed", limits });
    default:
      return fromCode(input, { name, as: AUTHORED_SLOTS.has(name) ? "authored" : "data", limits, origin });
  }
}
