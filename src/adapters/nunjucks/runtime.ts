// Replaces parts of Nunjucks' runtime, so that an undefined variable is an error that names it.
import nunjucks from "nunjucks";
import { getOwn, isRecord } from "../../core/json.js";
import { markAsData } from "./data-marks.js";

/** The functions that a compiled template calls, as far as they are replaced here. */
export interface Runtime {
  contextOrFrameLookup(
    context: unknown,
    frame: { lookup(name: string): unknown },
    name: string,
  ): unknown;
  memberLookup(holder: unknown, name: unknown): unknown;
  ensureDefined(value: unknown, line: number, column: number): unknown;
  suppressValue(value: unknown, autoescape: boolean): unknown;
  fromIterator(items: unknown): unknown;
  markSafe(value: unknown): unknown;
  readonly SafeString: new (text: string) => object;
  readonly original?: Runtime;
}

interface RuntimeHooks {
  variable(name: string): unknown;
  expressionAt(line: number, column: number): string;
  refuse(problem: string, line: number, column: number): never;
  refuseLoop(name: string | undefined): never;
  /** Whether this render marks each value that it prints. */
  marksData(): boolean;
}

/** The result of a macro or of `super()`: the template's own text, whose values are already marked. */
class OwnText extends nunjucks.runtime.SafeString {}

/** Nunjucks would find these on any object. */
const isInherited = (name: unknown): name is string =>
  typeof name === "string" && name in Object.prototype;

/** A runtime that refuses to print or loop over `undefined`, and prints maps and lists as JSON. */
export function strictRuntime(given: Runtime, hooks: RuntimeHooks): Runtime {
  const { variable, expressionAt, refuse, refuseLoop, marksData } = hooks;
  const original = given.original ?? given;
  /** The last name that had no value, since the last output. */
  let missing: string | undefined;
  let path = "";
  const trackMissing = (value: unknown): unknown => {
    if (value === undefined || value === null) missing = path;
    return value;
  };
  return {
    ...original,
    original,
    SafeString: OwnText,
    markSafe: (value) =>
      typeof value === "string" ? new OwnText(value) : original.markSafe(value),
    suppressValue(value, autoescape) {
      const printed = original.suppressValue(value, autoescape);
      return marksData() && !(value instanceof OwnText) ? markAsData(String(printed)) : printed;
    },
    fromIterator: (items) =>
      items === undefined ? refuseLoop(missing) : original.fromIterator(items),
    contextOrFrameLookup(context, frame, name) {
      path = name;
      return trackMissing(
        isInherited(name)
          ? (frame.lookup(name) ?? variable(name))
          : original.contextOrFrameLookup(context, frame, name),
      );
    },
    memberLookup(holder, name) {
      path = holder === undefined ? `${path}.${String(name)}` : String(name);
      return trackMissing(
        isInherited(name) && isRecord(holder)
          ? getOwn(holder, name)
          : original.memberLookup(holder, name),
      );
    },
    ensureDefined(value, line, column) {
      const name = missing;
      missing = undefined;
      if (
        value === undefined ||
        value === null ||
        hidesUndefined(value, name, () => expressionAt(line, column))
      ) {
        const subject = name === undefined ? "a value" : `"${name}"`;
        const state = value === null ? "null" : "undefined";
        refuse(`The template prints ${subject}, which is ${state}.`, line, column);
      }
      return typeof value === "object" && !(value instanceof original.SafeString)
        ? JSON.stringify(value)
        : value;
    },
  };
}

/** `{{ missing + 1 }}` gives NaN, and `{{ "a" ~ missing }}` gives "aundefined". */
function hidesUndefined(
  value: unknown,
  missing: string | undefined,
  source: () => string,
): boolean {
  if (missing === undefined) return false;
  if (Number.isNaN(value)) return true;
  if (typeof value !== "string" || !value.includes("undefined")) return false;
  const expression = source();
  return /[~+]/.test(expression) && expression.includes(missing);
}
