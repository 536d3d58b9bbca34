// What the page shows of one prompt: its form, its request and its mistakes.
import uniqBy from "lodash-es/uniqBy.js";
import { previewDraft } from "../../../commands/preview.js";
import { type ErrorHandler, PromptError, tryOrReport } from "../../../core/errors.js";
import { type Diagnostic, toDiagnostic } from "../../../project/diagnostics.js";
import { describeTrimmed } from "../../../project/printable.js";
import type { Project } from "../../../project/project.js";
import type { PreviewView, PromptRequest, PromptView } from "../api.js";
import { formOf } from "./form.js";
import { openRequest } from "./open-request.js";
import type { DevWorkspace } from "./workspace.js";

export async function promptView(
  workspace: DevWorkspace,
  request: PromptRequest,
): Promise<PromptView> {
  try {
    return viewIn(workspace, await workspace.openFor(request), request);
  } catch (error) {
    if (!(error instanceof PromptError)) throw error;
    // This is a mistake in the config.
    return { diagnostics: [toDiagnostic(error)] };
  }
}

function viewIn(workspace: DevWorkspace, project: Project, request: PromptRequest): PromptView {
  const { file, key, sample } = request;
  const diagnostics: Diagnostic[] = [];
  const report: ErrorHandler = (error) => diagnostics.push(toDiagnostic(error));
  const document = tryOrReport(report, () => project.read(file));
  if (!document) return { diagnostics };

  diagnostics.push(...workspace.check(project, { name: file, file, key, document }));
  const formWith = (sample: string | undefined): PromptView["form"] =>
    tryOrReport(report, () => formOf(openRequest(project, { file, key, sample })));
  // If the chosen sample is gone from the file, the form still offers the others.
  const form = formWith(sample) ?? formWith(undefined);
  const preview = tryOrReport(report, () => previewOf(project, request));
  return {
    form,
    preview,
    diagnostics: uniqBy(diagnostics, ({ at, message }) => JSON.stringify([at, message])),
  };
}

function previewOf(project: Project, request: PromptRequest): PreviewView | undefined {
  const { draft } = openRequest(project, request);
  const { explanation, trimmed, unfilled } = previewDraft(draft, { explain: true });
  return explanation && { explanation, cuts: trimmed.map(describeTrimmed), unfilled };
}
