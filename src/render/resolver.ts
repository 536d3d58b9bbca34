// Decides what each placeholder of one render is filled with, in two steps. First `${name}` and
// `{name}` take their values from `args`. Then what is left may refer to another slot, as
// `{info.plan}` and `${INPUT}` do. The text itself is replaced by `fill`, in the `value` folder.
import { fail } from "../core/errors.js";
import { pathSteps } from "../core/json.js";
import { agentValue, type Layers, mergedValue } from "../slots/layer.js";
import { checkSlotName, isCustomSlot, isTextSlot, standardName } from "../slots/names.js";
import { type Filler, fill, fillKey, fromArgs } from "../value/fill-placeholders.js";
import {
  child,
  isNull,
  isScalar,
  lookup,
  type Placeholder,
  scalarText,
  type Text,
  text,
  type Value,
} from "../value/value.js";
import { createCachedFill } from "./cache.js";
import { Conditions, type IsOpen } from "./conditions.js";
import type { Draft, Settings } from "./draft.js";
import { hasTitle } from "./titles.js";

/**
 * What a reference such as `{info.plan}` becomes.
 * - `copy`: the value itself if it is a scalar, and otherwise a pointer to its section.
 * - `point`: always a pointer, such as `[INFO > plan]`. This keeps the system message and
 *   descriptions the same from one request to the next.
 * - `leave`: it stays as it was written, as in a `Prompt`.
 */
export type References = "copy" | "point" | "leave";

const fillFromArgs = createCachedFill();
const fillFromSlots = createCachedFill();

/** Reads a draft's slots for one render, and records what it could not fill. */
export class Resolver {
  readonly settings: Settings;
  readonly layers: Layers;
  /** The variables that nothing has filled so far. */
  readonly unfilled: Placeholder[] = [];
  /** The placeholders that have become pointers so far, each with the slot that it points to. */
  readonly pointers: [slot: string, part: Placeholder][] = [];
  readonly conditions: Conditions;
  #argsFiller: Filler | undefined;
  #customSlots: Map<string, string> | undefined;
  #referenceRoots: Map<string, (Value | undefined)[]> | undefined;

  /** Without `isOpen`, every condition is decided, as for a request. */
  constructor({ settings, layers }: Draft, isOpen?: IsOpen) {
    this.conditions = new Conditions(layers, isOpen);
    this.settings = settings;
    this.layers = layers;
  }

  get args(): Value | undefined {
    return mergedValue(this.layers, "args");
  }

  /**
   * Step one: decides conditions, fills in `args` and renders templates. A value that becomes null
   * is removed.
   */
  readonly fillArgs = (value: Value): Value | undefined => {
    if (!value.dynamic) return value;
    const chosen = this.conditions.choose(value);
    if (!chosen) return undefined;
    const filled = fillFromArgs(chosen, this.#fromArgs(), this.settings.limits);
    return isNull(filled) ? undefined : filled;
  };

  /** Step two: fills in what refers to other slots. `owner` is the slot that holds the value. */
  fillReferences(value: Value, owner: string, references: References): Value {
    if (!value.dynamic) return value;
    return fillFromSlots(value, this.#fromSlots(owner, references), this.settings.limits);
  }

  /** A slot merged across both scopes, with `args` filled in. */
  slot(name: string): Value | undefined {
    return mergedValue(this.layers, name, this.fillArgs);
  }

  /** Each scope's own value of a slot, with `args` filled in. */
  scopes(name: string): [agent: Value | undefined, execution: Value | undefined] {
    const agent = agentValue(this.layers, name);
    const execution = this.layers.execution.get(name)?.value;
    return [agent && this.fillArgs(agent), execution && this.fillArgs(execution)];
  }

  /** Whether any text so far has pointed to the slot's section, which then needs its title. */
  pointsTo(slot: string): boolean {
    return this.pointers.some(([target]) => target === slot);
  }

  /** The name of a custom slot whose key has placeholders, with `args` filled in. */
  customSlotName(label: Text): string {
    const key = fillKey(label, this.#fromArgs());
    if (key.kind === "text")
      for (const part of key.parts) if (part.kind === "variable") this.unfilled.push(part);
    const name = scalarText(key);
    if (standardName(name))
      fail(
        "invalid-value",
        `The slot name ${scalarText(label)} was filled with "${name}", which is a standard slot.`,
        "Pass another value.",
        label.origin,
      );
    return key === label ? name : checkSlotName(name, label.origin);
  }

  #fromArgs(): Filler {
    if (this.#argsFiller) return this.#argsFiller;
    const input = mergedValue(this.layers, "input", this.conditions.choose);
    const { template, placeholder } = fromArgs(this.args, this.settings, input);
    this.#argsFiller = {
      template,
      // An optional argument that is null stays unfilled, rather than being sent as "null".
      placeholder: (part, isWhole) =>
        this.conditions.lacksOptional(part.name) ? undefined : placeholder(part, isWhole),
    };
    return this.#argsFiller;
  }

  #fromSlots(owner: string, references: References): Filler {
    return {
      template: (node) => node,
      placeholder: (part, isWhole) => {
        if (this.conditions.lacksOptional(part.name)) {
          this.unfilled.push(part);
          return undefined;
        }
        return part.kind === "variable"
          ? this.#variable(part, isWhole)
          : this.#reference(part, owner, references);
      },
    };
  }

  /** A variable that no argument filled points to the section of that name, if there is one. */
  #variable(part: Placeholder, isWhole: boolean): Value | undefined {
    const { head, path } = splitName(part.name);
    // As a whole value, `${input}` is a missing argument, and only `${INPUT}` is a pointer.
    const mayPoint = !isWhole || head === head.toUpperCase();
    const slot = mayPoint ? this.#titledSlot(head) : undefined;
    if (slot !== undefined) return this.#pointer(slot, path, part);
    this.unfilled.push(part);
    return undefined;
  }

  /** The slot with a titled section that has this name, in any letter case. */
  #titledSlot(name: string): string | undefined {
    const wanted = name.toLowerCase();
    if (hasTitle(wanted)) return wanted;
    this.#customSlots ??= new Map(
      [...this.layers.agent.keys(), ...this.layers.execution.keys()]
        .filter(isCustomSlot)
        .map((slot) => [slot.toLowerCase(), slot]),
    );
    return this.#customSlots.get(wanted);
  }

  #reference(part: Placeholder, owner: string, references: References): Value | undefined {
    if (references === "leave") return undefined;
    const { head: slot, path } = splitName(part.name);
    const isSelfReference = slot === owner && path === "";
    const target = isSelfReference ? undefined : this.#findTarget(slot, path);
    if (!target) return undefined;
    if (references === "copy" && slot !== "output" && isScalar(target))
      return fill(target, this.#fromSlots(slot, "point"));
    // The developer message has no title to point to, and the role is part of the system message.
    if (slot === "developer") return undefined;
    return this.#pointer(slot === "role" ? "system" : slot, path, part);
  }

  #findTarget(slot: string, path: string): Value | undefined {
    if (!isTextSlot(slot) && slot !== "output") return undefined;
    const find = slot === "output" ? fieldAt : lookup;
    return this.#rootsOf(slot)
      .map((root) => (path === "" ? root : find(root, path)))
      .find(Boolean);
  }

  /** Where references to a slot are looked up. A slot is merged once, however many refer to it. */
  #rootsOf(slot: string): (Value | undefined)[] {
    this.#referenceRoots ??= new Map();
    let roots = this.#referenceRoots.get(slot);
    if (!roots) {
      // Each scope's info is sent, even where the two cannot be merged.
      roots = [this.slot(slot), ...(slot === "info" ? this.scopes(slot).toReversed() : [])];
      this.#referenceRoots.set(slot, roots);
    }
    return roots;
  }

  #pointer(slot: string, path: string, part: Placeholder): Value {
    const { origin } = part;
    this.pointers.push([slot, part]);
    return text(
      [{ kind: "literal", text: this.settings.titles.pointer(slot, path), origin }],
      origin,
    );
  }
}

/** Splits `info.prices[0]` into `info` and `prices[0]`. */
function splitName(name: string): { head: string; path: string } {
  const [, head = "", path = ""] = /^([^.[]*)\.?(.*)$/.exec(name) ?? [];
  return { head, path };
}

/** The field of an output shape at a path. Fields may be nested under `$type`. */
function fieldAt(shape: Value | undefined, path: string): Value | undefined {
  return pathSteps(path).reduce(
    (node, step) => child(node, step) ?? child(child(node, "$type"), step),
    shape,
  );
}
