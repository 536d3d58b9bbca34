// A draft as a prompt file that loads back to the same request.

import { PromptError } from "../core/errors.js";
import type { Scope } from "../core/source.js";
import { toFileValue } from "../files/write.js";
import { Download } from "../media/download.js";
import type { Draft } from "../render/draft.js";
import { activeEntries } from "../render/offered-tools.js";
import { Resolver } from "../render/resolver.js";
import { STANDARD_TITLES } from "../render/titles.js";
import { attachmentsOf, conversationOf, promptSlot, rememberedTurns } from "../render/turns.js";
import { CHECK_KEY } from "../shape/notation.js";
import { readOutput, withRootKeys } from "../shape/output.js";
import { agentValue } from "../slots/layer.js";
import { MEMORY_SLOT } from "../slots/names.js";
import { groupDeclaration } from "../tools/tool-declarations.js";
import { Tool, type ToolGroup } from "../tools/tools.js";
import { compileText } from "../value/compile.js";
import { fill, fromArgs } from "../value/fill.js";
import { fromCode } from "../value/from-code.js";
import { child, type Dict, data, dictOf, type Held, itemsOf, list, toJson, type Value } from "../value/value.js";

export function exportDraft(draft: Draft): Dict {
  return new Exporter(draft).file();
}

function holdsCheck(value: Value): boolean {
  const members =
    value.kind === "dict"
      ? [...value.entries.values()].map((entry) => entry.value)
      : value.kind === "list"
        ? value.items
        : [];
  return child(value, CHECK_KEY)?.kind === "held" || members.some(holdsCheck);
}

class Exporter {
  readonly #resolver: Resolver;
  readonly #omitted = new Set<string>();

  constructor(draft: Draft) {
    this.#resolver = new Resolver(draft);
  }

  file(): Dict {
    if (this.#resolver.settings.titles !== STANDARD_TITLES) this.#omitted.add("titles: an option of createAgent()");
    const blocks = [
      [".agent", this.#block("agent")],
      [".execution", this.#block("execution")],
    ] as const;
    const omitted = this.#omitted.size > 0 ? list([...this.#omitted].map((note) => data(note))) : undefined;
    return dictOf([...blocks, [".omitted", omitted]]);
  }

  #block(scope: Scope): Value | undefined {
    const resolver = this.#resolver;
    const { layers } = resolver;
    const slots = new Map<string, Value | undefined>();
    const literalNames = new Set<string>();
    for (const [name, { value: own, label }] of layers[scope]) {
      const value = scope === "agent" ? agentValue(layers, name) : own;
      if (!value || name === "args" || name === MEMORY_SLOT) continue;
      const key = label ? resolver.nameOf(label) : name;
      if (compileText(key).dynamic && !(label && key === name)) literalNames.add(key);
      slots.set(key, this.#slot(name, value, scope));
    }
    if (conversationOf(resolver)) this.#inlineMemory(slots, scope);
    const block = dictOf(slots);
    if (literalNames.size === 0) return block.entries.size > 0 ? block : undefined;
    const pairs = [...block.entries].map(([name, { value }]) =>
      list([literalNames.has(name) ? toFileValue(data(name)) : data(name), value]),
    );
    return dictOf([["$entries", list(pairs)]]);
  }

  /** The store cannot travel, but its window can. It comes before the history of both scopes. */
  #inlineMemory(slots: Map<string, Value | undefined>, scope: Scope): void {
    this.#omitted.add("memory: the store; its current window is under chat_history");
    const remembered =
      scope === "execution" ? rememberedTurns(this.#resolver).map(({ message }) => this.#asData(message)) : [];
    const history = itemsOf(this.#resolver.slot("chat_history")).map((item) =>
      item.kind === "held" ? this.#asData(item.held) : item,
    );
    slots.set(
      "chat_history",
      scope === "execution" && remembered.length + history.length > 0
        ? toFileValue(list([...remembered, ...history]))
        : undefined,
    );
  }

  #slot(name: string, value: Value, scope: Scope): Value | undefined {
    const resolver = this.#resolver;
    if (name === "validate") {
      this.#omitted.add("validate: the rules, which are functions");
      return undefined;
    }
    // An output takes this flag with it, below.
    if (name === "ensure_all_keys" && resolver.slot("output")) return undefined;
    if (name === "tools") return toFileValue(this.#tools(value), true);
    if (name === "prompt" && scope === "agent" && resolver.layers.execution.has(name)) return undefined;
    const filled = name === "prompt" && value.kind === "held" ? promptSlot(resolver) : this.#filled(value);
    if (!filled) return undefined;
    if (name === "output") return toFileValue(this.#output(filled), true);
    const items = filled.kind === "list" ? filled.items : [];
    if (items.some((item) => item.kind === "held" && item.held instanceof Download)) attachmentsOf(resolver);
    return toFileValue(
      items.some(({ kind }) => kind === "held")
        ? list(items.map((item) => (item.kind === "held" ? this.#asData(item.held) : item)))
        : filled,
    );
  }

  /** A template that cannot be rendered yet travels as a template. */
  #filled(value: Value): Value | undefined {
    try {
      return this.#resolver.supplied(value);
    } catch (error) {
      if (!(error instanceof PromptError && error.code === "template-failed")) throw error;
      return fill(value, { ...fromArgs(this.#resolver.args, {}), template: (node) => node });
    }
  }

  #output(shape: Value): Value {
    if (holdsCheck(shape)) this.#omitted.add("output: the refinements and transforms of its schema");
    const { defaultOutputFormat } = this.#resolver.settings;
    const { format, native, ensuresAll } = readOutput(shape);
    const all = ensuresAll === undefined ? this.#resolver.slot("ensure_all_keys") : undefined;
    const usesDefault = !format && !native && defaultOutputFormat !== "json";
    return withRootKeys(shape, {
      $format: usesDefault ? defaultOutputFormat : undefined,
      $ensure_all_keys: all && toJson(all) === true ? true : undefined,
    });
  }

  #tools(value: Value): Value {
    const declare = (tool: Tool): Value => {
      if (tool.run) this.#omitted.add(`tools: the run function of ${tool.name}`);
      if (holdsCheck(tool.declaration)) this.#omitted.add(`tools: the refinements and transforms of ${tool.name}`);
      return this.#filled(tool.declaration) ?? tool.declaration;
    };
    const entries = itemsOf(value).flatMap((item) => {
      const entry = (item as Held).held as Tool | ToolGroup;
      if (entry instanceof Tool) return declare(entry);
      if (typeof entry.when === "function") {
        const matches = activeEntries(this.#resolver).includes(entry);
        this.#omitted.add(
          matches
            ? `tools: the condition of the group ${entry.name}, which matched`
            : `tools: the group ${entry.name}, whose condition did not match`,
        );
        if (!matches) return [];
      }
      return groupDeclaration(entry, entry.system && this.#filled(entry.system), entry.tools.map(declare));
    });
    return list(entries);
  }

  #asData(value: unknown): Value {
    return fromCode(value, { name: "the message", as: "sealed", limits: this.#resolver.settings.limits });
  }
}
