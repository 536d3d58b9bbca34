// The one renderer: previews, explanations and requests all come from here.

import { fail } from "../core/errors.js";
import type { Message } from "../core/messages.js";
import type { Layers } from "../slots/layer.js";
import { withoutOverridden } from "../slots/merge.js";
import { Tool, type ToolGroup } from "../tools/tools.js";
import { type Held, itemsOf, type Value } from "../value/value.js";
import { Composer, type Observer, type Progress } from "./composer.js";
import type { Settings } from "./draft.js";
import { activeEntries } from "./offered-tools.js";
import { type OutputPlan, outputPlan } from "./output.js";
import type { Resolver } from "./resolver.js";
import { attachmentsOf, rememberedTurns, type Turn, turnsOf } from "./turns.js";

export interface Composition {
  readonly messages: Message[];
  readonly output: OutputPlan | undefined;
  readonly tools: readonly (Tool | ToolGroup)[];
  readonly followUp: readonly Turn[];
  /** What the user asked, as a conversation keeps it. */
  readonly question: Value | Turn | undefined;
}

/** All that a request has before its input. */
interface Opening {
  readonly settings: Settings;
  readonly progress: Progress;
  readonly output: OutputPlan | undefined;
  readonly tools: readonly (Tool | ToolGroup)[];
  readonly question: Turn | undefined;
}

export function compose(resolver: Resolver, observer?: Observer): Composition {
  const { family } = resolver.layers;
  const kept = family.kept as Opening | undefined;
  const opening = kept?.settings === resolver.settings && !observer ? kept : open(resolver, observer);
  if (opening !== kept && isFixed(resolver.layers)) family.kept = opening;
  const { progress, output, tools, question } = opening;

  const composer = new Composer(resolver, observer, progress);
  const followUp = turnsOf(resolver, "follow_up");
  const input = composer.addInput(output !== undefined);
  if (output) composer.addBody("output", resolver.settings.titles.heading("output"), output.instructions);
  composer.finish("user", attachmentsOf(resolver));

  composer.pass(followUp, "follow_up");
  if (composer.messages.length === 0)
    fail("empty-prompt", "The prompt has nothing in it.", "Set a slot such as input() or instruct().");
  return { messages: composer.messages, output, tools, followUp, question: input ?? question };
}

/** Whether the opening is the same for every input: nothing in it is filled in, matched or read from a store. */
function isFixed({ agent, execution }: Layers): boolean {
  for (const layer of [agent, execution]) {
    for (const [name, { value, label }] of layer) {
      if (name === "input") continue;
      if (label || value?.dynamic || value?.kind === "held") return false;
      if (name === "tools" && !itemsOf(value).every((item) => (item as Held).held instanceof Tool)) return false;
    }
  }
  return true;
}

function open(resolver: Resolver, observer: Observer | undefined): Opening {
  const composer = new Composer(resolver, observer);
  const prompt = turnsOf(resolver, "prompt");
  const lastTurn = prompt[prompt.length - 1];
  const question = lastTurn?.message.role === "user" ? lastTurn : undefined;
  const [agentInfo, executionInfo] = resolver.scopes("info");
  const tools = activeEntries(resolver);
  const output = outputPlan(resolver);

  composer.add("role", resolver.slot("role"), "point");
  composer.add("system", resolver.slot("system"), "point");
  for (const turn of prompt) if (turn.message.role === "system") composer.addTurn(turn);
  composer.add("info", withoutOverridden(agentInfo, executionInfo), "point", "info", "agent");
  for (const entry of tools)
    if (!(entry instanceof Tool) && entry.system) composer.add("tools", resolver.supplied(entry.system), "point");
  composer.finish("system");

  composer.add("developer", resolver.slot("developer"), "copy");
  composer.finish("developer");

  if (prompt.length > 0)
    composer.pass(
      prompt.filter((turn) => turn.message.role !== "system" && turn !== question),
      "prompt",
    );
  composer.pass(rememberedTurns(resolver), "memory");
  composer.pass(turnsOf(resolver, "chat_history"), "chat_history");

  if (question) composer.addTurn(question);
  composer.add("info", executionInfo, "copy", "info");
  composer.addCustomSlots();
  composer.add("instruct", resolver.slot("instruct"), "copy", "instruct");
  composer.add("examples", resolver.slot("examples"), "copy", "examples");
  return { settings: resolver.settings, progress: composer.progress, output, tools, question };
}
