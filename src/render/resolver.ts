// Fills the slots of one render, in two steps: first from `args`, then what refers to other slots.
import { fail } from "../core/errors.js";
import { pathSteps } from "../core/json.js";
import { agentValue, type Layers, mergedValue } from "../slots/layer.js";
import { checkSlotName, isCustomSlot, isTextSlot, standardName } from "../slots/names.js";
import { type Filler, fill, fillKey, fromArgs } from "../value/fill.js";
import {
  child,
  isNull,
  isScalar,
  lookup,
  type Placeholder,
  type Text,
  text,
  type Value,
  written,
} from "../value/value.js";
import { reusingFill } from "./cache.js";
import type { Draft, Settings } from "./draft.js";
import { hasTitle } from "./titles.js";

/**
 * How `{slot}` reads: `copy` puts a scalar in; `point` never does, which keeps the system message and descriptions
 * the same from request to request; in a Prompt it is left alone.
 */
export type References = "copy" | "point" | "leave";

const fillFromArgs = reusingFill();
const fillFromSlots = reusingFill();

export class Resolver {
  readonly settings: Settings;
  readonly layers: Layers;
  /** The variables that nothing filled, and the pointers that were made, each with its slot. */
  readonly unfilled: Placeholder[] = [];
  readonly pointers: [slot: string, part: Placeholder][] = [];
  /** Whether anything has read what may differ at the next render: the input, a store, or a template's result. */
  hasReadRequest = false;
  #argsFiller: Filler | undefined;
  #customSlots: Map<string, string> | undefined;

  constructor({ settings, layers }: Draft) {
    this.settings = settings;
    this.layers = layers;
  }

  get args(): Value | undefined {
    return mergedValue(this.layers, "args");
  }

  /** A value with `args` filled in and its templates rendered. A slot that is filled with null is gone. */
  readonly supplied = (value: Value): Value | undefined => {
    if (!value.dynamic) return value;
    const filled = fillFromArgs(value, this.#fromArgs(), this.settings.limits);
    return isNull(filled) ? undefined : filled;
  };

  /** A slot across both scopes, with `args` filled in. */
  slot(name: string): Value | undefined {
    if (name === "input") this.hasReadRequest = true;
    return mergedValue(this.layers, name, this.supplied);
  }

  /** A slot of each scope on its own, with `args` filled in. */
  scopes(name: string): [agent: Value | undefined, execution: Value | undefined] {
    const [agent, execution] = [
      agentValue(this.layers, name),
      this.layers.execution.get(name)?.value,
    ];
    return [agent && this.supplied(agent), execution && this.supplied(execution)];
  }

  /** The value with its pointers and references resolved. `owner` is the slot that it is in. */
  finished(value: Value, owner: string, references: References): Value {
    return value.dynamic
      ? fillFromSlots(value, this.#fromSlots(owner, references), this.settings.limits)
      : value;
  }

  /** Whether any text so far has pointed to the slot's section, which then needs its title. */
  pointsTo(slot: string): boolean {
    return this.pointers.some(([target]) => target === slot);
  }

  /** A custom slot's name, once `args` have filled it. */
  nameOf(label: Text): string {
    const key = fillKey(label, this.#fromArgs());
    if (key.kind === "text")
      for (const part of key.parts) if (part.kind === "variable") this.unfilled.push(part);
    const name = written(key);
    if (standardName(name))
      fail(
        "invalid-value",
        `The slot name ${written(label)} was filled with "${name}", which is a standard slot.`,
        "Pass another value.",
        label.origin,
      );
    return key === label ? name : checkSlotName(name, label.origin);
  }

  #fromArgs(): Filler {
    if (this.#argsFiller) return this.#argsFiller;
    const { placeholder, template } = fromArgs(
      this.args,
      this.settings,
      mergedValue(this.layers, "input"),
    );
    this.#argsFiller = {
      placeholder,
      template: (node) => {
        this.hasReadRequest = true;
        return template(node);
      },
    };
    return this.#argsFiller;
  }

  #fromSlots(owner: string, references: References): Filler {
    return {
      template: (node) => node,
      placeholder: (part, isWhole) => {
        const [, head = "", path = ""] = /^([^.[]*)\.?(.*)$/.exec(part.name) ?? [];
        if (part.kind === "reference")
          return references === "leave"
            ? undefined
            : this.#reference(part, head, path, owner, references);
        const slot = isWhole && head !== head.toUpperCase() ? undefined : this.#titledSlot(head);
        if (slot !== undefined) return this.#pointer(slot, path, part);
        this.unfilled.push(part);
        return undefined;
      },
    };
  }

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

  #reference(
    part: Placeholder,
    slot: string,
    path: string,
    owner: string,
    references: References,
  ): Value | undefined {
    if (!(isTextSlot(slot) || slot === "output") || (slot === owner && path === ""))
      return undefined;
    const sides = slot === "info" ? this.scopes(slot) : [];
    const candidates = [this.slot(slot), ...sides.toReversed()];
    const find = (root: Value | undefined): Value | undefined =>
      path === "" ? root : slot === "output" ? fieldAt(root, path) : lookup(root, path);
    const target = candidates.map(find).find(Boolean);
    if (!target) return undefined;
    if (references === "copy" && slot !== "output" && isScalar(target))
      return fill(target, this.#fromSlots(slot, "point"));
    return slot === "developer"
      ? undefined
      : this.#pointer(slot === "role" ? "system" : slot, path, part);
  }

  #pointer(slot: string, path: string, part: Placeholder): Value {
    this.pointers.push([slot, part]);
    return text(
      [{ kind: "literal", text: this.settings.titles.pointer(slot, path), origin: part.origin }],
      part.origin,
    );
  }
}

function fieldAt(shape: Value | undefined, path: string): Value | undefined {
  return pathSteps(path).reduce(
    (node, step) => child(node, step) ?? child(child(node, "$type"), step),
    shape,
  );
}
