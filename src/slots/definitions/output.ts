// Defines the slots that say what a reply must be: its shape, required keys and rules.
import { fail } from "../../core/errors.js";
import { excerpt } from "../../core/json.js";
import { SECTION_TITLES } from "../../output/instructions/labels.js";
import { shapeFromCode } from "../../output/shape/builders.js";
import { CHECK_KEY } from "../../output/shape/notation.js";
import { readFlag, readOutput, withRootKeys } from "../../output/shape/output.js";
import type { Rule } from "../../output/shape/validate.js";
import { mapBranches } from "../../value/conditions.js";
import { child, childValues, heldItems, stringOf, toJson, type Value } from "../../value/value.js";
import type { ExportContext, SlotDefinition } from "../definition.js";
import { checkEach, holdEach, schemaRef } from "./shared.js";

const isRule = (thing: unknown): thing is Rule<unknown> => typeof thing === "function";

export const rulesIn = (value: Value | undefined): Rule<unknown>[] => heldItems(value, isRule);

/** Whether a shape has a schema's refinements or transforms, which are functions. */
export function holdsCheck(shape: Value): boolean {
  return child(shape, CHECK_KEY)?.kind === "held" || childValues(shape).some(holdsCheck);
}

/** The shape, with the settings that apply to it from elsewhere written at its root. */
function writeShape(shape: Value, exporter: ExportContext): Value {
  if (holdsCheck(shape)) exporter.omit("output: the refinements and transforms of its schema");
  const { format, native, ensuresAll } = readOutput(shape, exporter.compileSchema);
  const all = ensuresAll === undefined ? exporter.slot("ensure_all_keys") : undefined;
  const usesDefault = !format && !native && exporter.defaultOutputFormat !== "json";
  return withRootKeys(shape, {
    $format: usesDefault ? exporter.defaultOutputFormat : undefined,
    $ensure_all_keys: all && toJson(all) === true ? true : undefined,
  });
}

const output: SlotDefinition = {
  name: "output",
  schema: schemaRef("The shape of the reply: fields, a list of one item, or a type.", "shape"),
  title: SECTION_TITLES.output,
  hasEntries: true,
  holds: "shape",
  merge: "never",
  hashed: "whole",
  options: ["format", "ensureAllKeys", "native"],
  fromCode: (input, { limits, origin, options }) =>
    withRootKeys(shapeFromCode(input, "output", limits, origin), {
      $format: options?.format,
      $native: options?.native,
      $ensure_all_keys: options?.ensureAllKeys,
    }),
  check(value, { host }, report) {
    readOutput(value, host.compileSchema, report);
    return value;
  },
  write(value, exporter) {
    const filled = exporter.filled(value);
    return filled && mapBranches(filled, (shape) => writeShape(shape, exporter));
  },
};

const ensureKeys: SlotDefinition = {
  name: "ensure_keys",
  schema: {
    description: "More paths that the reply must have, such as items[*].id.",
    type: ["array", "string", "null"],
  },
  merge: "accumulate",
  hashed: "whole",
  check: (value, _context, report) =>
    checkEach(value, report, (item) => {
      if (stringOf(item)) return item;
      return fail(
        "invalid-value",
        `ensureKeys holds ${excerpt(toJson(item))}.`,
        'Give paths such as "items[*].id".',
      );
    }),
};

/** A file spells it `$ensure_all_keys`. */
const ensureAllKeys: SlotDefinition = {
  name: "ensure_all_keys",
  hashed: "whole",
  check(value) {
    readFlag(value, "$ensure_all_keys");
    return value;
  },
  // An output takes this flag with it.
  write: (value, exporter) => (exporter.slot("output") ? undefined : exporter.filled(value)),
};

const validate: SlotDefinition = {
  name: "validate",
  merge: "accumulate",
  hashed: "never",
  fromCode: (input, { origin }) =>
    holdEach(input, origin, (rule) => {
      if (isRule(rule)) return rule;
      const fix = "Pass a function that returns true or a reason.";
      return fail("invalid-value", `validate() was given ${excerpt(rule)}.`, fix);
    }),
  check: (value, _context, report) =>
    checkEach(value, report, () =>
      fail(
        "invalid-value",
        "A validate rule is a function, and can only be given in code.",
        "Call validate(fn), or give this slot another name.",
      ),
    ),
  write(_value, exporter) {
    exporter.omit("validate: the rules, which are functions");
    return undefined;
  },
};

export const OUTPUT_SLOTS: readonly SlotDefinition[] = [
  output,
  ensureKeys,
  ensureAllKeys,
  validate,
];
