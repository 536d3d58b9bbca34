// Loads, caches and renders Nunjucks templates, within a root folder and the limits.
import type nunjucks from "nunjucks";
import { fail, PromptError, tryOrReport, withErrorOrigin } from "../../core/errors.js";
import { getOwn, type JsonObject } from "../../core/json.js";
import { DEFAULT_LIMITS, type Limits, limitError } from "../../core/limits.js";
import { confine } from "../../loader/disk/confine.js";
import type { Disk } from "../../loader/disk/disk.js";
import { displayPath, readSource, wholeOrigin } from "../../loader/disk/read.js";
import { refuseForeignText } from "../../loader/foreign-formats.js";
import type { RenderedPart, TemplateSource, Templates } from "../../value/markers.js";
import type { Placeholder } from "../../value/value.js";
import { compileTemplate } from "./compile.js";
import { DATA_MARK, splitAtDataMarks } from "./data-marks.js";
import { type Callback, createEnvironment } from "./environment.js";
import {
  includeDepthError,
  nunjucksError,
  offsetAt,
  originOfName,
  type TemplateText,
  undefinedLoopError,
  undefinedValueError,
  unknownFilterError,
} from "./errors.js";
import { findTemplatePlaceholders, unfilledError } from "./placeholders.js";
import { type Runtime, strictRuntime } from "./runtime.js";

interface CompiledTemplate extends nunjucks.Template {
  source: TemplateText;
  rootRenderFunc(
    environment: unknown,
    context: unknown,
    frame: unknown,
    runtime: Runtime,
    done: Callback,
  ): void;
}

/** The state of one render. Nunjucks has no way to pass it along, so the engine holds it. */
interface RenderState {
  readonly variables: JsonObject;
  readonly stack: TemplateText[];
  /** The `${name}`s in the text of each template that has been used. */
  readonly placeholders: Set<readonly Placeholder[]>;
  /** The first error. Nunjucks wraps errors again and again, so the original is kept here. */
  error?: PromptError;
}

const newRender = (variables: JsonObject = {}): RenderState => ({
  variables,
  stack: [],
  placeholders: new Set(),
});

const MAX_CACHED_TEXTS = 500;
const INCLUDE_TAG = /\{%-?\s*(?:include|extends|import|from)\s+["']([^"']+)["']/g;
const COMMENT = /\{#[^#]*#\}/g;

export class NunjucksEngine implements Templates {
  readonly #root: string | undefined;
  readonly #disk: Disk;
  readonly #environment = createEnvironment({
    include: (name, from, ignoreMissing) => this.#include(name, from, ignoreMissing),
    refuseFilter: (name, known) => this.#throw(unknownFilterError(name, known, this.#render.stack)),
  });
  readonly #bySource = new WeakMap<TemplateSource, CompiledTemplate>();
  readonly #byText = new Map<string, CompiledTemplate>();
  readonly #byPath = new Map<string, CompiledTemplate>();
  #render = newRender();
  #limits: Limits = DEFAULT_LIMITS;
  #marksData = false;

  constructor(root: string | undefined, disk: Disk) {
    this.#root = root;
    this.#disk = disk;
  }

  compile(
    source: TemplateSource,
    limits: Limits = DEFAULT_LIMITS,
  ): (variables: JsonObject) => string {
    this.#limits = limits;
    const template =
      this.#bySource.get(source) ?? withErrorOrigin(source.origin, () => this.#load(source));
    this.#bySource.set(source, template);
    return (variables) => {
      this.#limits = limits;
      this.#render = newRender(variables);
      try {
        return this.#run(template);
      } catch (thrown) {
        const { error, stack } = this.#render;
        throw (error ?? nunjucksError(thrown, stack.at(-1))).withOrigin(source.origin);
      }
    };
  }

  /**
   * Splits a rendered text into the author's text and the values, by rendering it again with marks.
   * The first render has no marks, so they can never change what is sent.
   */
  partsOf(source: TemplateSource, variables: JsonObject, text: string): RenderedPart[] | undefined {
    if (text.includes(DATA_MARK)) return undefined;
    this.#marksData = true;
    try {
      const ignoreError = (): void => {};
      const marked = tryOrReport(ignoreError, () => this.compile(source, this.#limits)(variables));
      return marked === undefined ? undefined : splitAtDataMarks(marked, text);
    } finally {
      this.#marksData = false;
    }
  }

  /** A template as it is written, without comments, followed by the files that it names. */
  sourceOf(source: TemplateSource): string {
    const templates = new Set([this.#load(source)]);
    for (const {
      source: { text, from },
    } of templates)
      for (const [, name = ""] of text.matchAll(INCLUDE_TAG))
        templates.add(this.#include(name, from, true));
    return [...templates].map((template) => template.source.text.replace(COMMENT, "")).join("\n");
  }

  #run(template: CompiledTemplate): string {
    const render = this.#render;
    // Nunjucks copies the variables by assignment, which would make `__proto__` their prototype.
    const { __proto__: _own, ...assignable } = render.variables;
    const text = template.render(assignable);
    if (text.length > this.#limits.expandedBytes)
      render.error ??= limitError("expandedBytes", this.#limits, "The template's text");
    render.error ??= unfilledError([...render.placeholders].flat(), render.variables, text);
    if (render.error) throw render.error;
    return text;
  }

  #load({ location, from, origin }: TemplateSource): CompiledTemplate {
    if ("path" in location) {
      const { path } = location;
      return this.#loadFile(path instanceof URL ? this.#disk.resolve(path) : path, undefined);
    }
    const { text } = location;
    const isInPromptFile = origin?.span !== undefined;
    return isInPromptFile ? this.#build({ text, origin, from }) : this.#loadText(text);
  }

  #loadText(text: string): CompiledTemplate {
    if (this.#byText.size >= MAX_CACHED_TEXTS) this.#byText.clear();
    const template =
      this.#byText.get(text) ??
      this.#build({ text, origin: wholeOrigin({ file: "<template>", text }) });
    this.#byText.set(text, template);
    return template;
  }

  /** A file is cached under its real path, and under each way in which it was named. */
  #loadFile(name: string, from: string | undefined): CompiledTemplate {
    const key = `${from}\0${name}`;
    const cached = this.#byPath.get(key);
    if (cached) return cached;
    if (this.#root === undefined)
      fail(
        "outside-root",
        `"${name}" cannot be read, because the templates have no root folder.`,
        "Pass nunjucksTemplates({ root }).",
      );
    const path = confine(name, { disk: this.#disk, root: this.#root, from });
    const template = this.#byPath.get(path) ?? this.#readFile(path);
    this.#byPath.set(path, template).set(key, template);
    return template;
  }

  #readFile(path: string): CompiledTemplate {
    const source = readSource(path, { disk: this.#disk, limits: this.#limits });
    const { text } = refuseForeignText(source, "template");
    return this.#build({ text, origin: wholeOrigin(source), from: path, path });
  }

  #include(name: string, from: string | undefined, ignoreMissing: boolean): CompiledTemplate {
    try {
      return this.#loadFile(name, from);
    } catch (error) {
      if (!(error instanceof PromptError)) throw error;
      if (ignoreMissing && error.code === "file-not-found")
        return this.#build({ text: "", origin: {} });
      return this.#throw(error.withOrigin(originOfName(name, this.#render.stack.at(-1))));
    }
  }

  /** Compiles a template, and wraps its render function to track includes and use a strict runtime. */
  #build(source: TemplateText): CompiledTemplate {
    const template = this.#parse(source);
    const { rootRenderFunc } = template;
    const placeholders = findTemplatePlaceholders(source.text, source.origin);
    let strict: Runtime | undefined;
    template.source = source;
    template.rootRenderFunc = (environment, context, frame, runtime, done) => {
      const render = this.#render;
      const depth = render.stack.length;
      render.stack.push(source);
      if (depth > this.#limits.includeDepth) this.#throwTooDeep();
      render.placeholders.add(placeholders);
      strict ??= this.#strictRuntime(runtime, source);
      rootRenderFunc(environment, context, frame, strict, (error, result) => {
        if (error) render.error ??= nunjucksError(error, source);
        render.stack.splice(depth);
        done(error, result);
      });
    };
    return template;
  }

  #parse(source: TemplateText): CompiledTemplate {
    try {
      return compileTemplate(source.text, this.#environment, source.from) as CompiledTemplate;
    } catch (error) {
      throw nunjucksError(error, source, 1);
    }
  }

  #strictRuntime(runtime: Runtime, source: TemplateText): Runtime {
    return strictRuntime(runtime, {
      marksData: () => this.#marksData,
      variable: (name) => getOwn(this.#render.variables, name),
      expressionAt: (line, column) =>
        source.text.slice(offsetAt(source, line, column)).split("}}", 1)[0] ?? "",
      refuse: (problem, line, column) =>
        this.#throw(undefinedValueError(problem, source, offsetAt(source, line, column))),
      refuseLoop: (name) => this.#throw(undefinedLoopError(name, this.#render.stack)),
    });
  }

  #throwTooDeep(): never {
    const display = (path: string): string => displayPath(path, this.#disk);
    return this.#throw(includeDepthError(this.#render.stack, this.#limits, display));
  }

  #throw(error: PromptError): never {
    this.#render.error ??= error;
    throw error;
  }
}
