// The problems of one prompt: what the loader refuses, and what shows once its samples are rendered.
import { attempt, type PromptError, type Report } from "../../core/errors.js";
import { selectPrompt } from "../../files/document.js";
import type { Sample } from "../../files/load.js";
import type { Draft } from "../../render/draft.js";
import { contractOf } from "../../render/output.js";
import { renderRequest } from "../../render/request.js";
import { Resolver } from "../../render/resolver.js";
import { DROPPED_KEY } from "../../reply/coerce.js";
import { issueText, parseNow } from "../../reply/parser.js";
import { isSetting } from "../../slots/table.js";
import { isScalar } from "../../value/value.js";
import type { FoundPrompt } from "../find-prompts.js";
import { placeholdersIn } from "../placeholders.js";
import { type Problem, problemAt, problemOf } from "../problems.js";
import { type OpenPrompt, replyText, type Workspace, withValues } from "../workspace.js";
import { mismatchedExamples } from "./examples.js";
import { lint } from "./lint.js";

/** Reports each case of a prompt that could not be scored. */
export type CheckCases = (prompt: OpenPrompt, report: Report) => void;

export function inspect(workspace: Workspace, { document, key }: FoundPrompt, checkCases: CheckCases): Problem[] {
  const problems: Problem[] = [];
  const report: Report = (error) => problems.push(problemOf(error));
  const prompt = attempt(report, () => workspace.load(document, key, report));
  if (!prompt) return problems;
  const isLoaded = problems.length === 0;
  for (const sample of prompt.samples.length > 0 ? prompt.samples : [undefined]) {
    // Without a sample, the input and the templates' variables are still to come from code.
    const reportRender: Report = (error) =>
      isLoaded && (sample || !["empty-prompt", "template-failed"].includes(error.code)) && report(error);
    const draft = withValues(prompt.draft, sample);
    // Of all errors, only this one depends on the sample without pointing into it.
    const reportSample: Report = (error) =>
      error.code === "over-budget" && sample ? problems.push(overBudget(sample, error)) : reportRender(error);
    const rendering = attempt(reportSample, () => renderRequest(draft));
    if (rendering) for (const warning of renderWarnings(rendering.resolver, sample)) problems.push(warning);
    if (rendering) problems.push(...mismatchedExamples(rendering.resolver));
    if (sample) problems.push(...(attempt(reportRender, () => staleReply(draft, sample)) ?? []));
  }
  const hasCases = attempt(report, prompt.casesFile) !== undefined || prompt.samples.some(({ expect }) => expect);
  if (isLoaded && hasCases) attempt(report, () => checkCases(prompt, report));
  // The schema and the loader may both speak of one value.
  const once = new Map(
    problems
      .toReversed()
      .map((problem, index) => [
        problem.severity === "error" && problem.at ? JSON.stringify(problem.at) : index,
        problem,
      ]),
  );
  const assignments = prompt.assignments.filter(({ name }) => !isSetting(name));
  return [...once.values(), ...lint({ root: selectPrompt(document, key), assignments })];
}

function overBudget({ name, input, args }: Sample, { code, summary }: PromptError): Problem {
  return problemAt("error", code, `The sample "${name}" does not fit. ${summary}`, (input ?? args)?.origin);
}

function staleReply(draft: Draft, { name, reply }: Sample): Problem[] {
  const result = reply && parseNow(replyText(reply), contractOf(new Resolver(draft))).result;
  if (!result) return [];
  if (result.ok) {
    return result.repairs
      .filter(({ message }) => message === DROPPED_KEY)
      .map(({ path }) =>
        problemAt(
          "warning",
          "unused-reply-key",
          `The reply of the sample "${name}" has "${path}", which the output does not. Update the reply, or the shape.`,
          reply?.origin,
        ),
      );
  }
  const reason = result.error.issues.slice(0, 10).map(issueText).join("; ") || result.error.summary;
  return [
    problemAt(
      "error",
      "stale-reply",
      `The reply of the sample "${name}" does not fit the output (${result.error.code}): ${reason}. Update the reply, or the shape.`,
      reply?.origin,
    ),
  ];
}

function renderWarnings(resolver: Resolver, sample: Sample | undefined): Problem[] {
  const openIn = (slot: string) => placeholdersIn(resolver.slot(slot)).filter(({ kind }) => kind === "reference");
  const unfilled = (sample ? [...resolver.unfilled, ...openIn("prompt")] : []).filter(
    ({ name }) => !name.startsWith("ENV."),
  );
  const isEmpty = (slot: string): boolean =>
    (slot === "system" ? ["role", "system"] : [slot]).every((name) => !resolver.slot(name)) &&
    (slot !== "input" || sample !== undefined);
  const input = resolver.slot("input");
  const copies = !input || isScalar(input) ? openIn("instruct").filter(({ name }) => name === "input") : [];
  return [
    ...unfilled.map(({ text, origin }) =>
      problemAt(
        "warning",
        "unfilled-placeholder",
        `The sample "${sample?.name}" leaves ${text} unfilled. Add it to the sample's args.`,
        origin,
      ),
    ),
    ...resolver.pointers
      .filter(([slot]) => isEmpty(slot))
      .map(([slot, { text, origin }]) =>
        problemAt(
          "warning",
          "empty-pointer",
          `${text} points at the ${slot} slot, which is empty. Fill the slot, or remove the pointer.`,
          origin,
        ),
      ),
    ...copies.map(({ origin }) =>
      problemAt(
        "warning",
        "copied-input",
        "{input} copies the input into the instructions, and it is sent under [INPUT] too. Write ${INPUT} to point at it instead.",
        origin,
      ),
    ),
  ];
}
