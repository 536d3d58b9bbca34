// Chooses among the readings of one value as each member of a union.
import { childPath, sameJson } from "../../../core/json.js";
import { memoByIdentity } from "../../../core/memo.js";
import {
  alternatives,
  fieldFor,
  isContainer,
  type Resolved,
  resolved,
  type Shape,
} from "../../shape/shape.js";
import { isRawObject, type Raw, type RawObject, rawMembers, toPlainJson } from "../raw.js";
import { knownKeyCount } from "../recognize.js";
import { coerceScalar } from "./coerce-scalar.js";
import { describeType, wrongType } from "./expectation.js";
import { mergeResults } from "./overlapping-members.js";
import { type CoercionResult, failedCoercion } from "./result.js";

export interface MemberResult extends CoercionResult {
  readonly option: Resolved;
}

interface Tag {
  readonly name: string;
  /** The choices of all the members together. */
  readonly choices: Shape;
}

/** The field in which every object of a union has choices of its own. */
const tagsOf = memoByIdentity((union: Shape): Tag[] => {
  const objects = alternatives(union).filter((option) => option.kind === "object");
  const isChoice = (field: Shape | undefined): field is Shape =>
    field !== undefined && alternatives(field).every(({ kind }) => kind === "enum");
  return [...(objects.length > 1 ? (objects[0]?.fields.keys() ?? []) : [])].flatMap((name) => {
    const options = objects.map(({ fields }) => fields.get(name));
    return options.every(isChoice) ? [{ name, choices: { kind: "union", options } }] : [];
  });
});

/** Whether a member takes this value for the key, as far as its choices go. */
export function allowsChoice(option: Resolved, key: string, raw: Raw): boolean {
  const declared =
    option.kind === "object" ? option.fields.get(fieldFor(option, key) ?? key) : undefined;
  const field = declared && resolved(declared);
  return field?.kind !== "enum" || coerceScalar(field, raw) !== undefined;
}

const isRuledOut = (union: Shape, { option }: MemberResult, raw: RawObject): boolean =>
  tagsOf(union).some(
    ({ name }) => Object.hasOwn(raw, name) && !allowsChoice(option, name, raw[name] as Raw),
  );

/** The one reading of several, if they are all the same. */
export function commonResult(readings: readonly CoercionResult[]): CoercionResult | undefined {
  const [first] = readings;
  const isSame = (other: CoercionResult): boolean =>
    other.findings.length === first?.findings.length && sameJson(other.value, first.value);
  return readings.every(isSame) ? first : undefined;
}

export function chooseMember(
  union: Shape,
  raw: Raw,
  trials: readonly MemberResult[],
  path: string,
): CoercionResult {
  const fitting = trials.filter(({ findings }) => findings.length === 0);
  if (fitting.length === 0)
    return (
      refuseUnknownTag(union, raw, trials, path) ?? refuseAsNearestMember(union, raw, trials, path)
    );
  const isScalar = rawMembers(raw).length === 0 && !isRawObject(raw) && !Array.isArray(raw);
  const asWritten = isScalar ? fitting.find(({ value }) => value === toPlainJson(raw)) : undefined;
  if (asWritten) return asWritten;
  const overlap = mergeOverlapping(union, raw, fitting);
  if (overlap) {
    const unfitting = trials.filter(({ findings }) => findings.length > 0);
    return refuseLostField(union, raw, overlap, unfitting) ?? overlap;
  }
  const cost = ({ droppedKeys: drops, repairs }: MemberResult): number =>
    drops.length * 2 ** 20 + repairs.length;
  const least = Math.min(...fitting.map(cost));
  const best = commonResult(fitting.filter((trial) => cost(trial) === least));
  if (!best) return failedCoercion({ path, message: "fits more than one of its types" });
  return refuseLostField(union, raw, best, trials) ?? best;
}

/** The members' readings as one, where the union allows that and no single member keeps every key. */
function mergeOverlapping(
  union: Shape,
  raw: Raw,
  fitting: readonly MemberResult[],
): CoercionResult | undefined {
  const mayOverlap = union.kind === "union" && union.mayOverlap;
  const isNeeded =
    fitting.length > 1 &&
    fitting.every(({ droppedKeys: drops }) => drops.some((drop) => toPlainJson(drop.raw) !== null));
  return mayOverlap && isNeeded ? mergeResults(fitting, raw) : undefined;
}

/** `{"name": "Ann", "age": "old"}` is no `{name}`, where the union also has `{name, age}`. */
function refuseLostField(
  union: Shape,
  raw: Raw,
  best: CoercionResult,
  trials: readonly MemberResult[],
): CoercionResult | undefined {
  const lost = best.droppedKeys.filter((drop) => toPlainJson(drop.raw) !== null);
  if (lost.length === 0 || !isRawObject(raw)) return undefined;
  for (const trial of trials) {
    if (knownKeyCount(trial.option, raw) === 0 || isRuledOut(union, trial, raw)) continue;
    const dropped = new Set(trial.droppedKeys.map(({ path }) => path));
    const kept = lost.find(({ path }) => !dropped.has(path));
    if (!kept) continue;
    const message =
      "belongs to another form than the fields beside it; give the fields of one form";
    return trial.findings.length > 0 ? trial : failedCoercion({ path: kept.path, message });
  }
  return undefined;
}

/** Without a known tag no member is nearer than another, so the model is told of them all. */
function refuseUnknownTag(
  union: Shape,
  raw: Raw,
  trials: readonly MemberResult[],
  parent: string,
): CoercionResult | undefined {
  if (!isRawObject(raw)) return undefined;
  const objects = trials.filter(({ option }) => option.kind === "object");
  for (const { name, choices } of tagsOf(union)) {
    const path = childPath(parent, name);
    if (!objects.every(({ findings }) => findings.some((finding) => finding.path === path)))
      continue;
    const key = Object.keys(raw).find((written) => written.toLowerCase() === name.toLowerCase());
    return key === undefined
      ? failedCoercion({
          path,
          message: `is missing, and must be ${describeType(choices)}`,
          missing: true,
        })
      : failedCoercion({ path, message: wrongType(choices, raw[key] as Raw) });
  }
  return undefined;
}

function refuseAsNearestMember(
  union: Shape,
  raw: Raw,
  trials: readonly MemberResult[],
  path: string,
): CoercionResult {
  const near = trials.filter(
    ({ option, findings }) => isContainer(option) && findings[0]?.path !== path,
  );
  const tagged = isRawObject(raw) ? near.filter((trial) => !isRuledOut(union, trial, raw)) : [];
  // A wrong value says more against a member than an absent one.
  const distance = ({ findings, droppedKeys: drops }: MemberResult): number =>
    findings.reduce((sum, { missing }) => sum + (missing ? 1 : 100), drops.length);
  const [nearest, ...others] = (tagged.length > 0 ? tagged : near).sort(
    (a, b) => distance(a) - distance(b),
  );
  if (!nearest) return failedCoercion({ path, message: wrongType(union, raw) });
  const equals = others.filter((trial) => distance(trial) === distance(nearest));
  return withAlternativeFields(nearest, equals);
}

/** Where other members lack as little, the model is told of their fields too. */
function withAlternativeFields(
  nearest: MemberResult,
  equals: readonly MemberResult[],
): CoercionResult {
  const lackedBy = ({ findings }: MemberResult): string =>
    findings.every(({ missing }) => missing) ? findings.map(({ path }) => path).join(" and ") : "";
  const [first, ...further] = nearest.findings;
  const lacked = lackedBy(nearest);
  const ways = [...new Set(equals.map(lackedBy))].filter((way) => way !== "" && way !== lacked);
  if (!first || lacked === "" || ways.length === 0) return nearest;
  const message = `${first.message}, unless ${ways.join(" or ")} is given instead`;
  return { ...nearest, findings: [{ ...first, message }, ...further] };
}
