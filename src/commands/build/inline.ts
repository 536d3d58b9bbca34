// Inlines all that a prompt takes from other files, so that it loads without a disk.

import { fail, withErrorOrigin } from "../../core/errors.js";
import type { Json } from "../../core/json.js";
import { originAt, type Source, type Span } from "../../core/source.js";
import { toBuiltData } from "../../loader/built.js";
import { readSource } from "../../loader/disk/read.js";
import { type Document, selectPrompt } from "../../loader/document.js";
import { slotEntriesOf } from "../../loader/entries.js";
import {
  type Expected,
  expectedInPair,
  expectedUnder,
  includedData,
  isIncludedAsData,
} from "../../loader/expected-content.js";
import type { FoundPrompt } from "../../project/find-prompts.js";
import type { ProjectPrompt } from "../../project/project.js";
import { TYPES_SLOT } from "../../slots/definitions/types.js";
import { definitionOf } from "../../slots/table.js";
import { possibleItems } from "../../value/conditions.js";
import { fromCode } from "../../value/from-code.js";
import {
  child,
  data,
  dict,
  dictOf,
  type Entry,
  itemsOf,
  list,
  scalarText,
  stringOf,
  type Value,
} from "../../value/value.js";

/** No request needs these, and samples, cases and `.expect` hold answers that should not ship. */
const LEFT_OUT = [".extends", ".samples", ".cases", ".labels", ".expect", ".omitted", "$schema"];
/** A Nunjucks tag that reads another file. */
const NAMES_TEMPLATE = /\{%-?\s*(?:include|extends|import|from)\b/;

type Resolve = (node: Value, expected?: Expected) => Value;

/**
 * The prompt's parents and then the prompt itself, as data. The prompt has already loaded, so each
 * path in it is known to be readable.
 */
export function inlineFiles({ document, key }: FoundPrompt, prompt: ProjectPrompt): Json[] {
  const { project } = prompt;
  const media = mediaByLocation(prompt);

  function filesOf(file: Document, root: Value, isParent: boolean): Value[] {
    const entries = root.kind === "dict" ? [...root.entries] : [];
    const resolve = resolverFor(
      file,
      entries.flatMap(([name, entry]) => (name === TYPES_SLOT ? entry : slotEntriesOf(entry))),
    );
    const parents = itemsOf(child(root, ".extends")).flatMap((named) => {
      const path = project.resolvePath(textOf(resolve(named)), file, document);
      const parent = project.parents.get(path) ?? project.read(path);
      return filesOf(parent, selectPrompt(parent, undefined), true);
    });
    const isKept = (name: string): boolean =>
      !LEFT_OUT.includes(name) && !(isParent && name === ".meta");
    const kept = entries.filter(([name]) => isKept(name));
    const resolved = resolve(dict(new Map(kept.filter(([name]) => name !== ".meta"))));
    const own = dictOf(kept.map(([name, { value }]) => [name, child(resolved, name) ?? value]));
    return own.entries.size > 0 || !isParent ? [...parents, own] : parents;
  }

  /** `slots` are those of the file, which say where a shape or tools are expected. */
  function resolverFor(file: Document, slots: readonly Entry[] = []): Resolve {
    const holders = slots.flatMap((slot) => {
      // A dotted key such as `output.id` is in the slot `output`. A setting starts with a dot.
      const { holds } = definitionOf(scalarText(slot.key).split(/(?!^)\./)[0] ?? "");
      return holds ? [{ ...slot, holds }] : [];
    });
    const heldBy = (value: Value, key?: Value): Expected | undefined =>
      holders.find((slot) => slot.value === value && (!key || slot.key.origin === key.origin))
        ?.holds;
    const pathOf = (named: Value): string =>
      withErrorOrigin(named.origin, () =>
        project.resolvePath(textOf(resolve(named)), file, document),
      );
    const sourceAt = (named: Value): Source =>
      withErrorOrigin(named.origin, () =>
        readSource(pathOf(named), { disk: project.disk, limits: project.settings.limits }),
      );

    function include(named: Value, expected: Expected): Value {
      const path = textOf(resolve(named));
      if (isIncludedAsData(expected, path)) {
        const included = project.read(pathOf(named));
        return resolverFor(included)(includedData(expected, path, included.root), expected);
      }
      // As plain text, a file of one placeholder would take its value's type.
      return dictOf([["$join", list([data(sourceAt(named).text)])]]);
    }

    function resolve(node: Value, expected: Expected = "text"): Value {
      if (node.kind === "list")
        return list(node.items.map((item) => resolve(item, heldBy(item) ?? expected)));
      if (node.kind !== "dict") return node;
      const attached = node.origin?.span && media.get(node.origin.span);
      if (attached) return dictOf([["$verbatim", attached]]);
      const directive = (name: string): Value | undefined =>
        node.entries.size === 1 ? child(node, name) : undefined;
      if (directive("$verbatim")) return node;
      const included = directive("$include");
      if (included) return include(included, expected);
      const template = directive("$template");
      if (template) return dictOf([["$template", templateText(template, sourceAt)]]);
      const pairs = expected === "text" ? undefined : directive("$entries");
      if (pairs)
        return dictOf([
          ["$entries", list(itemsOf(pairs).map((pair) => resolvePair(pair, expected)))],
        ]);
      const entries = [...node.entries].map(([name, { key, value }]) => {
        const inner = heldBy(value, key) ?? expectedUnder(expected, name);
        return [name, { key, value: resolve(value, inner) }] as const;
      });
      return dict(new Map(entries));
    }

    const resolvePair = (pair: Value, holder: Expected): Value =>
      list(itemsOf(pair).map((item, index) => resolve(item, expectedInPair(holder, pair, index))));

    return resolve;
  }

  return filesOf(document, selectPrompt(document, key), false).map(toBuiltData);
}

/** The attachments as the loader read them, by the place where each was named. */
function mediaByLocation({ assignments, draft }: ProjectPrompt): Map<Span, Value> {
  const items = assignments
    .filter(({ name }) => name === "attachment")
    .flatMap(({ value }) => possibleItems(value));
  const options = { name: "attachment", as: "sealed", limits: draft.settings.limits } as const;
  return new Map(
    items.flatMap((item) =>
      item.kind === "held" && item.origin?.span
        ? [[item.origin.span, fromCode(item.held, options)]]
        : [],
    ),
  );
}

/** A path, which may be written with `$join` or `$verbatim` like any text. */
function textOf(node: Value): string {
  const parts = child(node, "$join") ?? child(node, "$verbatim");
  if (parts) return itemsOf(parts).map(textOf).join("");
  return node.kind === "data" ? String(node.value) : "";
}

function templateText(template: Value, sourceAt: (named: Value) => Source): Value {
  const path = child(template, "path");
  const source = path && sourceAt(path);
  const text = source?.text ?? stringOf(template) ?? "";
  // Comments are replaced by spaces, so that an error still has the right line and column.
  const code = text.replace(/\{#[^#]*#\}/g, (comment) => " ".repeat(comment.length));
  const tag = NAMES_TEMPLATE.exec(code);
  if (tag)
    fail(
      "invalid-value",
      "This template reads another file when it runs, and a built prompt has no disk.",
      "Put that file's text into the template, or load this prompt from its file.",
      source ? originAt(source, tag.index) : template.origin,
    );
  return data(text);
}
