// Writes out all that a prompt takes from other files, so that it loads without a disk.
import { atOrigin, fail } from "../../core/errors.js";
import type { Json } from "../../core/json.js";
import { originAt, type Source, type Span } from "../../core/source.js";
import { toBuiltData } from "../../files/built.js";
import { type Document, selectPrompt } from "../../files/document.js";
import { readSource } from "../../io/read.js";
import { fromCode } from "../../value/from-code.js";
import { child, data, dict, dictOf, itemsOf, list, stringOf, type Value } from "../../value/value.js";
import type { FoundPrompt } from "../find-prompts.js";
import type { OpenPrompt } from "../workspace.js";

/** No request needs these, and samples and cases hold answers that should not ship. */
const LEFT_OUT = [".extends", ".samples", ".cases", ".omitted", "$schema"];
const NAMES_TEMPLATE = /\{%-?\s*(?:include|extends|import|from)\b/;

/** The prompt's parents and then itself, as data. The prompt has loaded, so each path in it is known to be good. */
export function resolvedFiles({ document, key }: FoundPrompt, prompt: OpenPrompt): Json[] {
  const { workspace } = prompt;
  const media = mediaByPlace(prompt);

  function filesOf(file: Document, root: Value, isParent: boolean): Value[] {
    const resolve = resolverFor(file);
    const parents = itemsOf(child(root, ".extends")).flatMap((named) => {
      const path = workspace.pathNamed(textOf(resolve(named)), file, document);
      const parent = workspace.parents.get(path) ?? workspace.read(path);
      return filesOf(parent, selectPrompt(parent, undefined), true);
    });
    const isKept = (name: string): boolean => !LEFT_OUT.includes(name) && !(isParent && name === ".meta");
    const entries = root.kind === "dict" ? [...root.entries].filter(([name]) => isKept(name)) : [];
    const own = dictOf(entries.map(([name, { value }]) => [name, name === ".meta" ? value : resolve(value)]));
    return own.entries.size > 0 || !isParent ? [...parents, own] : parents;
  }

  function resolverFor(file: Document): (node: Value) => Value {
    const sourceAt = (named: Value): Source =>
      atOrigin(named.origin, () => {
        const path = workspace.pathNamed(textOf(resolve(named)), file, document);
        return readSource(path, { disk: workspace.disk, limits: workspace.settings.limits });
      });

    function resolve(node: Value): Value {
      if (node.kind === "list") return list(node.items.map(resolve));
      if (node.kind !== "dict") return node;
      const attached = node.origin?.span && media.get(node.origin.span);
      if (attached) return dictOf([["$verbatim", attached]]);
      const directive = (name: string): Value | undefined => (node.entries.size === 1 ? child(node, name) : undefined);
      if (directive("$verbatim")) return node;
      const included = directive("$include");
      // As plain text, a file of one placeholder would take its value's type.
      if (included) return dictOf([["$join", list([data(sourceAt(included).text)])]]);
      const template = directive("$template");
      if (template) return dictOf([["$template", templateText(template, sourceAt)]]);
      return dict(new Map([...node.entries].map(([name, entry]) => [name, { ...entry, value: resolve(entry.value) }])));
    }

    return resolve;
  }

  return filesOf(document, selectPrompt(document, key), false).map(toBuiltData);
}

/** The attachments as the loader read them, by the place where each was named. */
function mediaByPlace({ assignments, draft }: OpenPrompt): Map<Span, Value> {
  const items = assignments.filter(({ name }) => name === "attachment").flatMap(({ value }) => itemsOf(value));
  const options = { name: "attachment", as: "sealed", limits: draft.settings.limits } as const;
  return new Map(
    items.flatMap((item) =>
      item.kind === "held" && item.origin?.span ? [[item.origin.span, fromCode(item.held, options)]] : [],
    ),
  );
}

/** A path, which may be written with `$join` or `$verbatim` like any text. */
function textOf(node: Value): string {
  const parts = child(node, "$join") ?? child(node, "$verbatim");
  return parts ? itemsOf(parts).map(textOf).join("") : node.kind === "data" ? String(node.value) : "";
}

function templateText(template: Value, sourceAt: (named: Value) => Source): Value {
  const path = child(template, "path");
  const source = path && sourceAt(path);
  const text = source?.text ?? stringOf(template) ?? "";
  // A comment is blanked rather than removed, so that places stay right.
  const tag = NAMES_TEMPLATE.exec(text.replace(/\{#[^#]*#\}/g, (comment) => " ".repeat(comment.length)));
  if (tag)
    fail(
      "invalid-value",
      "This template reads another file when it runs, and a built prompt has no disk.",
      "Put that file's text into the template, or load this prompt from its file.",
      source ? originAt(source, tag.index) : template.origin,
    );
  return data(text);
}
