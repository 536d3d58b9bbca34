// Reads the keys of a prompt and of its parents into assignments.
import { atOrigin, attempt, fail, type Report, raise } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import { originAt, type Scope, type Source } from "../core/source.js";
import { checkValue } from "../slots/check-value.js";
import type { FileContext, SlotContext, Written } from "../slots/definition.js";
import { META_SLOT } from "../slots/definitions/meta.js";
import type { Assignment } from "../slots/layer.js";
import { isCustomSlot, parseSlotKey } from "../slots/names.js";
import { definitionOf, isSetting } from "../slots/table.js";
import { fromMappings } from "../value/fill.js";
import { metered } from "../value/meter.js";
import {
  child,
  type Dict,
  dictOf,
  EMPTY_DICT,
  type Entry,
  isNull,
  itemsOf,
  toJson,
  type Value,
  written,
} from "../value/value.js";
import { fromAgentlyExport } from "./agently/slots.js";
import { DirectiveExpander } from "./directives.js";
import type { Document } from "./document.js";
import { findMisplacedKey, isPlaceholderKey, type SlotEntry, slotEntriesOf } from "./entries.js";
import { Budget, VALUE_BYTES } from "./load-limits.js";

export interface LoadSettings extends SlotContext {
  readonly mappings?: Dict;
  readonly report?: Report;
  readonly promptKeyPath?: string;
  /** What slots were read as, by their key, for a caller that loads a document again with the same settings. */
  readonly slotsRead?: WeakMap<Entry["key"], SlotRead>;
}

export interface SlotRead {
  readonly assignment: Assignment;
  readonly bytes: number;
}

export interface Included {
  readonly source: Source;
  readonly bytes: number;
}

/** What only a prompt on disk needs. A built prompt was checked when it was built, and names no other file. */
export interface PromptFiles {
  check(prompt: Value, report: Report): void;
  /** The real path of a file that `from` names, which must be inside the root. */
  confine(path: string, from: Document): string;
  withParent(
    path: string,
    from: Document,
    depth: number,
    read: (parent: Document, prompt: Value) => void,
  ): void;
  include(path: string, from: Document): Included;
  withData<T>(path: string, from: Document, read: (included: Document) => T): T;
  attached(path: string, from: Document): Uint8Array;
}

/** Stands for the work of reading a file, so that a wide tree of tiny files is refused quickly too. */
const FILE_BYTES = 64 * VALUE_BYTES;

const noFile = (path: string): never =>
  fail(
    "invalid-value",
    `A built prompt cannot name the file ${excerpt(path)}.`,
    "Run slotwise build again.",
  );

const NO_FILES: PromptFiles = {
  check() {},
  confine: noFile,
  withParent: noFile,
  include: noFile,
  withData: noFile,
  attached: noFile,
};

function refuseStrayKeys(slot: string, node: Value, promptKeyPath: string | undefined): void {
  const stray = findMisplacedKey(node);
  if (stray && /type|desc/.test(stray))
    fail(
      "unknown-key",
      `The slot "${slot}" holds ${stray}, as only an output does.`,
      'Did you mean "output"? If this is one of several prompts in the file, choose it with promptKeyPath.',
    );
  if (!stray) return;
  const path = [
    ...(promptKeyPath ? [promptKeyPath] : []),
    slot,
    ...(stepsToHolder(stray, node) ?? []),
  ].join(".");
  fail(
    "key-path-not-found",
    `"${path}" holds a prompt of its own, so this file has several.`,
    `Choose one with promptKeyPath, or with --key ${path} on the command line.`,
  );
}

/** The keys that lead to the first map that has `key`. */
function stepsToHolder(key: string, node: Value): string[] | undefined {
  if (node.kind !== "dict") return undefined;
  if (node.entries.has(key)) return [];
  for (const [name, { value }] of node.entries) {
    const steps = stepsToHolder(key, value);
    if (steps) return [name, ...steps];
  }
  return undefined;
}

export class SlotReader {
  readonly assignments: Assignment[] = [];
  hasFailed = false;
  #filesNamed = 0;
  readonly #context: LoadSettings;
  readonly #files: PromptFiles;
  readonly #budget: Budget;
  readonly #report: Report = (error) => {
    this.hasFailed = true;
    (this.#context.report ?? raise)(error);
  };

  constructor(settings: LoadSettings, files = NO_FILES) {
    this.#context = settings;
    this.#files = files;
    this.#budget = new Budget(settings.limits);
  }

  read(document: Document, prompt: Value, depth = 0): void {
    const origin = prompt.origin ?? originAt(document.source, 0);
    this.#budget.spend(document.bytes + (depth > 0 ? FILE_BYTES : 0), origin);
    if (isNull(prompt))
      fail(
        "empty-prompt",
        "The prompt file is empty.",
        "Add a slot, such as instruct: or input:.",
        origin,
      );
    if (prompt.kind !== "dict") {
      const hint =
        document.path === undefined && prompt.kind === "data"
          ? " If this is a path, pass { path }."
          : "";
      fail(
        "invalid-value",
        `A prompt file is a map of slots, not ${excerpt(toJson(prompt))}.`,
        `Put the text under a slot, such as input:.${hint}`,
        origin,
      );
    }
    this.#files.check(prompt, this.#report);
    const authors = {
      agent: this.#author("agent", document),
      execution: this.#author("execution", document),
    };
    for (const parent of itemsOf(child(prompt, ".extends"))) {
      attempt(this.#report, () =>
        atOrigin(parent.origin, () =>
          this.#extend(authors.agent.path(parent, ".extends"), document, depth),
        ),
      );
    }
    for (const [name, entry] of fromAgentlyExport(prompt).entries) {
      if (isSetting(name))
        attempt(this.#report, () =>
          this.#assignSetting(entry, authors.execution, document, depth > 0),
        );
      for (const slot of attempt(this.#report, () => slotEntriesOf(entry)) ?? []) {
        attempt(this.#report, () =>
          atOrigin(slot.key.origin, () => this.#assignOnce(slot, authors[slot.scope], document)),
        );
      }
    }
  }

  #extend(named: string, from: Document, depth: number): void {
    this.#files.withParent(named, from, depth, (parent, prompt) =>
      this.read(parent, prompt, depth + 1),
    );
  }

  #assignOnce(slot: SlotEntry, author: DirectiveExpander, document: Document): void {
    const { slotsRead } = this.#context;
    const known = slotsRead?.get(slot.key);
    if (known?.assignment.scope === slot.scope) {
      this.#budget.spend(known.bytes);
      this.assignments.push(known.assignment);
      return;
    }
    const [spent, filesNamed] = [this.#budget.spent, this.#filesNamed];
    this.#assign(slot, author, document);
    const assignment = this.assignments.at(-1) as Assignment;
    // Another file, or the registry behind a prompt's name, may answer differently the next time.
    const standsAlone = this.#filesNamed === filesNamed && assignment.name !== "prompt";
    if (standsAlone && !this.hasFailed)
      slotsRead?.set(slot.key, { assignment, bytes: this.#budget.spent - spent });
  }

  #assign(
    { scope, key: writtenKey, value: node, isVerbatim }: SlotEntry,
    author: DirectiveExpander,
    document: Document,
  ): void {
    const key: Entry["key"] = isVerbatim ? writtenKey : author.key(writtenKey);
    const spelt = written(key);
    if (/^[$.]/.test(spelt) && !isPlaceholderKey(spelt))
      fail(
        "unknown-key",
        `"${spelt}" is not a slot.`,
        'Inside .agent and .execution, write slots without "$" or "."; other keys belong at the top of the file.',
      );
    const { name, path } = key.dynamic ? { name: spelt, path: [] } : parseSlotKey(spelt);
    if (isCustomSlot(name)) refuseStrayKeys(name, node, this.#context.promptKeyPath);
    const label = key.kind === "text" && key.dynamic ? key : undefined;
    this.#add({ scope, name, path, label, origin: key.origin }, node, author, document);
  }

  /** A parent's `.meta` is about the parent; its other settings are handed down. */
  #assignSetting(
    { key, value }: Entry,
    author: DirectiveExpander,
    document: Document,
    isParent: boolean,
  ): void {
    const name = written(key);
    if (
      !definitionOf(name).schema ||
      (isParent && name === META_SLOT) ||
      !(value.kind === "dict" || isNull(value))
    )
      return;
    const origin = { scope: "execution", span: key.origin?.span } as const;
    const mode = name === META_SLOT ? "replace" : undefined;
    this.#add({ scope: "execution", name, path: [], origin, mode }, value, author, document);
  }

  #add(
    target: Omit<Assignment, "value">,
    node: Value,
    author: DirectiveExpander,
    document: Document,
  ): void {
    const { fromFile, isText, holds } = definitionOf(target.name);
    // One entry of a text slot is text like any other.
    const read = isText && target.path.length > 0 ? undefined : fromFile;
    const { value, asTurns }: Written = read
      ? read(node, this.#fileContext(author, document))
      : { value: author.value(node, holds) };
    this.assignments.push({
      ...target,
      asTurns,
      value: checkValue(target, value, this.#context, this.#report),
    });
  }

  #linked(): PromptFiles {
    this.#filesNamed++;
    return this.#files;
  }

  #fileContext(author: DirectiveExpander, document: Document): FileContext {
    return {
      limits: this.#context.limits,
      authored: (node) => author.value(node),
      data: (node) => author.data(node),
      attached: (path) => this.#linked().attached(path, document),
    };
  }

  /** A part of the prompt that is data, such as a sample's input, with its directives followed. */
  data(node: Value, document: Document): Value {
    return this.#author("execution", document).data(node);
  }

  #author(scope: Scope, document: Document): DirectiveExpander {
    return new DirectiveExpander({
      scope,
      mappings: metered(fromMappings(this.#context.mappings ?? EMPTY_DICT), this.#context.limits),
      report: this.#report,
      from: document.path,
      countPlaceholder: this.#budget.countPlaceholder,
      confine: (path) => this.#linked().confine(path, document),
      include: (path) => {
        const { source, bytes } = this.#linked().include(path, document);
        this.#budget.spend(bytes);
        return source;
      },
      includeData: (path, read) =>
        this.#linked().withData(path, document, (included) => {
          this.#budget.spend(included.bytes + FILE_BYTES);
          return read(included.root, this.#author(scope, included));
        }),
      checkTools: (tools) => this.#files.check(dictOf([["tools", tools]]), this.#report),
    });
  }
}
