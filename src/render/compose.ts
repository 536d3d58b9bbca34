// The one renderer: previews, explanations and requests all come from here.
import { Tool, type ToolGroup } from "../conversation/tools.js";
import { fail } from "../core/errors.js";
import { type MediaPart, type Message, partsOf, type Role, type TextPart } from "../core/messages.js";
import type { Scope } from "../core/source.js";
import { withoutOverridden } from "../slots/merge.js";
import { isCustomSlot } from "../slots/names.js";
import type { Value } from "../text/value.js";
import { type Body, bodyOf } from "./body.js";
import { activeEntries } from "./offer.js";
import { type OutputPlan, outputPlan } from "./output.js";
import type { References, Resolver } from "./resolver.js";
import { attachmentsOf, rememberedTurns, type Turn, turnsOf } from "./turns.js";

export interface Section {
  readonly slot: string;
  readonly heading: string | undefined;
  readonly body: Body;
  /** Where it is not the scope of the slot's last value. */
  readonly scope?: Scope;
}

/** Is told what each message was made of. */
export interface Observer {
  composed(message: Message, sections: readonly Section[]): void;
  passed(turn: Turn, slot: string): void;
}

export interface Composition {
  readonly messages: Message[];
  readonly output: OutputPlan | undefined;
  readonly tools: readonly (Tool | ToolGroup)[];
  readonly followUp: readonly Turn[];
  /** What the user asked, as a conversation keeps it. */
  readonly question: Value | Turn | undefined;
}

/** One blank line goes between sections, whether or not the first ends in a line break. */
export const separatorAfter = (text: string): string => (text.endsWith("\n") ? "\n" : "\n\n");

export function compose(resolver: Resolver, observer?: Observer): Composition {
  const composer = new Composer(resolver, observer);
  const prompt = turnsOf(resolver, "prompt");
  const lastTurn = prompt[prompt.length - 1];
  const question = lastTurn?.message.role === "user" ? lastTurn : undefined;
  const [agentInfo, executionInfo] = resolver.scopes("info");
  const tools = activeEntries(resolver);
  const output = outputPlan(resolver);

  composer.add("role", resolver.slot("role"), "point");
  composer.add("system", resolver.slot("system"), "point");
  for (const turn of prompt) if (turn.message.role === "system") composer.addTurn(turn);
  composer.add("info", withoutOverridden(agentInfo, executionInfo), "point", "info", "agent");
  for (const entry of tools)
    if (!(entry instanceof Tool) && entry.system) composer.add("tools", resolver.supplied(entry.system), "point");
  composer.finish("system");

  composer.add("developer", resolver.slot("developer"), "copy");
  composer.finish("developer");

  if (prompt.length > 0)
    composer.pass(
      prompt.filter((turn) => turn.message.role !== "system" && turn !== question),
      "prompt",
    );
  composer.pass(rememberedTurns(resolver), "memory");
  composer.pass(turnsOf(resolver, "chat_history"), "chat_history");

  if (question) composer.addTurn(question);
  composer.add("info", executionInfo, "copy", "info");
  composer.addCustomSlots();
  composer.add("instruct", resolver.slot("instruct"), "copy", "instruct");
  composer.add("examples", resolver.slot("examples"), "copy", "examples");
  const followUp = turnsOf(resolver, "follow_up");
  const input = composer.addInput(output !== undefined);
  if (output) composer.addBody("output", resolver.settings.titles.heading("output"), output.instructions);
  composer.finish("user", attachmentsOf(resolver));

  composer.pass(followUp, "follow_up");
  if (composer.messages.length === 0)
    fail("empty-prompt", "The prompt has nothing in it.", "Set a slot such as input() or instruct().");
  return { messages: composer.messages, output, tools, followUp, question: input ?? question };
}

class Composer {
  readonly messages: Message[] = [];
  readonly #resolver: Resolver;
  readonly #observer: Observer | undefined;
  #sections: Section[] = [];
  /** The media of a Prompt's messages that join the current one. */
  #media: MediaPart[] | undefined;

  constructor(resolver: Resolver, observer: Observer | undefined) {
    this.#resolver = resolver;
    this.#observer = observer;
  }

  add(slot: string, value: Value | undefined, references: References, titleOf?: string, scope?: Scope): void {
    if (!value) return;
    const size = value.kind === "dict" ? value.entries.size : value.kind === "list" ? value.items.length : 1;
    // An empty list of results is something to say; an empty list of instructions is not.
    if (size === 0 && !isCustomSlot(slot)) return;
    const { titles } = this.#resolver.settings;
    this.addBody(
      slot,
      titleOf && titles.heading(titleOf),
      bodyOf(this.#resolver.finished(value, slot, references), titles),
      scope,
    );
  }

  addBody(slot: string, heading: string | undefined, body: Body, scope?: Scope): void {
    if (body.text !== "") this.#sections.push({ slot, heading, body, scope });
  }

  addTurn({ message, body, origin }: Turn): void {
    if (body) this.addBody("prompt", undefined, body);
    for (const part of body ? [] : partsOf(message.content)) {
      if (part.type === "text") this.add("prompt", { kind: "data", value: part.text, dynamic: false, origin }, "leave");
      else this.#media = [...(this.#media ?? []), part];
    }
  }

  addCustomSlots(): void {
    const resolver = this.#resolver;
    const { agent, execution } = resolver.layers;
    for (const layer of [agent, execution]) {
      for (const name of layer.keys()) {
        if (!isCustomSlot(name) || (layer === agent) !== (resolver.scopes(name)[0] !== undefined)) continue;
        const label = layer.get(name)?.label;
        const value = resolver.slot(name);
        this.add(name, value, "copy", value && label ? resolver.nameOf(label) : name);
      }
    }
  }

  addInput(hasOutput: boolean): Value | undefined {
    const resolver = this.#resolver;
    const supplied = resolver.slot("input");
    if (!supplied) return undefined;
    const value = resolver.finished(supplied, "input", "copy");
    const isString = value.kind === "text" || (value.kind === "data" && typeof value.value === "string");
    const isLone =
      isString && !hasOutput && this.#sections.length === 0 && !resolver.pointers.some(([slot]) => slot === "input");
    const { titles } = resolver.settings;
    this.addBody("input", isLone ? undefined : titles.heading("input"), bodyOf(value, titles));
    return value;
  }

  finish(role: Role, attachments: readonly (TextPart | MediaPart)[] = []): void {
    const sections = this.#sections;
    const extra = this.#media ? [...this.#media, ...attachments] : attachments;
    if (sections.length === 0 && extra.length === 0) return;
    let [text, separator] = ["", ""];
    for (const { heading, body } of sections) {
      text += heading === undefined ? separator + body.text : `${separator}${heading}\n${body.text}`;
      separator = separatorAfter(body.text);
    }
    const message = { role, content: extra.length === 0 ? text : [...partsOf(text), ...extra] };
    this.messages.push(message);
    this.#observer?.composed(message, sections);
    this.#sections = [];
    this.#media = undefined;
  }

  pass(turns: readonly Turn[], slot: string): void {
    for (const turn of turns) {
      const { message } = turn;
      if (message.content === "" && message.role !== "tool" && !message.toolCalls) continue;
      // Callers may change what they get, and the turn is shared with other requests.
      this.messages.push({ ...message });
      this.#observer?.passed(turn, slot);
    }
  }
}
