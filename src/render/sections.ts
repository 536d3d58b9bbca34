// Gathers the sections of one request from its slots.

import { type MediaPart, partsOf } from "../core/messages.js";
import type { Scope } from "../core/source.js";
import type { Layer } from "../slots/layer.js";
import { isCustomSlot } from "../slots/names.js";
import { childCount, data, stringOf, type Value } from "../value/value.js";
import { type Body, bodyOf } from "./body.js";
import type { OutputPlan, PlanSection, SectionRole, Turn } from "./plan.js";
import type { References, Resolver } from "./resolver.js";

/**
 * The system message points to other slots and never copies them, which keeps it the same for every
 * input.
 */
export const referencesIn = (role: SectionRole): References =>
  role === "system" ? "point" : "copy";

export class Sections {
  readonly all: PlanSection[] = [];
  readonly #resolver: Resolver;

  constructor(resolver: Resolver) {
    this.#resolver = resolver;
  }

  /** A slot's value under the title of `titledAs`, or without a title. */
  add(
    role: SectionRole,
    slot: string,
    supplied: Value | undefined,
    titledAs?: string,
    scope?: Scope,
  ): void {
    if (!supplied) return;
    const { titles } = this.#resolver.settings;
    const value = this.#resolver.finished(supplied, slot, referencesIn(role));
    const heading = titledAs && titles.heading(titledAs);
    this.all.push({
      slot,
      role,
      heading,
      body: sectionBody(slot, value, this.#resolver),
      value,
      scope,
    });
  }

  addBody(role: SectionRole, slot: string, body: Body): void {
    this.all.push({ slot, role, heading: this.#resolver.settings.titles.heading(slot), body });
  }

  /**
   * Closes the user message, once its input is added. A form that has a reminder joins the
   * instructions.
   */
  addOutput({ instructions, instructionsWithCue, reminderWithCue }: OutputPlan): void {
    const inputAt = this.all.findIndex(({ slot }) => slot === "input");
    // Text that points to the output's section must find the form there.
    if (!reminderWithCue || inputAt < 0 || this.#resolver.pointsTo("output")) {
      this.addBody("user", "output", instructionsWithCue);
      return;
    }
    const formAt = this.all[inputAt - 1]?.slot === "examples" ? inputAt - 1 : inputAt;
    const heading = this.#resolver.settings.titles.heading("instruct");
    this.all.splice(formAt, 0, {
      slot: "output",
      role: "user",
      heading,
      body: instructions,
      continuesInstructions: true,
    });
    this.addBody("user", "output", reminderWithCue);
  }

  /** A Prompt's message that becomes part of one of ours. Gives its media. */
  addTurn(role: SectionRole, { message, body, origin }: Turn): MediaPart[] {
    const addText = (text: Body): number =>
      this.all.push({ slot: "prompt", role, heading: undefined, body: text });
    const media: MediaPart[] = [];
    if (body) addText(body);
    for (const part of body ? [] : partsOf(message.content)) {
      if (part.type === "text")
        addText(bodyOf(data(part.text, origin), this.#resolver.settings.titles));
      else media.push(part);
    }
    return media;
  }

  /** The agent's first, in the order in which they were set. */
  addCustomSlots(): void {
    const resolver = this.#resolver;
    const { agent, execution } = resolver.layers;
    for (const name of agent.keys())
      if (isCustomSlot(name) && resolver.scopes(name)[0]) this.#addCustom(name, agent);
    for (const name of execution.keys())
      if (isCustomSlot(name) && !resolver.scopes(name)[0]) this.#addCustom(name, execution);
  }

  #addCustom(name: string, layer: Layer): void {
    const label = layer.get(name)?.label;
    const value = this.#resolver.slot(name);
    this.add("user", name, value, value && label ? this.#resolver.nameOf(label) : name);
  }

  /** Adds the input's section, and returns the filled input. */
  addInput(hasExampleTurns: boolean): Value | undefined {
    const resolver = this.#resolver;
    const input = resolver.slot("input");
    if (!input) return undefined;
    const value = resolver.finished(input, "input", "copy");
    const { titles } = resolver.settings;
    // Text needs no title if it is the whole message. After examples as turns, nor does other data.
    const isClearAlone = hasExampleTurns || stringOf(value) !== undefined;
    this.all.push({
      slot: "input",
      role: "user",
      heading: titles.heading("input"),
      body: bodyOf(value, titles),
      value,
      omitsHeadingAlone: isClearAlone && !resolver.pointsTo("input"),
    });
    return value;
  }
}

const NO_BODY: Body = { text: "", lines: () => [] };

/** An empty list of results is something to say; an empty list of instructions is not. */
export function sectionBody(slot: string, value: Value, { settings }: Resolver): Body {
  const isEmpty = (value.kind === "list" || value.kind === "dict") && childCount(value) === 0;
  if (isEmpty && slot !== "input" && !isCustomSlot(slot)) return NO_BODY;
  return bodyOf(value, settings.titles);
}
