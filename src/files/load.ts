import { atOrigin, attempt, fail, type Report, raise } from "../core/errors.js";
import { excerpt, isRecord } from "../core/json.js";
import { limitError, utf8Length } from "../core/limits.js";
import { MEDIA_KINDS } from "../core/messages.js";
import { type Origin, originAt, type Scope, type Source } from "../core/source.js";
import { confine, defaultRoot } from "../io/confine.js";
import type { Disk } from "../io/disk.js";
import { ownText } from "../io/foreign.js";
import { displayPath, type ReadOptions, readBytes, readSource } from "../io/read.js";
import { expandPart, fileNameOf, fromBytes, type MediaOptions } from "../media/media.js";
import { withRootKeys } from "../shape/output.js";
import type { Assignment } from "../slots/layer.js";
import { isCustomSlot, parseSlotKey } from "../slots/names.js";
import { fromMappings } from "../value/fill.js";
import { metered } from "../value/meter.js";
import {
  child,
  type Dict,
  EMPTY_DICT,
  type Entry,
  held,
  isNull,
  itemsOf,
  list,
  stringOf,
  toJson,
  type Value,
  written,
} from "../value/value.js";
import { Author } from "./author.js";
import { Budget, VALUE_BYTES } from "./budget.js";
import { checkSchema } from "./check-schema.js";
import { type Document, readDocument, selectPrompt } from "./document.js";
import { isPlaceholderKey, type SlotEntry, slotEntriesOf, strayKeyIn } from "./entries.js";
import { type SlotContext, slotValue } from "./slot-value.js";

export interface LoadContext extends SlotContext, ReadOptions {
  readonly mappings?: Dict;
  readonly promptKeyPath?: string;
  readonly root?: string | URL;
  readonly report?: Report;
  /** Parsed files by path, for a caller that loads many prompts with the same parents. */
  readonly documents?: Map<string, Document>;
}

export interface Sample {
  readonly name: string;
  readonly args?: Value;
  readonly input?: Value;
  readonly reply?: Value;
  readonly expect?: Value;
}

export interface LoadedPrompt {
  readonly assignments: readonly Assignment[];
  readonly samples: readonly Sample[];
  /** The prompt's own `.meta`; a parent's is not handed down. */
  readonly meta?: Value;
  /** The prompt's own `.cases`, as written: a path relative to its file, which loading never opens. */
  readonly cases?: { readonly path: string; readonly origin?: Origin };
  /** The real paths of the other files that it names, at any depth. */
  readonly files: readonly string[];
}

/** Reads one prompt of a document, with everything that it extends and includes. Nothing is changed. */
export function loadPrompt(document: Document, context: LoadContext): LoadedPrompt {
  const prompt = selectPrompt(document, context.promptKeyPath);
  const loader = new Loader(document, context);
  loader.read(document, prompt);
  const assignments = withEnsureAll(loader.assignments);
  if (assignments.length === 0 && !loader.hasFailed) {
    fail(
      "empty-prompt",
      "The prompt file sets no slot.",
      "Add one, such as instruct: or input:.",
      prompt.origin ?? originAt(document.source, 0),
    );
  }
  const samples = child(prompt, ".samples");
  const entries = samples?.kind === "dict" ? [...samples.entries] : [];
  const cases = child(prompt, ".cases");
  const casesPath = stringOf(cases);
  return {
    assignments,
    meta: child(prompt, ".meta"),
    cases: casesPath === undefined ? undefined : { path: casesPath, origin: cases?.origin },
    files: [...loader.files],
    samples: entries.map(([name, { value }]) => ({
      name,
      args: child(value, "args"),
      input: child(value, "input"),
      reply: child(value, "reply"),
      expect: child(value, "expect"),
    })),
  };
}

/** `$ensure_all_keys` is about the file's own output. Only a file without one leaves it to outputs that come later. */
function withEnsureAll(assignments: readonly Assignment[]): readonly Assignment[] {
  const flag = assignments.findLast(({ name }) => name === "ensure_all_keys")?.value;
  const isOutput = ({ name, path, value }: Assignment): boolean =>
    name === "output" && path.length === 0 && !isNull(value);
  if (flag?.kind !== "data" || !assignments.some(isOutput)) return assignments;
  const keys = flag.value === true ? { $ensure_all_keys: true } : {};
  return assignments
    .filter(({ name }) => name !== "ensure_all_keys")
    .map((one) => (isOutput(one) ? { ...one, value: withRootKeys(one.value, keys) } : one));
}

class Loader {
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

  constructor({ path }: Document, context: LoadContext) {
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
    for (const entry of prompt.entries.values()) {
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
    const stray = isCustomSlot(name) ? strayKeyIn(node) : undefined;
    if (stray && /type|desc/.test(stray))
      fail(
        "unknown-key",
        `The slot "${name}" holds ${stray}, as only an output does.`,
        'Did you mean "output"? If this is one of several prompts in the file, choose it with promptKeyPath.',
      );
    if (stray)
      fail(
        "key-path-not-found",
        `"${name}" holds a prompt of its own, so this file has several.`,
        `Choose one with promptKeyPath, or with --key ${name} on the command line.`,
      );
    let value = name === "args" ? (child(node, "$verbatim") ?? node) : author.value(node);
    if (name === "attachment" && !isNull(value) && value.kind !== "text")
      value = list(
        itemsOf(value).map((item) => this.#attached(item, document)),
        value.origin,
      );
    const label = key.kind === "text" && key.dynamic ? key : undefined;
    this.assignments.push({
      scope,
      name,
      path,
      label,
      origin: key.origin,
      value: slotValue({ name, path, value }, this.#context, this.#report),
    });
  }

  /** Reads an attachment that names a file. One with a placeholder is left alone: a request's data never picks a file. */
  #attached(item: Value, document: Document): Value {
    const json = toJson(item);
    const { type, path, mediaType, filename } =
      isRecord(json) && !item.dynamic ? expandPart(json) : ({} as Record<string, unknown>);
    const kind = MEDIA_KINDS.find((one) => one === type);
    if (!kind || typeof path !== "string") return item;
    return atOrigin(item.origin, () => {
      const bytes = readBytes(this.#confine(path, document), "attachmentBytes", this.#context);
      return held(
        fromBytes(
          kind,
          bytes,
          { mediaType, filename: filename ?? fileNameOf(path) } as MediaOptions,
          this.#context.limits,
        ),
        item.origin,
      );
    });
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
