// Writes a whole request as text for people to read.
import { argumentText, type Message, partsOf } from "../core/messages.js";
import type { ModelRequest, ToolDefinition } from "../core/model.js";
import { describeMedia } from "../media/media.js";

export const banner = (label: string): string => `=== ${label} ===`;

const labelOf = ({ role, toolCallId }: Message): string =>
  toolCallId === undefined ? role : `${role} ${toolCallId}`;

/** Describes what a message holds besides its opening text: other parts, and tool calls. */
export function describeExtras({ content, toolCalls = [] }: Message): string[] {
  const parts = partsOf(content).slice(partsOf(content)[0]?.type === "text" ? 1 : 0);
  return [
    ...parts.map((part) => (part.type === "text" ? part.text : describeMedia(part))),
    ...toolCalls.map((call) => `<call ${call.id}: ${call.name} ${argumentText(call)}>`),
  ];
}

/** The text that a message opens with, if any. */
export function firstText({ content }: Message): string {
  const [first] = partsOf(content);
  return first?.type === "text" ? first.text : "";
}

/** A part of a request that is not a message, as text. */
interface DescribedSetting {
  readonly slot: string;
  readonly label: string;
  readonly text: string;
}

function describeTool({ name, description, parameters }: ToolDefinition): string {
  const summary = description ? `${name}: ${description}` : name;
  return `${summary}\n  ${JSON.stringify(parameters)}`;
}

/** The tools, tool choice, response format and options, as far as the request has them. */
export function describeSettings(request: ModelRequest): DescribedSetting[] {
  const { tools, toolChoice, responseFormat } = request;
  const choice = typeof toolChoice === "object" ? toolChoice.name : toolChoice;
  const schema = responseFormat && JSON.stringify(responseFormat.schema, undefined, 2);
  const options = Object.entries(request.options).map(
    ([name, value]) => `${name}: ${JSON.stringify(value)}`,
  );
  return [
    { slot: "tools", label: "tools", text: tools.map(describeTool).join("\n") },
    { slot: "tool_choice", label: "tool choice", text: choice ?? "" },
    { slot: "output", label: "response format", text: schema ?? "" },
    { slot: "options", label: "options", text: options.join("\n") },
  ].filter(({ text }) => text !== "");
}

/** The request with a banner above each message and each setting. */
export function promptText(request: ModelRequest): string {
  const messages = request.messages.map((message) =>
    [banner(labelOf(message)), firstText(message), ...describeExtras(message)]
      .filter(Boolean)
      .join("\n"),
  );
  return [
    ...messages,
    ...describeSettings(request).map(({ label, text }) => `${banner(label)}\n${text}`),
  ].join("\n\n");
}
