// Reads the keys of a prompt and of its parents into assignments.
import { atOrigin, attempt, fail, type Report, raise } from "../core/errors.js";
import { excerpt } from "../core/json.js";
import { limitError, utf8Length } from "../core/limits.js";
import { originAt, type Scope, type Source } from "../core/source.js";
import { confine, defaultRoot } from "../io/confine.js";
import type { Disk } from "../io/disk.js";
import { ownText } from "../io/foreign.js";
import { displayPath, type ReadOptions, readBytes, readSource } from "../io/read.js";
import { checkValue } from "../slots/check-value.js";
import type { FileContext, SlotContext } from "../slots/definition.js";
import { META_SLOT } from "../slots/definitions/meta.js";
import type { Assignment } from "../slots/layer.js";
import { isCustomSlot, parseSlotKey } from "../slots/names.js";
import { definitionOf, isSetting } from "../slots/table.js";
import { fromMappings } from "../value/fill.js";
import { metered } from "../value/meter.js";
import {
  child,
  type Dict,
  EMPTY_DICT,
  type Entry,
  isNull,
  itemsOf,
  toJson,
  type Value,
  written,
} from "../value/value.js";
import { Author } from "./author.js";
import { Budget, VALUE_BYTES } from "./budget.js";
import { checkSchema } from "./check-schema.js";
import { type Document, readDocument, selectPrompt } from "./document.js";
import { isPlaceholderKey, type SlotEntry, slotEntriesOf, strayKeyIn } from "./entries.js";

export interface LoadContext extends SlotContext, ReadOptions {
  readonly mappings?: Dict;
  readonly promptKeyPath?: string;
  readonly root?: string | URL;
  readonly report?: Report;
  /** Parsed files by path, for a caller that loads many prompts with the same parents. */
  readonly documents?: Map<string, Document>;
}

function refuseStrayKeys(slot: string, node: Value): void {
  const stray = strayKeyIn(node);
  if (stray && /type|desc/.test(stray))
    fail(
      "unknown-key",
      `The slot "${slot}" holds ${stray}, as only an output does.`,
      'Did you mean "output"? If this is one of several prompts in the file, choose it with promptKeyPath.',
    );
  if (stray)
    fail(
      "key-path-not-found",
      `"${slot}" holds a prompt of its own, so this file has several.`,
      `Choose one with promptKeyPath, or with --key ${slot} on the command line.`,
    );
}

export class Loader {
  readonly assignments: Assignment[] = [];
  readonly files = new Set<string>();
  hasFailed = false;
  readonly #context: LoadContext;
  readonly #disk: Disk;
  readonly #root: string | undefined;
  readonly #budget: Budget;
  /** The real paths of the files that are being read, outermost first. */
  readonly #chain: string[];
  readonly #included = new Map<string, { source: Source; bytes: number }>();
  readonly #report: Report = (error) => {
    this.hasFailed = true;
    (this.#context.report ?? raise)(error);
  };

  constructor({ path }: Pick<Document, "path">, context: LoadContext) {
    const { disk, root, limits } = context;
    this.#context = context;
    this.#disk = disk;
    this.#root = root === undefined ? path && defaultRoot(path, disk) : disk.resolve(root);
    this.#budget = new Budget(limits);
    this.#chain = path ? [disk.realPath(path)] : [];
  }

  read(document: Document, prompt: Value, depth = 0): void {
    const origin = prompt.origin ?? originAt(document.source, 0);
    // The constant stands for the work of reading a file, so that a wide tree of tiny parents is refused quickly too.
    this.#budget.spend(document.bytes + (depth > 0 ? 64 * VALUE_BYTES : 0), origin);
    if (isNull(prompt))
      fail("empty-prompt", "The prompt file is empty.", "Add a slot, such as instruct: or input:.", origin);
    if (prompt.kind !== "dict") {
      const hint = document.path === undefined && prompt.kind === "data" ? " If this is a path, pass { path }." : "";
      fail(
        "invalid-value",
        `A prompt file is a map of slots, not ${excerpt(toJson(prompt))}.`,
        `Put the text under a slot, such as input:.${hint}`,
        origin,
      );
    }
    checkSchema(prompt, this.#report);
    const authors = { agent: this.#author("agent", document), execution: this.#author("execution", document) };
    for (const parent of itemsOf(child(prompt, ".extends"))) {
      attempt(this.#report, () =>
        atOrigin(parent.origin, () => this.#extend(authors.agent.path(parent, ".extends"), document, depth)),
      );
    }
    for (const [name, entry] of prompt.entries) {
      if (isSetting(name))
        attempt(this.#report, () => this.#assignSetting(entry, authors.execution, document, depth > 0));
      for (const slot of attempt(this.#report, () => slotEntriesOf(entry)) ?? []) {
        attempt(this.#report, () => atOrigin(slot.key.origin, () => this.#assign(slot, authors[slot.scope], document)));
      }
    }
  }

  #extend(named: string, from: Document, depth: number): void {
    const path = this.#confine(named, from);
    const { limits, documents } = this.#context;
    if (this.#chain.includes(path)) {
      const chain = [...this.#chain, path].map((file) => displayPath(file, this.#disk));
      fail(
        "include-cycle",
        `These files extend each other in a circle: ${chain.join(" -> ")}.`,
        "Remove one of the links.",
      );
    }
    if (depth >= limits.includeDepth) throw limitError("includeDepth", limits, "This chain of files");
    const parent = documents?.get(path) ?? readDocument(path, this.#context);
    documents?.set(path, parent);
    this.#chain.push(path);
    try {
      this.read(parent, selectPrompt(parent, undefined), depth + 1);
    } finally {
      this.#chain.pop();
    }
  }

  #assign({ scope, key: writtenKey, value: node, isVerbatim }: SlotEntry, author: Author, document: Document): void {
    const key: Entry["key"] = isVerbatim ? writtenKey : author.key(writtenKey);
    const spelt = written(key);
    if (/^[$.]/.test(spelt) && !isPlaceholderKey(spelt))
      fail(
        "unknown-key",
        `"${spelt}" is not a slot.`,
        'Inside .agent and .execution, write slots without "$" or "."; other keys belong at the top of the file.',
      );
    const { name, path } = key.dynamic ? { name: spelt, path: [] } : parseSlotKey(spelt);
    if (isCustomSlot(name)) refuseStrayKeys(name, node);
    const label = key.kind === "text" && key.dynamic ? key : undefined;
    this.#add({ scope, name, path, label, origin: key.origin }, node, this.#fileContext(author, document));
  }

  /** A parent's `.meta` is about the parent; its other settings are handed down. */
  #assignSetting({ key, value }: Entry, author: Author, document: Document, isParent: boolean): void {
    const name = written(key);
    if (!definitionOf(name).schema || (isParent && name === META_SLOT) || !(value.kind === "dict" || isNull(value)))
      return;
    const origin = { scope: "execution", span: key.origin?.span } as const;
    const mode = name === META_SLOT ? "replace" : undefined;
    this.#add({ scope: "execution", name, path: [], origin, mode }, value, this.#fileContext(author, document));
  }

  #add(target: Omit<Assignment, "value">, node: Value, file: FileContext): void {
    const { fromFile } = definitionOf(target.name);
    const isWhole = target.path.length === 0 || !definitionOf(target.name).isText;
    const { value, asTurns } =
      fromFile && isWhole ? fromFile(node, file) : { value: file.authored(node), asTurns: undefined };
    this.assignments.push({ ...target, asTurns, value: checkValue(target, value, this.#context, this.#report) });
  }

  #fileContext(author: Author, document: Document): FileContext {
    return {
      limits: this.#context.limits,
      authored: (node) => author.value(node),
      data: (node) => author.data(node),
      attached: (path) => readBytes(this.#confine(path, document), "attachmentBytes", this.#context),
    };
  }

  /** A part of the prompt that is data, such as a sample's input, with its directives followed. */
  data(node: Value, document: Document): Value {
    return this.#author("execution", document).data(node);
  }

  #confine(path: string, from: Document): string {
    const real = confine(path, { disk: this.#disk, root: this.#root, from: from.path });
    this.files.add(real);
    return real;
  }

  #author(scope: Scope, document: Document): Author {
    return new Author({
      scope,
      mappings: metered(fromMappings(this.#context.mappings ?? EMPTY_DICT), this.#context.limits),
      report: this.#report,
      from: document.path,
      countPlaceholder: this.#budget.countPlaceholder,
      confine: (path) => this.#confine(path, document),
      include: (named) => {
        const key = `${document.path}\0${named}`;
        let file = this.#included.get(key);
        if (!file) {
          const source = ownText(readSource(this.#confine(named, document), this.#context));
          file = { source, bytes: utf8Length(source.text) };
          this.#included.set(key, file);
        }
        this.#budget.spend(file.bytes);
        return file.source;
      },
    });
  }
}
