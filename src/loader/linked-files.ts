// Reads the files that a prompt names (parents, includes, attachments and templates), within its
// root and without cycles. All of the loader's caches are here.
import { type ErrorHandler, fail } from "../core/errors.js";
import { limitError, utf8Length } from "../core/limits.js";
import type { Value } from "../value/value.js";
import { checkSchema } from "./check-schema.js";
import { confine, defaultRoot } from "./disk/confine.js";
import { displayPath, type ReadOptions, readBytes, readSource } from "./disk/read.js";
import { type Document, readDocument, selectPrompt } from "./document.js";
import { refuseForeignText } from "./foreign-formats.js";
import type { IncludedText, PromptFiles } from "./slot-reader.js";

export interface FileOptions extends ReadOptions {
  readonly root?: string | URL;
  /** A cache of parents by real path, for a caller that loads many prompts. */
  readonly documents?: Map<string, Document>;
  /** A cache of included texts by real path, for the same caller. */
  readonly includes?: Map<string, IncludedText>;
}

export class LinkedFiles implements PromptFiles {
  /** The real path of each file that was named. */
  readonly paths = new Set<string>();
  readonly #options: FileOptions;
  readonly #root: string | undefined;
  /** The real paths of the files that are being read, outermost first. */
  readonly #chain: string[];
  // Within one load, a file is read once, however often it is included.
  readonly #includedTexts = new Map<string, IncludedText>();
  readonly #includedData = new Map<string, Document>();

  constructor({ path }: Document, options: FileOptions) {
    const { disk, root } = options;
    this.#options = options;
    this.#root = root === undefined ? path && defaultRoot(path, disk) : disk.resolve(root);
    this.#chain = path ? [disk.realPath(path)] : [];
  }

  checkSchema(prompt: Value, report: ErrorHandler): void {
    checkSchema(prompt, report);
  }

  confine(path: string, from: Document): string {
    const real = confine(path, { disk: this.#options.disk, root: this.#root, from: from.path });
    this.paths.add(real);
    return real;
  }

  withParent(
    named: string,
    from: Document,
    depth: number,
    read: (parent: Document, prompt: Value) => void,
  ): void {
    const path = this.#nextInChain(named, from, depth, "extend");
    const { documents } = this.#options;
    const parent = documents?.get(path) ?? readDocument(path, this.#options);
    documents?.set(path, parent);
    this.#whileReading(path, () => read(parent, selectPrompt(parent, undefined)));
  }

  withIncludedData<T>(named: string, from: Document, read: (included: Document) => T): T {
    const path = this.#nextInChain(named, from, this.#chain.length - 1, "include");
    const included = this.#includedData.get(path) ?? readDocument(path, this.#options);
    this.#includedData.set(path, included);
    return this.#whileReading(path, () => read(included));
  }

  /** The real path of the next file to read, unless it makes a cycle or the chain too long. */
  #nextInChain(named: string, from: Document, depth: number, verb: "extend" | "include"): string {
    const path = this.confine(named, from);
    const { disk, limits } = this.#options;
    if (this.#chain.includes(path)) {
      const cycle = [...this.#chain, path].map((file) => displayPath(file, disk)).join(" -> ");
      fail(
        "include-cycle",
        `These files ${verb} each other in a circle: ${cycle}.`,
        "Remove one of the links.",
      );
    }
    if (depth >= limits.includeDepth)
      throw limitError("includeDepth", limits, "This chain of files");
    return path;
  }

  #whileReading<T>(path: string, read: () => T): T {
    this.#chain.push(path);
    try {
      return read();
    } finally {
      this.#chain.pop();
    }
  }

  includeText(named: string, from: Document): IncludedText {
    const key = `${from.path}\0${named}`;
    let file = this.#includedTexts.get(key);
    if (!file) {
      file = this.#readIncluded(this.confine(named, from));
      this.#includedTexts.set(key, file);
    }
    return file;
  }

  #readIncluded(path: string): IncludedText {
    const { includes } = this.#options;
    const cached = includes?.get(path);
    if (cached) return cached;
    const source = refuseForeignText(readSource(path, this.#options));
    const file = { source, bytes: utf8Length(source.text) };
    includes?.set(path, file);
    return file;
  }

  readAttachment(path: string, from: Document): Uint8Array {
    return readBytes(this.confine(path, from), "attachmentBytes", this.#options);
  }
}
