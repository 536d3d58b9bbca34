// What a model is told of a JSON reply. Measure a change of words with `npm run bench:model`.
import { Form } from "../../shape/form.js";
import { joinRemarks, outlineOf, quoted } from "../../shape/outline.js";
import { alternatives, nodesOf, resolved, type Shape } from "../../shape/shape.js";
import type { Line } from "../../value/lines.js";

const IN_THIS_FORM = { text: "Reply with JSON only, in this form:" };

export function describeJson(shape: Shape): Line[] {
  const form = new Form(shape, "//");
  return [...(asScalar(shape, form) ?? asOneField(shape, form) ?? asForm(shape, form)), ...form.definitions()];
}

/** A placeholder that stands alone is echoed, so one value is asked for in a sentence. */
function asScalar(shape: Shape, form: Form): Line[] | undefined {
  const words = form.words(shape, "sentence");
  if (words === undefined) return undefined;
  const told = joinRemarks([words, outlineOf(shape).remarks(shape)]);
  return [{ text: `Reply with the value only, as JSON: ${told}`, origin: shape.origin }];
}

/** Shown one field on a line of its own, small models go on to invent more. */
function asOneField(shape: Shape, form: Form): Line[] | undefined {
  const root = resolved(shape);
  const [only, second] = root.kind === "object" && !root.rest ? root.fields : [];
  const words = only && !second ? form.words(only[1], "sentence") : undefined;
  if (!only || words === undefined) return undefined;
  const [name, field] = only;
  const told = joinRemarks([words, outlineOf(shape).remarks(field, !field.ensure)]);
  return [
    { text: `- ${quoted(name)}: ${told}`, origin: field.origin },
    IN_THIS_FORM,
    { text: `{${quoted(name)}: ...}`, origin: field.origin },
    ...aboutTheWhole(shape),
  ];
}

function asForm(shape: Shape, form: Form): Line[] {
  return [IN_THIS_FORM, ...form.spread(shape), ...aboutTheWhole(shape), ...aboutLists(shape)];
}

function aboutTheWhole(shape: Shape): Line[] {
  const remarks = outlineOf(shape).remarks(shape);
  if (remarks === "") return [];
  const text = remarks.startsWith("each: ")
    ? remarks.replace("each", "Each item")
    : `About the whole reply: ${remarks}`;
  return [{ text, origin: shape.origin }];
}

/** The form shows one item, and without this small models often stop there. */
function aboutLists(shape: Shape): Line[] {
  const listsObjects = (node: Shape): boolean =>
    node.kind === "list" && !node.prefix && alternatives(node.item).some(({ kind }) => kind === "object");
  return [...nodesOf(shape)].some(listsObjects) ? [{ text: "A list can have several items. Give all of them." }] : [];
}
