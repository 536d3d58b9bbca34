// The wrappers with which code marks a value as data, authored text, a template or a condition.
import { fail } from "../core/errors.js";
import type { JsonObject, Scalar } from "../core/json.js";
import type { Limits } from "../core/limits.js";
import type { Origin } from "../core/source.js";

/** A value that is marked as data or as authored text. */
export class Marked<T = unknown> {
  readonly as: "data" | "authored";
  readonly value: T;

  /** @internal */
  constructor(as: "data" | "authored", value: T) {
    // The innermost mark decides, so nested marks collapse to it.
    const inner = value instanceof Marked ? (value as Marked<T>) : { as, value };
    this.as = inner.as;
    this.value = inner.value;
  }
}

/** Marks a value as data, so that nothing in it is read as a placeholder. */
export function verbatim<T>(value: T): Marked<T> {
  return new Marked("data", value);
}

/**
 * Marks a value as your own text, so that its placeholders are filled. Never wrap a user's text.
 */
export function authored<T>(value: T): Marked<T> {
  return new Marked("authored", value);
}

/** An argument's name, or a map of names to the value or values that each must equal. */
export type WhenCondition = string | Readonly<Record<string, Scalar | readonly Scalar[]>>;

/** What `when()` returns. */
export class When<Then = unknown, Otherwise = unknown> {
  /** Without a private member, TypeScript would accept any object with these keys as one. */
  declare private readonly brand: never;
  readonly condition: WhenCondition;
  readonly whenTrue: Then;
  readonly whenFalse: Otherwise;

  /** @internal */
  constructor(condition: WhenCondition, whenTrue: Then, whenFalse: Otherwise) {
    this.condition = condition;
    this.whenTrue = whenTrue;
    this.whenFalse = whenFalse;
  }
}

type Branch<T> = Conditionally<T> | readonly Conditionally<T>[] | null | undefined;

/** A `T`, or a `when()` that chooses one or a list of them. */
export type Conditionally<T> = T | When<Branch<T>, Branch<T>>;

/**
 * A value that depends on the arguments, as `$if` does in a file. A branch that is null or left out
 * removes the item, entry or slot.
 *
 * @example
 * agent.instruct([
 *   when("city", "Prefer shops in ${city}."),
 *   when({ mode: "thorough" }, "Write about 800 words.", "Write one paragraph."),
 * ]);
 */
export function when<const Then, const Otherwise = undefined>(
  condition: WhenCondition,
  then: Then,
  otherwise?: Otherwise,
): When<Then, NoInfer<Otherwise>> {
  return new When(condition, then, otherwise as Otherwise);
}

/** A template's text, or its file. */
export class TemplateSource {
  /** Without a member in its type declaration, TypeScript would accept any object as one. */
  declare private readonly brand: never;
  /** @internal */
  readonly location: { readonly text: string } | { readonly path: string | URL };
  /** @internal The absolute path of the prompt file that holds or names the template. */
  readonly from: string | undefined;
  /** @internal */
  readonly origin: Origin | undefined;

  /** @internal */
  constructor(location: TemplateSource["location"], from?: string, origin?: Origin) {
    this.location = location;
    this.from = from;
    this.origin = origin;
  }
}

/**
 * A Nunjucks template, for an agent created with `templates`. A template is code: never build one
 * from a user's text.
 */
export function template(source: string | { readonly path: string | URL }): TemplateSource {
  if (typeof source === "string") return new TemplateSource({ text: source });
  if (source?.path === undefined)
    fail(
      "invalid-value",
      "template() was given neither text nor a path.",
      'Pass a string, or { path: "file.md" }.',
    );
  return new TemplateSource({ path: source.path });
}

/** @internal A piece of a template's result: its own text, or a value that was put in. */
export interface RenderedPart {
  readonly kind: "literal" | "data";
  readonly text: string;
}

/** A template engine, as `nunjucksTemplates()` makes it. */
export interface Templates {
  /** Compiles a template once, and returns its renderer. */
  compile(source: TemplateSource, limits?: Limits): (variables: JsonObject) => string;
  /** @internal The template as it is written, with the files that it includes. */
  sourceOf?(source: TemplateSource): string;
  /**
   * @internal Splits `text`, which the template rendered from these variables, into its own text
   * and values.
   */
  partsOf?(source: TemplateSource, variables: JsonObject, text: string): RenderedPart[] | undefined;
}

/** Returns the agent's template engine, or fails if it has none. */
export function requireTemplates(templates: Templates | undefined, origin?: Origin): Templates {
  return (
    templates ??
    fail(
      "templates-disabled",
      "Templates are off, because a template can run code.",
      'Turn them on with `templates`; in code, use createAgent({ templates: nunjucksTemplates({ root }) }) from "slotwise/nunjucks".',
      origin,
    )
  );
}
