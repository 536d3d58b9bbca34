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

/** The results of macros and of `super()`. They are a template's own text, with its values already marked. */
class OwnText extends nunjucks.runtime.SafeString {}

/** Nunjucks would find these on any object. */
const isInherited = (name: unknown): name is string =>
  typeof name === "string" && name in Object.prototype;

/** Makes printing or looping over an undefined variable an error that names it, and prints maps and lists as JSON. */
export function strictRuntime(given: Runtime, host: RuntimeHooks): Runtime {
  const { variable, expressionAt, refuse, refuseLoop, marksData } = host;
  const original = given.original ?? given;
  /** The last name that had no value, since the last output. */
  let missing: string | undefined;
  let path = "";
  const noted = (value: unknown): unknown => {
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
      return noted(
        isInherited(name)
          ? (frame.lookup(name) ?? variable(name))
          : original.contextOrFrameLookup(context, frame, name),
      );
    },
    memberLookup(holder, name) {
      path = holder === undefined ? `${path}.${String(name)}` : String(name);
      return noted(
        isInherited(name) && isRecord(holder)
          ? getOwn(holder, name)
          : original.memberLookup(holder, name),
      );
    },
    ensureDefined(value, line, column) {
      const name = missing;
      missing = undefined;
      // Arithmetic and joining turn undefined into NaN or a word before it gets here.
      const isDisguised =
        name !== undefined &&
        (Number.isNaN(value) ||
          (typeof value === "string" &&
            value.includes("undefined") &&
            joins(expressionAt(line, column), name)));
      if (value === undefined || value === null || isDisguised) {
        refuse(
          `The template prints ${name === undefined ? "a value" : `"${name}"`}, which is ${value === null ? "null" : "undefined"}.`,
          line,
          column,
        );
      }
      return typeof value === "object" && !(value instanceof original.SafeString)
        ? JSON.stringify(value)
        : value;
    },
  };
}

const joins = (expression: string, name: string): boolean =>
  /[~+]/.test(expression) && expression.includes(name);
