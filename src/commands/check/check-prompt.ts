// Checks one prompt: loads it, renders its samples, reads its cases and runs the lint rules.

import { type ErrorHandler, type PromptError, tryOrReport } from "../../core/errors.js";
import { formatLocation } from "../../core/source.js";
import { type Document, selectPrompt } from "../../loader/document.js";
import type { Sample } from "../../loader/load-prompt.js";
import { type Diagnostic, diagnosticAt, toDiagnostic } from "../../project/diagnostics.js";
import type { FoundPrompt } from "../../project/find-prompts.js";
import { type Project, type ProjectPrompt, withValues } from "../../project/project.js";
import { requireAnsweredTools } from "../../project/tool-results.js";
import { renderRequest } from "../../render/request.js";
import { TYPES_SLOT } from "../../slots/definitions/types.js";
import { isSetting } from "../../slots/table.js";
import { commonExpectOf } from "../eval/cases/case.js";
import { checkCases } from "../eval/cases/check.js";
import { readPromptCases } from "../eval/cases/index.js";
import { selectCases } from "../eval/cases/select.js";
import { readPromptLabels } from "../eval/judge/labels.js";
import { checkConditions } from "./conditions.js";
import { checkCaseTypes, checkDeclaredTypes } from "./declared-types.js";
import { checkExamples } from "./examples.js";
import { checkPlaceholders } from "./placeholders.js";
import { checkModelName } from "./project-rules.js";
import { lint } from "./rules/index.js";
import { checkStoredReply } from "./stored-reply.js";

/** These errors are expected without a sample, since code gives the input and variables later. */
const ERRORS_WITHOUT_SAMPLE = ["empty-prompt", "template-failed"];

export function checkPrompt(project: Project, { document, key }: FoundPrompt): Diagnostic[] {
  const errors: Diagnostic[] = [];
  const report: ErrorHandler = (error) => errors.push(toDiagnostic(error));
  const prompt = tryOrReport(report, () => project.load(document, key, report));
  if (!prompt) return errors;
  const isLoaded = errors.length === 0;
  checkModelName(prompt, report);
  const ofConditions = checkConditions(prompt, report);

  const samples = prompt.samples.length > 0 ? prompt.samples : [undefined];
  const ofSamples = samples.flatMap((sample) => checkSample(prompt, sample, isLoaded));

  tryOrReport(report, prompt.casesFile);
  const ofTypes = isLoaded ? checkDeclaredTypes(prompt) : [];
  if (isLoaded) tryOrReport(report, () => reportBadCases(prompt, document, report, ofTypes));

  const warnings = lint({
    root: selectPrompt(document, key),
    assignments: prompt.assignments.filter(({ name }) => !isSetting(name) || name === TYPES_SLOT),
    settings: prompt.draft.settings,
  });
  return [
    ...firstErrorAtEachLocation([...errors, ...ofTypes, ...ofSamples]),
    ...ofConditions,
    ...warnings,
  ];
}

/** Reports the prompt's cases and labels that `eval` refuses. Wrong types go to `ofTypes`. */
function reportBadCases(
  prompt: ProjectPrompt,
  document: Document,
  report: ErrorHandler,
  ofTypes: Diagnostic[],
): void {
  const { draft, project } = prompt;
  const options = { draft, disk: project.disk, root: project.rootFor(document) };
  readPromptLabels(prompt, options, report);
  const { total, errors } = selectCases(
    draft,
    (onError) => checkCaseTypes(prompt, readPromptCases(prompt, options, onError), ofTypes),
    { limit: 0 },
  );
  for (const error of errors) report(error);

  // `.expect` is checked with each case, so a prompt without cases gets an empty one. Other errors
  // would only say that this case has no arguments.
  const commonExpect = commonExpectOf(draft);
  if (total > 0 || !commonExpect) return;
  checkCases(draft, [{ id: 1, commonExpect }], (error) => {
    if (error.code === "invalid-case") report(error);
  });
}

/**
 * Renders the prompt with one sample, or with none. A prompt that had errors while loading is
 * rendered only for its warnings, since further errors would follow from the first ones.
 */
function checkSample(
  prompt: ProjectPrompt,
  sample: Sample | undefined,
  isLoaded: boolean,
): Diagnostic[] {
  const errors: Diagnostic[] = [];
  const report: ErrorHandler = (error) => {
    if (!isLoaded) return;
    if (!sample && ERRORS_WITHOUT_SAMPLE.includes(error.code)) return;
    const isSampleTooLong = sample && error.code === "over-budget";
    errors.push(isSampleTooLong ? overBudget(sample, error) : toDiagnostic(error));
  };
  tryOrReport(report, () => requireAnsweredTools(prompt.draft, sample?.toolResults));
  const draft = withValues(prompt.draft, sample);
  const resolver = tryOrReport(report, () => renderRequest(draft))?.resolver;
  const warnings = resolver
    ? [...checkPlaceholders(resolver, sample), ...checkExamples(resolver)]
    : [];
  const ofReply = sample && tryOrReport(report, () => checkStoredReply(draft, sample));
  return [...errors, ...warnings, ...(ofReply ?? [])];
}

function overBudget(
  { name, input, args, origin }: Sample,
  { code, summary }: PromptError,
): Diagnostic {
  const message = `The sample "${name}" does not fit. ${summary}`;
  return diagnosticAt("error", code, message, (input ?? args)?.origin ?? origin);
}

/** The schema and the loader may both report one value. Only the first error is kept. */
function firstErrorAtEachLocation(problems: readonly Diagnostic[]): Diagnostic[] {
  const places = new Set<string>();
  return problems.filter(({ severity, at }) => {
    if (severity !== "error" || !at) return true;
    const place = formatLocation(at);
    const isFirst = !places.has(place);
    places.add(place);
    return isFirst;
  });
}
