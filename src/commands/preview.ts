// Renders the request that a prompt file makes, without calling a model.

import { PromptError } from "../core/errors.js";
import type { Trimmed } from "../core/model.js";
import { type OpenPromptOptions, openPrompt, withGivenValues } from "../project/open-prompt.js";
import { placeholdersIn } from "../project/placeholders.js";
import { type Project, withValues } from "../project/project.js";
import type { CountTokens } from "../render/budget/token-counter.js";
import { findTypeProblems, refuseMismatches } from "../render/check-types.js";
import type { Draft } from "../render/draft.js";
import { type Explanation, explain } from "../render/explain.js";
import { requireQuestion } from "../render/messages.js";
import { placeholderNames, renderRequest } from "../render/request.js";

export interface PreviewOptions extends OpenPromptOptions {
  /** Whether to find each line's source and count tokens. */
  readonly explain?: boolean;
  /** An exact counter for the explanation. By default tokens are estimated. */
  readonly countTokens?: CountTokens;
}

export interface Preview {
  readonly request: ReturnType<typeof renderRequest>["request"];
  /** Present if `explain` was set. */
  readonly explanation?: Explanation;
  /** What the budget left out. */
  readonly trimmed: readonly Trimmed[];
  /** The names of the placeholders and declared values that have no value. */
  readonly unfilled: readonly string[];
}

/** Whether the draft lacks a value that it needs to make a request. */
function lacksValues(draft: Draft): boolean {
  const { wrong, absent } = findTypeProblems(draft);
  refuseMismatches(wrong);
  if (absent.length > 0) return true;
  try {
    const { resolver, plan } = renderRequest(draft);
    requireQuestion(plan);
    const inMessages = placeholdersIn(resolver.slot("prompt"));
    return resolver.unfilled.length > 0 || inMessages.some(({ kind }) => kind === "reference");
  } catch (error) {
    if (error instanceof PromptError && ["empty-prompt", "template-failed"].includes(error.code))
      return true;
    throw error;
  }
}

/** Uses the file's only sample if none was chosen and the prompt cannot do without one. */
function draftToPreview(project: Project, file: string, options: PreviewOptions): Draft {
  const { draft, sample, prompt } = openPrompt(project, file, options);
  const [only, another] = prompt.samples;
  if (sample || !only || another || !lacksValues(draft)) return draft;
  options.note?.(`Using the file's only sample, "${only.name}".`);
  return withGivenValues(withValues(prompt.draft, only), options, project);
}

export function previewPrompt(project: Project, file: string, options: PreviewOptions): Preview {
  return previewDraft(draftToPreview(project, file, options), options);
}

/** Previews a draft with just the values that it has. */
export function previewDraft(draft: Draft, options: PreviewOptions): Preview {
  const { wrong, absent } = findTypeProblems(draft);
  refuseMismatches(wrong);
  const { request, resolver, trimmed } = renderRequest(draft);
  const explanation = options.explain ? explain(draft, options.countTokens) : undefined;
  const absentNames = absent.map(({ path }) => path.replace(/^args\./, ""));
  const unfilled = [...new Set([...placeholderNames(resolver.unfilled), ...absentNames])];
  return { request, explanation, trimmed, unfilled };
}
