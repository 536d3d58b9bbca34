// Reads the keys of a prompt, and of the prompts that it extends, into assignments to slots.

import {
  type ErrorHandler,
  fail,
  throwError,
  tryOrReport,
  withErrorOrigin,
} from "../core/errors.js";
import { excerpt } from "../core/json.js";
import { type Origin, originAt, type Scope, type Source } from "../core/source.js";
import { withRootKeys } from "../output/shape/output.js";
import { checkValue } from "../slots/check-value.js";
import type { FileContext, SlotContext } from "../slots/definition.js";
import { FILE_NAME_SLOT, META_SLOT } from "../slots/definitions/meta.js";
import { MODEL_SLOT } from "../slots/definitions/model.js";
import type { Assignment } from "../slots/layer.js";
import { isCustomSlot, parseSlotKey } from "../slots/names.js";
import { definitionOf, isSetting } from "../slots/table.js";
import { withExpansionLimit } from "../value/expansion-limit.js";
import { fromMappings, type IsOptional } from "../value/fill-placeholders.js";
import {
  child,
  type Dict,
  data,
  dictOf,
  EMPTY_DICT,
  type Entry,
  isNull,
  itemsOf,
  scalarText,
  stringOf,
  toJson,
  type Value,
} from "../value/value.js";
import { fromAgentlyExport } from "./agently/slots.js";
import { DirectiveExpander } from "./directives.js";
import type { Document } from "./document.js";
import { isPlaceholderKey, type SlotEntry, slotEntriesOf } from "./entries.js";
import { LoadLimits, VALUE_BYTES } from "./load-limits.js";
import { refuseMisplacedKey } from "./misplaced-keys.js";
import type { DataReader } from "./request-values.js";

export interface LoadSettings extends SlotContext {
  /** Values for the placeholders that are filled as the file is loaded. */
  readonly mappings?: Dict;
  /** Says which mappings are left unfilled if they are null. */
  readonly isOptional?: IsOptional;
  /** Gets each error, so that a caller can collect them all. By default the first is thrown. */
  readonly report?: ErrorHandler;
  readonly promptKeyPath?: string;
}

/** The text of a file that `$include` names, and its size. */
export interface IncludedText {
  readonly source: Source;
  readonly bytes: number;
}

/**
 * What only a prompt file needs: its schema check, and the files that it names. `from` is always
 * the document that names the path.
 */
export interface PromptFiles {
  checkSchema(prompt: Value, report: ErrorHandler): void;
  /** The real path of a file, which must be inside the root. */
  confine(path: string, from: Document): string;
  /** Calls `read` with the prompt that `.extends` names. */
  withParent(
    path: string,
    from: Document,
    depth: number,
    read: (parent: Document, prompt: Value) => void,
  ): void;
  includeText(path: string, from: Document): IncludedText;
  /** Calls `read` with the YAML or JSON file that `$include` names. */
  withIncludedData<T>(path: string, from: Document, read: (included: Document) => T): T;
  readAttachment(path: string, from: Document): Uint8Array;
}

/** The size that each further file adds, so that a wide tree of tiny files is refused quickly. */
const FILE_BYTES = 64 * VALUE_BYTES;

function refuseFile(path: string): never {
  return fail(
    "invalid-value",
    `A built prompt cannot name the file ${excerpt(path)}.`,
    "Run slotwise build again.",
  );
}

/** A built prompt was checked when it was built, and names no other file. */
const NO_FILES: PromptFiles = {
  checkSchema() {},
  confine: refuseFile,
  withParent: refuseFile,
  includeText: refuseFile,
  withIncludedData: refuseFile,
  readAttachment: refuseFile,
};

/** Collects the assignments of one load. It changes no agent; the caller applies them. */
export class SlotReader {
  /** Whether an error was reported, in which case some slots may be missing. */
  hasFailed = false;
  readonly #assignments: Assignment[] = [];
  readonly #settings: LoadSettings;
  readonly #files: PromptFiles;
  readonly #loadLimits: LoadLimits;
  readonly #report: ErrorHandler = (error) => {
    this.hasFailed = true;
    (this.#settings.report ?? throwError)(error);
  };

  constructor(settings: LoadSettings, files = NO_FILES) {
    this.#settings = settings;
    this.#files = files;
    this.#loadLimits = new LoadLimits(settings.limits);
  }

  /** Whether nothing but `.meta` was set. */
  get isEmpty(): boolean {
    return this.#assignments.every(({ name }) => name === META_SLOT);
  }

  /** Reads the prompt's parents, and then its own keys. `depth` counts the `.extends` above it. */
  read(document: Document, prompt: Value, depth = 0): void {
    const isParent = depth > 0;
    const origin = prompt.origin ?? originAt(document.source, 0);
    this.#loadLimits.addBytes(document.bytes + (isParent ? FILE_BYTES : 0), origin);
    if (prompt.kind !== "dict") refuseNonMap(prompt, document, origin);
    this.#files.checkSchema(prompt, this.#report);

    const expanders = {
      agent: this.#expander("agent", document),
      execution: this.#expander("execution", document),
    };
    for (const parent of itemsOf(child(prompt, ".extends"))) {
      this.#attemptAt(parent.origin, () => {
        const path = expanders.agent.expandPath(parent, ".extends");
        this.#files.withParent(path, document, depth, (parentDocument, parentPrompt) =>
          this.read(parentDocument, parentPrompt, depth + 1),
        );
      });
    }
    for (const [name, entry] of fromAgentlyExport(prompt).entries) {
      // A parent's `.meta` is about the parent. Its other settings are inherited.
      if (isSetting(name) && !(isParent && name === META_SLOT))
        tryOrReport(this.#report, () => this.#readSetting(entry, expanders.execution, document));
      for (const slot of tryOrReport(this.#report, () => slotEntriesOf(entry)) ?? [])
        this.#attemptAt(slot.key.origin, () =>
          this.#readSlot(slot, expanders[slot.scope], document),
        );
    }
  }

  /** Reads the parts of a file that are data, such as a sample's input. */
  dataReader(document: Document): DataReader {
    return this.#fileContext(this.#expander("execution", document), document);
  }

  /** All that was read. `defaultName` names the prompt unless its `.meta` does. */
  finish(defaultName: string | undefined): readonly Assignment[] {
    const assignments = moveEnsureAllIntoOutputs(this.#assignments);
    if (!defaultName) return assignments;
    return [
      ...assignments,
      { scope: "execution", name: FILE_NAME_SLOT, path: [], value: data(defaultName) },
    ];
  }

  #attemptAt(origin: Origin | undefined, step: () => void): void {
    tryOrReport(this.#report, () => withErrorOrigin(origin, step));
  }

  #readSlot(slot: SlotEntry, expander: DirectiveExpander, document: Document): void {
    const key = slot.isVerbatim ? slot.key : expander.expandKey(slot.key);
    const keyText = scalarText(key);
    if (/^[$.]/.test(keyText) && !isPlaceholderKey(keyText))
      fail(
        "unknown-key",
        `"${keyText}" is not a slot.`,
        'Inside .agent and .execution, write slots without "$" or "."; other keys belong at the top of the file.',
      );
    const { name, path } = key.dynamic ? { name: keyText, path: [] } : parseSlotKey(keyText);
    if (isCustomSlot(name)) refuseMisplacedKey(name, slot.value, this.#settings.promptKeyPath);
    const label = key.kind === "text" && key.dynamic ? key : undefined;
    const target = { scope: slot.scope, name, path, label, origin: key.origin };
    this.#assign(target, slot.value, expander, document);
  }

  #readSetting({ key, value }: Entry, expander: DirectiveExpander, document: Document): void {
    const name = scalarText(key);
    // The schema check has already reported a setting of any other form.
    const hasItsForm = name === MODEL_SLOT ? stringOf(value) !== undefined : value.kind === "dict";
    if (!definitionOf(name).schema || !(hasItsForm || isNull(value))) return;
    const origin = { scope: "execution", span: key.origin?.span } as const;
    const mode = name === META_SLOT ? "replace" : undefined;
    this.#assign({ scope: "execution", name, path: [], origin, mode }, value, expander, document);
  }

  #assign(
    target: Omit<Assignment, "value">,
    node: Value,
    expander: DirectiveExpander,
    document: Document,
  ): void {
    const { fromFile, isText, holds } = definitionOf(target.name);
    // One entry of a text slot, such as `examples.tone`, is read as ordinary text.
    const isTextEntry = isText && target.path.length > 0;
    const { value, asTurns } =
      fromFile && !isTextEntry
        ? fromFile(node, this.#fileContext(expander, document))
        : { value: expander.expand(node, holds), asTurns: undefined };
    const checked = checkValue(target, value, this.#settings, this.#report);
    this.#assignments.push({ ...target, asTurns, value: checked });
  }

  #fileContext(expander: DirectiveExpander, document: Document): FileContext {
    return {
      limits: this.#settings.limits,
      authored: (node) => expander.expand(node),
      data: (node) => expander.expandData(node),
      attached: (path) => this.#files.readAttachment(path, document),
    };
  }

  #expander(scope: Scope, document: Document): DirectiveExpander {
    const { mappings = EMPTY_DICT, isOptional, limits } = this.#settings;
    return new DirectiveExpander({
      scope,
      mappings: withExpansionLimit(fromMappings(mappings, isOptional), limits),
      report: this.#report,
      from: document.path,
      countPlaceholder: this.#loadLimits.countPlaceholder,
      confine: (path) => this.#files.confine(path, document),
      includeText: (path) => {
        const { source, bytes } = this.#files.includeText(path, document);
        this.#loadLimits.addBytes(bytes);
        return source;
      },
      includeData: (path, read) =>
        this.#files.withIncludedData(path, document, (included) => {
          this.#loadLimits.addBytes(included.bytes + FILE_BYTES);
          return read(included.root, this.#expander(scope, included));
        }),
      checkTools: (tools) => this.#files.checkSchema(dictOf([["tools", tools]]), this.#report),
    });
  }
}

function refuseNonMap(prompt: Value, document: Document, origin: Origin): never {
  if (isNull(prompt))
    fail(
      "empty-prompt",
      "The prompt file is empty.",
      "Add a slot, such as instruct: or input:.",
      origin,
    );
  const mayBePath = document.path === undefined && prompt.kind === "data";
  const hint = mayBePath ? " If this is a path, pass { path }." : "";
  return fail(
    "invalid-value",
    `A prompt file is a map of slots, not ${excerpt(toJson(prompt))}.`,
    `Put the text under a slot, such as input:.${hint}`,
    origin,
  );
}

/**
 * `$ensure_all_keys` applies to the file's own output, so it moves into that shape. Only in a file
 * without an output does it stay a slot, which applies to the outputs that are set later.
 */
function moveEnsureAllIntoOutputs(assignments: readonly Assignment[]): readonly Assignment[] {
  const flag = assignments.findLast(({ name }) => name === "ensure_all_keys")?.value;
  const isOutput = ({ name, path, value }: Assignment): boolean =>
    name === "output" && path.length === 0 && !isNull(value);
  if (flag?.kind !== "data" || !assignments.some(isOutput)) return assignments;
  const keys = flag.value === true ? { $ensure_all_keys: true } : {};
  return assignments
    .filter(({ name }) => name !== "ensure_all_keys")
    .map((one) => (isOutput(one) ? { ...one, value: withRootKeys(one.value, keys) } : one));
}
