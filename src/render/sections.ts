// Collects the sections of one request from its slots.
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

/** The sections of a request, in the order in which they are added. */
export class Sections {
  readonly all: PlanSection[] = [];
  readonly #resolver: Resolver;

  constructor(resolver: Resolver) {
    this.#resolver = resolver;
  }

  /**
   * Adds a value that has its `args` filled in, under the title of the slot `titledAs`, if given.
   */
  add(
    role: SectionRole,
    slot: string,
    supplied: Value | undefined,
    titledAs?: string,
    scope?: Scope,
  ): void {
    if (!supplied) return;
    const { titles } = this.#resolver.settings;
    const value = this.#resolver.fillReferences(supplied, slot, referencesIn(role));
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
   * Ends the user message, after the input. If the format has a reminder, the full output
   * instructions go before the examples and the input, and only the reminder comes last.
   */
  addOutput({ instructions, instructionsWithCue, reminderWithCue }: OutputPlan): void {
    const inputAt = this.all.findIndex(({ slot }) => slot === "input");
    // Text that points to the output's section must find the full instructions there.
    if (!reminderWithCue || inputAt < 0 || this.#resolver.pointsTo("output")) {
      this.addBody("user", "output", instructionsWithCue);
      return;
    }
    const instructionsAt = this.all[inputAt - 1]?.slot === "examples" ? inputAt - 1 : inputAt;
    const heading = this.#resolver.settings.titles.heading("instruct");
    this.all.splice(instructionsAt, 0, {
      slot: "output",
      role: "user",
      heading,
      body: instructions,
      continuesInstructions: true,
    });
    this.addBody("user", "output", reminderWithCue);
  }

  /** Adds the text of a `Prompt`'s message as sections without titles, and returns its media. */
  addTurn(role: SectionRole, { message, body, origin }: Turn): MediaPart[] {
    const addText = (text: Body): void => {
      this.all.push({ slot: "prompt", role, heading: undefined, body: text });
    };
    if (body) {
      addText(body);
      return [];
    }
    const media: MediaPart[] = [];
    for (const part of partsOf(message.content)) {
      if (part.type === "text")
        addText(bodyOf(data(part.text, origin), this.#resolver.settings.titles));
      else media.push(part);
    }
    return media;
  }

  /**
   * Adds the agent's custom slots and then the execution's, in the order in which they were set.
   */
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
    this.add("user", name, value, value && label ? this.#resolver.customSlotName(label) : name);
  }

  /** Adds the input's section, and returns the filled input. */
  addInput(hasExampleTurns: boolean): Value | undefined {
    const resolver = this.#resolver;
    const input = resolver.slot("input");
    if (!input) return undefined;
    const value = resolver.fillReferences(input, "input", "copy");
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

/**
 * Writes a section. An empty list or map is left out, except as the input or a custom slot, where
 * it tells the model something, such as that a search found nothing.
 */
export function sectionBody(slot: string, value: Value, { settings }: Resolver): Body {
  const isEmpty = (value.kind === "list" || value.kind === "dict") && childCount(value) === 0;
  if (isEmpty && slot !== "input" && !isCustomSlot(slot)) return NO_BODY;
  return bodyOf(value, settings.titles);
}
