import nunjucks from "nunjucks";
import { atOrigin, attempt, fail, PromptError, reasonOf } from "../../core/errors.js";
import { getOwn, type JsonObject } from "../../core/json.js";
import { DEFAULT_LIMITS, type Limits, limitError } from "../../core/limits.js";
import { advance, type Origin } from "../../core/source.js";
import { suggest } from "../../core/suggest.js";
import { confine } from "../../loader/disk/confine.js";
import type { Disk } from "../../loader/disk/disk.js";
import { ownText } from "../../loader/disk/foreign.js";
import { displayPath, readSource, wholeOrigin } from "../../loader/disk/read.js";
import type { RenderedPart, TemplateSource, Templates } from "../../value/markers.js";
import type { Placeholder } from "../../value/value.js";
import { compileTemplate } from "./compile.js";
import { DATA_MARK, splitAtDataMarks } from "./data-marks.js";
import { findTemplatePlaceholders, unfilledError } from "./placeholders.js";
import { type Runtime, strictRuntime } from "./runtime.js";

type Callback = (error: unknown, result?: unknown) => void;

interface Compiled extends nunjucks.Template {
  unit: Unit;
  rootRenderFunc(
    environment: unknown,
    context: unknown,
    frame: unknown,
    runtime: Runtime,
    done: Callback,
  ): void;
}

interface Unit {
  readonly text: string;
  readonly origin: Origin;
  /** The file that its includes are relative to, and its own file where it has one. */
  readonly from?: string;
  readonly path?: string;
}

const MOST_INLINE = 500;
/** These exist to look at a value that may be undefined. */
const LENIENT_FILTERS = ["default", "d"];

export class NunjucksEngine implements Templates {
  readonly #root: string | undefined;
  readonly #disk: Disk;
  // The empty list keeps Nunjucks from reading ./views.
  readonly #environment = new nunjucks.Environment([], {
    autoescape: false,
    throwOnUndefined: true,
    dev: true,
  });
  readonly #bySource = new WeakMap<TemplateSource, Compiled>();
  readonly #byText = new Map<string, Compiled>();
  readonly #byPath = new Map<string, Compiled>();
  /** The state of the render in progress. Nunjucks rewraps errors, so the first is kept here. */
  #chain: Unit[] = [];
  #failure: PromptError | undefined;
  #limits: Limits = DEFAULT_LIMITS;
  #variables: JsonObject = {};
  #marksData = false;
  /** The `${name}`s in the text of each template that this render has used. */
  #placeholders = new Set<readonly Placeholder[]>();

  constructor(root: string | undefined, disk: Disk) {
    this.#root = root;
    this.#disk = disk;
    const { filters } = this.#environment as unknown as {
      filters: Record<string, (...args: unknown[]) => unknown>;
    };
    // With it, the request would differ from its preview.
    delete filters.random;
    for (const [name, filter] of Object.entries(filters)) {
      // Most filters turn undefined into "", which would hide it from the check on output.
      if (LENIENT_FILTERS.includes(name)) continue;
      this.#environment.addFilter(
        name,
        function (this: unknown, value: unknown, ...rest: unknown[]) {
          return value === undefined ? undefined : filter.call(this, value, ...rest);
        },
      );
    }
    // The stock lookup does not keep to a root, and throws an included file's syntax error outside the render.
    Object.assign(this.#environment, {
      getTemplate: (
        name: unknown,
        _eager: boolean,
        from: string | null,
        ignoreMissing: boolean,
        done: Callback,
      ) => done(null, this.#included(String(name), from ?? undefined, ignoreMissing)),
      // The stock error has no line.
      getFilter: (name: string) =>
        getOwn(filters, name) ??
        this.#stop(
          new PromptError({
            code: "template-failed",
            problem: `There is no filter named "${name}".`,
            fix:
              name === "random"
                ? "Choose in your code, so that the preview is the request."
                : suggest(name, Object.keys(filters)),
            origin: mentionOf(name, this.#chain.at(-1)),
          }),
        ),
    });
  }

  compile(
    source: TemplateSource,
    limits: Limits = DEFAULT_LIMITS,
  ): (variables: JsonObject) => string {
    this.#limits = limits;
    const template =
      this.#bySource.get(source) ?? atOrigin(source.origin, () => this.#load(source));
    this.#bySource.set(source, template);
    return (variables) => {
      [this.#chain, this.#failure, this.#limits] = [[], undefined, limits];
      try {
        this.#variables = variables;
        this.#placeholders = new Set();
        // Nunjucks copies the variables by assignment, which would make `__proto__` their prototype.
        const { __proto__: _own, ...assignable } = variables;
        const text = template.render(assignable);
        if (text.length > limits.expandedBytes)
          this.#failure ??= limitError("expandedBytes", limits, "The template's text");
        this.#failure ??= unfilledError([...this.#placeholders].flat(), variables, text);
        if (this.#failure) throw this.#failure;
        return text;
      } catch (error) {
        throw (this.#failure ?? this.#explain(error, this.#chain.at(-1))).withOrigin(source.origin);
      }
    };
  }

  /** Renders a second time, with marks. The first render has none, so they can never change what is sent. */
  partsOf(source: TemplateSource, variables: JsonObject, text: string): RenderedPart[] | undefined {
    if (text.includes(DATA_MARK)) return undefined;
    this.#marksData = true;
    try {
      const marked = attempt(
        () => {},
        () => this.compile(source, this.#limits)(variables),
      );
      return marked === undefined ? undefined : splitAtDataMarks(marked, text);
    } finally {
      this.#marksData = false;
    }
  }

  /** A template as it is written, without comments, followed by the files that it names. */
  sourceOf(source: TemplateSource): string {
    const templates = new Set([this.#load(source)]);
    for (const { unit } of templates) {
      for (const [, name = ""] of unit.text.matchAll(
        /\{%-?\s*(?:include|extends|import|from)\s+["']([^"']+)["']/g,
      ))
        templates.add(this.#included(name, unit.from, true));
    }
    return [...templates].map(({ unit }) => unit.text.replace(/\{#[^#]*#\}/g, "")).join("\n");
  }

  #load({ location, from, origin }: TemplateSource): Compiled {
    if ("path" in location)
      return this.#file(
        location.path instanceof URL ? this.#disk.resolve(location.path) : location.path,
        undefined,
      );
    const { text } = location;
    if (origin?.span) return this.#build({ text, origin, from });
    if (this.#byText.size >= MOST_INLINE) this.#byText.clear();
    const template =
      this.#byText.get(text) ??
      this.#build({ text, origin: wholeOrigin({ file: "<template>", text }) });
    this.#byText.set(text, template);
    return template;
  }

  #file(name: string, from: string | undefined): Compiled {
    const key = `${from}\0${name}`;
    let template = this.#byPath.get(key);
    if (!template) {
      if (this.#root === undefined)
        fail(
          "outside-root",
          `"${name}" cannot be read, because the templates have no root folder.`,
          "Pass nunjucksTemplates({ root }).",
        );
      const path = confine(name, { disk: this.#disk, root: this.#root, from });
      const source = this.#byPath.has(path)
        ? undefined
        : readSource(path, { disk: this.#disk, limits: this.#limits });
      template = source
        ? this.#build({
            text: ownText(source, "template").text,
            origin: wholeOrigin(source),
            from: path,
            path,
          })
        : (this.#byPath.get(path) as Compiled);
      this.#byPath.set(path, template).set(key, template);
    }
    return template;
  }

  #included(name: string, from: string | undefined, ignoreMissing: boolean): Compiled {
    try {
      return this.#file(name, from);
    } catch (error) {
      if (!(error instanceof PromptError)) throw error;
      if (ignoreMissing && error.code === "file-not-found")
        return this.#build({ text: "", origin: {} });
      return this.#stop(error.withOrigin(mentionOf(name, this.#chain.at(-1))));
    }
  }

  #build(unit: Unit): Compiled {
    let template: Compiled;
    try {
      template = compileTemplate(unit.text, this.#environment, unit.from) as Compiled;
    } catch (error) {
      throw this.#explain(error, unit, 1);
    }
    template.unit = unit;
    const render = template.rootRenderFunc;
    const placeholders = findTemplatePlaceholders(unit.text, unit.origin);
    let strict: Runtime | undefined;
    template.rootRenderFunc = (environment, context, frame, runtime, done) => {
      const depth = this.#chain.push(unit);
      if (depth - 1 > this.#limits.includeDepth) this.#stop(this.#tooDeep());
      this.#placeholders.add(placeholders);
      strict ??= strictRuntime(runtime, {
        marksData: () => this.#marksData,
        refuseLoop: (name) => this.#stop(undefinedLoop(name, this.#chain)),
        variable: (name) => getOwn(this.#variables, name),
        expressionAt: (line, column) =>
          unit.text.slice(offsetIn(unit, line, column)).split("}}", 1)[0] ?? "",
        refuse: (problem, line, column) => {
          const fix = 'Pass it in args(), or give a default, as in {{ name | default("") }}.';
          return this.#stop(
            new PromptError({
              code: "template-failed",
              problem,
              fix,
              origin: placeIn(unit, line, column),
            }),
          );
        },
      });
      render(environment, context, frame, strict, (error, result) => {
        if (error) this.#failure ??= this.#explain(error, unit);
        this.#chain.length = Math.min(this.#chain.length, depth - 1);
        done(error, result);
      });
    };
    return template;
  }

  #tooDeep(): PromptError {
    const units = this.#chain;
    const repeat = units.findIndex((unit, index) => units.indexOf(unit) < index);
    if (repeat < 0)
      return limitError(
        "includeDepth",
        this.#limits,
        "This chain of templates",
        units.at(-2)?.origin,
      );
    const names = units
      .slice(0, repeat + 1)
      .map(({ path }) => (path ? displayPath(path, this.#disk) : "the template"));
    const closing = mentionOf(units[repeat]?.path?.split(/[\\/]/).at(-1) ?? "", units[repeat - 1]);
    return new PromptError({
      code: "include-cycle",
      problem: `These templates include each other in a circle: ${names.join(" -> ")}.`,
      fix: "Remove one of the includes.",
      origin: closing,
    });
  }

  #stop(error: PromptError): never {
    this.#failure ??= error;
    throw error;
  }

  /** Nunjucks counts from 1 in a syntax error, and from 0 while rendering. */
  #explain(cause: unknown, unit: Unit | undefined, base = 0): PromptError {
    const { lineno = base, colno = base } = cause as { lineno?: number; colno?: number };
    const problem = `The template failed: ${reasonOf(cause)
      .split("\n")
      .at(-1)
      ?.trim()
      .replace(/^Error: /, "")}`;
    return new PromptError({
      code: "template-failed",
      problem,
      fix: "Correct the template.",
      origin: unit && placeIn(unit, lineno - base, colno - base),
      cause,
    });
  }
}

/** A compiled loop does not know its line, so the tag is looked for, in the innermost template first. */
function undefinedLoop(name: string | undefined, chain: readonly Unit[]): PromptError {
  const [head = ""] = name?.split(".") ?? [];
  const places = chain
    .toReversed()
    .flatMap(({ text, origin }) =>
      [...text.matchAll(/\{%-?\s*(?:for|asyncEach|asyncAll)\s[^%]{0,200}?\sin\s([^%]{0,200})/g)]
        .filter(([, items = ""]) => items.split(/[^\p{L}\p{N}_$]+/u).includes(head))
        .map(({ index }) => advance(origin, index)),
    );
  return new PromptError({
    code: "template-failed",
    problem: `The template loops over ${name === undefined ? "a value" : `"${name}"`}, which is undefined.`,
    fix: "Pass it in args(), or give a default, as in {% for item in items | default([]) %}.",
    origin: places[0] ?? chain.at(-1)?.origin,
  });
}

function offsetIn({ text }: Unit, line: number, column: number): number {
  return Math.min(
    text.split("\n", line).reduce((sum, earlier) => sum + earlier.length + 1, 0) + column,
    text.length - 1,
  );
}

const placeIn = (unit: Unit, line: number, column: number): Origin | undefined =>
  advance(unit.origin, offsetIn(unit, line, column));

function mentionOf(name: string, unit: Unit | undefined): Origin | undefined {
  return unit && advance(unit.origin, Math.max(0, unit.text.indexOf(name)));
}
