// The `definitions` of the prompt file's schema, to which the slots' schemas refer by name.
import type { JsonObject } from "../../core/json.js";
import { schemaRef } from "../../slots/definitions/shared.js";
import { CONDITION_PROPERTIES } from "./conditions.js";

export const ref = (name: string): JsonObject => ({ $ref: `#/definitions/${name}` });

/**
 * Applies `schema` to values of one type. This gives one error at the right place, where `anyOf`
 * would give one for each branch.
 */
export function ifType(
  type: "object" | "array",
  schema: JsonObject,
  otherwise?: JsonObject,
): JsonObject {
  // biome-ignore lint/suspicious/noThenProperty: JSON Schema's keyword
  return { if: { type }, then: { type, ...schema }, ...(otherwise && { else: otherwise }) };
}

const oneOrMany = (name: string): JsonObject => ifType("array", { items: ref(name) }, ref(name));

const unlessDirective = (schema: JsonObject): JsonObject => ({
  if: ref("directive"),
  else: schema,
});

const media = (what: string): JsonObject => ({
  description: `${what}: an http(s) or data URL, or a path relative to this file.`,
  type: ["string", "object"],
});

const numeric = (description: string): JsonObject => ({
  description,
  type: ["number", "string", "null"],
});

const DIRECTIVES: JsonObject = {
  ...CONDITION_PROPERTIES,
  $verbatim: { description: "A value that is data: nothing in it is read as a placeholder." },
  $join: { description: "Text joined from these parts.", type: "array" },
  $include: {
    description: "A text file's content, as authored text. The path is relative to this file.",
  },
  $template: { description: "A Nunjucks template, or { path }. It needs an agent with templates." },
  $entries: {
    description: "A map written as [key, value] pairs, for keys that need $verbatim.",
    type: "array",
  },
};

export const SCHEMA_DEFINITIONS: Readonly<Record<string, JsonObject>> = {
  placeholder: { type: "string", pattern: "^\\$[{<]" },
  directive: {
    type: "object",
    minProperties: 1,
    maxProperties: 1,
    propertyNames: { pattern: "^\\$" },
  },
  value: ifType("object", { properties: DIRECTIVES }),
  examples: ifType("object", {
    properties: {
      ...DIRECTIVES,
      $turns: {
        description:
          "A list of { input, output }, sent as user and assistant turns before any history.",
        type: ["array", "object", "string", "null"],
      },
    },
  }),
  message: unlessDirective({
    type: ["object", "string", "null"],
    properties: {
      role: {
        description: "Who speaks: system, developer, user, assistant or tool.",
        type: "string",
      },
      content: { description: "Text, or a list of text and media." },
      toolCalls: {
        description: "An assistant's calls, each with id, name and input.",
        type: "array",
      },
      toolCallId: { description: "The call that a tool message answers." },
      providerData: {
        description: "What an adapter sends back to its provider, such as signed reasoning.",
        type: "object",
      },
    },
  }),
  messages: oneOrMany("message"),
  prompt: ifType(
    "array",
    { items: ref("message") },
    ifType("object", {
      properties: { name: { description: "A prompt in the agent's registry.", type: "string" } },
    }),
  ),
  attachment: unlessDirective({
    type: ["object", "string", "null"],
    properties: {
      image: media("An image"),
      audio: media("A sound"),
      video: media("A video"),
      file: media("A document"),
      type: {
        description: "The kind of media, with url, path or data: image, audio, video or file.",
        type: "string",
      },
      url: { description: "An http(s) or data URL." },
      path: { description: "A file, relative to this one.", type: "string" },
      data: { description: "The bytes, in base64." },
      mediaType: {
        description: "Such as image/png, where it cannot be told from the source.",
        type: "string",
      },
      filename: { description: "The name that the model is told." },
    },
  }),
  attachments: oneOrMany("attachment"),
  tool: unlessDirective({
    type: ["object", "null"],
    properties: {
      name: {
        description:
          "A tool's name (1 to 64 letters, digits, underscores or dashes), or a group's.",
      },
      description: { description: "What the tool does, for the model to read." },
      input: schemaRef("The tool's arguments.", "shape"),
      tools: {
        description: "A group's tools.",
        ...unlessDirective({ type: "array", items: ref("tool") }),
      },
      system: schemaRef("Text that a group adds to the system message while it matches.", "value"),
      when: {
        description:
          "Keywords, any of which in the input makes the group match, or { regex, flags }. Without it, the group always matches.",
        type: ["string", "array", "object"],
        properties: {
          regex: { description: "A JavaScript regular expression." },
          flags: { description: "Its flags, such as i.", type: "string" },
        },
      },
    },
    required: ["name"],
    additionalProperties: false,
  }),
  tools: oneOrMany("tool"),
  toolChoice: {
    type: ["string", "object", "null"],
    properties: { name: { description: "The tool that must be called." } },
  },
  options: {
    type: ["object", "string", "null"],
    properties: {
      temperature: numeric("How freely the model samples."),
      topP: numeric("The share of probability to sample from."),
      topK: numeric("How many of the likeliest tokens to sample from."),
      maxTokens: numeric("The most tokens that the reply may have."),
      stop: { description: "Text at which the model stops." },
      seed: numeric("Makes sampling repeatable, where the provider can."),
      presencePenalty: numeric("Discourages tokens that have appeared."),
      frequencyPenalty: numeric("Discourages tokens by how often they have appeared."),
    },
  },
};
