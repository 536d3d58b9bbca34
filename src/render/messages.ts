// Turns a plan into messages. This is the one place where sections are joined, for previews and
// requests alike.
import { fail } from "../core/errors.js";
import { type MediaPart, type Message, partsOf, type TextPart } from "../core/messages.js";
import type { Piece, Plan, PlanSection, SectionRole, Turn } from "./plan.js";

/** One blank line goes between sections, whether or not the first ends in a line break. */
export const separatorAfter = (text: string): string => (text.endsWith("\n") ? "\n" : "\n\n");

/** A section's heading, unless it is left out among these sections of its message. */
export function visibleHeading(
  section: PlanSection,
  among: readonly PlanSection[],
): string | undefined {
  if (section.continuesInstructions && among[among.indexOf(section) - 1]?.slot === "instruct")
    return undefined;
  return section.omitsHeadingAlone && among.length === 1 ? undefined : section.heading;
}

/** Adds the message that the sections of one role make up, unless it would be empty. */
function addComposed(
  pieces: Piece[],
  plan: Plan,
  role: SectionRole,
  media: readonly (TextPart | MediaPart)[],
): void {
  const sections = plan.sections.filter(
    (section) => section.role === role && section.body.text !== "",
  );
  if (sections.length === 0 && media.length === 0) return;
  let text = "";
  let earlier: string | undefined;
  for (const section of sections) {
    const heading = visibleHeading(section, sections);
    if (earlier !== undefined) text += separatorAfter(earlier);
    earlier = section.body.text;
    text += heading === undefined ? earlier : `${heading}\n${earlier}`;
  }
  pieces.push({
    message: { role, content: media.length === 0 ? text : [...partsOf(text), ...media] },
    sections,
  });
}

/** Adds the turns that have content. An empty tool result still answers its call. */
function addTurns(pieces: Piece[], turns: readonly Turn[]): void {
  for (const turn of turns) {
    const { content, role, toolCalls } = turn.message;
    if (content !== "" || role === "tool" || toolCalls) pieces.push(turn);
  }
}

/** Everything that is sent, in order, before neighbours of the same role are joined. */
export function piecesOf(plan: Plan): Piece[] {
  const pieces: Piece[] = [];
  addComposed(pieces, plan, "system", plan.systemMedia);
  addComposed(pieces, plan, "developer", []);
  addTurns(pieces, plan.turns);
  addComposed(pieces, plan, "user", plan.attachments);
  addTurns(pieces, plan.followUp);
  return pieces;
}

/**
 * Fails if the request ends with an example's reply, as it does with examples as turns and no
 * input.
 */
export function requireQuestion(plan: Plan): void {
  if (!plan.examples?.some(({ turns }) => turns)) return;
  const last = piecesOf(plan).at(-1);
  if (last && "slot" in last && last.slot === "examples")
    fail(
      "empty-prompt",
      "The request ends with an example's reply, and asks nothing: its examples are turns, and it has no input.",
      "Give an input, or send the examples without turns.",
    );
}

/**
 * Whether a piece is joined to the one before it. The chat templates of Mistral and Gemma refuse
 * two user or two assistant messages in a row.
 */
export function joinsEarlier(piece: Piece, earlier: Piece | undefined): boolean {
  if (!earlier || earlier.isVerbatim || piece.isVerbatim) return false;
  const { role, toolCalls } = earlier.message;
  return role === piece.message.role && role !== "tool" && !toolCalls;
}

function joinMessages(earlier: Message, later: Message): Message {
  const [first, second] = [earlier.content, later.content];
  if (typeof first !== "string" || typeof second !== "string")
    return { ...later, content: [...partsOf(first), ...partsOf(second)] };
  return { ...later, content: second === "" ? first : first + separatorAfter(first) + second };
}

/**
 * Callers may change the messages that they get, and the originals are shared with other requests.
 */
const copyOf = (message: Message): Message =>
  typeof message.content === "string"
    ? { ...message }
    : { ...message, content: [...message.content] };

export const messagesOf = (plan: Plan): Message[] => joinPieces(piecesOf(plan));

/** Makes messages of pieces, joining neighbours of the same role. */
export function joinPieces(pieces: readonly Piece[]): Message[] {
  const messages: Message[] = [];
  let earlier: Piece | undefined;
  for (const piece of pieces) {
    const last = joinsEarlier(piece, earlier) ? messages.pop() : undefined;
    if (last) messages.push(joinMessages(last, piece.message));
    else messages.push(copyOf(piece.message));
    earlier = piece;
  }
  return messages;
}

export function requireMessages(messages: Message[]): Message[] {
  if (messages.length > 0) return messages;
  return fail(
    "empty-prompt",
    "The prompt has nothing in it.",
    "Set a slot such as input() or instruct().",
  );
}
