// Message templates, which can be formatted on their own or placed in a request.
import { fail, withErrorOrigin } from "../core/errors.js";
import { excerpt, isRecord, type JsonObject, withoutUndefined } from "../core/json.js";
import { DEFAULT_LIMITS, type Limits } from "../core/limits.js";
import {
  type MediaPart,
  type Message,
  type Role,
  type TextPart,
  textOf,
} from "../core/messages.js";
import { checkOptions } from "../core/options.js";
import { fromMcpMessages, type McpPromptResult } from "../media/mcp-content.js";
import { Media, readPart } from "../media/media.js";
import { withExpansionLimit } from "../value/expansion-limit.js";
import { fill, fromArgs } from "../value/fill-placeholders.js";
import { fromCode } from "../value/from-code.js";
import { Marked, TemplateSource, type Templates, verbatim } from "../value/markers.js";
import {
  child,
  data,
  dictOf,
  itemsOf,
  type List,
  list,
  toJson,
  type Value,
} from "../value/value.js";
import { readMessage } from "./messages.js";

/** One message of a `Prompt`. Its text is authored, so its placeholders are filled. */
export interface PromptMessage extends Omit<Message, "content"> {
  readonly content:
    | string
    | Marked<string>
    | TemplateSource
    | readonly (string | Media | TextPart | MediaPart)[];
}

/** What `formatText` and `formatMessages` need where the prompt holds a `template()`. */
export interface FormatOptions {
  readonly templates?: Templates;
}

const isMessage = (thing: unknown): thing is Message => isRecord(thing) && "role" in thing;

/** A message of the `prompt` or `chat_history` slot, checked, with its text as it stands. */
export function toMessage(node: Value, slot: string, limits: Limits): Message {
  if (node.kind === "held" && isMessage(node.held)) return node.held;
  const json = toJson(node);
  const isTemplate = child(node, "content")?.kind === "template";
  return withErrorOrigin(node.origin, () =>
    readMessage(isTemplate ? { ...(json as JsonObject), content: "" } : json, slot, limits),
  );
}

export const singleMessage = (role: string, content: Value): List =>
  list([
    dictOf(
      [
        ["role", data(role)],
        ["content", content],
      ],
      content.origin,
    ),
  ]);

/** Messages with placeholders, to format on their own or to place in a request with `prompt()`. */
export class Prompt {
  /** @internal */
  readonly messages: List;

  /** @internal */
  constructor(messages: List) {
    for (const message of messages.items) toMessage(message, "the prompt", DEFAULT_LIMITS);
    if (messages.items.length === 0)
      fail("empty-prompt", "A prompt has no messages.", "Give it at least one.");
    this.messages = list(messages.items.map(withTextContent), messages.origin);
  }

  /** One user message. */
  static fromText(text: string | Marked<string> | TemplateSource): Prompt {
    return Prompt.from(text);
  }

  /**
   * Several messages, which stay separate turns.
   *
   * @example
   * Prompt.fromMessages([
   *   { role: "system", content: "You review {product}." },
   *   { role: "user", content: "{review}" },
   * ]);
   */
  static fromMessages(messages: readonly PromptMessage[]): Prompt {
    if (!Array.isArray(messages))
      fail(
        "invalid-value",
        `Prompt.fromMessages() was given ${excerpt(messages)}.`,
        "Pass a list of { role, content }.",
      );
    return promptOfMessages(messages.map(markDataVerbatim), "authored");
  }

  /**
   * One message from text or a text file, or the messages of an MCP result, which are data.
   *
   * @example
   * Prompt.from({ path: "prompts/rules.md" }, { role: "system" });
   */
  static from(
    source:
      | string
      | Marked<string>
      | TemplateSource
      | { readonly path: string | URL }
      | McpPromptResult,
    options: { readonly role?: Role } = {},
  ): Prompt {
    checkOptions(options, ["role"], "Prompt.from()");
    const { role = "user" } = options;
    const limits = DEFAULT_LIMITS;
    if (
      typeof source === "string" ||
      source instanceof Marked ||
      source instanceof TemplateSource
    ) {
      return new Prompt(
        singleMessage(role, fromCode(source, { name: "the prompt", as: "authored", limits })),
      );
    }
    // The `Prompt` of "slotwise" reads the file before it gets here.
    if (isRecord(source) && "path" in source)
      fail(
        "file-unreadable",
        "slotwise/runtime cannot read files.",
        'Pass the text, or import from "slotwise".',
      );
    if (!isRecord(source) || !Array.isArray(source.messages))
      fail(
        "invalid-value",
        `Prompt.from() was given ${excerpt(source)}.`,
        "Pass text, { path } or the result of an MCP getPrompt().",
      );
    return promptOfMessages(fromMcpMessages(source as McpPromptResult), "sealed");
  }

  /** The messages with their placeholders filled. A name that is not given stays as written. */
  formatMessages(args: object = {}, { templates }: FormatOptions = {}): Message[] {
    const values = fromCode(args, { name: "args", as: "sealed", limits: DEFAULT_LIMITS });
    const filler = withExpansionLimit(fromArgs(values, { templates }), DEFAULT_LIMITS);
    return this.messages.items.map((message) =>
      toMessage(fill(message, filler), "the prompt", DEFAULT_LIMITS),
    );
  }

  /**
   * The text of a single message; for several, each as `role: text` on a new line.
   *
   * @example
   * Prompt.fromText("Hi {who}").formatText({ who: "Ada" }); // "Hi Ada"
   */
  formatText(args: object = {}, options?: FormatOptions): string {
    const messages = this.formatMessages(args, options);
    return messages
      .map(({ role, content }) => (messages.length === 1 ? "" : `${role}: `) + textOf(content))
      .join("\n");
  }
}

function promptOfMessages(messages: readonly unknown[], as: "authored" | "sealed"): Prompt {
  const value = fromCode(messages, { name: "messages", as, limits: DEFAULT_LIMITS });
  return new Prompt(list(itemsOf(value)));
}

/** Only a message's text has placeholders. Its media and provider data are verbatim. */
function markDataVerbatim(message: PromptMessage): unknown {
  if (!isRecord(message)) return message;
  const { content, providerData } = message;
  const markMedia = (part: unknown): unknown =>
    part instanceof Media ? verbatim(readPart(part, DEFAULT_LIMITS)) : part;
  return withoutUndefined({
    ...message,
    content: Array.isArray(content) ? content.map(markMedia) : content,
    providerData: providerData && verbatim(providerData),
  });
}

/** A message's content stays text, whatever the type of a value that fills all of it. */
export function withTextContent(message: Value): Value {
  const content = child(message, "content");
  if (message.kind !== "dict" || content?.kind !== "text" || !content.whole) return message;
  return dictOf(
    [...message.entries].map(([name, { value }]) => [
      name,
      name === "content" ? { ...content, whole: false } : value,
    ]),
    message.origin,
  );
}
