// The errors of templates, each placed at its line in the template's text.
import { describeCause, PromptError } from "../../core/errors.js";
import { type Limits, limitError } from "../../core/limits.js";
import { advanceOrigin, type Origin } from "../../core/source.js";
import { suggestName } from "../../core/suggest.js";

/** The text of one template, inline or from a file. */
export interface TemplateText {
  readonly text: string;
  readonly origin: Origin;
  /** The file that its includes are relative to. */
  readonly from?: string;
  /** Its own file, if it has one. */
  readonly path?: string;
}

/** The templates that are being rendered, from the outermost to the innermost include. */
type IncludeStack = readonly TemplateText[];

const LOOP_TAG = /\{%-?\s*(?:for|asyncEach|asyncAll)\s[^%]{0,200}?\sin\s([^%]{0,200})/g;

function templateError(
  problem: string,
  fix: string,
  origin: Origin | undefined,
  cause?: unknown,
): PromptError {
  return new PromptError({ code: "template-failed", problem, fix, origin, cause });
}

/** The offset of a line and column that count from 0. */
export function offsetAt({ text }: TemplateText, line: number, column: number): number {
  const lineStart = text.split("\n", line).reduce((sum, earlier) => sum + earlier.length + 1, 0);
  return Math.min(lineStart + column, text.length - 1);
}

/** Where a name first occurs. This is for errors to which Nunjucks gives no line. */
export function originOfName(name: string, template: TemplateText | undefined): Origin | undefined {
  return template && advanceOrigin(template.origin, Math.max(0, template.text.indexOf(name)));
}

/** Wraps an error of Nunjucks. Its lines count from 1 in a syntax error, and from 0 otherwise. */
export function nunjucksError(
  cause: unknown,
  template: TemplateText | undefined,
  firstLine = 0,
): PromptError {
  const { lineno = firstLine, colno = firstLine } = cause as { lineno?: number; colno?: number };
  const lastLine = describeCause(cause).split("\n").at(-1) ?? "";
  const problem = `The template failed: ${lastLine.trim().replace(/^Error: /, "")}`;
  const origin =
    template &&
    advanceOrigin(template.origin, offsetAt(template, lineno - firstLine, colno - firstLine));
  return templateError(problem, "Correct the template.", origin, cause);
}

export function undefinedValueError(
  problem: string,
  template: TemplateText,
  offset: number,
): PromptError {
  const fix = 'Pass it in args(), or give a default, as in {{ name | default("") }}.';
  return templateError(problem, fix, advanceOrigin(template.origin, offset));
}

/** A compiled loop does not know its line, so its tag is searched for, innermost template first. */
export function undefinedLoopError(name: string | undefined, stack: IncludeStack): PromptError {
  const [variable = ""] = name?.split(".") ?? [];
  const loops = stack
    .toReversed()
    .flatMap(({ text, origin }) =>
      [...text.matchAll(LOOP_TAG)]
        .filter(([, items = ""]) => items.split(/[^\p{L}\p{N}_$]+/u).includes(variable))
        .map(({ index }) => advanceOrigin(origin, index)),
    );
  const subject = name === undefined ? "a value" : `"${name}"`;
  return templateError(
    `The template loops over ${subject}, which is undefined.`,
    "Pass it in args(), or give a default, as in {% for item in items | default([]) %}.",
    loops[0] ?? stack.at(-1)?.origin,
  );
}

export function unknownFilterError(
  name: string,
  known: readonly string[],
  stack: IncludeStack,
): PromptError {
  const fix =
    name === "random"
      ? "Choose in your code, so that the preview is the request."
      : suggestName(name, known);
  return templateError(
    `There is no filter named "${name}".`,
    fix,
    originOfName(name, stack.at(-1)),
  );
}

/** For a stack that is past the limit on includes. It names the cycle, if there is one. */
export function includeDepthError(
  stack: IncludeStack,
  limits: Limits,
  displayPath: (path: string) => string,
): PromptError {
  const repeat = stack.findIndex((template, index) => stack.indexOf(template) < index);
  if (repeat < 0)
    return limitError("includeDepth", limits, "This chain of templates", stack.at(-2)?.origin);
  const names = stack
    .slice(0, repeat + 1)
    .map(({ path }) => (path ? displayPath(path) : "the template"));
  const repeatedFile = stack[repeat]?.path?.split(/[\\/]/).at(-1) ?? "";
  return new PromptError({
    code: "include-cycle",
    problem: `These templates include each other in a circle: ${names.join(" -> ")}.`,
    fix: "Remove one of the includes.",
    origin: originOfName(repeatedFile, stack[repeat - 1]),
  });
}
