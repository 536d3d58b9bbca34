// Compares two versions of one prompt: their requests, and what the requests do not show.

import { type ErrorHandler, PromptError, throwError, tryOrReport } from "../../core/errors.js";
import type { Shape } from "../../output/shape/shape.js";
import { withValues } from "../../project/project.js";
import type { TokenCounter } from "../../render/budget/token-counter.js";
import type { Draft } from "../../render/draft.js";
import { countRenderedTokens } from "../../render/explain.js";
import { outputPlan } from "../../render/output.js";
import { promptText } from "../../render/prompt-text.js";
import { renderRequest } from "../../render/request.js";
import { Resolver } from "../../render/resolver.js";
import { BUDGET_SLOT } from "../../slots/definitions/budget.js";
import { MODEL_SLOT } from "../../slots/definitions/model.js";
import { type Layer, type Layers, NO_LAYERS } from "../../slots/layer.js";
import type { Templates } from "../../value/markers.js";
import { greaterLosses, type Loss, lossesIn } from "./budget-losses.js";
import type { PromptChange, RequestChange } from "./change.js";
import { changedParts, definitionChange, type PartChange, type SidePrompt } from "./definition.js";
import { toHunks } from "./hunks.js";
import { narrowedTypes } from "./narrowed-types.js";
import { budgetNotes, modelNotes, unsentNotes } from "./notes.js";
import { newlyRequired } from "./required-arguments.js";
import { breakingChanges } from "./shape-changes.js";
import { isShownBy } from "./shown-in-request.js";

export const REMOVAL_BREAK = "callers that load this prompt will fail";

/** It costs a render to see whether a request shows a slot's change. Past this, all are listed. */
const MOST_SLOTS_TRACED = 30;

/** One side's request. The functions compute what is needed only where the request changed. */
interface Snapshot {
  /** Equal for two requests that are the same. */
  readonly identity: string;
  /** Absent where the result is text. */
  readonly shape?: Shape;
  readonly losses: readonly Loss[];
  prefix(): string;
  text(): string;
  tokens(counter: TokenCounter): number;
}

/** One sample's request in both versions. */
interface RequestPair {
  readonly sample?: string;
  /** What the new request was rendered from, or the old one where the prompt was removed. */
  readonly draft: Draft;
  readonly old: Snapshot;
  readonly now: Snapshot;
}

const NO_REQUEST: Snapshot = {
  identity: "",
  losses: [],
  prefix: () => "",
  text: () => "",
  tokens: () => 0,
};

function takeSnapshot(draft: Draft | undefined): Snapshot {
  if (!draft) return NO_REQUEST;
  try {
    const rendering = renderRequest(draft);
    const { request, contract } = rendering;
    return {
      identity: JSON.stringify({
        ...request,
        metadata: undefined,
        options: Object.entries(request.options).sort(),
      }),
      shape: contract.format && contract.shape,
      losses: lossesIn(rendering),
      prefix: () =>
        JSON.stringify([request.tools, request.messages.filter(({ role }) => role === "system")]),
      text: () => `${promptText(request)}\n`,
      tokens: (counter) => countRenderedTokens(rendering, counter),
    };
  } catch (error) {
    // A shared parent may hold nothing but options or an output's settings.
    if (error instanceof PromptError && error.code === "empty-prompt") return NO_REQUEST;
    throw error;
  }
}

/** Renders both drafts, and gives the pair if the requests differ. */
function pairIfDifferent(
  before: Draft | undefined,
  after: Draft | undefined,
  sample?: string,
): RequestPair[] {
  const now = takeSnapshot(after);
  const old = takeSnapshot(before);
  // A sample that grew may be trimmed back to the very same request.
  const isSame =
    old.identity === now.identity && greaterLosses(old.losses, now.losses).length === 0;
  return isSame ? [] : [{ sample, draft: (after ?? before) as Draft, old, now }];
}

/** Without a sample a template has no variables, so only the definitions compare its text. */
function withTemplatesUnrendered(draft: Draft): Draft {
  const templates: Templates = { compile: () => () => "<a template>" };
  return { ...draft, settings: { ...draft.settings, templates } };
}

function differingRequests(
  before: SidePrompt | undefined,
  after: SidePrompt | undefined,
): RequestPair[] {
  const { samples, draft } = (after ?? before) as SidePrompt;
  const ofSamples = samples.flatMap((sample) => {
    // A new sample is run through the old prompt too, so that adding one is no change.
    const oldSample = before?.samples.find(({ name }) => name === sample.name) ?? sample;
    return pairIfDifferent(
      before && withValues(before.draft, oldSample),
      after && withValues(after.draft, sample),
      sample.name,
    );
  });
  if (ofSamples.length > 0) return ofSamples;
  // A sample's own input or arguments may hide a change that other callers would get.
  const report: ErrorHandler = (error) =>
    samples.length > 0 || error.code === "template-failed" ? undefined : throwError(error);
  const bare = tryOrReport(report, () => pairIfDifferent(before?.draft, after?.draft)) ?? [];
  if (bare.length > 0 || samples.length > 0 || !draft.settings.templates) return bare;
  return pairIfDifferent(
    before && withTemplatesUnrendered(before.draft),
    after && withTemplatesUnrendered(after.draft),
  );
}

function shapeOf({ draft }: SidePrompt): Shape | undefined {
  const renderable = draft.settings.templates ? withTemplatesUnrendered(draft) : draft;
  return outputPlan(new Resolver(renderable))?.shape;
}

/** The draft with one slot as another version has it. */
function withSlotOf(draft: Draft, name: string, other: Layers): Draft {
  const layerOf = (scope: keyof Layers): Layer => {
    const layer = new Map(draft.layers[scope]);
    const slot = other[scope].get(name);
    if (slot) layer.set(name, slot);
    else layer.delete(name);
    return layer;
  };
  return { ...draft, layers: { agent: layerOf("agent"), execution: layerOf("execution") } };
}

/** Whether a request shows all of a slot's change. It is found out by undoing only that change. */
function isShown(
  change: PartChange,
  pair: RequestPair,
  before: SidePrompt | undefined,
  after: SidePrompt | undefined,
): boolean {
  const { name } = change;
  const own = (after ?? before)?.draft.layers;
  // A sample's own input or arguments would be undone too, and pass for the default's change.
  if (pair.draft.layers.execution.get(name) !== own?.execution.get(name)) return false;
  // An added or removed output has no old version from which it could differ unseen.
  if (name === "output" && !(before && after)) return true;
  // The slot's change may be cancelled by another, as when text moves from one slot to the next.
  if (!isShownBy(change, pair.old.text(), pair.now.text())) return false;
  const undone = withSlotOf(pair.draft, name, before && after ? before.draft.layers : NO_LAYERS);
  const text = tryOrReport(
    () => {},
    () => takeSnapshot(undone).text(),
  );
  if (text === undefined) return false;
  return after
    ? isShownBy(change, text, pair.now.text())
    : isShownBy(change, pair.old.text(), text);
}

function unshownChanges(
  pairs: readonly RequestPair[],
  before: SidePrompt | undefined,
  after: SidePrompt | undefined,
): PartChange[] {
  const changes = changedParts(before, after);
  if (changes.length > MOST_SLOTS_TRACED) return changes;
  return changes.filter(
    (change) => !(change.mayBeShown && pairs.some((pair) => isShown(change, pair, before, after))),
  );
}

function toRequestChange(
  pair: RequestPair,
  isCompared: boolean,
  counter: TokenCounter,
): RequestChange {
  const { sample, old, now } = pair;
  const text = { before: old.text(), after: now.text() };
  return {
    sample,
    tokens: { before: old.tokens(counter), after: now.tokens(counter) },
    systemPrefixChanged: isCompared && old.prefix() !== now.prefix(),
    losses: isCompared ? greaterLosses(old.losses, now.losses) : [],
    diff: toHunks(text.before, text.after),
    text,
  };
}

/** The ways in which the new version breaks the old one's callers: by its result or arguments. */
function findBreaks(
  pairs: readonly RequestPair[],
  before: SidePrompt,
  after: SidePrompt,
): string[] {
  // The result can change although no request does, as when a rule is dropped that the
  // instructions never mentioned.
  const ofResult =
    pairs.length > 0
      ? pairs.flatMap(({ old, now }) => breakingChanges(old.shape, now.shape))
      : breakingChanges(shapeOf(before), shapeOf(after));
  return [
    ...new Set([...ofResult, ...newlyRequired(before, after), ...narrowedTypes(before, after)]),
  ];
}

/** What changed in one prompt, or `undefined` where nothing did. One version may be absent. */
export function comparePrompt(
  prompt: string,
  before: SidePrompt | undefined,
  after: SidePrompt | undefined,
  counter: TokenCounter,
): PromptChange | undefined {
  const pairs = differingRequests(before, after);
  const isCompared = before !== undefined && after !== undefined;
  const requests = pairs.map((pair) => toRequestChange(pair, isCompared, counter));
  const unshown = unshownChanges(pairs, before, after);
  if (!isCompared) {
    return {
      prompt,
      status: before ? "removed" : "added",
      breaking: before ? [REMOVAL_BREAK] : [],
      notes: [],
      requests,
      definitions: unshown.map(definitionChange),
    };
  }

  const breaking = findBreaks(pairs, before, after);
  const budget = budgetNotes(before, after);
  const settings = [...modelNotes(before, after), ...budget];
  const unsent = unsentNotes(before, after);
  const isNoted = ({ name }: PartChange): boolean =>
    name === MODEL_SLOT || (name === BUDGET_SLOT && budget.length > 0);
  const definitions = unshown.filter((part) => !isNoted(part)).map(definitionChange);
  const notes = [...settings, ...unsent];
  const change: PromptChange = {
    prompt,
    status: "changed",
    breaking,
    notes,
    requests,
    definitions,
  };
  if (requests.length + definitions.length + breaking.length + settings.length > 0) return change;
  return unsent.length > 0 ? { ...change, isNotSent: true } : undefined;
}
