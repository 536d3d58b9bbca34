import { withoutUndefined } from "../core/json.js";
import type { Message, Role } from "../core/messages.js";
import { locate, type Origin, type Scope } from "../core/source.js";
import { estimateTokens } from "../memory/window.js";
import type { Line } from "../value/lines.js";
import { separatorAfter } from "./composer.js";
import type { Draft } from "./draft.js";
import { extrasOf, leadOf, settingsOf } from "./prompt-text.js";
import { renderRequest } from "./request.js";

/** One rendered line, and where it came from. `file` and `line` are absent for what was set in code. */
export interface ExplainedLine {
  readonly text: string;
  readonly scope: Scope;
  readonly file?: string;
  readonly line?: number;
}

/** What one slot adds to the request. */
export interface ExplainedSection {
  readonly slot: string;
  /** Its message's index in `getMessages()`, and role. Both are absent for tools, the response format and options. */
  readonly message?: number;
  readonly role?: Role;
  readonly tokens: number;
  readonly lines: ExplainedLine[];
}

/** A request, line by line. */
export interface Explanation {
  readonly sections: ExplainedSection[];
  /** The tokens of the text, without media or the provider's own framing. */
  readonly tokens: number;
  /** Whether the counts are estimates, as they are without `countTokens`. */
  readonly estimated: boolean;
}

export function explain(draft: Draft, countTokens?: (text: string) => number): Explanation {
  const sections: ExplainedSection[] = [];
  let index = 0;

  function add(
    slot: string,
    lines: readonly Line[],
    role: Role | undefined,
    isCounted = true,
    fixed?: Scope,
    origin?: Origin,
  ): void {
    if (lines.length === 0) return;
    const slotScope =
      fixed ?? (draft.layers.agent.has(slot) && !draft.layers.execution.has(slot) ? "agent" : "execution");
    const key = draft.layers[slotScope].get(slot)?.origin;
    const explained = lines.map(({ text, origin: own = origin ?? key }) => {
      const at = locate(own?.span ? own : own?.scope === slotScope || !own?.scope ? key : undefined);
      return withoutUndefined({ text, scope: own?.scope ?? slotScope, file: at?.file, line: at?.line });
    });
    const tokens = isCounted ? (countTokens ?? estimateTokens)(lines.map(({ text }) => text).join("\n")) : 0;
    sections.push(withoutUndefined({ slot, message: role && index, role, tokens, lines: explained }));
  }

  const split = (texts: readonly string[]): Line[] =>
    texts.flatMap((text) => (text === "" ? [] : text.split("\n").map((line) => ({ text: line }))));
  const { request } = renderRequest(draft, {
    composed(message: Message, parts) {
      for (const [position, { slot, heading, body, scope }] of parts.entries()) {
        // A section's closing line break is the blank line before the next one.
        const lines =
          position < parts.length - 1 && separatorAfter(body.text) === "\n" ? body.lines().slice(0, -1) : body.lines();
        add(slot, heading === undefined ? lines : [{ text: heading }, ...lines], message.role, true, scope);
      }
      add("attachment", split(extrasOf(message)), message.role, false);
      index++;
    },
    passed({ message, body, origin }, slot) {
      add(
        slot,
        [...(body?.lines() ?? split([leadOf(message)])), ...split(extrasOf(message))],
        message.role,
        true,
        undefined,
        origin,
      );
      index++;
    },
  });
  for (const [slot, , text] of settingsOf(request))
    add(slot, split([text]), undefined, slot === "tools" || slot === "output");
  return {
    sections,
    tokens: sections.reduce((sum, { tokens }) => sum + tokens, 0),
    estimated: countTokens === undefined,
  };
}
