// Writes what a case gave to the prompt as text: its history, input, args, info and tool results.
import type { Json } from "../../../core/json.js";
import { type Message, partsOf } from "../../../core/messages.js";
import { describeCall } from "../../eval/score/calls.js";
import type { CaseResult } from "../../eval/types.js";
import { plainText, truncateText } from "./cases.js";

/** The parts of a case, in the order in which reports show them. */
export const CASE_PARTS = [
  { key: "chatHistory", label: "History" },
  { key: "input", label: "Input" },
  { key: "args", label: "Args" },
  { key: "info", label: "Info" },
  { key: "toolResults", label: "Results" },
] as const;

type CasePart = (typeof CASE_PARTS)[number]["key"];

/** Where room is short, a history shows only its end, which is what the input refers to. */
const LAST_MESSAGES = 2;
const LONGEST_MESSAGE = 95;

function messageText({ role, content, toolCalls = [] }: Message): string {
  const parts = partsOf(content).map((part) =>
    part.type === "text" ? part.text : `<${part.type}>`,
  );
  return [`${role}:`, ...parts, ...toolCalls.map(describeCall)].filter(Boolean).join(" ");
}

const messagesOf = (history: Json): string[] => (history as unknown as Message[]).map(messageText);

/** All of one part, with a line for each message of a history. */
export function casePartText(result: CaseResult, key: CasePart): string | undefined {
  const value = result[key];
  if (value === undefined) return undefined;
  return key === "chatHistory" ? messagesOf(value).join("\n") : plainText(value);
}

/** As much of one part as fits a terminal or a comment. */
export function casePartExcerpt(result: CaseResult, key: CasePart): string | undefined {
  const value = result[key];
  if (value === undefined) return undefined;
  if (key !== "chatHistory") return truncateText(plainText(value));
  const messages = messagesOf(value);
  const last = messages.slice(-LAST_MESSAGES).map((text) => truncateText(text, LONGEST_MESSAGE));
  return [...(messages.length > LAST_MESSAGES ? ["…"] : []), ...last].join(" / ");
}
