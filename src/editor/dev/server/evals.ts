// Starts and stops the evals of the page, and keeps the latest one of each prompt.
import { evaluateProject } from "../../../commands/eval/evaluate-project.js";
import type { Baseline } from "../../../commands/eval/open-baseline.js";
import { renderReport } from "../../../commands/report/eval/index.js";
import { fail } from "../../../core/errors.js";
import type { Project } from "../../../project/project.js";
import type { EvalState, LabelRequest, LabelResult, PromptId, StartEvalRequest } from "../api.js";
import { errorText } from "./error-text.js";
import { JudgedValues } from "./judged-values.js";
import { openRequest } from "./open-request.js";
import type { Reports } from "./reports.js";
import { unnamedFile } from "./save/target.js";
import type { DevWorkspace } from "./workspace.js";

const CONCURRENCY = 4;

interface Job {
  state: EvalState;
  readonly controller: AbortController;
  readonly judged: JudgedValues;
}

const subjectOf = ({ file, key }: PromptId): string => JSON.stringify([file, key]);

export class Evals {
  readonly #workspace: DevWorkspace;
  readonly #reports: Reports;
  readonly #onChange: () => void;
  readonly #jobs = new Map<string, Job>();

  constructor(workspace: DevWorkspace, reports: Reports, onChange: () => void) {
    this.#workspace = workspace;
    this.#reports = reports;
    this.#onChange = onChange;
  }

  stateOf(prompt: PromptId): EvalState {
    return this.#jobs.get(subjectOf(prompt))?.state ?? { status: "idle" };
  }

  /** A second click, or a second tab, joins the eval that is running. */
  async start(request: StartEvalRequest): Promise<EvalState> {
    const project = await this.#workspace.openFor(request);
    if (this.stateOf(request).status === "running") return this.stateOf(request);
    const job: Job = {
      state: { status: "running", finished: 0, total: 0 },
      controller: new AbortController(),
      judged: new JudgedValues(),
    };
    this.#jobs.set(subjectOf(request), job);
    this.#onChange();
    this.#run(project, request, job).catch((error) =>
      this.#advance(job, { status: "failed", error: errorText(error) }),
    );
    return job.state;
  }

  stop(prompt: PromptId): EvalState {
    const job = this.#jobs.get(subjectOf(prompt));
    if (job?.state.status === "running") {
      this.#advance(job, { ...job.state, status: "stopped" });
      job.controller.abort();
    }
    return this.stateOf(prompt);
  }

  stopAll(): void {
    for (const { controller } of this.#jobs.values()) controller.abort();
  }

  async label(request: LabelRequest): Promise<LabelResult> {
    const { file, key, id, pass } = request;
    const project = await this.#workspace.openFor(request);
    const job = this.#jobs.get(subjectOf(request));
    if (job?.state.status !== "done")
      fail("invalid-value", `${file} has no finished eval.`, "Run one, and then label its values.");
    const result = job.judged.label(openRequest(project, { file, key }), id, pass);
    job.state = { ...job.state, labelling: result.labelling };
    this.#onChange();
    return result;
  }

  /** Requests that were in flight may end after a stop, and then change nothing. */
  #advance(job: Job, state: EvalState): void {
    if (job.state.status !== "running") return;
    job.state = state;
    this.#onChange();
  }

  async #run(project: Project, request: StartEvalRequest, job: Job): Promise<void> {
    const { file, key, model, judge, limit } = request;
    const opened = openRequest(project, { file, key });
    const progress = { status: "running" as const, finished: 0, total: 0 };
    const report = await evaluateProject(project, file, {
      key,
      model,
      judge,
      limit,
      moreCases: unnamedFile(opened, "cases"),
      labels: unnamedFile(opened, "labels"),
      against: await baselineOf(project, request),
      repeat: 1,
      concurrency: CONCURRENCY,
      signal: job.controller.signal,
      onFilesRead: (files) => this.#workspace.refuseChangedModules(project, files),
      onJudgeAnswer: (question, answer) => job.judged.add(question, answer),
      onStart: ({ cached, toRequest, repeated }) => {
        progress.total = cached + toRequest + repeated;
        this.#advance(job, { ...progress });
      },
      onRun: () => {
        progress.finished++;
        this.#advance(job, { ...progress });
      },
    });
    job.controller.signal.throwIfAborted();
    this.#advance(job, {
      status: "done",
      report: this.#reports.add(subjectOf(request), renderReport(report, "html")),
      labelling: report.judge && job.judged.labelling(opened),
    });
  }
}

/** The command also compares with any file. The page may name only a ref. */
async function baselineOf(
  project: Project,
  { against: ref, file, key }: StartEvalRequest,
): Promise<Baseline | undefined> {
  return ref ? { name: ref, ref, project: await project.atRef(ref), file, key } : undefined;
}
