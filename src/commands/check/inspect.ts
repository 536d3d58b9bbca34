// The problems of one prompt: what the loader refuses, and what shows once its samples are rendered.
import { attempt, type PromptError, type Report } from "../../core/errors.js";
import { formatLocation } from "../../core/source.js";
import { selectPrompt } from "../../loader/document.js";
import type { Sample } from "../../loader/load.js";
import { type Diagnostic, diagnosticAt, toDiagnostic } from "../../project/diagnostics.js";
import type { FoundPrompt } from "../../project/find-prompts.js";
import { type OpenPrompt, type Project, withValues } from "../../project/project.js";
import { renderRequest } from "../../render/request.js";
import { isSetting } from "../../slots/table.js";
import { mismatchedExamples } from "./examples.js";
import { lint } from "./lint.js";
import { placeholderWarnings } from "./placeholders.js";
import { staleReply } from "./stored-reply.js";

/** Reports each case of a prompt that could not be scored. */
export type CheckCases = (prompt: OpenPrompt, report: Report) => void;

/** Without a sample, the input and the templates' variables are still to come from code. */
const CURED_BY_A_SAMPLE = ["empty-prompt", "template-failed"];

export function inspect(
  project: Project,
  { document, key }: FoundPrompt,
  checkCases: CheckCases,
): Diagnostic[] {
  const errors: Diagnostic[] = [];
  const report: Report = (error) => errors.push(toDiagnostic(error));
  const prompt = attempt(report, () => project.load(document, key, report));
  if (!prompt) return errors;
  const isLoaded = errors.length === 0;
  const samples = prompt.samples.length > 0 ? prompt.samples : [undefined];
  const ofSamples = samples.flatMap((sample) => renderingProblems(prompt, sample, isLoaded));
  const hasCases =
    attempt(report, prompt.casesFile) !== undefined || prompt.samples.some(({ expect }) => expect);
  if (isLoaded && hasCases) attempt(report, () => checkCases(prompt, report));
  const assignments = prompt.assignments.filter(({ name }) => !isSetting(name));
  return [
    ...oneErrorForEachPlace([...errors, ...ofSamples]),
    ...lint({ root: selectPrompt(document, key), assignments, settings: prompt.draft.settings }),
  ];
}

/** A prompt that did not load whole is still rendered for its warnings, but its errors would only be echoes. */
function renderingProblems(
  prompt: OpenPrompt,
  sample: Sample | undefined,
  isLoaded: boolean,
): Diagnostic[] {
  const errors: Diagnostic[] = [];
  const report: Report = (error) => {
    if (!isLoaded || (!sample && CURED_BY_A_SAMPLE.includes(error.code))) return;
    errors.push(
      sample && error.code === "over-budget" ? overBudget(sample, error) : toDiagnostic(error),
    );
  };
  const draft = withValues(prompt.draft, sample);
  const resolver = attempt(report, () => renderRequest(draft))?.resolver;
  const warnings = resolver
    ? [...placeholderWarnings(resolver, sample), ...mismatchedExamples(resolver)]
    : [];
  const ofReply = sample && attempt(report, () => staleReply(draft, sample));
  return [...errors, ...warnings, ...(ofReply ?? [])];
}

function overBudget({ name, input, args }: Sample, { code, summary }: PromptError): Diagnostic {
  return diagnosticAt(
    "error",
    code,
    `The sample "${name}" does not fit. ${summary}`,
    (input ?? args)?.origin,
  );
}

/** The schema and the loader may both speak of one value. The first is kept. */
function oneErrorForEachPlace(problems: readonly Diagnostic[]): Diagnostic[] {
  const places = new Set<string>();
  return problems.filter(({ severity, at }) => {
    if (severity !== "error" || !at) return true;
    const place = formatLocation(at);
    const isFirst = !places.has(place);
    places.add(place);
    return isFirst;
  });
}
