// The types of a plan: a request before it is joined into messages. A budget trims the plan, and
// both the messages and `explain` are made from it.
import type { MediaPart, Message, TextPart } from "../core/messages.js";
import type { ResponseFormat } from "../core/model.js";
import type { Origin, Scope } from "../core/source.js";
import type { ConcreteFormat } from "../output/formats/choose.js";
import type { Shape } from "../output/shape/shape.js";
import type { ToolEntry } from "../slots/definitions/tools.js";
import type { Value } from "../value/value.js";
import type { Body } from "./body.js";

export type SectionRole = "system" | "developer" | "user";

/**
 * What one slot adds to the system, developer or user message. One with an empty body is left out.
 */
export interface PlanSection {
  readonly slot: string;
  readonly role: SectionRole;
  readonly heading: string | undefined;
  readonly body: Body;
  /** The filled value that the body was written from. */
  readonly value?: Value;
  /** Set only if it differs from the scope of the slot's last value. */
  readonly scope?: Scope;
  /** Whether the heading is left out if the message has no other section. */
  readonly omitsHeadingAlone?: boolean;
  /** Whether the heading is left out if the section follows the instructions. */
  readonly continuesInstructions?: boolean;
}

/** A whole message. */
export interface Turn {
  readonly slot: string;
  readonly message: Message;
  /** Its text with origins, where it was authored. */
  readonly body?: Body;
  readonly origin?: Origin;
  /**
   * Whether it is sent exactly as it is, and so is never joined to a neighbour of the same role.
   */
  readonly isVerbatim?: boolean;
  /** For a message from memory, how many messages precede it in the store. */
  readonly position?: number;
}

/** A message that is made of sections. */
export interface ComposedMessage {
  readonly message: Message;
  readonly sections: readonly PlanSection[];
  readonly isVerbatim?: false;
}

/** A message, or the part of one that is joined to its neighbours of the same role. */
export type Piece = ComposedMessage | Turn;

export interface PlanExample {
  readonly value: Value;
  /** Its text in the examples' section, unless it is sent as turns. */
  readonly body?: Body;
  readonly turns?: readonly Turn[];
}

/** Everything that follows from the `output` slot and the slots that modify it. */
export interface OutputPlan {
  readonly shape: Shape;
  readonly format: ConcreteFormat;
  /** The paths that `ensureKeys` requires. */
  readonly paths: readonly string[];
  readonly instructions: Body;
  /** The instructions and the output cue, to end the user message. */
  readonly instructionsWithCue: Body;
  /** A short reminder and the cue. If it ends the message, the instructions go before the input. */
  readonly reminderWithCue?: Body;
  readonly responseFormat?: ResponseFormat;
}

export interface Plan {
  readonly sections: readonly PlanSection[];
  /** The messages between the developer message and the user message. */
  readonly turns: readonly Turn[];
  /** The single examples, if any is written as a reply. */
  readonly examples: readonly PlanExample[] | undefined;
  readonly systemMedia: readonly MediaPart[];
  readonly attachments: readonly (TextPart | MediaPart)[];
  /** The messages after the user message. */
  readonly followUp: readonly Turn[];
  readonly output: OutputPlan | undefined;
  readonly tools: readonly ToolEntry[];
  /** What the user asked, before any trimming. This is what a conversation records. */
  readonly question: Value | Turn | undefined;
}
