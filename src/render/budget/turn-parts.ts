// The conversation and the worked examples, as parts that may give way.
import type { TokenCounter } from "../../core/count-tokens.js";
import { withoutBoundReasoning } from "../../core/provider-data.js";
import { newestTurns } from "../../memory/window.js";
import type { Trim } from "../../slots/definitions/budget.js";
import { examplesBody } from "../examples.js";
import type { Example, Plan, Turn } from "../plan.js";
import type { Choice, Part } from "./part.js";
import { rankedPart } from "./ranked.js";
import { messageTokens } from "./request-tokens.js";

export const isHistory = ({ slot }: Turn): boolean => slot === "memory" || slot === "chat_history";

/** A system message in a history is no turn, and stays. */
const isSpoken = ({ message }: Turn): boolean =>
  message.role !== "system" && message.role !== "developer";

/** History loses its oldest turns, whole. */
export function historyPart({ turns }: Plan, { keep }: Trim, counter: TokenCounter): Part {
  const history = turns.filter(isHistory);
  const spoken = history.filter(isSpoken);
  const messages = spoken.map(({ message }) => message);
  const lastQuestionBefore = (end: number): number =>
    messages.findLastIndex(({ role }, index) => role === "user" && index < end);
  const required =
    keep === 0 ? messages.length : Math.max(0, lastQuestionBefore(messages.length - keep + 1));
  const optional = messages.slice(0, required);

  /** A given history may open on a reply. While nothing is dropped, it is sent as given. */
  const optionalWithin = (end: number, room: number): { start: number; tokens: number } => {
    const opening = optional
      .slice(0, end)
      .map((message, index) => (index > 0 ? message : { ...message, role: "user" as const }));
    return newestTurns(opening, room, (message, left) => messageTokens(message, counter, left));
  };

  function within(room: number): Choice {
    const { start, tokens } = optionalWithin(required, room);
    const dropped = new Set(spoken.slice(0, start));
    const left = history.filter((turn) => !dropped.has(turn));
    // Signed reasoning covers every earlier message, so it is refused once one of them is gone.
    const kept =
      start === 0
        ? left
        : left.map((turn) => ({ ...turn, message: withoutBoundReasoning(turn.message) }));
    return {
      dropped: start,
      cut: false,
      tokens,
      apply: (plan) => ({
        ...plan,
        turns: [...plan.turns.filter((turn) => !isHistory(turn)), ...kept],
      }),
      wouldUse: (more) => optionalWithin(start, more).start < start,
    };
  }

  return { within };
}

function withExamples(plan: Plan, examples: readonly Example[]): Plan {
  const body = examplesBody(examples);
  return {
    ...plan,
    examples,
    sections: plan.sections.map((section) =>
      section.slot === "examples" ? { ...section, body } : section,
    ),
    turns: [
      ...examples.flatMap(({ turns = [] }) => turns),
      ...plan.turns.filter(({ slot }) => slot !== "examples"),
    ],
  };
}

/** A worked example is kept or dropped whole, since half of one would teach a wrong reply. */
export function examplesPart(items: readonly Example[], trim: Trim, counter: TokenCounter): Part {
  const costOf = ({ body, turns = [] }: Example, room: number): number => {
    const inSection = body ? counter.upTo(`${body.text}\n\n`, room) : 0;
    return turns.reduce(
      (tokens, { message }) => tokens + messageTokens(message, counter, room),
      inSection,
    );
  };
  return rankedPart({ items, costOf, withItems: withExamples }, trim);
}
