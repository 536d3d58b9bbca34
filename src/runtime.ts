// `slotwise/runtime`: all of the library but what reads files or compiles JSON Schema, for small bundles.
export { Agent, createAgent, createRegistry } from "./agent/agent.js";
export { Execution } from "./agent/execution.js";
export type { LoadOptions } from "./agent/load-file.js";
export type { RenderedRequest } from "./agent/previews.js";
export type { AgentOptions } from "./agent/settings.js";
export type {
  AttachmentOptions,
  ExamplesOptions,
  OutputOptions,
  SetOptions,
} from "./agent/write-slot.js";
export { type ErrorCode, type FailedAttempt, type Issue, PromptError } from "./core/errors.js";
export type { OutputFormat } from "./core/format-names.js";
export type {
  CallContext,
  CallOutcome,
  Hooks,
  RunContext,
  RunOutcome,
  ToolHookCall,
} from "./core/hooks.js";
export type { Json, JsonObject } from "./core/json.js";
export type { Limits } from "./core/limits.js";
export type { MediaPart, Message, Role, TextPart, ToolCall } from "./core/messages.js";
export type {
  CallRecord,
  FieldEvent,
  FinishReason,
  Model,
  ModelEvent,
  ModelOptions,
  ModelRequest,
  PromptRecord,
  Repair,
  ResponseDetails,
  ResponseFormat,
  RunResult,
  StreamOptions,
  ToolChoice,
  ToolDefinition,
  Trimmed,
  Usage,
} from "./core/model.js";
export type { SourceLocation } from "./core/source.js";
export type { BuiltPrompt } from "./loader/built.js";
export { audio, file, image, type Media, type MediaSource, video } from "./media/media.js";
export { createMemory, type MemoryOptions, type MemoryStore } from "./memory/memory.js";
export type { ParseResult } from "./output/parse/parser.js";
export type {
  OutputParser,
  StreamParser,
  Unfinished,
} from "./output/parse/streaming/stream-parser.js";
export { field, oneOf, quote } from "./output/shape/builders.js";
export type { Field, Infer, JsonSchemaShape, OneOf } from "./output/shape/infer.js";
export type { MessageInput } from "./prompts/messages.js";
export { Prompt, type PromptMessage } from "./prompts/prompt.js";
export type { PromptSource, Registry } from "./prompts/registry.js";
export type { ExplainedLine, ExplainedSection, Explanation } from "./render/explain.js";
export type { RunOptions, RunStream, StreamEvent } from "./run/events.js";
export { fallback } from "./run/fallback.js";
export type { BudgetOptions, TrimEntry } from "./slots/definitions/budget.js";
export type { PromptMeta } from "./slots/definitions/meta.js";
export { type Tool, type ToolContext, type ToolGroup, tool, toolGroup } from "./tools/tools.js";
export {
  authored,
  type Marked,
  type TemplateSource,
  type Templates,
  template,
  verbatim,
} from "./value/markers.js";
