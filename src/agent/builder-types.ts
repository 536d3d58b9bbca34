// The types that a builder call returns. Agent and Execution fill them in, so that their base need not import them.
import type { Infer } from "../output/shape/infer.js";

/** A function of types: given the first three members, the last two are the types of the next builder. */
export interface BuilderTypes {
  readonly data: unknown;
  readonly args: unknown;
  /** The required arguments that are still to be given. */
  readonly missing: unknown;
  /** After a call with `{ always: true }`. */
  readonly lasting: unknown;
  readonly once: unknown;
}

/** An agent's setter returns the agent with `{ always: true }`; every other call returns an Execution. */
export type Next<Self extends BuilderTypes, Options, T, Args, Missing> = Options extends {
  readonly always: true;
}
  ? (Self & { readonly data: T; readonly args: Args; readonly missing: Missing })["lasting"]
  : (Self & { readonly data: T; readonly args: Args; readonly missing: Missing })["once"];

/** The result's type for a shape. */
export type Result<S, Options> = S extends null
  ? string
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

/** What `start()`, `run()` and `stream()` must be called on. The compiler's error then names what is missing. */
export type Ready<Missing> = [Missing] extends [never]
  ? unknown
  : { readonly "needs args() for": Missing };
