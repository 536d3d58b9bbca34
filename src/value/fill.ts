// Puts values in the place of placeholders.
import { fail } from "../core/errors.js";
import type { JsonObject } from "../core/json.js";
import type { Limits } from "../core/limits.js";
import type { Origin } from "../core/source.js";
import { compileText } from "./compile.js";
import { type RenderedPart, requireTemplates, type Templates } from "./markers.js";
import {
  type Dict,
  data,
  dict,
  type Entry,
  type FixedPart,
  isPlaceholder,
  isScalar,
  list,
  lookup,
  type Part,
  type Placeholder,
  type Template,
  type Text,
  text,
  toJson,
  type Value,
  written,
} from "./value.js";
import { writeJson } from "./write-json.js";

export interface Filler {
  /** The placeholder's value, or `undefined` to leave it as written. */
  placeholder(part: Placeholder, isWhole: boolean): Value | undefined;
  template(node: Template): Value;
  /** Whether what is filled remembers how it was written. */
  readonly keepsOriginal?: boolean;
}

/** Fills placeholders. What is put in is never compiled, so it is never read again. */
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
    default:
      return value;
  }
}

function fillText(value: Text, filler: Filler): Value {
  const parts: Part[] = [];
  let isChanged = false;
  for (const part of value.parts) {
    const found = isPlaceholder(part) ? filler.placeholder(part, value.whole) : undefined;
    isChanged ||= found !== undefined;
    if (found && value.whole) return { ...found, origin: value.origin };
    if (!found) parts.push(part);
    else if (found.kind === "text")
      for (const inner of found.parts)
        parts.push({ ...inner, origin: inner.origin?.span ? inner.origin : part.origin });
    else parts.push({ kind: "data", text: inline(found), origin: part.origin });
  }
  return isChanged ? text(parts, value.origin) : value;
}

function fillDict(value: Dict, filler: Filler): Dict {
  const entries = new Map<string, Entry>();
  for (const entry of value.entries.values()) {
    const key = fillKey(entry.key, filler);
    const name = written(key);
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

export function fillKey(key: Entry["key"], filler: Filler): Entry["key"] {
  const filled = fill(key, filler);
  return filled.kind === "text" ? filled : data(inline(filled), key.origin);
}

/** A value as it reads inside text. */
export function inline(value: Value): string {
  return isScalar(value) ? written(value) : writeJson(value);
}

/** Fills `${name}` at load. Templates keep the mappings for when they are rendered. */
export function fromMappings(mappings: Dict): Filler {
  return {
    placeholder: (part) => (part.kind === "variable" ? lookup(mappings, part.name) : undefined),
    template: (node) => ({ ...node, mappings }),
    keepsOriginal: true,
  };
}

/**
 * Fills both placeholder forms from `args`, and renders templates. `input` supplies the first
 * template variables.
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
      // Only text with a bracket can pose as a section's title, and only then does it matter whose
      // it is.
      const mayPose = rendered.includes("]") && /[:：]/.test(rendered);
      const parts = mayPose ? templates?.partsOf?.(node.source, variables(), rendered) : undefined;
      if (!parts) return data(rendered, node.origin);
      return text(
        parts.flatMap((part) => fixedParts(part, node.origin)),
        node.origin,
      );
    },
  };
}

/**
 * What looks like a placeholder in a template's own text becomes data, so that an export keeps it
 * as text.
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
