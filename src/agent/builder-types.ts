// The types that a setter takes and returns. Agent and Execution each supply their own, so that
// their base class need not import them.

import type { Infer } from "../output/shape/infer.js";
import type { Conditionally, Marked, When } from "../value/markers.js";

/**
 * A function on types. `Next` fills in `data`, `args` and `missing`, and then reads `afterAlways`
 * or `afterSet`, which a subclass defines in terms of `this["data"]` and so on.
 */
export interface BuilderTypes {
  readonly data: unknown;
  readonly args: unknown;
  /** The names of the required arguments that have not been given yet, and `NeedsInput`. */
  readonly missing: unknown;
  /** The arguments that this call gives, which an agent then holds. */
  readonly given: unknown;
  /** The declared type of the input, or `unknown`. */
  readonly input: unknown;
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
export type Next<Self extends BuilderTypes, Options, T, Args, Missing, Given = unknown> = (Self & {
  readonly data: T;
  readonly args: Args;
  readonly missing: Missing;
  readonly given: Given;
})[Options extends Always ? "afterAlways" : "afterSet"];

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

/** Lets the compiler infer the values' own type, where no `Args` says what they must be. */
export type InferredArgs<Args, Values> = [keyof Args] extends [never] ? Values : unknown;

/** The arguments that an agent holds, once it has been given more. */
export type HeldAfter<Held, Given> = unknown extends Given ? Held : Omit<Held, keyof Given> & Given;

/** The arguments that setting the slot `Key` to `V` gives. */
export type ArgsInSlot<Key, V> = Key extends `args.${infer Name}`
  ? { readonly [_ in Name]: V }
  : [Key, V] extends ["args", object]
    ? V
    : unknown;

/** The names of the held arguments that have the type that `Args` asks for. */
type Fitting<Held, Args> = {
  [Name in keyof Args & keyof Held]-?: Held[Name] extends Args[Name] ? Name : never;
}[keyof Args & keyof Held];

/** The required arguments that an agent lacks, and any that it holds with a wrong type. */
export type NotHeld<Required, Held, Args> = Exclude<
  Required | (string extends keyof Held | keyof Args ? never : keyof Args & keyof Held),
  Fitting<Held, Args>
>;

/** Stands for the input among the names of what is missing. */
export type NeedsInput = "input()";

/** `NeedsInput`, unless the input may be left out. */
export type MissingInput<Input> = undefined extends Input ? never : NeedsInput;

/** What `input()` takes. */
export type InputOf<Input> = unknown extends Input
  ? Defined
  : Exclude<Input, undefined> | Marked<Exclude<Input, undefined>>;

/** What is still missing once the slot `Key` is set. */
export type MissingAfterSet<Missing, Key> = Key extends "input"
  ? Exclude<Missing, NeedsInput>
  : Missing;

/**
 * The `this` of `start()`, `run()` and `stream()`. While values are missing, no Execution has this
 * type, and the error of the compiler names them.
 */
export type Ready<Missing> = [Missing] extends [never]
  ? unknown
  : { readonly "needs a value for": Missing };
