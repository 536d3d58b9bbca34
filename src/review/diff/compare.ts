import { structuredPatch } from "diff";
import { attempt, PromptError, type Report, raise } from "../../core/errors.js";
import type { Draft } from "../../render/draft.js";
import { explain } from "../../render/explain.js";
import { outputPlan } from "../../render/output.js";
import { promptText } from "../../render/prompt-text.js";
import { renderRequest } from "../../render/request.js";
import { Resolver } from "../../render/resolver.js";
import type { Shape } from "../../shape/shape.js";
import type { TemplateSource, Templates } from "../../value/markers.js";
import { type OpenPrompt, withValues } from "../workspace.js";
import { breakingChanges } from "./shape-changes.js";

export type CountTokens = (text: string) => number;

/** An engine that can also give a template's text, with that of the files it includes. */
interface ReadableTemplates extends Templates {
  sourceOf(source: TemplateSource): string;
}

/** One request that differs. `sample` is absent for the request without one. */
export interface RequestChange {
  readonly sample?: string;
  readonly tokens: { readonly before: number; readonly after: number };
  /** Whether the system message or the tools changed, so that a provider's cache of them is lost. */
  readonly systemPrefixChanged: boolean;
  /** What the budget now takes from this request beyond what it took before, as sentences. */
  readonly losses: readonly string[];
  /** Unified hunks, without file headers. */
  readonly diff: string;
  /** Both requests as a preview shows them; empty for a side that has none. */
  readonly text: { readonly before: string; readonly after: string };
}

export interface PromptChange {
  readonly prompt: string;
  readonly status: "added" | "removed" | "changed" | "renamed" | "repaired";
  /** The earlier name of a prompt that was renamed and changed. */
  readonly from?: string;
  /** After a rename, the prompt's other name. */
  readonly sameAs?: string;
  readonly breaking: readonly string[];
  /** Changes that no request shows, such as those of `.meta`, `.cases` and `.budget`. */
  readonly notes: readonly string[];
  readonly requests: readonly RequestChange[];
}

interface Snapshot {
  readonly identity: string;
  readonly prefix: string;
  text(): string;
  tokens(): number;
}

const NOTHING: Snapshot = { identity: "", prefix: "", text: () => "", tokens: () => 0 };
const MOST_EDITS = 2000;

/** Without a sample a template has no variables, so its source is compared. */
function withTemplatesAsWritten(draft: Draft): Draft {
  const { templates } = draft.settings;
  return templates
    ? {
        ...draft,
        settings: {
          ...draft.settings,
          templates: { compile: (source) => () => (templates as ReadableTemplates).sourceOf(source) },
        },
      }
    : draft;
}

function snapshotOf(draft: Draft, countTokens: CountTokens | undefined): Snapshot {
  try {
    const { request } = renderRequest(draft);
    return {
      identity: JSON.stringify({ ...request, metadata: undefined, options: Object.entries(request.options).sort() }),
      prefix: JSON.stringify([request.tools, request.messages.filter(({ role }) => role === "system")]),
      text: () => `${promptText(request)}\n`,
      tokens: () => explain(draft, countTokens).tokens,
    };
  } catch (error) {
    // A shared parent may hold nothing but options or an output's settings.
    if (error instanceof PromptError && error.code === "empty-prompt") return NOTHING;
    throw error;
  }
}

function hunks(before: string, after: string): string {
  if (before === after)
    return "@@ the text reads the same, but an attachment's bytes or the bounds of a message changed @@";
  const marked = (text: string, mark: string): string[] =>
    text
      .split("\n")
      .slice(0, -1)
      .map((line) => mark + line);
  const patch = structuredPatch("", "", before, after, "", "", { context: 2, maxEditLength: MOST_EDITS });
  if (!patch) return ["@@ rewritten @@", ...marked(before, "-"), ...marked(after, "+")].join("\n");
  return patch.hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines,
    ])
    .join("\n");
}

function shapeOf(draft: Draft): Shape | undefined {
  return outputPlan(new Resolver(draft))?.shape;
}

/** What changed in one prompt, or `undefined` where all its requests are the same. */
export function comparePrompt(
  prompt: string,
  before: OpenPrompt | undefined,
  after: OpenPrompt | undefined,
  countTokens?: CountTokens,
): PromptChange | undefined {
  const breaking = new Set<string>();
  function compare(oldDraft: Draft | undefined, newDraft: Draft | undefined, sample?: string): RequestChange[] {
    const [now, old] = [newDraft, oldDraft].map((draft) => (draft ? snapshotOf(draft, countTokens) : NOTHING)) as [
      Snapshot,
      Snapshot,
    ];
    if (old.identity === now.identity) return [];
    for (const change of oldDraft && newDraft ? breakingChanges(shapeOf(oldDraft), shapeOf(newDraft)) : [])
      breaking.add(change);
    const tokens = { before: old.tokens(), after: now.tokens() };
    const systemPrefixChanged = Boolean(before && after) && old.prefix !== now.prefix;
    const text = { before: old.text(), after: now.text() };
    return [{ sample, tokens, systemPrefixChanged, losses: [], diff: hunks(text.before, text.after), text }];
  }
  let requests = ((after ?? before)?.samples ?? []).flatMap((sample) => {
    // A new sample is run through the old prompt too, so that adding one is no change.
    const oldSample = before?.samples.find(({ name }) => name === sample.name) ?? sample;
    return compare(
      before && withValues(before.draft, oldSample),
      after && withValues(after.draft, sample),
      sample.name,
    );
  });
  if (requests.length === 0) {
    // A sample's own input or arguments may hide a change that other callers would get.
    const hasSamples = Boolean((after ?? before)?.samples.length);
    const report: Report = (error) => (hasSamples || error.code === "template-failed" ? undefined : raise(error));
    requests = attempt(report, () => compare(before?.draft, after?.draft)) ?? [];
    if (requests.length === 0 && !hasSamples && (after ?? before)?.draft.settings.templates)
      requests = compare(before && withTemplatesAsWritten(before.draft), after && withTemplatesAsWritten(after.draft));
  }
  if (requests.length === 0 && before && after) return undefined;
  return {
    prompt,
    status: before && after ? "changed" : before ? "removed" : "added",
    breaking: [...breaking],
    notes: [],
    requests,
  };
}

/** Pairs a removed prompt with an added one that makes the same requests, which then need not be shown. */
export function withRenames(changes: readonly PromptChange[]): PromptChange[] {
  const textOf = ({ requests }: PromptChange): string =>
    requests.map(({ diff }) => diff.replace(/^@@.*|^[-+]/gm, "")).join();
  const removed = new Map(
    changes.filter(({ status }) => status === "removed").map((change) => [textOf(change), change]),
  );
  const twins = new Map<PromptChange, string>();
  for (const change of changes) {
    const old = change.status === "added" ? removed.get(textOf(change)) : undefined;
    if (old && !twins.has(old)) twins.set(old, change.prompt).set(change, old.prompt);
  }
  return changes.map((change) => (twins.has(change) ? { ...change, sameAs: twins.get(change), requests: [] } : change));
}
