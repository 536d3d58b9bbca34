// Trims the conversation history and the worked examples.
import { withoutSignedReasoning } from "../../core/provider-data.js";
import { alignToStep, findNewestTurns, type PlacedMessage } from "../../memory/window.js";
import type { Trim } from "../../slots/definitions/budget.js";
import { examplesBody } from "../examples.js";
import type { Plan, PlanExample, Turn } from "../plan.js";
import { messageTokens } from "./request-tokens.js";
import type { TokenCounter } from "./token-counter.js";
import { trimmableRanking } from "./trim-ranking.js";
import type { Selection, Trimmable } from "./trimmable.js";

export const isHistory = ({ slot }: Turn): boolean => slot === "memory" || slot === "chat_history";

/** System and developer messages in a history are not part of a turn, and are never dropped. */
const isDialogue = ({ message }: Turn): boolean =>
  message.role !== "system" && message.role !== "developer";

/** Messages that are not from a store are numbered on from the one before them. */
function withPositions(turns: readonly Turn[]): PlacedMessage[] {
  let previous = -1;
  return turns.map(({ message, position = previous + 1 }) => {
    previous = position;
    return { message, position };
  });
}

/** A history loses its oldest turns, whole. At least the last `keep` messages stay. */
export function trimmableHistory(
  { turns }: Plan,
  { keep, step }: Trim,
  counter: TokenCounter,
): Trimmable {
  const history = turns.filter(isHistory);
  const dialogue = history.filter(isDialogue);
  const messages = dialogue.map(({ message }) => message);
  const lastQuestionBefore = (end: number): number =>
    messages.findLastIndex(({ role }, index) => role === "user" && index < end);
  const firstRequired =
    keep === 0 ? messages.length : Math.max(0, lastQuestionBefore(messages.length - keep + 1));
  const optional = messages.slice(0, firstRequired);

  /**
   * A history from the caller may start with a reply. Its first message counts as the start of a
   * turn, so that it is sent as given while nothing is dropped.
   */
  const optionalWithin = (end: number, room: number): { start: number; tokens: number } => {
    const opening = optional
      .slice(0, end)
      .map((message, index) => (index > 0 ? message : { ...message, role: "user" as const }));
    return findNewestTurns(opening, room, (message, left) => messageTokens(message, counter, left));
  };

  /** As `optionalWithin`, but once anything is dropped, the rest starts where a step does. */
  function stepsWithin(room: number): { start: number; tokens: number } {
    const fitting = optionalWithin(firstRequired, room);
    if (step === 1 || fitting.start === 0) return fitting;
    const candidates = withPositions(dialogue.slice(0, firstRequired + 1));
    const start = alignToStep(candidates, fitting.start, step);
    const costs = optional.slice(start).map((message) => messageTokens(message, counter));
    return { start, tokens: costs.reduce((sum, cost) => sum + cost, 0) };
  }

  function select(room: number): Selection {
    const { start, tokens } = stepsWithin(room);
    const dropped = new Set(dialogue.slice(0, start));
    const left = history.filter((turn) => !dropped.has(turn));
    // Signed reasoning covers every earlier message, so it is refused once one of them is gone.
    const kept =
      start === 0
        ? left
        : left.map((turn) => ({ ...turn, message: withoutSignedReasoning(turn.message) }));
    return {
      dropped: start,
      cut: false,
      tokens,
      reservesRoom: step > 1 && start > 0,
      apply: (plan) => ({
        ...plan,
        turns: [...plan.turns.filter((turn) => !isHistory(turn)), ...kept],
      }),
      wouldUse: (more) => optionalWithin(start, more).start < start,
    };
  }

  return { select };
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
