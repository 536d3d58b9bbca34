// Looks up a path such as `customer.plan` in the arguments that `.types` declares, to tell whether
// it is optional, and whether a condition on it can ever be true.
import { fail } from "../core/errors.js";
import { excerpt, pathSteps, type Scalar } from "../core/json.js";
import { suggestName } from "../core/suggest.js";
import {
  ANY,
  allowsNull,
  alternatives,
  choicesIn,
  type DereferencedShape,
  type Shape,
} from "../output/shape/shape.js";
import type { ArgumentTest } from "../value/value.js";
import type { DeclaredTypes } from "./declared-types.js";

export type Declarations = NonNullable<DeclaredTypes["args"]>;

/** What the declarations say of one path. */
interface DeclaredPath {
  /** The types that its value may have. There are none if the path is not declared. */
  readonly types: readonly DereferencedShape[];
  /** The steps up to its last optional one: `customer` for an optional customer's `name`. */
  readonly optionalSteps?: readonly string[];
  /** The first step that is not declared, and the names that are declared in its place. */
  readonly unknown?: { readonly step: string; readonly names: readonly string[] };
}

function memberShape(holder: DereferencedShape, step: string): Shape | undefined {
  switch (holder.kind) {
    case "object":
      return holder.fields.get(step) ?? holder.rest;
    case "map":
      return holder.value;
    case "list":
      return /^\d+$/.test(step) ? (holder.prefix?.[Number(step)] ?? holder.item) : undefined;
    case "any":
      return ANY;
    default:
      return undefined;
  }
}

/** A field that may be left out, or any member that is declared as `Optional`. */
function isOptionalMember(holder: DereferencedShape, step: string): boolean {
  const field = holder.kind === "object" ? holder.fields.get(step) : undefined;
  if (field && !field.ensure) return true;
  const member = memberShape(holder, step);
  return member !== undefined && member.kind !== "any" && allowsNull(member);
}

const fieldNames = (holder: DereferencedShape): string[] =>
  holder.kind === "object" ? [...holder.fields.keys()] : [];

export function declaredPath(path: string, declarations: Declarations): DeclaredPath {
  const steps = declarations.has(path) ? [path] : pathSteps(path);
  const [root = "", ...members] = steps;
  const argument = declarations.get(root);
  if (!argument) return { types: [], unknown: { step: root, names: [...declarations.keys()] } };
  let types = alternatives(argument.shape);
  let optionalSteps = argument.isOptional ? [root] : undefined;
  for (const [index, step] of members.entries()) {
    const shapes = types.flatMap((holder) => memberShape(holder, step) ?? []);
    if (shapes.length === 0)
      return { types: [], unknown: { step, names: types.flatMap(fieldNames) } };
    if (types.some((holder) => isOptionalMember(holder, step)))
      optionalSteps = steps.slice(0, index + 2);
    types = shapes.flatMap(alternatives);
  }
  return { types, optionalSteps };
}

/** The steps to the last optional part of a path, or `undefined` if it always has a value. */
export function optionalPartOf(
  path: string,
  declarations: Declarations,
): readonly string[] | undefined {
  return declaredPath(path, declarations).optionalSteps;
}

function allowsChoice(type: DereferencedShape, choice: Scalar): boolean {
  switch (type.kind) {
    case "any":
      return true;
    case "enum":
      return type.values.includes(choice);
    case "integer":
      return Number.isInteger(choice);
    case "null":
      return choice === null;
    default:
      return type.kind === typeof choice && choice !== null;
  }
}

function fixForChoice(name: string, choice: Scalar, types: readonly Shape[]): string {
  const choices = choicesIn(types);
  const sameText = choices.find((other) => String(other) === String(choice));
  if (sameText !== undefined) return `Write ${JSON.stringify(sameText)}.`;
  if (choices.length > 0) return suggestName(String(choice), choices.map(String));
  return `Compare it with a value of its type, or test for any value with the name ${name} alone.`;
}

/**
 * Refuses a test of a name that is not declared, or of a value that its type does not have.
 * `hasValue` allows an argument that is not declared.
 */
export function checkTest(
  { name, choices = [], origin }: ArgumentTest,
  declarations: Declarations,
  hasValue: boolean,
): void {
  const { types, optionalSteps, unknown } = declaredPath(name, declarations);
  if (unknown) {
    if (hasValue && !declarations.has(pathSteps(name)[0] ?? "")) return;
    const problem = `The condition names ${name}, which is not a declared argument.`;
    fail("unknown-key", problem, suggestName(unknown.step, unknown.names), origin);
  }
  for (const choice of choices) {
    if (choice === null && optionalSteps) continue;
    if (types.some((type) => allowsChoice(type, choice))) continue;
    const problem = `The condition compares ${name} with ${excerpt(choice)}, which its type does not allow.`;
    fail("invalid-value", problem, fixForChoice(name, choice, types), origin);
  }
}
