// Joins the fragments in which a completion streams its tool calls and its signed reasoning.
import { GrowingText } from "../../core/growing-text.js";
import { type Json, type JsonObject, tryParseJson } from "../../core/json.js";
import type { ToolDelta } from "../../core/model.js";
import type { CallDelta } from "./chunk.js";

export interface StreamedCall {
  readonly index: number;
  id: string;
  name: string;
  readonly input: GrowingText;
  /** Whether its name was sent again after the last fragment of its arguments. */
  isJustNamed: boolean;
  /** Whether its arguments so far end in `}`, which saves parsing them at every fragment. */
  endsInBrace: boolean;
  extra?: Json;
}

interface Fragment {
  readonly id: string;
  readonly name: string;
  readonly input: string;
}

const hasWholeInput = (call: StreamedCall): boolean =>
  call.endsInBrace && tryParseJson(call.input.text) !== undefined;

export class CallFragments {
  readonly #toolNames: readonly string[];
  readonly #calls: StreamedCall[] = [];
  readonly #byIndex = new Map<number | undefined, StreamedCall>();
  readonly #byId = new Map<string, StreamedCall>();
  /** The call that each id's deltas are about. A later call with that id is given another. */
  readonly #streamed = new Map<string, StreamedCall>();
  readonly #onDelta: (delta: ToolDelta) => void;

  constructor(toolNames: readonly string[], onDelta: (delta: ToolDelta) => void) {
    this.#onDelta = onDelta;
    this.#toolNames = toolNames;
  }

  /** The calls in order. One that repeats another's index, id, name and arguments is left out. */
  get calls(): StreamedCall[] {
    const seen = new Set<string>();
    const isFirst = ({ index, id, name, input }: StreamedCall): boolean => {
      const key = JSON.stringify([index, id, name, input.text]);
      const isRepeat = id !== "" && seen.has(key);
      seen.add(key);
      return !isRepeat;
    };
    return this.#calls.filter(isFirst).sort((a, b) => a.index - b.index);
  }

  /** Returns how many characters it has kept. */
  add(delta: CallDelta): number {
    const index = delta.index ?? undefined;
    const id = delta.id ?? "";
    const name = delta.function?.name ?? "";
    const given = delta.function?.arguments ?? "";
    const input = typeof given === "string" ? given : JSON.stringify(given);
    const open = (index === undefined && this.#byId.get(id)) || this.#byIndex.get(index);
    const isNew = !open || this.#startsAnother(open, { id, name, input });
    const call = isNew ? this.#begin(index ?? 0) : open;
    // A second call to the same tool is recognised only by its arguments, which come after its name.
    const ownName = isNew && name === "" ? (open?.name ?? "") : name;
    const newName = ownName === call.name ? "" : ownName;
    call.id ||= id;
    call.name += newName;
    call.input.add(input);
    call.isJustNamed = input.trim() === "" && (call.isJustNamed || name !== "");
    if (input.trim() !== "") call.endsInBrace = input.trimEnd().endsWith("}");
    call.extra = delta.extra_content ?? call.extra;
    this.#byIndex.set(index, call);
    if (call.id !== "") this.#byId.set(call.id, call);
    if (input !== "") this.#report(call, input);
    return (isNew ? 1 + id.length : 0) + newName.length + input.length;
  }

  /** A call's first delta waits for its id and name, and has all of its arguments so far. */
  #report(call: StreamedCall, piece: string): void {
    const { id, name } = call;
    const owner = this.#streamed.get(id);
    if (id === "" || name === "" || (owner && owner !== call)) return;
    this.#streamed.set(id, call);
    this.#onDelta({ type: "tool-delta", id, name, delta: owner ? piece : call.input.text });
  }

  #begin(index: number): StreamedCall {
    const call = {
      index,
      id: "",
      name: "",
      input: new GrowingText(),
      isJustNamed: false,
      endsInBrace: false,
    };
    this.#calls.push(call);
    return call;
  }

  /** Some servers give all calls one index and id, or none. The names or arguments then decide. */
  #startsAnother(call: StreamedCall, { id, name, input }: Fragment): boolean {
    if (call.name === "") return false;
    if (name !== "" && id !== "" && call.id !== "" && id !== call.id) return true;
    if (name !== "" && name !== call.name) return !this.#continuesName(call, name);
    const isNamed = name !== "" || call.isJustNamed;
    return isNamed && input.trimStart().startsWith("{") && hasWholeInput(call);
  }

  /** "get_", then "stock": the pieces of one name. "get_stock", then "get_price": two calls. */
  #continuesName(call: StreamedCall, piece: string): boolean {
    return this.#toolNames.some((name) => name.startsWith(call.name + piece));
  }
}

const GROWING_FIELDS = ["text", "summary"];

/** OpenRouter streams a block of reasoning as fragments of one index and type, signature last. */
export class ReasoningFragments {
  readonly blocks: JsonObject[] = [];

  add(fragment: JsonObject): void {
    const block = this.blocks.findLast(({ type }) => type === fragment.type);
    const continues =
      block && block.index === fragment.index && !block.signature && fragment.data === undefined;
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
