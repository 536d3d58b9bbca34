// Holds back a reply that is likely to be withdrawn, for a browser that cannot remove text.

/** How a call that is written as text starts: `<tool_call>`, `[TOOL_CALLS]`, JSON or a fence. */
const CALL_OPENINGS = ["<", "[", "{", "`", "Action:"];

/** Decides from the opening of one reply whether its text can be sent as it arrives. */
export class TextGate {
  readonly #callOpenings: readonly string[];
  #opening = "";
  #state: "undecided" | "open" | "closed" = "undecided";

  constructor(toolNames: readonly string[]) {
    const namedCalls = toolNames.flatMap((name) => [`${name}(`, `${name}{`]);
    this.#callOpenings = toolNames.length > 0 ? [...CALL_OPENINGS, ...namedCalls] : [];
  }

  /** Takes the next piece of the reply, and says whether the text so far may be sent. */
  admits(text: string): boolean {
    if (this.#state === "undecided") this.#decide((this.#opening + text).trimStart());
    return this.#state === "open";
  }

  /** A reply that is blank so far may stay blank, and be refused for that. */
  #decide(opening: string): void {
    this.#opening = opening;
    if (opening === "") return;
    if (this.#callOpenings.some((call) => opening.startsWith(call))) this.#state = "closed";
    else if (!this.#callOpenings.some((call) => call.startsWith(opening))) this.#state = "open";
  }
}
