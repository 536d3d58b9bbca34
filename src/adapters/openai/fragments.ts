// Joins what a completion streams in pieces and must go back whole: tool calls and signed reasoning.
import { GrowingText } from "../../core/growing-text.js";
import { type Json, type JsonObject, tryJson } from "../../core/json.js";
import type { CallDelta } from "./chunk.js";

export interface GatheredCall {
  readonly index: number;
  id: string;
  name: string;
  readonly input: GrowingText;
  extra?: Json;
}

export class CallFragments {
  readonly #calls: GatheredCall[] = [];
  readonly #byIndex = new Map<number | undefined, GatheredCall>();
  readonly #byId = new Map<string, GatheredCall>();

  get calls(): GatheredCall[] {
    return this.#calls.toSorted((a, b) => a.index - b.index);
  }

  /** Returns how many characters it has kept. */
  add(delta: CallDelta): number {
    const [index, id, name] = [delta.index ?? undefined, delta.id ?? "", delta.function?.name ?? ""];
    const given = delta.function?.arguments ?? "";
    const input = typeof given === "string" ? given : JSON.stringify(given);
    let call = (index === undefined && this.#byId.get(id)) || this.#byIndex.get(index);
    const isNew = !call || startsAnother(call, id, name, input);
    if (!call || isNew) {
      call = { index: index ?? 0, id: "", name: "", input: new GrowingText() };
      this.#calls.push(call);
    }
    const newName = name === call.name ? "" : name;
    call.id ||= id;
    call.name += newName;
    call.input.add(input);
    call.extra = delta.extra_content ?? call.extra;
    this.#byIndex.set(index, call);
    if (call.id !== "") this.#byId.set(call.id, call);
    return (isNew ? 1 + id.length : 0) + newName.length + input.length;
  }
}

/** Some servers give every call the same index, or none. Then another id tells, or else a second whole object. */
function startsAnother(call: GatheredCall, id: string, name: string, input: string): boolean {
  if (name === "" || call.name === "") return false;
  if (id !== "" && call.id !== "") return id !== call.id;
  return input.startsWith("{") && tryJson(input) !== undefined && tryJson(call.input.text) !== undefined;
}

const GROWING_FIELDS = ["text", "summary"];

/** OpenRouter streams one block of reasoning as fragments of one index and type, with the signature last. */
export class DetailFragments {
  readonly blocks: JsonObject[] = [];

  add(fragment: JsonObject): void {
    const block = this.blocks.findLast(({ type }) => type === fragment.type);
    const continues = block && block.index === fragment.index && !block.signature && fragment.data === undefined;
    if (!continues) {
      this.blocks.push({ ...fragment });
      return;
    }
    for (const [key, value] of Object.entries(fragment)) {
      if (GROWING_FIELDS.includes(key)) block[key] = `${block[key] ?? ""}${value ?? ""}`;
      else if (value !== null && value !== "") block[key] = value;
    }
  }
}
