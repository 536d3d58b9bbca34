// Defines the `.types` setting, which declares the input and the arguments that a prompt takes.
import { type ErrorHandler, fail, tryOrReport } from "../../core/errors.js";
import { excerpt } from "../../core/json.js";
import { checkOptions } from "../../core/options.js";
import { shapeFromCode } from "../../output/shape/builders.js";
import { DeclaredType } from "../../output/shape/declared-type.js";
import { readShape } from "../../output/shape/notation.js";
import { testsIn } from "../../value/conditions.js";
import {
  child,
  dictOf,
  type Entry,
  held,
  heldInstance,
  isNull,
  toJson,
  type Value,
} from "../../value/value.js";
import type { ExportContext, SlotContext, SlotDefinition } from "../definition.js";
import { holdsCheck } from "./output.js";
import { checkMap, schemaRef } from "./shared.js";

export const TYPES_SLOT = ".types";

/** The mappings that files were loaded with. They count as values of the declared arguments. */
export const MAPPINGS_SLOT = ".mappings";

/** Holds a type, so that a later one of the same name replaces it and is not merged into it. */
function holdType({ key, value }: Entry, { host }: SlotContext, report: ErrorHandler): Value {
  const shape = readShape(value, host.compileSchema, report, false);
  return held(new DeclaredType(value, shape, key.origin), key.origin);
}

function checkArgumentName(name: string, { key }: Entry): void {
  if (name.startsWith("$") || key.dynamic)
    fail(
      "invalid-shape",
      `The types of args are listed by name, and ${excerpt(name)} cannot name an argument.`,
      'Give each argument its own type, as in { city: "str" }.',
      key.origin,
    );
  if (/[.[]/.test(name))
    fail(
      "invalid-shape",
      `${excerpt(name)} is a path, not the name of an argument.`,
      'Nest its parts, as in { customer: { name: "str" } }.',
      key.origin,
    );
}

function holdArguments(args: Value, context: SlotContext, report: ErrorHandler): Value {
  if (isNull(args)) return args;
  if (args.kind !== "dict")
    fail(
      "invalid-shape",
      `The types of args are ${excerpt(toJson(args))}.`,
      'Give a map of names to types, such as { city: "str" }.',
      args.origin,
    );
  const types = [...args.entries].map(([name, entry]) => {
    const type = tryOrReport(report, () => {
      checkArgumentName(name, entry);
      return holdType(entry, context, report);
    });
    return [name, type] as const;
  });
  return dictOf(types, args.origin);
}

function checkTypes(value: Value, context: SlotContext, report: ErrorHandler): Value {
  checkMap(TYPES_SLOT, value);
  const [test] = testsIn(value);
  if (test)
    fail(
      "invalid-shape",
      "A type cannot depend on a condition, since the types are checked before it is decided.",
      "Write a union such as str | int, or Optional[str].",
      test.origin,
    );
  checkOptions(toJson(value), ["input", "args"], TYPES_SLOT);
  const input = value.kind === "dict" ? value.entries.get("input") : undefined;
  const args = child(value, "args");
  return dictOf(
    [
      ["input", input && (isNull(input.value) ? input.value : holdType(input, context, report))],
      ["args", args && holdArguments(args, context, report)],
    ],
    value.origin,
  );
}

/** An export has its arguments filled in, so it declares only those that still have no value. */
function writeTypes(value: Value, exporter: ExportContext): Value | undefined {
  function sourceOf(type: Value | undefined): Value | undefined {
    const source = heldInstance(type, DeclaredType)?.source;
    if (source && holdsCheck(source)) exporter.omit("types: the refinements of its schemas");
    return source;
  }
  const given = exporter.slot("args");
  const mappings = exporter.slot(MAPPINGS_SLOT);
  const declared = child(value, "args");
  const args = new Map<string, Value | undefined>();
  for (const [name, { value: type }] of declared?.kind === "dict" ? declared.entries : []) {
    const argument = child(mappings, name) ?? child(given, name);
    const isFilled =
      argument && !(isNull(argument) && heldInstance(type, DeclaredType)?.isOptional);
    if (!isFilled) args.set(name, sourceOf(type));
  }
  const types = dictOf([
    ["input", sourceOf(child(value, "input"))],
    ["args", args.size > 0 ? dictOf(args) : undefined],
  ]);
  return types.entries.size > 0 ? types : undefined;
}

const types: SlotDefinition = {
  name: TYPES_SLOT,
  schema: {
    description: "What the prompt takes, in the notation of output. It is checked, and never sent.",
    type: ["object", "null"],
    properties: {
      input: schemaRef("The type of the input.", "shape"),
      args: {
        description: "Each argument's type. It is required unless it is Optional or has a default.",
        type: ["object", "null"],
        additionalProperties: { $ref: "#/definitions/shape" },
      },
      $include: { description: "A YAML or JSON file that holds these types." },
    },
    additionalProperties: false,
  },
  holds: "shape",
  isReadAtOnce: true,
  merge: "accumulate",
  hashed: "never",
  fromCode(input, { limits, origin }) {
    checkOptions(input, ["input", "args"], "types()");
    return shapeFromCode(input, "types", limits, origin);
  },
  check: checkTypes,
  write: writeTypes,
};

const mappings: SlotDefinition = {
  name: MAPPINGS_SLOT,
  merge: "by-name",
  hashed: "never",
  write: () => undefined,
};

export const TYPE_SLOTS: readonly SlotDefinition[] = [types, mappings];
