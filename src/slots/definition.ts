// What there is to say about a slot. Setters, the loader, the exporter, the hash and the editor's
// schema all ask this.

import type { Report } from "../core/errors.js";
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
  /** The name of its section, where pointers can name it. */
  readonly title?: string;
  /** Whether it is any text or data, which becomes a section. */
  readonly isText?: boolean;
  /** Whether text that is given in code has placeholders. In a file, all text has. */
  readonly isAuthored?: boolean;
  /** Whether a dotted key can set one entry of it. That goes without saying for text slots. */
  readonly hasEntries?: boolean;
  /**
   * What it holds in place of text. An export leaves its `$` keys as they are, and `$include` gives
   * it data.
   */
  readonly holds?: "shape" | "tools";
  /** Whether a placeholder cannot stand for all of it, so that `check` gets that too. */
  readonly isReadAtOnce?: boolean;
  /**
   * By default a later value replaces the same scope's, and the two scopes merge. `accumulate` adds
   * to the earlier value, `by-name` does so without blending entries, and `never` takes the latest
   * value alone.
   */
  readonly merge?: "accumulate" | "by-name" | "never";
  /**
   * What the prompt's hash covers of it. By default, all but the data that code gives to an
   * execution; with `text`, none of an execution's data.
   */
  readonly hashed?: "whole" | "text" | "never";
  /** What its setter takes beside `always` and `mode`. */
  readonly options?: readonly (keyof SlotOptions)[];
  /** A setter's argument as a value. By default it is copied, as authored text or as data. */
  fromCode?(input: unknown, context: CodeContext): Value;
  /** A file's value as it is meant. By default that is `file.authored(node)`. */
  fromFile?(node: Value, file: FileContext): Written;
  /** Checks a value from either source, and gives it the form that a layer stores. */
  check?(value: Value, context: SlotContext, report: Report): Value;
  /** What an export holds of it, if anything. By default that is `exporter.filled(value)`. */
  write?(value: Value, exporter: ExportContext): Value | undefined;
}

/** The options that some setters have for themselves. */
export interface SlotOptions {
  readonly format?: OutputFormat;
  readonly ensureAllKeys?: boolean;
  readonly native?: boolean;
  readonly download?: DownloadOptions;
  readonly as?: "section" | "turns";
}

export interface Written {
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
  /** Notes what a file cannot hold. */
  omit(note: string): void;
}
