// Composes a plan from slots: decides which slot goes into which message, and in what order.
import { sendsExamplesAsTurns } from "../slots/layer.js";
import { withoutOverridden } from "../slots/merge.js";
import { ToolGroup } from "../tools/tools.js";
import { examplesBody, workedExamples } from "./examples.js";
import { activeEntries } from "./offered-tools.js";
import { outputPlan } from "./output.js";
import type { OutputPlan, Plan, PlanExample, SectionRole, Turn } from "./plan.js";
import type { Resolver } from "./resolver.js";
import { referencesIn, Sections } from "./sections.js";
import { attachmentsOf, memoryTurns, turnsOf } from "./turns.js";

const isSystemTurn = ({ message }: Turn): boolean => message.role === "system";

/** The order of the calls is the order of the request. */
export function compose(resolver: Resolver): Plan {
  const sections = new Sections(resolver);
  const prompt = turnsOf(resolver, "prompt");
  const lastTurn = prompt.at(-1);
  const question = lastTurn?.message.role === "user" ? lastTurn : undefined;
  const [agentInfo, executionInfo] = resolver.scopes("info");
  const tools = activeEntries(resolver);
  const output = outputPlan(resolver);
  // With examples as turns, the task is stated once in the system message, and each user turn holds
  // only its input.
  const asTurns = sendsExamplesAsTurns(resolver.layers);

  sections.add("system", "role", resolver.slot("role"));
  sections.add("system", "system", resolver.slot("system"));
  const systemMedia = prompt
    .filter(isSystemTurn)
    .flatMap((turn) => sections.addTurn("system", turn));
  sections.add("system", "info", withoutOverridden(agentInfo, executionInfo), "info", "agent");
  for (const entry of tools)
    if (entry instanceof ToolGroup && entry.system)
      sections.add("system", "tools", resolver.fillArgs(entry.system));
  let examples = asTurns ? addTask(sections, resolver, "system", output) : undefined;
  if (asTurns && output) sections.addBody("system", "output", output.instructions);

  sections.add("developer", "developer", resolver.slot("developer"));

  const turns = (examples ?? [])
    .flatMap((example) => example.turns ?? [])
    .concat(
      prompt.filter((turn) => !isSystemTurn(turn) && turn !== question),
      memoryTurns(resolver),
      turnsOf(resolver, "chat_history"),
    );

  const questionMedia = question ? sections.addTurn("user", question) : [];
  sections.add("user", "info", executionInfo, "info");
  sections.addCustomSlots();
  if (!asTurns) examples = addTask(sections, resolver, "user", output);
  const followUp = turnsOf(resolver, "follow_up");
  const input = sections.addInput(asTurns);
  if (!asTurns && output) sections.addOutput(output);
  const attachments = [...questionMedia, ...attachmentsOf(resolver)];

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

/** Adds the instructions and the examples. Returns the examples if any is written as a reply. */
function addTask(
  sections: Sections,
  resolver: Resolver,
  role: SectionRole,
  output: OutputPlan | undefined,
): readonly PlanExample[] | undefined {
  sections.add(role, "instruct", resolver.slot("instruct"), "instruct");
  const supplied = resolver.slot("examples");
  if (!supplied) return undefined;
  const value = resolver.fillReferences(supplied, "examples", referencesIn(role));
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
