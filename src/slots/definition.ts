// Describes how a slot behaves. Setters, the loader, the exporter, the prompt's hash and the
// editor's schema all read these definitions.
import type { ErrorHandler } from "../core/errors.js";
import type { OutputFormat } from "../core/format-names.js";
import type { JsonObject } from "../core/json.js";
import type { Limits } from "../core/limits.js";
import type { Origin } from "../core/source.js";
import type { DownloadOptions } from "../media/download.js";
import type { SchemaCompiler } from "../output/shape/shape.js";
import type { Registry } from "../prompts/registry.js";
import type { ToolGroup } from "../tools/tools.js";
import type { Templates } from "../value/markers.js";
import type { Value } from "../value/value.js";

export interface SlotDefinition {
  /**
   * Its key in a file. A name with a leading dot is a setting of the whole prompt, and has no other
   * spelling.
   */
  readonly name: string;
  /** What an editor shows and checks. A slot without it cannot be written in a file. */
  readonly schema?: JsonObject;
  /** The default title of its section. Only a slot with a title can be pointed to. */
  readonly title?: string;
  /** Whether it takes any text or data, and becomes a section. */
  readonly isText?: boolean;
  /** Whether text given in code may have placeholders. Text in a file always may. */
  readonly isAuthored?: boolean;
  /** Whether a dotted key can set one of its entries. Text slots always allow that. */
  readonly hasEntries?: boolean;
  /** What it holds, if not text. An export keeps its `$` keys, and `$include` reads data for it. */
  readonly holds?: "shape" | "tools";
  /** Whether `check` also runs on a value that is one placeholder, which is otherwise put off. */
  readonly isReadAtOnce?: boolean;
  /**
   * How a later value combines with an earlier one. By default it replaces the value in the same
   * scope, and the two scopes are merged. `accumulate` adds to the earlier value. `by-name` adds
   * too, but replaces an entry of the same name whole. `never` uses only the latest value.
   */
  readonly merge?: "accumulate" | "by-name" | "never";
  /**
   * How much of it the prompt's hash covers. The default leaves out data that code gives to an
   * execution. `text` leaves out all of an execution's data, from files too.
   */
  readonly hashed?: "whole" | "text" | "never";
  /** What its setter takes beside `always` and `mode`. */
  readonly options?: readonly (keyof SlotOptions)[];
  /** Converts a setter's argument. By default it is copied, as authored text or as data. */
  fromCode?(input: unknown, context: CodeContext): Value;
  /** Converts a file's value. The default is `file.authored(node)`. */
  fromFile?(node: Value, file: FileContext): FileValue;
  /** Checks a value from either source, and gives it the form that a layer stores. */
  check?(value: Value, context: SlotContext, report: ErrorHandler): Value;
  /** What to export for it, if anything. The default is `exporter.filled(value)`. */
  write?(value: Value, exporter: ExportContext): Value | undefined;
}

/** The options that only some setters take. */
export interface SlotOptions {
  readonly format?: OutputFormat;
  readonly ensureAllKeys?: boolean;
  readonly native?: boolean;
  readonly download?: DownloadOptions;
  readonly as?: "section" | "turns";
}

/** A slot's value as it was read from a file. */
export interface FileValue {
  readonly value: Value;
  /** Whether examples are sent as user and assistant turns. */
  readonly asTurns?: boolean;
}

export interface SlotContext {
  readonly host: { readonly compileSchema: SchemaCompiler };
  readonly limits: Limits;
  readonly templates?: Templates;
  readonly prompts?: Registry;
}

export interface CodeContext {
  readonly limits: Limits;
  readonly origin: Origin;
  readonly options: SlotOptions | undefined;
}

export interface FileContext {
  readonly limits: Limits;
  /** The value with its directives followed, its text compiled and the mappings filled in. */
  authored(node: Value): Value;
  /** The value with its directives followed, and no placeholders. */
  data(node: Value): Value;
  /** The content of an attachment, by a path relative to the file. */
  attached(path: string): Uint8Array;
}

export interface ExportContext {
  readonly compileSchema: SchemaCompiler;
  readonly limits: Limits;
  readonly defaultOutputFormat: OutputFormat;
  /** The value with `args` filled in. */
  filled(value: Value): Value | undefined;
  /** Another slot, across both scopes. */
  slot(name: string): Value | undefined;
  /** Whether a group is offered to this request. */
  matches(group: ToolGroup): boolean;
  /** Records something that the export leaves out because a file cannot hold it. */
  omit(note: string): void;
}
