// From slots to a plan: which slot goes into which message, and in what order.
import type { MediaPart } from "../core/messages.js";
import { sendsTurns } from "../slots/layer.js";
import { withoutOverridden } from "../slots/merge.js";
import { ToolGroup } from "../tools/tools.js";
import { examplesBody, workedExamples } from "./examples.js";
import { activeEntries } from "./offered-tools.js";
import { outputPlan } from "./output.js";
import type { OutputPlan, Plan, PlanExample, SectionRole } from "./plan.js";
import type { Resolver } from "./resolver.js";
import { referencesIn, Sections } from "./sections.js";
import { attachmentsOf, rememberedTurns, turnsOf } from "./turns.js";

const NONE: readonly never[] = [];

export function compose(resolver: Resolver): Plan {
  const sections = new Sections(resolver);
  const prompt = turnsOf(resolver, "prompt");
  const lastTurn = prompt.at(-1);
  const question = lastTurn?.message.role === "user" ? lastTurn : undefined;
  const [agentInfo, executionInfo] = resolver.scopes("info");
  const tools = activeEntries(resolver);
  const output = outputPlan(resolver);
  // With examples as turns, the task is told once, before them, and each user turn holds only its
  // input.
  const asTurns = sendsTurns(resolver.layers);

  sections.add("system", "role", resolver.slot("role"));
  sections.add("system", "system", resolver.slot("system"));
  let systemMedia: readonly MediaPart[] = NONE;
  for (const turn of prompt)
    if (turn.message.role === "system")
      systemMedia = [...systemMedia, ...sections.addTurn("system", turn)];
  sections.add("system", "info", withoutOverridden(agentInfo, executionInfo), "info", "agent");
  for (const entry of tools)
    if (entry instanceof ToolGroup && entry.system)
      sections.add("system", "tools", resolver.supplied(entry.system));
  let examples = asTurns ? addTask(sections, resolver, "system", output) : undefined;
  if (asTurns && output) sections.addBody("system", "output", output.instructions);

  sections.add("developer", "developer", resolver.slot("developer"));

  const turns = inOrder([
    asTurns && examples ? examples.flatMap((example) => example.turns ?? []) : NONE,
    prompt.length > 0
      ? prompt.filter((turn) => turn.message.role !== "system" && turn !== question)
      : NONE,
    rememberedTurns(resolver),
    turnsOf(resolver, "chat_history"),
  ]);

  const questionMedia = question ? sections.addTurn("user", question) : NONE;
  sections.add("user", "info", executionInfo, "info");
  sections.addCustomSlots();
  if (!asTurns) examples = addTask(sections, resolver, "user", output);
  const followUp = turnsOf(resolver, "follow_up");
  const input = sections.addInput(asTurns);
  if (!asTurns && output) sections.addOutput(output);
  const attachments = inOrder([questionMedia, attachmentsOf(resolver)]);

  return {
    sections: sections.all,
    turns,
    examples,
    systemMedia,
    attachments,
    followUp,
    output,
    tools,
    question: input ?? question,
  };
}

/**
 * Adds the instructions and the examples. Gives the examples one by one, where some are written as
 * replies.
 */
function addTask(
  sections: Sections,
  resolver: Resolver,
  role: SectionRole,
  output: OutputPlan | undefined,
): readonly PlanExample[] | undefined {
  sections.add(role, "instruct", resolver.slot("instruct"), "instruct");
  const supplied = resolver.slot("examples");
  if (!supplied) return undefined;
  const value = resolver.finished(supplied, "examples", referencesIn(role));
  const examples = workedExamples(value, {
    output,
    settings: resolver.settings,
    asTurns: role === "system",
    titlesInput: resolver.pointsTo("input"),
  });
  if (examples) sections.addBody(role, "examples", examplesBody(examples));
  else sections.add(role, "examples", supplied, "examples");
  return examples;
}

/** Most of the lists are empty, and then nothing is copied. */
function inOrder<T>(lists: readonly (readonly T[])[]): readonly T[] {
  let all: readonly T[] = NONE;
  for (const items of lists) if (items.length > 0) all = all.length > 0 ? all.concat(items) : items;
  return all;
}
