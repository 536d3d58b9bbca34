// From a document's data to authored text, following the directives that may stand for any value.
import { atOrigin, attempt, fail, type Report } from "../core/errors.js";
import type { Origin, Scope, Source } from "../core/source.js";
import { nearest } from "../core/suggest.js";
import { compileText } from "../value/compile.js";
import { type Filler, fill, fillKey, inline } from "../value/fill.js";
import { TemplateSource } from "../value/markers.js";
import {
  child,
  type Dict,
  data,
  dict,
  type Entry,
  isScalar,
  list,
  type Part,
  stringOf,
  type Text,
  text,
  type Value,
  written,
} from "../value/value.js";
import { wholeOrigin } from "./disk/read.js";
import {
  checkIncludedText,
  type Expected,
  expectedInPair,
  expectedUnder,
  flattenIncludedTools,
  givesData,
  includedData,
} from "./expected.js";

const DIRECTIVES = ["$verbatim", "$join", "$include", "$template", "$entries"];

const DATA_DIRECTIVES = ["$verbatim", "$join", "$include"];

/** The directive that a key is or nearly is. Such a key cannot be written as it stands. */
export function nearestDirective(name: string): string | undefined {
  return /^\$[a-z_]+$/i.test(name) ? nearest(name, DIRECTIVES, name.length > 6 ? 2 : 1) : undefined;
}

export interface ExpansionContext {
  readonly scope: Scope;
  readonly mappings: Filler;
  readonly report: Report;
  /** The absolute path of the file that is being read. */
  readonly from: string | undefined;
  readonly countPlaceholder: (origin?: Origin) => void;
  confine(path: string): string;
  include(path: string): Source;
  /** Gives `read` the data of a YAML or JSON file, with an author whose paths are relative to that file. */
  includeData(path: string, read: (root: Value, author: DirectiveExpander) => Value): Value;
  /** Checks included tools as the prompt file's own are checked. */
  checkTools(tools: Value): void;
}

export class DirectiveExpander {
  readonly #context: ExpansionContext;

  constructor(context: ExpansionContext) {
    this.#context = context;
  }

  /** The value with its text compiled and the mappings filled in. */
  value(node: Value, expected: Expected = "text"): Value {
    return fill(this.#convert(node, expected), this.#context.mappings);
  }

  /** The value as data. Only a directive that is spelt exactly, and stands alone, is followed. */
  data(node: Value): Value {
    if (node.kind === "list")
      return list(
        node.items.map((item) => this.data(item)),
        node.origin,
      );
    if (node.kind !== "dict") return node;
    const isDirective =
      node.entries.size === 1 && DATA_DIRECTIVES.some((name) => node.entries.has(name));
    if (!isDirective) {
      const entries = [...node.entries].map(
        ([name, { key, value }]) => [name, { key, value: this.data(value) }] as const,
      );
      return dict(new Map(entries), node.origin);
    }
    const followed = child(node, "$verbatim") ?? this.#convert(node);
    return followed.kind === "text" ? data(written(followed), followed.origin) : followed;
  }

  key(key: Entry["key"]): Entry["key"] {
    return fillKey(this.#key(key), this.#context.mappings);
  }

  /** A path, which may hold mappings but no request's data. */
  path(node: Value | undefined, owner: string): string {
    const path = node && this.value(node);
    const written = stringOf(path);
    if (written && !(path?.kind === "text" && path.parts.some(({ kind }) => kind === "variable")))
      return written;
    return fail(
      "invalid-value",
      `${owner} needs a path that is known when the file is loaded.`,
      "Write the path, or fill it from mappings.",
      node?.origin,
    );
  }

  #origin({ origin }: Value): Origin {
    return { scope: this.#context.scope, span: origin?.span };
  }

  #compile(source: string, origin: Origin): Text {
    return compileText(source, origin, this.#context.countPlaceholder);
  }

  #key(key: Entry["key"]): Entry["key"] {
    const compiled = this.#compile(written(key), this.#origin(key));
    return compiled.dynamic ? compiled : data(written(key), compiled.origin);
  }

  #convert(node: Value, expected: Expected = "text"): Value {
    const origin = this.#origin(node);
    if (node.kind === "data")
      return typeof node.value === "string"
        ? this.#compile(node.value, origin)
        : data(node.value, origin);
    if (node.kind === "list")
      return list(
        flattenIncludedTools(
          node.items.map((item) => this.#convert(item, expected)),
          expected,
        ),
        origin,
      );
    if (node.kind !== "dict") return node;
    if ([...node.entries.keys()].some(nearestDirective)) {
      const followed = attempt(this.#context.report, () =>
        atOrigin(origin, () => this.#directive(node, expected)),
      );
      return followed ?? emptyValueFor(expected, origin);
    }
    const entries = new Map<string, Entry>();
    for (const [name, { key, value }] of node.entries)
      entries.set(name, {
        key: this.#key(key),
        value: this.#convert(value, expectedUnder(expected, name)),
      });
    return dict(entries, origin);
  }

  #directive(node: Dict, expected: Expected): Value {
    const [name, { key, value }] = [...node.entries].find(([candidate]) =>
      nearestDirective(candidate),
    ) as [string, Entry];
    const origin = this.#origin(value);
    if (!DIRECTIVES.includes(name))
      fail(
        "unknown-key",
        `"${name}" is not a directive.`,
        `Did you mean "${nearestDirective(name)}"?`,
        key.origin,
      );
    if (node.entries.size > 1)
      fail(
        "invalid-value",
        `${name} stands for a whole value, so it cannot have other keys beside it.`,
        expected === "shape" ? "Put it under $type or $desc." : "Put it under a key of its own.",
        key.origin,
      );
    if (name === "$verbatim") return { ...value, origin };
    if (name === "$include")
      return atOrigin(origin, () => this.#include(this.path(value, name), expected, origin));
    if (name === "$template") {
      const source = stringOf(value);
      const location =
        source === undefined
          ? {
              path: atOrigin(origin, () =>
                this.#context.confine(
                  this.path(child(value, "path"), "$template, unless it is text,"),
                ),
              ),
            }
          : { text: source };
      return {
        kind: "template",
        source: new TemplateSource(location, this.#context.from, origin),
        dynamic: true,
        origin,
      };
    }
    if (value.kind !== "list")
      fail(
        "invalid-value",
        `${name} needs a list.`,
        name === "$join" ? "List the parts of the text." : "List [key, value] pairs.",
        origin,
      );
    if (name === "$join")
      return text(value.items.map((item) => this.#convert(item)).flatMap(partsToJoin), origin);
    return dict(
      new Map(value.items.map((pair) => entryOfPair(this.#pair(pair, expected)))),
      origin,
    );
  }

  #pair(pair: Value, holder: Expected): Value {
    if (pair.kind !== "list") return this.#convert(pair);
    const items = pair.items.map((item, index) =>
      this.#convert(item, expectedInPair(holder, pair, index)),
    );
    return list(items, this.#origin(pair));
  }

  #include(path: string, expected: Expected, origin: Origin): Value {
    if (givesData(expected, path))
      return this.#context.includeData(path, (root, author) => {
        const included = includedData(expected, path, root);
        if (expected === "tools") this.#context.checkTools(root);
        return author.#convert(included, expected);
      });
    const source = this.#context.include(path);
    checkIncludedText(expected, path, source.text);
    return { ...this.#compile(source.text, { ...origin, ...wholeOrigin(source) }), whole: false };
  }
}

/** Takes the place of a directive whose error was reported, and causes no second error. */
function emptyValueFor(expected: Expected, origin: Origin): Value {
  if (expected === "tools") return list([], origin);
  return expected === "schema" || expected === "schemas"
    ? dict(new Map(), origin)
    : text([], origin);
}

function partsToJoin(item: Value): readonly Part[] {
  if (item.kind === "text") return item.parts;
  if (item.dynamic)
    fail(
      "invalid-value",
      "A part of $join is a template, or a map or list with placeholders.",
      "Join only text; inside a template, use its own include.",
      item.origin,
    );
  return [{ kind: "data", text: inline(item), origin: item.origin }];
}

function entryOfPair(pair: Value): [string, Entry] {
  const [key, value, extra] = pair.kind === "list" ? pair.items : [];
  if (!key || !isScalar(key) || !value || extra)
    fail("invalid-value", "An item of $entries is not a pair.", "Write [key, value].", pair.origin);
  return [written(key), { key, value }];
}
