import { atOrigin, attempt, fail, type Report, raise } from "../../core/errors.js";
import { excerpt, isRecord, type JsonObject } from "../../core/json.js";
import { suggest } from "../../core/suggest.js";
import {
  type Dict,
  type Entry,
  isNull,
  isScalar,
  stringOf,
  toJson,
  type Value,
  written,
} from "../../value/value.js";
import { isJsonSchema } from "../schema/bare-schema.js";
import { modernize } from "../schema/dialects.js";
import { withDiscriminatorTags } from "../schema/discriminators.js";
import { fromJsonSchema } from "../schema/from-json-schema.js";
import { asQuote } from "./quotes.js";
import {
  ANY,
  type Check,
  childShapes,
  type Ensure,
  type SchemaCompiler,
  type Shape,
} from "./shape.js";
import { findUnknownWord, parseToken, TYPE_NAMES } from "./tokens.js";

/** Holds a Standard Schema's own check beside its `$json_schema`. It has no file form. */
export const CHECK_KEY = "$check";

const FIELD_KEYS = ["$type", "$desc", "$ensure", "$one_of", "$json_schema", "$quote"];
export const ROOT_KEYS = ["$format", "$output_format", "$native", "$ensure_all_keys"];

/** A directive in its `$` spelling, or `undefined` for a field's name. */
export function directiveOf({ key }: Entry): string | undefined {
  const name = written(key);
  return /^[$.]/.test(name) && !/^\$[{<]/.test(name) ? `$${name.slice(1)}` : undefined;
}

/** Compiles the shape notation. Whatever still holds a placeholder stays open until it is filled. */
export function readShape(
  source: Value,
  compileSchema: SchemaCompiler,
  report: Report = raise,
  isRoot = true,
): Shape {
  return (
    attempt(report, () =>
      atOrigin(source.origin, () => ({
        ...readNode(source, compileSchema, report, isRoot),
        origin: source.origin,
      })),
    ) ?? ANY
  );
}

function readNode(
  source: Value,
  compileSchema: SchemaCompiler,
  report: Report,
  isRoot: boolean,
): Shape {
  if (source.kind === "dict") return readMap(source, compileSchema, report, isRoot);
  if (source.kind === "list") {
    const [item, extra] = source.items;
    if (extra) {
      fail(
        "invalid-shape",
        `A list in a shape holds one item, the type of its elements, but this one has ${source.items.length}.`,
        "For a field, write field(type, description, ensure), or $type, $desc and $ensure in a file; for a choice, oneOf([...]).",
      );
    }
    return ensuredFromBelow({
      kind: "list",
      item: item ? readShape(item, compileSchema, report, false) : ANY,
    });
  }
  if (source.kind === "template" || isNull(source)) return ANY;
  const text = stringOf(source);
  if (text === undefined)
    fail(
      "invalid-shape",
      `${excerpt(toJson(source))} is not a shape.`,
      'Write a type such as "int", a description, a map or a list of one item.',
    );
  return (source.dynamic ? undefined : parseToken(text)) ?? { kind: "any", description: text };
}

function readMap(
  source: Dict,
  compileSchema: SchemaCompiler,
  report: Report,
  isRoot: boolean,
): Shape {
  if (isJsonSchema(source)) refuseBareSchema();
  const directives = new Map<string, Value>();
  const fields = new Map<string, Shape>();
  for (const [name, entry] of source.entries) {
    const directive = directiveOf(entry);
    if (directive === undefined)
      fields.set(name, {
        ...readShape(entry.value, compileSchema, report, false),
        origin: entry.key.origin ?? entry.value.origin,
      });
    else if (FIELD_KEYS.includes(directive) || entry.value.kind === "held")
      directives.set(directive, entry.value);
    else if (!isRoot || !ROOT_KEYS.includes(directive))
      attempt(report, () => refuseDirective(name, directive, entry, isRoot));
  }
  const types = ["$type", "$one_of", "$json_schema"].filter((key) => directives.has(key));
  const [firstField] = fields.keys();
  const rival = types[1] ?? (types[0] && firstField);
  if (rival) {
    fail(
      "invalid-shape",
      `"${rival}" stands beside ${types[0]}, which already gives this field's type.`,
      `Move it under $type, or remove one. ${suggestDirective(rival)}`.trim(),
      source.entries.get(rival)?.key.origin,
    );
  }
  const declared =
    fields.size > 0
      ? ensuredFromBelow({ kind: "object", fields })
      : (attempt(report, () => readType(directives, compileSchema, report)) ?? ANY);
  const quote = directives.get("$quote");
  const type =
    (quote && attempt(report, () => atOrigin(quote.origin, () => readQuote(quote, declared)))) ??
    declared;
  const [description, ensure] = [directives.get("$desc"), directives.get("$ensure")];
  return {
    ...type,
    description:
      (description && attempt(report, () => readDescription(description))) || type.description,
    ensure: (ensure && attempt(report, () => readEnsure(ensure))) || type.ensure,
  };
}

function refuseBareSchema(): never {
  return fail(
    "invalid-shape",
    "This is a JSON Schema, and its keywords would be taken for the names of fields.",
    'Wrap the whole schema in jsonSchema(schema), or put it under $json_schema in a file. If they are fields, give them types such as "str".',
  );
}

const suggestDirective = (name: string): string =>
  FIELD_KEYS.includes(`$${name}`) ? `Did you mean "$${name}"?` : "";

function refuseDirective(name: string, directive: string, { key }: Entry, isRoot: boolean): never {
  if (directive === "$default") {
    fail(
      "unknown-key",
      "$default is not supported, since a value that the model did not give would pass for its answer.",
      "Leave the field optional, and apply the default in your code.",
      key.origin,
    );
  }
  if (ROOT_KEYS.includes(directive))
    fail(
      "unknown-key",
      `"${name}" belongs to the output as a whole.`,
      "Move it to the top of the shape.",
      key.origin,
    );
  return fail(
    "unknown-key",
    `"${name}" is not a key of a field.`,
    suggest(directive, isRoot ? [...FIELD_KEYS, ...ROOT_KEYS] : FIELD_KEYS),
    key.origin,
  );
}

function readType(
  directives: ReadonlyMap<string, Value>,
  compileSchema: SchemaCompiler,
  report: Report,
): Shape {
  const [type, choices, schema, check] = ["$type", "$one_of", "$json_schema", CHECK_KEY].map(
    (key) => directives.get(key),
  );
  const given = type ?? choices ?? schema;
  if (!given) return directives.size === 0 ? { kind: "map", value: ANY } : ANY;
  if (given.kind === "text" && given.parts.some((part) => part.kind === "variable")) return ANY;
  if (choices) return readChoices(choices);
  if (schema) return atOrigin(schema.origin, () => readSchema(schema, check, compileSchema));
  const token = stringOf(given);
  if (token === undefined) return readShape(given, compileSchema, report, false);
  const word = findUnknownWord(token);
  const fix =
    word === token && token.includes("[")
      ? "Write it as list[T], dict[str, T], Optional[T] or Literal[a, b]."
      : suggest(word, TYPE_NAMES);
  return (
    parseToken(token) ?? fail("unknown-type", `${excerpt(token)} is not a type.`, fix, given.origin)
  );
}

function readChoices(choices: Value): Shape {
  const items = choices.kind === "list" ? choices.items : [];
  if (items.length === 0 || !items.every(isScalar)) {
    fail(
      "invalid-shape",
      "A choice needs a list of one or more strings, numbers or booleans.",
      'Write oneOf(["a", "b"]), or Literal[a, b].',
      choices.origin,
    );
  }
  return {
    kind: "enum",
    values: items.map((item) => (item.kind === "data" ? item.value : written(item))),
  };
}

function readSchema(
  source: Value,
  ownCheck: Value | undefined,
  compileSchema: SchemaCompiler,
): Shape {
  const schema = toJson(source);
  if (!isRecord(schema))
    fail(
      "invalid-shape",
      `${excerpt(schema)} is not a JSON Schema.`,
      'Give an object, such as { "type": "string" }.',
    );
  const modern = withDiscriminatorTags(modernize(schema as JsonObject));
  // A library's union keeps the fields of one member, although its JSON Schema says `anyOf`.
  if (ownCheck?.kind === "held")
    return { ...fromJsonSchema(modern, false), check: ownCheck.held as Check };
  const check = compileSchema(modern);
  return { ...fromJsonSchema(modern, true), check };
}

function readQuote(value: Value, shape: Shape): Shape {
  const flag = toJson(value);
  if (value.dynamic || flag === null || flag === false) return shape;
  return flag === true
    ? asQuote(shape)
    : fail("invalid-shape", `$quote is ${excerpt(flag)}.`, "Write true or false.");
}

function readDescription(value: Value): string | undefined {
  if (value.kind === "template" || isNull(value)) return undefined;
  if (isScalar(value)) return written(value);
  return fail(
    "invalid-shape",
    "A description must be text, not a map or list.",
    "Put it in quotes.",
    value.origin,
  );
}

function readEnsure(value: Value): Ensure {
  const rule = toJson(value);
  if (value.dynamic || rule === null) return false;
  if (typeof rule === "boolean" || rule === "not_null") return rule;
  return fail(
    "invalid-shape",
    `${excerpt(rule)} is not an $ensure rule.`,
    suggest(String(rule), ["true", "false", "not_null"]),
    value.origin,
  );
}

/** A required key also requires the objects and lists above it. */
function ensuredFromBelow(shape: Shape): Shape {
  return childShapes(shape).some((item) => item.ensure) ? { ...shape, ensure: true } : shape;
}
