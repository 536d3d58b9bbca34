// A whole request as text for people to read.
import { argumentText, type Message, partsOf } from "../core/messages.js";
import type { ModelRequest } from "../core/model.js";
import { describeMedia } from "../media/media.js";

export const banner = (label: string): string => `=== ${label} ===`;

export const labelOf = ({ role, toolCallId }: Message): string =>
  toolCallId === undefined ? role : `${role} ${toolCallId}`;

/** What a message holds beside its first text. */
export function describeExtras({ content, toolCalls = [] }: Message): string[] {
  const parts = partsOf(content).slice(partsOf(content)[0]?.type === "text" ? 1 : 0);
  return [
    ...parts.map((part) => (part.type === "text" ? part.text : describeMedia(part))),
    ...toolCalls.map((call) => `<call ${call.id}: ${call.name} ${argumentText(call)}>`),
  ];
}

export function firstText({ content }: Message): string {
  const [first] = partsOf(content);
  return first?.type === "text" ? first.text : "";
}

/** The parts of a request that are not messages, as text, by slot. */
export function describeSettings({
  tools,
  toolChoice,
  responseFormat,
  options,
}: ModelRequest): [slot: string, label: string, text: string][] {
  const pretty = (value: unknown): string => JSON.stringify(value, undefined, 2);
  const all: [string, string, string | false | undefined][] = [
    [
      "tools",
      "tools",
      tools.length > 0 &&
        tools
          .map(
            ({ name, description, parameters }) =>
              `${name}${description ? `: ${description}` : ""}\n  ${JSON.stringify(parameters)}`,
          )
          .join("\n"),
    ],
    ["tool_choice", "tool choice", typeof toolChoice === "object" ? toolChoice.name : toolChoice],
    ["output", "response format", responseFormat && pretty(responseFormat.schema)],
    [
      "options",
      "options",
      Object.entries(options)
        .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
        .join("\n"),
    ],
  ];
  return all.flatMap(([slot, label, text]) => (text ? [[slot, label, text]] : []));
}

export function promptText(request: ModelRequest): string {
  const messages = request.messages.map((message) =>
    [banner(labelOf(message)), firstText(message), ...describeExtras(message)]
      .filter(Boolean)
      .join("\n"),
  );
  return [
    ...messages,
    ...describeSettings(request).map(([, label, text]) => `${banner(label)}\n${text}`),
  ].join("\n\n");
}
