// The conversation and the worked examples, as parts that may give way.

import { withoutBoundReasoning } from "../../core/provider-data.js";
import { findNewestTurns } from "../../memory/window.js";
import type { Trim } from "../../slots/definitions/budget.js";
import { examplesBody } from "../examples.js";
import type { Plan, PlanExample, Turn } from "../plan.js";
import { messageTokens } from "./request-tokens.js";
import type { TokenCounter } from "./token-counter.js";
import { trimmableRanking } from "./trim-ranking.js";
import type { Selection, Trimmable } from "./trimmable.js";

export const isHistory = ({ slot }: Turn): boolean => slot === "memory" || slot === "chat_history";

/** A system message in a history is no turn, and stays. */
const isDialogue = ({ message }: Turn): boolean =>
  message.role !== "system" && message.role !== "developer";

/** History loses its oldest turns, whole. */
export function trimmableHistory(
  { turns }: Plan,
  { keep }: Trim,
  counter: TokenCounter,
): Trimmable {
  const history = turns.filter(isHistory);
  const spoken = history.filter(isDialogue);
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
    return findNewestTurns(opening, room, (message, left) => messageTokens(message, counter, left));
  };

  function within(room: number): Selection {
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

  return { select: within };
}

function withExamples(plan: Plan, examples: readonly PlanExample[]): Plan {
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
export function trimmableExamples(
  items: readonly PlanExample[],
  trim: Trim,
  counter: TokenCounter,
): Trimmable {
  const costOf = ({ body, turns = [] }: PlanExample, room: number): number => {
    const inSection = body ? counter.upTo(`${body.text}\n\n`, room) : 0;
    return turns.reduce(
      (tokens, { message }) => tokens + messageTokens(message, counter, room),
      inSection,
    );
  };
  return trimmableRanking({ items, costOf, withItems: withExamples }, trim);
}
