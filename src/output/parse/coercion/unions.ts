// Chooses the member of a union that a value belongs to, after it was coerced to each of them.
import { childPath, isSameJson } from "../../../core/json.js";
import { memoizeByIdentity } from "../../../core/memo.js";
import {
  FITS_SEVERAL_TYPES,
  MIXES_UNION_MEMBERS,
  missingTag,
  unlessGiven,
  wrongType,
} from "../../instructions/value-issues.js";
import {
  alternatives,
  type DereferencedShape,
  dereference,
  findFieldName,
  isContainer,
  type Shape,
} from "../../shape/shape.js";
import { isRawObject, type Raw, type RawObject, rawMembers, toPlainJson } from "../raw.js";
import { knownKeyCount } from "../recognize.js";
import { coerceScalar } from "./coerce-scalar.js";
import { mergeResults } from "./overlapping-members.js";
import { type CoercionResult, failedCoercion } from "./result.js";

/** The result of coercing a value to one member of a union. */
export interface MemberResult extends CoercionResult {
  readonly option: DereferencedShape;
}

interface Tag {
  readonly name: string;
  /** The choices of all the members together. */
  readonly choices: Shape;
}

/** The tags of a union: the fields that are a choice in every one of its objects. */
const tagsOf = memoizeByIdentity((union: Shape): Tag[] => {
  const objects = alternatives(union).filter((option) => option.kind === "object");
  const isChoice = (field: Shape | undefined): field is Shape =>
    field !== undefined && alternatives(field).every(({ kind }) => kind === "enum");
  const [first] = objects;
  if (!first || objects.length < 2) return [];
  return [...first.fields.keys()].flatMap((name) => {
    const options = objects.map(({ fields }) => fields.get(name));
    return options.every(isChoice) ? [{ name, choices: { kind: "union", options } }] : [];
  });
});

/** Whether a member takes this value for the key, as far as its choices go. */
export function allowsChoice(option: DereferencedShape, key: string, raw: Raw): boolean {
  const declared =
    option.kind === "object" ? option.fields.get(findFieldName(option, key) ?? key) : undefined;
  const field = declared && dereference(declared);
  return field?.kind !== "enum" || coerceScalar(field, raw) !== undefined;
}

const isRuledOut = (union: Shape, { option }: MemberResult, raw: RawObject): boolean =>
  tagsOf(union).some(
    ({ name }) => Object.hasOwn(raw, name) && !allowsChoice(option, name, raw[name] as Raw),
  );

/** The first of several results if they all have the same value, or else `undefined`. */
export function commonResult(results: readonly CoercionResult[]): CoercionResult | undefined {
  const [first] = results;
  const isSame = (other: CoercionResult): boolean =>
    other.issues.length === first?.issues.length && isSameJson(other.value, first.value);
  return results.every(isSame) ? first : undefined;
}

/** The result of the member that fits best, or the most helpful issue if none fits. */
export function chooseMember(
  union: Shape,
  raw: Raw,
  members: readonly MemberResult[],
  path: string,
): CoercionResult {
  const fitting = members.filter(({ issues }) => issues.length === 0);
  if (fitting.length === 0)
    return (
      /**
       * Refuses a missing or unknown tag. No member is then nearer than another, so the issue lists
       * the choices of them all.
       */
      refuseUnknownTag(union, raw, members, path) ??
      refuseAsNearestMember(union, raw, members, path)
    );
  const isScalar = rawMembers(raw).length === 0 && !isRawObject(raw) && !Array.isArray(raw);
  const asWritten = isScalar ? fitting.find(({ value }) => value === toPlainJson(raw)) : undefined;
  if (asWritten) return asWritten;
  const overlap = mergeOverlapping(union, raw, fitting);
  if (overlap) {
    const unfitting = members.filter(({ issues }) => issues.length > 0);
    return refuseLostField(union, raw, overlap, unfitting) ?? overlap;
  }
  // The member that drops the fewest keys wins, and then the one with the fewest repairs.
  const cost = ({ droppedKeys, repairs }: MemberResult): number =>
    droppedKeys.length * 2 ** 20 + repairs.length;
  const least = Math.min(...fitting.map(cost));
  const best = commonResult(fitting.filter((member) => cost(member) === least));
  if (!best) return failedCoercion({ path, message: FITS_SEVERAL_TYPES });
  return refuseLostField(union, raw, best, members) ?? best;
}

/**
 * The members' results merged, where the union allows that and no single member keeps every key.
 */
function mergeOverlapping(
  union: Shape,
  raw: Raw,
  fitting: readonly MemberResult[],
): CoercionResult | undefined {
  const mayOverlap = union.kind === "union" && union.mayOverlap;
  const isNeeded =
    fitting.length > 1 &&
    fitting.every(({ droppedKeys }) => droppedKeys.some((drop) => toPlainJson(drop.raw) !== null));
  return mayOverlap && isNeeded ? mergeResults(fitting, raw) : undefined;
}

/**
 * Refuses a result that drops a key which another member has. `{"name": "Ann", "age": "old"}` is
 * not read as `{name}` where the union also has `{name, age}`.
 */
function refuseLostField(
  union: Shape,
  raw: Raw,
  best: CoercionResult,
  members: readonly MemberResult[],
): CoercionResult | undefined {
  const lost = best.droppedKeys.filter((drop) => toPlainJson(drop.raw) !== null);
  if (lost.length === 0 || !isRawObject(raw)) return undefined;
  for (const member of members) {
    if (knownKeyCount(member.option, raw) === 0 || isRuledOut(union, member, raw)) continue;
    const dropped = new Set(member.droppedKeys.map(({ path }) => path));
    const kept = lost.find(({ path }) => !dropped.has(path));
    if (!kept) continue;

    return member.issues.length > 0
      ? member
      : failedCoercion({ path: kept.path, message: MIXES_UNION_MEMBERS });
  }
  return undefined;
}

/** Without a known tag no member is nearer than another, so the model is told of them all. */
function refuseUnknownTag(
  union: Shape,
  raw: Raw,
  members: readonly MemberResult[],
  parent: string,
): CoercionResult | undefined {
  if (!isRawObject(raw)) return undefined;
  const objects = members.filter(({ option }) => option.kind === "object");
  for (const { name, choices } of tagsOf(union)) {
    const path = childPath(parent, name);
    if (!objects.every(({ issues }) => issues.some((issue) => issue.path === path))) continue;
    const key = Object.keys(raw).find((written) => written.toLowerCase() === name.toLowerCase());
    return key === undefined
      ? failedCoercion({
          path,
          message: missingTag(choices),
          missing: true,
        })
      : failedCoercion({ path, message: wrongType(choices, raw[key] as Raw) });
  }
  return undefined;
}

/** The issues of the member that the value comes closest to. */
function refuseAsNearestMember(
  union: Shape,
  raw: Raw,
  members: readonly MemberResult[],
  path: string,
): CoercionResult {
  const near = members.filter(
    ({ option, issues }) => isContainer(option) && issues[0]?.path !== path,
  );
  const tagged = isRawObject(raw) ? near.filter((member) => !isRuledOut(union, member, raw)) : [];
  // A wrong value says more against a member than an absent one.
  const distance = ({ issues, droppedKeys }: MemberResult): number =>
    issues.reduce((sum, { missing }) => sum + (missing ? 1 : 100), droppedKeys.length);
  const [nearest, ...others] = (tagged.length > 0 ? tagged : near).sort(
    (a, b) => distance(a) - distance(b),
  );
  if (!nearest) return failedCoercion({ path, message: wrongType(union, raw) });
  const equals = others.filter((member) => distance(member) === distance(nearest));
  return withAlternativeFields(nearest, equals);
}

/** Where other members are missing equally few fields, the issue names their fields too. */
function withAlternativeFields(
  nearest: MemberResult,
  equals: readonly MemberResult[],
): CoercionResult {
  const missingPaths = ({ issues }: MemberResult): string =>
    issues.every(({ missing }) => missing) ? issues.map(({ path }) => path).join(" and ") : "";
  const [first, ...further] = nearest.issues;
  const missingHere = missingPaths(nearest);
  const fieldSets = [...new Set(equals.map(missingPaths))].filter(
    (fields) => fields !== "" && fields !== missingHere,
  );
  if (!first || missingHere === "" || fieldSets.length === 0) return nearest;
  const message = unlessGiven(first.message, fieldSets);
  return { ...nearest, issues: [{ ...first, message }, ...further] };
}
