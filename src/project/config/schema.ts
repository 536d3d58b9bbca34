// Builds the JSON Schema of `slotwise.yaml`, for editors and for the check of each config that is
// read. `scripts/write-schema.mjs` saves it.
import type { JsonObject } from "../../core/json.js";

const text = (description: string): JsonObject => ({ description, type: "string", minLength: 1 });

const flag = (description: string): JsonObject => ({ description, type: "boolean" });

const count = (description: string): JsonObject => ({ description, type: "integer", minimum: 0 });

const amount = (description: string): JsonObject => ({ description, type: "number", minimum: 0 });

const paths = (description: string): JsonObject => ({
  description,
  type: ["array", "string"],
  minLength: 1,
  items: { type: "string", minLength: 1 },
});

/** The keys of a model on a server. All but `apiKeyEnv` are options of `openaiCompatible()`. */
export const SERVER_KEYS: JsonObject = {
  baseURL: text("A server that speaks Chat Completions, such as http://localhost:11434/v1."),
  model: text("The model's name on that server."),
  apiKeyEnv: text("The environment variable that holds the key. Without it, none is sent."),
  headers: {
    description: "More headers for each request. Keep keys out of them: this file is committed.",
    type: "object",
    additionalProperties: { type: "string" },
  },
  timeoutMs: count("The time for one request. The default is 10 minutes."),
  timeout: count("The same as timeoutMs."),
  maxRetries: count("Further attempts after a 408, 429, 5xx or failed connection."),
  maxRetryDelayMs: count("The longest wait before a retry."),
  developerRole: {
    description: "The role under which the developer message is sent.",
    enum: ["developer", "system"],
  },
  maxTokensName: {
    description: "The name under which maxTokens is sent.",
    enum: ["max_tokens", "max_completion_tokens"],
  },
  video: flag("Sends video as video_url."),
  plainTools: flag("Writes tools as local servers need them."),
  nativeWithTools: flag("Sends a native schema beside tools."),
};

const MODEL: JsonObject = {
  description: "A model on a server (baseURL and model), or the export of a module.",
  type: "object",
  properties: {
    ...SERVER_KEYS,
    module: text("A JavaScript module whose default export is a slotwise or AI SDK model."),
    price: {
      description: "What a million tokens cost.",
      type: "object",
      properties: {
        input: amount("For a million tokens of input."),
        output: amount("For a million tokens of output."),
        cached: amount("For a million tokens of input that the provider had cached."),
      },
      required: ["input", "output"],
      additionalProperties: false,
    },
    requestsPerMinute: {
      description: "The most requests that a command sends to this model in a minute.",
      type: "number",
      exclusiveMinimum: 0,
    },
  },
  additionalProperties: false,
};

export const CONFIG_SCHEMA: JsonObject = {
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "slotwise.yaml",
  description: "A slotwise project: its prompts and its models. Paths are relative to this file.",
  type: ["object", "null"],
  properties: {
    $schema: { description: "The address of this schema, for editors. It is ignored." },
    prompts: paths("Folders, files or globs. Every YAML and JSON file in them is a prompt."),
    exclude: paths("Folders, files or globs that hold no prompts, such as parents and includes."),
    templates: text("Turns on Nunjucks templates, which can run code, with their files in here."),
    build: text("The TypeScript module that `slotwise build` writes."),
    defaultModel: text("The name of the model for prompts without .model."),
    judge: text("The name of the model that decides $judge criteria."),
    models: {
      description: "The models, by the names that prompts and commands use.",
      type: ["object", "null"],
      additionalProperties: MODEL,
    },
  },
  additionalProperties: false,
};
