// Tracks one open list or object of a stream, and the shape of the value that comes next in it.
import { childPath, type Json, type JsonObject, setOwn } from "../../../core/json.js";
import { memoizeByIdentity } from "../../../core/memo.js";
import {
  alternatives,
  type DereferencedShape,
  findFieldName,
  type ObjectShape,
  type Shape,
} from "../../shape/shape.js";
import { allowsChoice } from "../coercion/unions.js";
import { memberShape } from "../member-shape.js";
import type { Raw } from "../raw.js";

const SIMPLE_KINDS = ["string", "integer", "number", "boolean"];

/** The members of a shape that a list, or else an object, could be. */
export function containersOf(shape: Shape, isList: boolean): readonly DereferencedShape[] {
  if (shape.kind === (isList ? "list" : "object")) return [shape as DereferencedShape];
  return alternatives(shape).filter(
    ({ kind }) =>
      kind === "any" || (isList ? kind === "list" : kind === "object" || kind === "map"),
  );
}

/**
 * One shape for a member of several variants, if it is read alike whichever they turn out to be.
 */
function commonShape(members: readonly Shape[]): Shape | undefined {
  const [first] = members;
  const isAlike = (other: Shape): boolean =>
    other === first || (other.kind === first?.kind && SIMPLE_KINDS.includes(other.kind));
  if (members.every(isAlike)) return first;
  return members.every(({ kind }) => kind === "enum")
    ? { kind: "union", options: members }
    : undefined;
}

interface Field {
  readonly shape: Shape;
  readonly step: string;
}

const fieldsOf = memoizeByIdentity(({ fields }: ObjectShape) => {
  const field = (name: string, shape: Shape): Field => ({
    shape,
    step: childPath("_", name).slice(1),
  });
  return new Map([...fields].map(([name, shape]) => [name, field(name, shape)]));
});

export class LiveFrame {
  key: string | number = 0;
  /** The shape of the value that comes next, if it is to be shown. */
  next: Shape | undefined;
  /**
   * Whether a member waits for the end, because its type depends on a variant that was not known.
   */
  isHolding = false;
  /** The members of the shape that the container may still be. */
  #variants: readonly DereferencedShape[];
  readonly #fields: ReadonlyMap<string, Field> | undefined;
  /** What the current key adds to the path, where that is known beforehand. */
  #step: string | undefined;

  /**
   * There is no container for what is not shown, such as a wrapper or the value of an unknown key.
   */
  constructor(
    readonly container: Json[] | JsonObject | undefined,
    readonly shape: Shape,
    readonly path: string,
    variants: readonly DereferencedShape[],
  ) {
    this.#variants = variants;
    const first = variants[0];
    this.#fields = first?.kind === "object" && variants.length === 1 ? fieldsOf(first) : undefined;
    this.advance();
  }

  get nextPath(): string {
    return this.#step === undefined ? childPath(this.path, this.key) : this.path + this.#step;
  }

  enterKey(name: string): void {
    if (!this.container) return;
    const own = this.#fields?.get(name);
    this.key = own ? name : this.#fieldName(name);
    this.#step = this.path === "" ? undefined : own?.step;
    this.next = Object.hasOwn(this.container, this.key)
      ? undefined
      : (own?.shape ?? this.#memberShape(name));
  }

  /** A choice, such as a union's tag, rules out the variants that do not have it. */
  narrow(raw: Raw): void {
    if (this.#variants.length < 2) return;
    const left = this.#variants.filter((variant) => allowsChoice(variant, String(this.key), raw));
    if (left.length > 0) this.#variants = left;
  }

  put(value: Json): void {
    if (Array.isArray(this.container)) this.container[this.key as number] = value;
    else if (this.container) setOwn(this.container, this.key as string, value);
  }

  /** Moves on to the next member, after a value is finished. */
  advance(): void {
    if (!Array.isArray(this.container)) this.next = undefined;
    else if (!this.isHolding) {
      this.key = this.container.length;
      this.next = this.#memberShape(this.key);
    }
  }

  #fieldName(name: string): string {
    const names = this.#variants.map((one) =>
      one.kind === "object" && !one.rest ? findFieldName(one, name) : undefined,
    );
    return names.find((found) => found !== undefined) ?? name;
  }

  #memberShape(key: string | number): Shape | undefined {
    const first = this.#variants[0];
    if (first?.kind === "list" && this.#variants.length === 1)
      return first.prefix?.[key as number] ?? first.item;
    if (first && this.#variants.length === 1) return memberShape(first, key);
    const members = this.#variants.flatMap((variant) => memberShape(variant, key) ?? []);
    const common = commonShape(members);
    this.isHolding ||= members.length > 0 && !common;
    return common;
  }
}
