// Turns a file's data into authored values: compiles the placeholders in its text, and expands the
// directives (`$include`, `$join` and so on), which may take the place of any value.
import { type ErrorHandler, fail, tryOrReport, withErrorOrigin } from "../core/errors.js";
import type { Origin, Scope, Source } from "../core/source.js";
import { nearestName } from "../core/suggest.js";
import { joinPiecesOfText, mapBranches } from "../value/conditions.js";
import { type Filler, fill, fillKey, toInlineText } from "../value/fill-placeholders.js";
import { TemplateSource } from "../value/markers.js";
import { compileText } from "../value/parse-placeholders.js";
import {
  child,
  type Dict,
  data,
  dict,
  type Entry,
  isScalar,
  list,
  scalarText,
  stringOf,
  type Text,
  text,
  type Value,
} from "../value/value.js";
import { wholeOrigin } from "./disk/read.js";
import {
  checkIncludedText,
  type Expected,
  expectedInPair,
  expectedUnder,
  flattenIncludedTools,
  includedData,
  isIncludedAsData,
} from "./expected-content.js";
import { CONDITION_KEYS, readConditional } from "./read-conditional.js";

const DIRECTIVES = ["$verbatim", "$join", "$include", "$template", "$entries"];

/** The directives that are also expanded in data, such as a sample's input. */
const DATA_DIRECTIVES = ["$verbatim", "$join", "$include"];

export const isDataDirective = ({ entries }: Dict): boolean =>
  entries.size === 1 && DATA_DIRECTIVES.some((name) => entries.has(name));

/** The directive that a key spells or misspells. A file cannot have such a key as plain data. */
export function nearestDirective(name: string): string | undefined {
  if (!/^\$[a-z_]+$/i.test(name)) return undefined;
  // These count only as spelt, since JSON Schema's `$id` is one letter away from `$if`.
  if (CONDITION_KEYS.includes(name)) return name;
  const maxEdits = name.length > 6 ? 2 : 1;
  return nearestName(name, DIRECTIVES, maxEdits);
}

export interface ExpansionContext {
  readonly scope: Scope;
  readonly mappings: Filler;
  readonly report: ErrorHandler;
  /** The absolute path of the file that is being read. */
  readonly from: string | undefined;
  readonly countPlaceholder: (origin?: Origin) => void;
  /** The real path of a file, which must be inside the root. */
  confine(path: string): string;
  includeText(path: string): Source;
  /** Calls `read` with a YAML or JSON file's data, and an expander for the paths in that file. */
  includeData(path: string, read: (root: Value, expander: DirectiveExpander) => Value): Value;
  /** Checks included tools as the prompt file's own are checked. */
  checkTools(tools: Value): void;
}

/** Expands the values of one file, for one scope. */
export class DirectiveExpander {
  readonly #context: ExpansionContext;

  constructor(context: ExpansionContext) {
    this.#context = context;
  }

  /** The value with its directives expanded, its text compiled and the mappings filled in. */
  expand(node: Value, expected: Expected = "text"): Value {
    return fill(this.#expandWithoutMappings(node, expected), this.#context.mappings);
  }

  /** The value as data. A directive is expanded only if it is spelt exactly and stands alone. */
  expandData(node: Value): Value {
    if (node.kind === "list") {
      const items = node.items.map((item) => this.expandData(item));
      return list(items, node.origin);
    }
    if (node.kind !== "dict") return node;
    if (isDataDirective(node)) {
      const expanded = child(node, "$verbatim") ?? this.#expandWithoutMappings(node);
      if (expanded.kind === "join")
        fail(
          "invalid-value",
          "This is data, so it cannot hold a condition.",
          "Move the condition to the slot that uses this value.",
          expanded.origin,
        );
      return expanded.kind === "text" ? data(scalarText(expanded), expanded.origin) : expanded;
    }
    const entries = new Map<string, Entry>();
    for (const [name, { key, value }] of node.entries)
      entries.set(name, { key, value: this.expandData(value) });
    return dict(entries, node.origin);
  }

  expandKey(key: Entry["key"]): Entry["key"] {
    return fillKey(this.#convertKey(key), this.#context.mappings);
  }

  /** A path, which may use mappings but no arguments of a request. `errorSubject` is for the error. */
  expandPath(node: Value | undefined, errorSubject: string): string {
    const expanded = node && this.expand(node);
    const path = stringOf(expanded);
    const needsArguments =
      expanded?.kind === "text" && expanded.parts.some(({ kind }) => kind === "variable");
    if (path && !needsArguments) return path;
    return fail(
      "invalid-value",
      `${errorSubject} needs a path that is known when the file is loaded.`,
      "Write the path, or fill it from mappings.",
      node?.origin,
    );
  }

  #originOf({ origin }: Value): Origin {
    return { scope: this.#context.scope, span: origin?.span };
  }

  #compile(source: string, origin: Origin): Text {
    return compileText(source, origin, this.#context.countPlaceholder);
  }

  #convertKey(key: Entry["key"]): Entry["key"] {
    const compiled = this.#compile(scalarText(key), this.#originOf(key));
    return compiled.dynamic ? compiled : data(scalarText(key), compiled.origin);
  }

  #expandWithoutMappings(node: Value, expected: Expected = "text"): Value {
    const origin = this.#originOf(node);
    switch (node.kind) {
      case "data":
        if (typeof node.value === "string") return this.#compile(node.value, origin);
        return data(node.value, origin);
      case "list": {
        const items = node.items.map((item) => this.#expandWithoutMappings(item, expected));
        return list(flattenIncludedTools(items, expected), origin);
      }
      case "dict":
        return this.#convertMap(node, expected, origin);
      default:
        return node;
    }
  }

  #convertMap(node: Dict, expected: Expected, origin: Origin): Value {
    const directive = [...node.entries].find(([name]) => nearestDirective(name));
    if (directive) {
      const [name, { key, value }] = directive;
      const expanded = tryOrReport(this.#context.report, () =>
        withErrorOrigin(origin, () => {
          if (CONDITION_KEYS.some((conditionKey) => node.entries.has(conditionKey)))
            return readConditional(node, origin, (branch) =>
              this.#expandWithoutMappings(branch, expected),
            );
          checkDirectiveKey(name, key.origin, node, expected);
          return this.#expandDirective(name, value, expected);
        }),
      );
      return expanded ?? emptyValueFor(expected, origin);
    }
    const entries = new Map<string, Entry>();
    for (const [name, { key, value }] of node.entries)
      entries.set(name, {
        key: this.#convertKey(key),
        value: this.#expandWithoutMappings(value, expectedUnder(expected, name)),
      });
    return dict(entries, origin);
  }

  #expandDirective(name: string, argument: Value, expected: Expected): Value {
    const origin = this.#originOf(argument);
    switch (name) {
      case "$verbatim":
        return { ...argument, origin };
      case "$include":
        return withErrorOrigin(origin, () =>
          this.#include(this.expandPath(argument, name), expected, origin),
        );
      case "$template":
        return this.#template(argument, origin);
      case "$join":
        return this.#join(argument, origin);
      default:
        // `checkDirectiveKey` has let only directives through, so this is `$entries`.
        return this.#entries(argument, expected, origin);
    }
  }

  #include(path: string, expected: Expected, origin: Origin): Value {
    if (isIncludedAsData(expected, path))
      return this.#context.includeData(path, (root, expander) => {
        const included = includedData(expected, path, root);
        if (expected === "tools") this.#context.checkTools(root);
        return expander.#expandWithoutMappings(included, expected);
      });
    const source = this.#context.includeText(path);
    checkIncludedText(expected, path, source.text);
    return { ...this.#compile(source.text, { ...origin, ...wholeOrigin(source) }), whole: false };
  }

  #template(argument: Value, origin: Origin): Value {
    const location = withErrorOrigin(origin, () => this.#templateLocation(argument));
    const source = new TemplateSource(location, this.#context.from, origin);
    return { kind: "template", source, dynamic: true, origin };
  }

  #templateLocation(argument: Value): { text: string } | { path: string } {
    const inlineText = stringOf(argument);
    if (inlineText !== undefined) return { text: inlineText };
    const path = this.expandPath(child(argument, "path"), "$template, unless it is text,");
    return { path: this.#context.confine(path) };
  }

  #join(parts: Value, origin: Origin): Value {
    if (parts.kind !== "list")
      fail("invalid-value", "$join needs a list.", "List the parts of the text.", origin);
    const pieces = parts.items.map((item) =>
      mapBranches(this.#expandWithoutMappings(item), pieceToJoin),
    );
    return joinPiecesOfText(pieces, origin);
  }

  #entries(pairs: Value, expected: Expected, origin: Origin): Value {
    if (pairs.kind !== "list")
      fail("invalid-value", "$entries needs a list.", "List [key, value] pairs.", origin);
    const entries = pairs.items.map((pair) => entryOfPair(this.#convertPair(pair, expected)));
    return dict(new Map(entries), origin);
  }

  #convertPair(pair: Value, expected: Expected): Value {
    if (pair.kind !== "list") return this.#expandWithoutMappings(pair);
    const items = pair.items.map((item, index) =>
      this.#expandWithoutMappings(item, expectedInPair(expected, pair, index)),
    );
    return list(items, this.#originOf(pair));
  }
}

/** A directive must be spelt exactly, and be the only key of its map. */
function checkDirectiveKey(
  name: string,
  origin: Origin | undefined,
  map: Dict,
  expected: Expected,
): void {
  if (!DIRECTIVES.includes(name))
    fail(
      "unknown-key",
      `"${name}" is not a directive.`,
      `Did you mean "${nearestDirective(name)}"?`,
      origin,
    );
  if (map.entries.size > 1)
    fail(
      "invalid-value",
      `${name} stands for a whole value, so it cannot have other keys beside it.`,
      expected === "shape" ? "Put it under $type or $desc." : "Put it under a key of its own.",
      origin,
    );
}

/** Replaces a directive whose error was reported, so that it causes no second error. */
function emptyValueFor(expected: Expected, origin: Origin): Value {
  if (expected === "tools") return list([], origin);
  if (expected === "schema" || expected === "schemas") return dict(new Map(), origin);
  return text([], origin);
}

function pieceToJoin(item: Value): Value {
  if (item.kind === "join") return item;
  if (item.kind === "text") return text(item.parts, item.origin);
  if (item.dynamic)
    fail(
      "invalid-value",
      "A part of $join is a template, or a map or list with placeholders.",
      "Join only text; inside a template, use its own include.",
      item.origin,
    );
  return text([{ kind: "data", text: toInlineText(item), origin: item.origin }], item.origin);
}

function entryOfPair(pair: Value): [string, Entry] {
  const [key, value, extra] = pair.kind === "list" ? pair.items : [];
  if (!key || !isScalar(key) || !value || extra)
    fail("invalid-value", "An item of $entries is not a pair.", "Write [key, value].", pair.origin);
  return [scalarText(key), { key, value }];
}
