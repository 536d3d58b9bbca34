// Renders the request that a prompt file makes, without calling a model.

import type { Trimmed } from "../core/model.js";
import { type OpenPromptOptions, openPrompt } from "../project/open-prompt.js";
import type { Project } from "../project/project.js";
import type { CountTokens } from "../render/budget/token-counter.js";
import { type Explanation, explain } from "../render/explain.js";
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
  /** The names of the placeholders that have no value. */
  readonly unfilled: readonly string[];
}

export function previewPrompt(project: Project, file: string, options: PreviewOptions): Preview {
  const { draft } = openPrompt(project, file, options);
  const { request, resolver, trimmed } = renderRequest(draft);
  const explanation = options.explain ? explain(draft, options.countTokens) : undefined;
  return { request, explanation, trimmed, unfilled: placeholderNames(resolver.unfilled) };
}
