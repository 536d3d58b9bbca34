// Only the structure is taken, for instructions and coercion. The schema's own check enforces the rest.
import { fail } from "../core/errors.js";
import { getOwn, isRecord, type Json, type JsonObject, type Scalar } from "../core/json.js";
import { ANY, type Definition, resolved, type Shape } from "./shape.js";

const CONSTRAINTS = [
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "multipleOf",
  "minLength",
  "maxLength",
  "pattern",
  "format",
  "minItems",
  "maxItems",
  "uniqueItems",
];
/** Keywords that may speak of keys outside `properties`, which must then be kept for the check. */
const OPENERS = [
  "patternProperties",
  "if",
  "dependentSchemas",
  "dependentRequired",
  "dependencies",
  "unevaluatedProperties",
];

const asList = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
const asObject = (value: Json | undefined): JsonObject => (isRecord(value) ? value : {});

export function fromJsonSchema(root: JsonObject): Shape {
  const definitions = new Map<Json, Definition>();

  /** `unguarded` holds the definitions entered since the last list or object: meeting one again would never end. */
  function reference(pointer: string, unguarded: readonly Json[]): Shape {
    const target = findTarget(root, pointer);
    if (unguarded.includes(target))
      fail(
        "invalid-shape",
        `The $ref "${pointer}" leads back to itself.`,
        "Recur through a property or a list's items.",
      );
    let definition = definitions.get(target);
    if (!definition) {
      const wanted =
        target === root ? "Root" : (pointer.split(/[/#]/).at(-1) ?? "").replace(/[^\p{L}\p{N}_]/gu, "") || "Type";
      const isTaken = [...definitions.values()].some(({ name }) => name === wanted);
      definition = { name: isTaken ? `${wanted}${definitions.size}` : wanted, target: ANY };
      definitions.set(target, definition);
      definition.target = convert(target, [...unguarded, target]);
    }
    return { kind: "ref", definition };
  }

  function convert(node: Json | undefined, unguarded: readonly Json[] = []): Shape {
    if (!isRecord(node)) return ANY;
    const facets = [ownType(node), ...asList(node.allOf).map((part) => convert(part, unguarded))];
    if (typeof node.$ref === "string") facets.push(reference(node.$ref, unguarded));
    for (const choices of [asList(node.anyOf), asList(node.oneOf)]) {
      if (choices.length > 0) facets.push(unionOf(choices.map((choice) => convert(choice, unguarded))));
    }
    const shape = facets.reduce(intersect);
    const stated = CONSTRAINTS.flatMap((key) => (node[key] === undefined ? [] : [[key, node[key]] as const]));
    return {
      ...(node.nullable === true ? unionOf([shape, { kind: "null" }]) : shape),
      description: typeof node.description === "string" ? node.description : shape.description,
      constraints: stated.length > 0 ? { ...shape.constraints, ...Object.fromEntries(stated) } : shape.constraints,
    };
  }

  function ownType(node: JsonObject): Shape {
    const values = node.const === undefined ? asList(node.enum) : [node.const];
    if (values.length > 0 && values.every((value): value is Scalar => value === null || typeof value !== "object"))
      return { kind: "enum", values };
    const implied = node.properties || node.required ? "object" : node.items || node.prefixItems ? "array" : "any";
    const types = Array.isArray(node.type) ? node.type : [node.type ?? implied];
    return unionOf(
      types.map((type): Shape => {
        if (type === "object") return objectOf(node);
        if (type !== "array") return { kind: type as "string" };
        const prefix = asList(node.prefixItems ?? node.items).map((item) => convert(item));
        const item = convert(Array.isArray(node.items) ? node.additionalItems : node.items);
        return prefix.length > 0 ? { kind: "list", item, prefix } : { kind: "list", item };
      }),
    );
  }

  function objectOf(node: JsonObject): Shape {
    const others = node.additionalProperties;
    const isOpen = OPENERS.some((key) => node[key]);
    const rest = node.patternProperties ? ANY : others ? convert(others) : isOpen ? ANY : undefined;
    const fields = new Map(Object.entries(asObject(node.properties)).map(([name, item]) => [name, convert(item)]));
    for (const name of asList(node.required).map(String))
      fields.set(name, { ...(fields.get(name) ?? rest ?? ANY), ensure: true });
    if (fields.size === 0 && others !== false) return { kind: "map", value: rest ?? ANY };
    return { kind: "object", fields, rest: rest ?? (node.properties || others === false ? undefined : UNSTATED) };
  }

  return resolvedRoot(reference("#", []));
}

/** Other keys of an object that lists no properties: kept, unless another facet lists them. */
const UNSTATED: Shape = { kind: "any" };

const resolvedRoot = (shape: Shape): Shape => (shape.kind === "ref" ? shape.definition.target : shape);

const unionOf = (options: Shape[]): Shape =>
  options.length === 1 && options[0] ? options[0] : { kind: "union", options };

/** Both shapes at once, as `allOf` asks. */
function intersect(first: Shape, second: Shape): Shape {
  if (first.kind === "any") return second;
  if (second.kind === "any") return first;
  const [a, b] = [resolved(first), resolved(second)];
  if (a.kind === "union") return unionOf(a.options.map((option) => intersect(option, second)));
  if (b.kind === "union") return unionOf(b.options.map((option) => intersect(first, option)));
  if (a.kind !== "object" || b.kind !== "object") {
    const isNarrower = a.kind === "map" || ["enum", "integer", "null"].includes(b.kind);
    return { ...(isNarrower ? second : first), constraints: { ...a.constraints, ...b.constraints } };
  }
  const fields = new Map(a.fields);
  for (const [name, shape] of b.fields) {
    const earlier = fields.get(name);
    const both = earlier && (earlier.kind === "ref" ? earlier : intersect(earlier, shape));
    fields.set(
      name,
      both
        ? { ...both, description: shape.description ?? earlier.description, ensure: earlier.ensure || shape.ensure }
        : shape,
    );
  }
  return {
    kind: "object",
    fields,
    rest: a.rest === UNSTATED ? b.rest : b.rest === UNSTATED ? a.rest : (a.rest ?? b.rest),
  };
}

function findTarget(root: JsonObject, reference: string): Json {
  const [address = "", fragment = ""] = reference.split("#");
  const named = (matches: (node: JsonObject) => boolean): Json | undefined => {
    const nodes: Json[] = [root];
    for (const node of nodes) {
      if (isRecord(node) && matches(node)) return node;
      if (typeof node === "object" && node !== null) for (const inner of Object.values(node)) nodes.push(inner);
    }
    return undefined;
  };
  let target =
    address === ""
      ? root
      : named(({ $id }) => typeof $id === "string" && ($id === address || $id.endsWith(`/${address}`)));
  if (fragment !== "" && !fragment.startsWith("/"))
    target = named(({ $anchor, $id }) => $anchor === fragment || $id === `#${fragment}`);
  for (const step of fragment.split("/").slice(1)) {
    const key = decodeURIComponent(step).replaceAll("~1", "/").replaceAll("~0", "~");
    target = typeof target === "object" && target !== null ? getOwn(target as JsonObject, key) : undefined;
  }
  return (
    target ??
    fail(
      "invalid-shape",
      `The $ref "${reference}" is not in this schema.`,
      "Put what it names under $defs; nothing is fetched.",
    )
  );
}
