// Fills placeholders: replaces each `${name}` and `{name}` in a value with what a `Filler` gives. A
// load fills in its mappings. A render fills in `args`, and then references to other slots, which
// render/resolver.ts looks up.
import { fail } from "../core/errors.js";
import type { JsonObject } from "../core/json.js";
import type { Limits } from "../core/limits.js";
import type { Origin } from "../core/source.js";
import { type RenderedPart, requireTemplates, type Templates } from "./markers.js";
import { compileText } from "./parse-placeholders.js";
import {
  type Conditional,
  type Dict,
  data,
  dict,
  type Entry,
  type FixedPart,
  isNull,
  isPlaceholder,
  isScalar,
  list,
  lookup,
  type Part,
  type Placeholder,
  scalarText,
  type Template,
  type Text,
  text,
  toJson,
  type Value,
} from "./value.js";
import { valueToJsonText } from "./write-json.js";

/** Supplies the values for one pass of filling. */
export interface Filler {
  /**
   * The value to put in, or `undefined` to leave the placeholder as it was written. `isWhole` is
   * true if the text is this one variable and nothing else.
   */
  placeholder(part: Placeholder, isWhole: boolean): Value | undefined;
  template(node: Template): Value;
  /** The value that a condition is to test in place of the argument of this name, if any. */
  mapped?(name: string): Value | undefined;
  /** Whether a filled text keeps its original form in `unmapped`. */
  readonly keepsOriginal?: boolean;
}

/** Fills the placeholders of a value. What is put in is never searched for more placeholders. */
export function fill(value: Value, filler: Filler): Value {
  if (!value.dynamic) return value;
  switch (value.kind) {
    case "text": {
      const filled = fillText(value, filler);
      return filler.keepsOriginal && filled !== value ? { ...filled, unmapped: value } : filled;
    }
    case "template":
      return filler.template(value);
    case "list":
      return list(
        value.items.map((item) => fill(item, filler)),
        value.origin,
      );
    case "dict":
      return fillDict(value, filler);
    case "conditional":
      return fillConditional(value, filler);
    case "join":
      return { ...value, pieces: value.pieces.map((piece) => fill(piece, filler)) };
    default:
      return value;
  }
}

/** Fills both branches of a condition that is not decided yet. */
function fillConditional(value: Conditional, filler: Filler): Conditional {
  const tests = value.tests.map((test) => {
    const mapped = filler.mapped?.(test.name);
    return mapped ? { ...test, mapped } : test;
  });
  const whenTrue = value.whenTrue && fill(value.whenTrue, filler);
  const whenFalse = value.whenFalse && fill(value.whenFalse, filler);
  return { ...value, tests, whenTrue, whenFalse };
}

function fillText(value: Text, filler: Filler): Value {
  const parts: Part[] = [];
  let isChanged = false;
  for (const part of value.parts) {
    const found = isPlaceholder(part) ? filler.placeholder(part, value.whole) : undefined;
    if (!found) {
      parts.push(part);
      continue;
    }
    // `count: ${n}` keeps the type of its value, which may be a number, a list or a map.
    if (value.whole) return { ...found, origin: value.origin };
    for (const inserted of partsToInsert(found, part.origin)) parts.push(inserted);
    isChanged = true;
  }
  return isChanged ? text(parts, value.origin) : value;
}

/** A value as parts of a text. A part with no place in a file takes the placeholder's origin. */
function partsToInsert(value: Value, origin: Origin | undefined): Part[] {
  if (value.kind !== "text") return [{ kind: "data", text: toInlineText(value), origin }];
  return value.parts.map((part) => (part.origin?.span ? part : { ...part, origin }));
}

function fillDict(value: Dict, filler: Filler): Dict {
  const entries = new Map<string, Entry>();
  for (const entry of value.entries.values()) {
    const key = fillKey(entry.key, filler);
    const name = scalarText(key);
    if (entries.has(name)) {
      fail(
        "duplicate-name",
        `Two keys are both "${name}" once their placeholders are filled.`,
        "Give them different values.",
        entry.key.origin,
      );
    }
    entries.set(name, { key, value: fill(entry.value, filler) });
  }
  return dict(entries, value.origin);
}

/** Fills the key of a map entry, which stays text whatever is put in. */
export function fillKey(key: Entry["key"], filler: Filler): Entry["key"] {
  const filled = fill(key, filler);
  return filled.kind === "text" ? filled : data(toInlineText(filled), key.origin);
}

/** A value as it appears inside text: a scalar as it is, and a list or a map as JSON. */
export function toInlineText(value: Value): string {
  return isScalar(value) ? scalarText(value) : valueToJsonText(value);
}

/** Whether the argument at a path, such as `customer.plan`, is declared as optional. */
export type IsOptional = (path: string) => boolean;

/**
 * Fills `${name}` from the mappings of a load, except with an optional one that is null. A template
 * keeps the mappings until it is rendered.
 */
export function fromMappings(mappings: Dict, isOptional?: IsOptional): Filler {
  function mapped(name: string): Value | undefined {
    const found = lookup(mappings, name);
    return found && isNull(found) && isOptional?.(name) ? undefined : found;
  }
  return {
    placeholder: (part) => (part.kind === "variable" ? mapped(part.name) : undefined),
    template: (node) => ({ ...node, mappings }),
    mapped,
    keepsOriginal: true,
  };
}

/**
 * Fills both forms of placeholder from `args`, and renders templates. A template's variables are
 * the entries of `input`, then the mappings, then `args`; later ones win.
 */
export function fromArgs(
  args: Value | undefined,
  { templates, limits }: { templates?: Templates; limits?: Limits },
  input?: Value,
): Filler {
  const placeholder: Filler["placeholder"] = (part) => lookup(args, part.name);
  return {
    placeholder,
    template(node) {
      const render = requireTemplates(templates, node.origin).compile(node.source, limits);
      const layers = [
        input && fill(input, { placeholder, template: (inner) => inner }),
        node.mappings,
        args,
      ];
      // A template may change its variables, so each render gets its own.
      const variables = (): JsonObject =>
        Object.fromEntries(
          layers.flatMap((layer) =>
            layer?.kind === "dict" ? Object.entries(toJson(layer) as JsonObject) : [],
          ),
        );
      const rendered = render(variables());
      // Telling the template's own text from its values is only needed where a value could look
      // like a section title, such as `[INFO]:`.
      const mayHoldTitle = rendered.includes("]") && /[:：]/.test(rendered);
      const parts = mayHoldTitle
        ? templates?.partsOf?.(node.source, variables(), rendered)
        : undefined;
      if (!parts) return data(rendered, node.origin);
      return text(
        parts.flatMap((part) => fixedParts(part, node.origin)),
        node.origin,
      );
    },
  };
}

/**
 * Turns anything like a placeholder in a template's own text into data, so that it stays text when
 * an export is loaded again.
 */
function fixedParts(part: RenderedPart, origin: Origin | undefined): FixedPart[] {
  const pieces: readonly Part[] = part.kind === "data" ? [part] : compileText(part.text).parts;
  return pieces
    .filter((piece) => piece.text !== "")
    .map((piece) => ({
      kind: piece.kind === "literal" ? "literal" : "data",
      text: piece.text,
      origin,
    }));
}
