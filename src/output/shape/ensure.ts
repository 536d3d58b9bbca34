import { fail } from "../../core/errors.js";
import { childPath, getOwn, isRecord, type Json, pathSteps } from "../../core/json.js";
import { suggest } from "../../core/suggest.js";
import { type Definition, type Finding, resolved, type Shape } from "./shape.js";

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

/** Marks a path as required, as far as the shape has fields for it, so that the instructions say so too. */
export function ensurePath(root: Shape, path: string): Shape {
  function mark(node: Shape, [step, ...rest]: readonly string[]): Shape {
    const shape =
      step === undefined || node.kind !== "ref"
        ? node
        : { ...node, ...resolved(node), check: node.check };
    const ensure = node.ensure || true;
    if (step === undefined || ["any", "map", "union"].includes(shape.kind))
      return { ...shape, ensure };
    if (shape.kind === "list" && /^(?:\*|\d+)$/.test(step)) {
      const item = mark(shape.item, rest);
      return { ...shape, ensure, item: step === "*" ? item : shape.item };
    }
    const fields = shape.kind === "object" ? shape.fields : new Map<string, Shape>();
    const item = fields.get(step);
    if (shape.kind === "object" && (item || shape.rest)) {
      return {
        ...shape,
        ensure,
        fields: item ? new Map(fields).set(step, mark(item, rest)) : fields,
      };
    }
    const fix = shape.kind === "list" ? "Step into a list with [*]." : suggest(step, fields.keys());
    return fail(
      "unknown-key",
      `ensureKeys names "${path}", but the output has no "${step}" there.`,
      fix,
    );
  }
  return mark(root, pathSteps(path));
}

/** Where the data lacks a path. This reaches into maps and untyped values, which have no fields to mark. */
export function missingAt(data: Json, path: string): Finding[] {
  function visit(node: unknown, [step, ...rest]: readonly string[], at: string): Finding[] {
    if (node === undefined) return [{ path: at, message: "is missing", missing: true }];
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

/** Whether the instructions for a shape name the whole path. Those into a map, an untyped value or one item do not. */
export function isDescribed(root: Shape, path: string): boolean {
  const step = (shape: Shape | undefined, name: string): Shape | undefined => {
    const holder = shape && resolved(shape);
    return holder?.kind === "object"
      ? holder.fields.get(name)
      : holder?.kind === "list" && name === "*"
        ? holder.item
        : undefined;
  };
  return pathSteps(path).reduce(step, root) !== undefined;
}
