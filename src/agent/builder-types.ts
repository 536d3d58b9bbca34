// The types that a setter takes and returns. Agent and Execution each supply their own, so that
// their base class need not import them.
import type { Infer } from "../output/shape/infer.js";
import type { Conditionally, When } from "../value/markers.js";

/**
 * A function on types. `Next` fills in `data`, `args` and `missing`, and then reads `afterAlways`
 * or `afterSet`, which a subclass defines in terms of `this["data"]` and so on.
 */
export interface BuilderTypes {
  readonly data: unknown;
  readonly args: unknown;
  /** The names of the required arguments that have not been given yet. */
  readonly missing: unknown;
  /** What a setter returns with `{ always: true }`. */
  readonly afterAlways: unknown;
  /** What a setter returns otherwise. */
  readonly afterSet: unknown;
  /** A further type that options with `always: true` must have. `unknown` allows them. */
  readonly alwaysRequires: unknown;
}

export type OneOrMany<T> = Conditionally<T> | readonly Conditionally<T>[] | null;

interface Always {
  readonly always: true;
}

/** A setter's options. On an Execution, `{ always: true }` does not compile. */
export type OptionsFor<Self extends BuilderTypes, Options> = Options &
  (Options extends Always ? Self["alwaysRequires"] : unknown);

/** What a setter returns: the agent after `{ always: true }`, and otherwise an Execution. */
export type Next<Self extends BuilderTypes, Options, T, Args, Missing> = Options extends Always
  ? (Self & { readonly data: T; readonly args: Args; readonly missing: Missing })["afterAlways"]
  : (Self & { readonly data: T; readonly args: Args; readonly missing: Missing })["afterSet"];

/** The result's type for a shape. */
export type Result<S, Options> = S extends null
  ? string
  : S extends When<infer Then, infer Otherwise>
    ?
        | Result<Exclude<Then | Otherwise, undefined>, Options>
        | (undefined extends Then | Otherwise ? string : never)
    : Infer<S, Options extends { readonly ensureAllKeys: true } ? true : false>;

/** The result's type once the slot `Key` is set to `V`. */
export type ResultAfterSet<T, Key, V> = Key extends "output"
  ? Result<V, object>
  : Key extends `output.${string}`
    ? unknown
    : T;

/** Any value but `undefined`, which would leave a placeholder unfilled. */
type Defined = string | number | boolean | object | null;

/** Values for some arguments, from which the compiler infers `Given`, their names. */
export type ArgsInput<Args, Missing, Given extends PropertyKey> = [Missing] extends [never]
  ? Args
  : Args & { readonly [Name in Given]?: unknown } & { readonly [Name in Given & Missing]: Defined };

/**
 * The `this` of `start()`, `run()` and `stream()`. While arguments are missing, no Execution has
 * this type, and the error of the compiler names them.
 */
export type Ready<Missing> = [Missing] extends [never]
  ? unknown
  : { readonly "needs args() for": Missing };
