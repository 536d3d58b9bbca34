// Required keys: marks them in a shape, and finds those that the data lacks.

import { fail } from "../../core/errors.js";
import { childPath, getOwn, isRecord, type Json, pathSteps } from "../../core/json.js";
import { suggestName } from "../../core/suggest.js";
import { FIELD_MISSING } from "../instructions/value-issues.js";
import { type Definition, dereference, type Shape, type ValidationIssue } from "./shape.js";

/** The shape with every field required, at any depth. */
export function ensureAll(root: Shape): Shape {
  const definitions = new Map<Definition, Definition>();
  function convert(shape: Shape): Shape {
    switch (shape.kind) {
      case "object":
        return {
          ...shape,
          fields: new Map(
            [...shape.fields].map(([name, item]) => [
              name,
              { ...convert(item), ensure: item.ensure || true },
            ]),
          ),
        };
      case "list":
        return { ...shape, item: convert(shape.item), prefix: shape.prefix?.map(convert) };
      case "map":
        return { ...shape, value: convert(shape.value) };
      case "union":
        return { ...shape, options: shape.options.map(convert) };
      case "ref": {
        let definition = definitions.get(shape.definition);
        if (!definition) {
          definition = { ...shape.definition };
          definitions.set(shape.definition, definition);
          definition.target = convert(definition.target);
        }
        return { ...shape, definition };
      }
      default:
        return shape;
    }
  }
  return convert(root);
}

/** Marks a path as required, as far as the shape has fields for it, so the instructions say so. */
export function ensurePath(root: Shape, path: string): Shape {
  function mark(node: Shape, [step, ...rest]: readonly string[]): Shape {
    const ensure = node.ensure || true;
    if (step === undefined) return { ...node, ensure };
    // A reference is replaced by a copy of its target, so that its other uses stay as they are.
    const shape = node.kind === "ref" ? { ...node, ...dereference(node), check: node.check } : node;
    if (["any", "map", "union"].includes(shape.kind)) return { ...shape, ensure };
    if (shape.kind === "list" && /^(?:\*|\d+)$/.test(step)) {
      // This checks the rest of the path, even for one index, which the shape cannot mark.
      const item = mark(shape.item, rest);
      return { ...shape, ensure, item: step === "*" ? item : shape.item };
    }
    if (shape.kind === "object") {
      const field = shape.fields.get(step);
      if (field)
        return { ...shape, ensure, fields: new Map(shape.fields).set(step, mark(field, rest)) };
      if (shape.rest) return { ...shape, ensure };
    }
    const names = shape.kind === "object" ? shape.fields.keys() : [];
    const fix = shape.kind === "list" ? "Step into a list with [*]." : suggestName(step, names);
    return fail(
      "unknown-key",
      `ensureKeys names "${path}", but the output has no "${step}" there.`,
      fix,
    );
  }
  return mark(root, pathSteps(path));
}

/** Where the data lacks a path. This reaches into maps and untyped values, which have no fields. */
export function findMissingKeys(data: Json, path: string): ValidationIssue[] {
  function visit(node: unknown, [step, ...rest]: readonly string[], at: string): ValidationIssue[] {
    if (node === undefined) return [{ path: at, message: FIELD_MISSING, missing: true }];
    if (step === undefined) return [];
    if (Array.isArray(node)) {
      const indexes = step === "*" ? [...node.keys()] : [Number(step)];
      return indexes.flatMap((index) =>
        visit(node[index], rest, childPath(at, Number.isNaN(index) ? step : index)),
      );
    }
    const keys = step === "*" && isRecord(node) ? Object.keys(node) : [step];
    return keys.flatMap((key) =>
      visit(isRecord(node) ? getOwn(node, key) : undefined, rest, childPath(at, key)),
    );
  }
  return visit(data, pathSteps(path), "");
}

/**
 * Whether the instructions for a shape name the whole path. They do not name a path into a map, an
 * untyped value or one item of a list.
 */
export function isPathDescribed(root: Shape, path: string): boolean {
  return pathSteps(path).reduce<Shape | undefined>(stepInto, root) !== undefined;
}

function stepInto(shape: Shape | undefined, step: string): Shape | undefined {
  const parent = shape && dereference(shape);
  if (parent?.kind === "object") return parent.fields.get(step);
  return parent?.kind === "list" && step === "*" ? parent.item : undefined;
}
