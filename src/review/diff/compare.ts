// Compares the requests of two versions of one prompt.
import type { TokenCounter } from "../../core/count-tokens.js";
import { attempt, PromptError, type Report, raise } from "../../core/errors.js";
import type { Draft } from "../../render/draft.js";
import { tokensOf } from "../../render/explain.js";
import { outputPlan } from "../../render/output.js";
import { promptText } from "../../render/prompt-text.js";
import { renderRequest } from "../../render/request.js";
import { Resolver } from "../../render/resolver.js";
import type { Shape } from "../../shape/shape.js";
import type { TemplateSource, Templates } from "../../value/markers.js";
import { argumentsOf, requiredPaths } from "../arguments.js";
import { type OpenPrompt, withValues } from "../workspace.js";
import type { PromptChange, RequestChange } from "./change.js";
import { hunks } from "./hunks.js";
import { greaterLosses, type Loss, lossesIn } from "./losses.js";
import { budgetNotes, unsentNotes } from "./notes.js";
import { breakingChanges } from "./shape-changes.js";

/** An engine that can also give a template's text, with that of the files it includes. */
interface ReadableTemplates extends Templates {
  sourceOf(source: TemplateSource): string;
}

/** One side's request. What only a changed one needs is computed late. */
interface Snapshot {
  readonly identity: string;
  /** Absent where the result is text. */
  readonly shape?: Shape;
  readonly losses: readonly Loss[];
  prefix(): string;
  text(): string;
  tokens(counter: TokenCounter): number;
}

interface Pair {
  readonly sample?: string;
  readonly old: Snapshot;
  readonly now: Snapshot;
}

const NOTHING: Snapshot = { identity: "", losses: [], prefix: () => "", text: () => "", tokens: () => 0 };

function snapshotOf(draft: Draft | undefined): Snapshot {
  if (!draft) return NOTHING;
  try {
    const rendering = renderRequest(draft);
    const { request, contract } = rendering;
    return {
      identity: JSON.stringify({ ...request, metadata: undefined, options: Object.entries(request.options).sort() }),
      shape: contract.format && contract.shape,
      losses: lossesIn(rendering),
      prefix: () => JSON.stringify([request.tools, request.messages.filter(({ role }) => role === "system")]),
      text: () => `${promptText(request)}\n`,
      tokens: (counter) => tokensOf(rendering, counter),
    };
  } catch (error) {
    // A shared parent may hold nothing but options or an output's settings.
    if (error instanceof PromptError && error.code === "empty-prompt") return NOTHING;
    throw error;
  }
}

function differing(before: Draft | undefined, after: Draft | undefined, sample?: string): Pair[] {
  const now = snapshotOf(after);
  const old = snapshotOf(before);
  // A sample that grew may be trimmed back to the very same request.
  const isSame = old.identity === now.identity && greaterLosses(old.losses, now.losses).length === 0;
  return isSame ? [] : [{ sample, old, now }];
}

/** Without a sample a template has no variables, so its source is compared. */
function withTemplatesAsWritten(draft: Draft): Draft {
  const engine = draft.settings.templates as ReadableTemplates;
  const templates: Templates = { compile: (source) => () => engine.sourceOf(source) };
  return { ...draft, settings: { ...draft.settings, templates } };
}

function differingRequests(before: OpenPrompt | undefined, after: OpenPrompt | undefined): Pair[] {
  const { samples, draft } = (after ?? before) as OpenPrompt;
  const ofSamples = samples.flatMap((sample) => {
    // A new sample is run through the old prompt too, so that adding one is no change.
    const oldSample = before?.samples.find(({ name }) => name === sample.name) ?? sample;
    return differing(
      before && withValues(before.draft, oldSample),
      after && withValues(after.draft, sample),
      sample.name,
    );
  });
  if (ofSamples.length > 0) return ofSamples;
  // A sample's own input or arguments may hide a change that other callers would get.
  const report: Report = (error) => (samples.length > 0 || error.code === "template-failed" ? undefined : raise(error));
  const bare = attempt(report, () => differing(before?.draft, after?.draft)) ?? [];
  if (bare.length > 0 || samples.length > 0 || !draft.settings.templates) return bare;
  return differing(before && withTemplatesAsWritten(before.draft), after && withTemplatesAsWritten(after.draft));
}

function shapeOf({ draft }: OpenPrompt): Shape | undefined {
  return outputPlan(new Resolver(draft.settings.templates ? withTemplatesAsWritten(draft) : draft))?.shape;
}

/** A caller that does not pass one of these can no longer run the prompt. */
function newlyRequired(before: OpenPrompt, after: OpenPrompt): string[] {
  const required = requiredPaths(argumentsOf(after));
  const known = new Set(required.length > 0 ? requiredPaths(argumentsOf(before)) : []);
  const added = required.filter((path) => !known.has(path));
  const isInnermost = (path: string): boolean => !added.some((other) => other.startsWith(`${path}.`));
  return added.filter(isInnermost).map((path) => `the argument ${path} is now required`);
}

/** What changed in one prompt, or `undefined` where nothing did. */
export function comparePrompt(
  prompt: string,
  before: OpenPrompt | undefined,
  after: OpenPrompt | undefined,
  counter: TokenCounter,
): PromptChange | undefined {
  const pairs = differingRequests(before, after);
  const isCompared = before !== undefined && after !== undefined;
  const requests = pairs.map(({ sample, old, now }): RequestChange => {
    const text = { before: old.text(), after: now.text() };
    return {
      sample,
      tokens: { before: old.tokens(counter), after: now.tokens(counter) },
      systemPrefixChanged: isCompared && old.prefix() !== now.prefix(),
      losses: isCompared ? greaterLosses(old.losses, now.losses) : [],
      diff: hunks(text.before, text.after),
      text,
    };
  });
  if (!isCompared) return { prompt, status: before ? "removed" : "added", breaking: [], notes: [], requests };
  // A result can change where no request does, as when a rule that the instructions cannot tell is dropped.
  const shapes = pairs.length > 0 ? pairs : [{ old: { shape: shapeOf(before) }, now: { shape: shapeOf(after) } }];
  const ofResults = shapes.flatMap(({ old, now }) => breakingChanges(old.shape, now.shape));
  const breaking = [...new Set(ofResults), ...newlyRequired(before, after)];
  const [budget, unsent] = [budgetNotes(before, after), unsentNotes(before, after)];
  const change: PromptChange = { prompt, status: "changed", breaking, notes: [...budget, ...unsent], requests };
  if (requests.length + breaking.length + budget.length > 0) return change;
  return unsent.length > 0 ? { ...change, isNotSent: true } : undefined;
}
