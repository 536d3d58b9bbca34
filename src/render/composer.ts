// Gathers sections into messages.
import { type MediaPart, type Message, partsOf, type Role, type TextPart } from "../core/messages.js";
import type { Scope } from "../core/source.js";
import { isCustomSlot } from "../slots/names.js";
import type { Value } from "../value/value.js";
import { type Body, bodyOf } from "./body.js";
import type { References, Resolver } from "./resolver.js";
import type { Turn } from "./turns.js";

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

/** The finished messages, and the start of the next. */
export interface Progress {
  readonly messages: readonly Message[];
  readonly sections: readonly Section[];
  readonly media: MediaPart[] | undefined;
}

/** One blank line goes between sections, whether or not the first ends in a line break. */
export const separatorAfter = (text: string): string => (text.endsWith("\n") ? "\n" : "\n\n");

/** Callers may change the messages that they get, and the originals are shared with other requests. */
const copyOf = (message: Message): Message =>
  typeof message.content === "string" ? { ...message } : { ...message, content: [...message.content] };

export class Composer {
  readonly messages: Message[];
  readonly #resolver: Resolver;
  readonly #observer: Observer | undefined;
  #sections: Section[];
  /** The media of a Prompt's messages that join the current one. */
  #media: MediaPart[] | undefined;

  constructor(resolver: Resolver, observer: Observer | undefined, from?: Progress) {
    this.#resolver = resolver;
    this.#observer = observer;
    this.messages = from?.messages.map(copyOf) ?? [];
    this.#sections = from?.sections.slice() ?? [];
    this.#media = from?.media;
  }

  get progress(): Progress {
    return { messages: this.messages, sections: this.#sections, media: this.#media };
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
    let text = "";
    let separator = "";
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
      this.messages.push(copyOf(message));
      this.#observer?.passed(turn, slot);
    }
  }
}
