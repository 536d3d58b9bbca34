// What a model is told of a JSON reply. Measure a change of words with `npm run bench:model`.

import type { Line } from "../../value/lines.js";
import {
  alternatives,
  choicesIn,
  nodesOf,
  type ObjectShape,
  resolved,
  type Shape,
} from "../shape/shape.js";
import { Form } from "./form.js";
import { joinRemarks, shapeOutline, toJsonLiteral } from "./outline.js";

const IN_THIS_FORM = { text: "Reply with JSON only, in this form:" };

export function describeJson(shape: Shape): Line[] {
  const form = new Form(shape, "//");
  return [
    ...(asScalar(shape, form) ?? asOneField(shape, form) ?? asForm(shape, form)),
    ...form.definitions(),
  ];
}

/**
 * Shown choices after the input, a small model takes the first one whatever the input says.
 * So the form of a classification stands before the input, and only this after it.
 */
export function remindOfJson(shape: Shape): Line[] | undefined {
  const root = resolved(shape);
  if (root.kind !== "object" || !isClassification(root, shape)) return undefined;
  const keys = [...root.fields.keys()].map(toJsonLiteral);
  const last = keys.pop();
  const named = keys.length === 0 ? `key is ${last}` : `keys are ${keys.join(", ")} and ${last}`;
  return [{ text: `Reply with a JSON object whose only ${named}.`, origin: shape.origin }];
}

/** A flat object of known keys, one of which is a choice. */
function isClassification({ fields, rest }: ObjectShape, whole: Shape): boolean {
  const isFlat = [...fields.values()].every(
    (field) => shapeOutline(whole).inline(field) !== undefined,
  );
  return !rest && isFlat && [...fields.values()].some(isChoice);
}

function isChoice(field: Shape): boolean {
  return choicesIn(alternatives(field)).length > 1;
}

/** A placeholder that stands alone is echoed, so one value is asked for in a sentence. */
function asScalar(shape: Shape, form: Form): Line[] | undefined {
  const words = form.words(shape, "sentence");
  if (words === undefined) return undefined;
  const told = joinRemarks([words, shapeOutline(shape).remarks(shape)]);
  return [{ text: `Reply with the value only, as JSON: ${told}`, origin: shape.origin }];
}

/** Shown one field on a line of its own, small models go on to invent more. */
function asOneField(shape: Shape, form: Form): Line[] | undefined {
  const root = resolved(shape);
  const [only, second] = root.kind === "object" && !root.rest ? root.fields : [];
  const words = only && !second ? form.words(only[1], "sentence") : undefined;
  if (!only || words === undefined) return undefined;
  const [name, field] = only;
  const told = joinRemarks([words, shapeOutline(shape).remarks(field, !field.ensure)]);
  const meaning = { text: `- ${toJsonLiteral(name)}: ${told}`, origin: field.origin };
  const blank = [IN_THIS_FORM, { text: `{${toJsonLiteral(name)}: ...}`, origin: field.origin }];
  // Choices are kept better where they stand last, next to the input.
  return [
    ...(isChoice(field) ? [...blank, meaning] : [meaning, ...blank]),
    ...aboutTheWhole(shape),
  ];
}

function asForm(shape: Shape, form: Form): Line[] {
  return [IN_THIS_FORM, ...form.spread(shape), ...aboutTheWhole(shape), ...aboutLists(shape)];
}

function aboutTheWhole(shape: Shape): Line[] {
  const remarks = shapeOutline(shape).remarks(shape);
  if (remarks === "") return [];
  const text = remarks.startsWith("each: ")
    ? remarks.replace("each", "Each item")
    : `About the whole reply: ${remarks}`;
  return [{ text, origin: shape.origin }];
}

/** The form shows one item, and without this small models often stop there. */
function aboutLists(shape: Shape): Line[] {
  const listsObjects = (node: Shape): boolean =>
    node.kind === "list" &&
    !node.prefix &&
    alternatives(node.item).some(({ kind }) => kind === "object");
  return [...nodesOf(shape)].some(listsObjects)
    ? [{ text: "A list can have several items. Give all of them." }]
    : [];
}
