// Infers the TypeScript type of the data from a shape. It mirrors `notation.ts` in types.
import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { Scalar } from "../../core/json.js";
import type { Marked, TemplateSource, When } from "../../value/markers.js";
import type { Ensure } from "./shape.js";

/** A shape in any notation: a type token, a description, a map, a list of one item, or a schema. */
export type ShapeInput = string | object;

/** What `field()` and `quote()` return: the same keys as in a prompt file. */
export interface Field<T, E extends Ensure> {
  readonly $type: T;
  readonly $desc?: string | Marked<string> | TemplateSource | When;
  readonly $ensure: E;
  readonly $quote?: boolean;
}

/** What `oneOf()` returns. */
export interface OneOf<V extends Scalar> {
  readonly $one_of: readonly V[];
}

declare const valueType: unique symbol;

/** What `jsonSchema()` returns. */
export interface JsonSchemaShape<T> {
  readonly $json_schema: object;
  readonly [valueType]?: T;
}

interface SimpleTokens {
  str: string;
  string: string;
  int: number;
  integer: number;
  float: number;
  number: number;
  bool: boolean;
  boolean: boolean;
  any: unknown;
  list: unknown[];
  dict: Record<string, unknown>;
  null: null;
  None: null;
}

type Trim<S extends string> = TrimEnd<TrimStart<S>>;
type TrimStart<S extends string> = S extends ` ${infer Rest}` ? TrimStart<Rest> : S;
type TrimEnd<S extends string> = S extends `${infer Rest} ` ? TrimEnd<Rest> : S;

type CountOccurrences<
  S extends string,
  C extends string,
  Seen extends 1[] = [],
> = S extends `${string}${C}${infer Rest}`
  ? CountOccurrences<Rest, C, [...Seen, 1]>
  : Seen["length"];

/** The members of `A | B`, split only outside brackets. */
type Members<S extends string, Head extends string = ""> = S extends `${infer Left}|${infer Right}`
  ? CountOccurrences<`${Head}${Left}`, "["> extends CountOccurrences<`${Head}${Left}`, "]">
    ? Trim<`${Head}${Left}`> | Members<Right>
    : Members<Right, `${Head}${Left}|`>
  : Trim<`${Head}${S}`>;

type LiteralValue<S extends string> = S extends `"${infer Text}"` | `'${infer Text}'`
  ? Text
  : S extends `${infer Value extends number | boolean}`
    ? number extends Value
      ? S
      : Value
    : S;

/** The values of `Literal[a, "b, c"]`, given the text between its brackets. */
type Literals<S extends string> =
  Trim<S> extends `"${infer Text}",${infer Rest}`
    ? Text | Literals<Rest>
    : Trim<S> extends `"${infer Text}"`
      ? Text
      : S extends `${infer First},${infer Rest}`
        ? LiteralValue<Trim<First>> | Literals<Rest>
        : LiteralValue<Trim<S>>;

type Member<S extends string> = S extends keyof SimpleTokens
  ? SimpleTokens[S]
  : S extends `list[${infer Item}]`
    ? Token<Item>[]
    : S extends `dict[${string},${infer Item}]`
      ? Record<string, Token<Item>>
      : S extends `Optional[${infer Item}]`
        ? Token<Item> | null
        : S extends `Literal[${infer Values}]`
          ? Literals<Values>
          : unknown;

/** The type of a token such as `list[int | None]`. Any other text is a description: `unknown`. */
type Token<S extends string> = Member<Members<S>>;

type TypeKey = "$type" | ".type";
type FieldNames<S> = Exclude<keyof S, `$${string}` | `.${string}` | symbol>;
type EnsureRule<S> = S[keyof S & ("$ensure" | ".ensure")];

/** Whether the key is required: by its own rule, or by one somewhere below it. */
type IsEnsured<S> = unknown extends S
  ? false
  : S extends string | StandardSchemaV1 | Marked | TemplateSource | When
    ? false
    : S extends readonly (infer Item)[]
      ? IsEnsured<Item>
      :
          | ([EnsureRule<S>] extends [never]
              ? false
              : [EnsureRule<S>] extends [true | "not_null"]
                ? true
                : false)
          | { [K in FieldNames<S> | (keyof S & TypeKey)]: IsEnsured<S[K]> }[
              | FieldNames<S>
              | (keyof S & TypeKey)];

type RequiredNames<S, All> = All extends true
  ? { [K in FieldNames<S>]: S[K] extends When ? never : K }[FieldNames<S>]
  : { [K in FieldNames<S>]: true extends IsEnsured<S[K]> ? K : never }[FieldNames<S>];

type Flatten<T> = { [K in keyof T]: T[K] } & {};

/** An object with its required and its optional fields. */
type Fields<S, All> = Flatten<
  { -readonly [K in keyof S as K extends RequiredNames<S, All> ? K : never]: Infer<S[K], All> } & {
    -readonly [K in keyof S as K extends Exclude<FieldNames<S>, RequiredNames<S, All>>
      ? K
      : never]?: Infer<S[K], All>;
  }
>;

/** The type of a map: a choice, a schema, a field with `$type`, or an object of fields. */
type FromMap<S, All> = S extends { readonly $one_of: readonly (infer V)[] }
  ? V
  : S extends JsonSchemaShape<infer T>
    ? T
    : [keyof S & TypeKey] extends [never]
      ? [FieldNames<S>] extends [never]
        ? [keyof S] extends [never]
          ? Record<string, unknown>
          : unknown
        : Fields<S, All>
      : Infer<S[keyof S & TypeKey], All>;

type ApplyNotNull<T, R> = [R] extends [never] ? T : [R] extends ["not_null"] ? Exclude<T, null> : T;

/** The type of the data that a shape gives. `All` is `ensureAllKeys`. */
export type Infer<S, All = false> = unknown extends S
  ? unknown
  : S extends StandardSchemaV1
    ? StandardSchemaV1.InferOutput<S>
    : S extends string
      ? Token<S>
      : S extends When<infer Then, infer Otherwise>
        ? Infer<NonNullable<Then | Otherwise>, All>
        : S extends Marked | TemplateSource
          ? unknown
          : S extends readonly (infer Item)[]
            ? ([Item] extends [never] ? unknown : Infer<Item, All>)[]
            : ApplyNotNull<
                FromMap<S, S extends { readonly $ensure_all_keys: true } ? true : All>,
                EnsureRule<S>
              >;
