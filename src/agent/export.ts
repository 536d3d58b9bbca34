// Exports a draft as a prompt file that loads back to the same request.

import { PromptError } from "../core/errors.js";
import type { Scope } from "../core/source.js";
import { FORMAT_KEY, withoutInherited } from "../loader/agently/slots.js";
import { toFileValue } from "../loader/write.js";
import { fittedLayers } from "../render/budget/fitted-layers.js";
import { isHistory } from "../render/budget/trim-turns.js";
import { findTypeProblems, refuseMismatches } from "../render/check-types.js";
import type { Draft } from "../render/draft.js";
import { joinPieces } from "../render/messages.js";
import { activeEntries } from "../render/offered-tools.js";
import type { Turn } from "../render/plan.js";
import { planRequest } from "../render/request.js";
import { Resolver } from "../render/resolver.js";
import { STANDARD_TITLES } from "../render/titles.js";
import { conversationOf, memoryTurns, promptSlot } from "../render/turns.js";
import type { ExportContext } from "../slots/definition.js";
import { BUDGET_SLOT, counterIn, historyStepIn } from "../slots/definitions/budget.js";
import { heldAsData } from "../slots/definitions/shared.js";
import { TURNS_KEY } from "../slots/definitions/text.js";
import { agentValue, mergedValue, sendsExamplesAsTurns } from "../slots/layer.js";
import { isCustomSlot } from "../slots/names.js";
import { DEFINITIONS, definitionOf, isSetting } from "../slots/table.js";
import { branchesOf } from "../value/conditions.js";
import { fill, fromArgs } from "../value/fill-placeholders.js";
import { compileText } from "../value/parse-placeholders.js";
import { child, type Dict, data, dictOf, held, itemsOf, list, type Value } from "../value/value.js";

export function exportDraft(draft: Draft): Dict {
  // Once an argument is filled in, nothing could tell that it was wrong.
  refuseMismatches(findTypeProblems(draft).wrong);
  // A file cannot hold the budget's token counter, and would be trimmed differently without it.
  // Nor can it hold where in a stored conversation the budget's steps fall. In both cases, the file
  // holds only what the budget kept.
  const resolver = new Resolver(draft);
  const hasStoredSteps = conversationOf(draft) && historyStepIn(resolver.slot(BUDGET_SLOT)) > 1;
  const hasCounter = counterIn(mergedValue(draft.layers, BUDGET_SLOT));
  if (!hasCounter && !hasStoredSteps) return new Exporter(draft).file();
  const { whole, plan } = planRequest(resolver);
  if (plan === whole) return new Exporter(draft).file();
  const layers = fittedLayers(draft.layers, whole, plan);
  return new Exporter({ ...draft, layers }, plan.turns.filter(isHistory)).file();
}

/**
 * The `.agent` and `.execution` blocks. The loader drops a slot of `.execution` that repeats the
 * agent's value, as Agently's exports need. So such a slot goes to the top level, where it is kept.
 */
function layOutBlocks(
  agent: Dict | undefined,
  execution: Dict | undefined,
): [string, Value | undefined][] {
  const slots = [...(execution?.entries ?? [])].map(([name, { value }]): [string, Value] => [
    name,
    value,
  ]);
  const repeats = slots.filter(
    ([name, value]) => name !== "$entries" && withoutInherited(child(agent, name), value) !== value,
  );
  const others = slots.filter((slot) => !repeats.includes(slot));
  return [
    [".agent", agent],
    [".execution", others.length > 0 ? dictOf(others) : undefined],
    ...repeats,
  ];
}

class Exporter {
  readonly #resolver: Resolver;
  /** Keeps the conditions whose arguments have no values yet. */
  readonly #partialResolver: Resolver;
  readonly #omitted = new Set<string>();
  readonly #context: ExportContext;
  readonly #fittedHistory: readonly Turn[] | undefined;

  constructor(draft: Draft, fittedHistory?: readonly Turn[]) {
    this.#fittedHistory = fittedHistory;
    const resolver = new Resolver(draft);
    this.#resolver = resolver;
    this.#partialResolver = new Resolver(draft, (_name, hasValue) => !hasValue);
    this.#context = {
      compileSchema: draft.settings.host.compileSchema,
      limits: draft.settings.limits,
      defaultOutputFormat: draft.settings.defaultOutputFormat,
      filled: (value) => this.#filled(value),
      slot: (name) => resolver.slot(name),
      matches: (group) => activeEntries(resolver).includes(group),
      omit: (note) => this.#omitted.add(note),
    };
  }

  file(): Dict {
    if (this.#resolver.settings.titles !== STANDARD_TITLES)
      this.#omitted.add("titles: an option of createAgent()");
    const settings = DEFINITIONS.filter(({ name }) => isSetting(name)).map(({ name }) => {
      const value = mergedValue(this.#resolver.layers, name);
      const exported = value && this.#exported(name, value);
      const holdsShapes = definitionOf(name).holds === "shape";
      return [name, exported && holdsShapes ? toFileValue(exported, true) : exported] as const;
    });
    const blocks = layOutBlocks(this.#block("agent"), this.#block("execution"));
    const omitted =
      this.#omitted.size > 0 ? list([...this.#omitted].map((note) => data(note))) : undefined;
    return dictOf([...settings, ...blocks, [".omitted", omitted]]);
  }

  /**
   * The slots of one scope. If a name would be read as a placeholder, all are written as
   * `$entries`.
   */
  #block(scope: Scope): Dict | undefined {
    const resolver = this.#resolver;
    const { layers } = resolver;
    const slots = new Map<string, Value | undefined>();
    const hasBudget = mergedValue(layers, BUDGET_SLOT) !== undefined;
    const literalNames = new Set<string>();
    for (const [name, { value: own, label }] of layers[scope]) {
      const value = scope === "agent" ? agentValue(layers, name) : own;
      // A budget refuses to trim a slot that it does not know, so an emptied custom slot is
      // written as null.
      if (
        hasBudget &&
        isCustomSlot(name) &&
        !label &&
        !mergedValue(layers, name, this.#context.filled)
      ) {
        slots.set(name, data(null));
        continue;
      }
      if (!value || isSetting(name) || name === "args") continue;
      const key = label ? resolver.customSlotName(label) : name;
      if (compileText(key).dynamic && !(label && key === name)) literalNames.add(key);
      slots.set(key, this.#slot(name, value, scope));
    }
    if (conversationOf(resolver) || this.#fittedHistory)
      slots.set("chat_history", scope === "execution" ? this.#conversation() : undefined);
    const block = dictOf(slots);
    if (literalNames.size === 0) return block.entries.size > 0 ? block : undefined;
    const pairs = [...block.entries].map(([name, { value }]) =>
      list([literalNames.has(name) ? toFileValue(data(name)) : data(name), value]),
    );
    return dictOf([["$entries", list(pairs)]]);
  }

  /**
   * A file cannot hold the store, so it holds the remembered messages and then both scopes'
   * history.
   */
  #conversation(): Value | undefined {
    const turns = joinPieces(this.#fittedHistory ?? memoryTurns(this.#resolver));
    const given = this.#fittedHistory ? [] : itemsOf(this.#resolver.slot("chat_history"));
    const messages = [...turns.map((message) => held(message)), ...given];
    const history =
      messages.length > 0 ? heldAsData(list(messages), this.#context.limits) : undefined;
    return history && toFileValue(history);
  }

  #slot(name: string, value: Value, scope: Scope): Value | undefined {
    const { layers } = this.#resolver;
    const own = layers.execution.get(name);
    const isReplaced = own !== undefined && !branchesOf(own.value).includes(undefined);
    if (name === "prompt" && scope === "agent" && isReplaced) return undefined;
    const isFromSource =
      name === "prompt" && branchesOf(value).some((branch) => branch?.kind === "held");
    const exported = isFromSource ? promptSlot(this.#resolver) : this.#exported(name, value);
    // Beside an output, the name of a format would be read as that output's.
    if (name === FORMAT_KEY && exported?.kind === "data") return dictOf([["$verbatim", exported]]);
    const inFile = exported && toFileValue(exported, definitionOf(name).holds !== undefined);
    return inFile && name === "examples" && sendsExamplesAsTurns(layers)
      ? dictOf([[TURNS_KEY, inFile]])
      : inFile;
  }

  #exported(name: string, value: Value): Value | undefined {
    const { write } = definitionOf(name);
    return write ? write(value, this.#context) : this.#filled(value);
  }

  /** The value with `args` filled in. A template that cannot be rendered yet stays a template. */
  #filled(value: Value): Value | undefined {
    const resolver = this.#partialResolver;
    try {
      return resolver.fillArgs(value);
    } catch (error) {
      if (!(error instanceof PromptError && error.code === "template-failed")) throw error;
      const chosen = resolver.conditions.choose(value);
      return chosen && fill(chosen, { ...fromArgs(resolver.args, {}), template: (node) => node });
    }
  }
}
