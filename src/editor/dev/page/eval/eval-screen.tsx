// The Eval and Labels screens: starts and stops an eval, and shows its report or its judged values.
import { formatCount } from "../../../../commands/report/eval/numbers.js";
import type { EvalState, ProjectView, PromptId } from "../../api.js";
import { call } from "../shared/client.js";
import { NoModels } from "../shared/no-models.js";
import { Card, Empty, ErrorNotice, ReportFrame } from "../shared/parts.js";
import { linkTo, type Route } from "../shared/route.js";
import { useLoaded } from "../shared/use-request.js";
import { EvalForm } from "./eval-form.js";
import { Labeller } from "./labeller.js";

interface EvalScreenProps {
  readonly id: PromptId;
  readonly route: Route;
  readonly project: ProjectView;
  readonly evalVersion: number;
}

export function EvalScreen({ id, route, project, evalVersion }: EvalScreenProps) {
  const { value: state, error } = useLoaded(() => call("eval", id), [evalVersion, route.screen]);
  return (
    <>
      {project.models.length > 0 ? (
        <EvalForm id={id} project={project} isRunning={state?.status === "running"} />
      ) : (
        <Card title="Eval">
          <NoModels />
        </Card>
      )}
      <ErrorNotice error={error} />
      {state && <Outcome id={id} route={route} state={state} />}
    </>
  );
}

function Outcome({ id, route, state }: { id: PromptId; route: Route; state: EvalState }) {
  const isLabels = route.screen === "labels";
  switch (state.status) {
    case "idle":
      return isLabels ? <NothingJudgedYet /> : <NoEvalYet />;
    case "running":
      return <Progress {...state} />;
    case "stopped":
      return (
        <Empty title={`Stopped after ${progressText(state)}`}>
          <p>The replies so far are cached, so the next eval does not ask for them again.</p>
        </Empty>
      );
    case "failed":
      return <ErrorNotice error={state.error} />;
    case "done":
      if (!isLabels) return <Report route={route} {...state} />;
      if (!state.labelling) return <NoJudge />;
      return <Labeller key={state.report} id={id} labelling={state.labelling} />;
  }
}

interface Counts {
  readonly finished: number;
  readonly total: number;
}

const progressText = ({ finished, total }: Counts): string =>
  `${formatCount(finished)} of ${formatCount(total)} runs`;

function Progress(counts: Counts) {
  const { finished, total } = counts;
  return (
    <Empty title={total > 0 ? progressText(counts) : "Preparing"}>
      <progress aria-label="Eval" {...(total > 0 ? { value: finished, max: total } : {})} />
      <p>The eval goes on if you leave this screen.</p>
    </Empty>
  );
}

function Report({ route, report, labelling }: { route: Route } & EvalState & { status: "done" }) {
  return (
    <>
      {labelling && labelling.unlabelled.length > 0 && (
        <p class="note">
          Can the judge be trusted?{" "}
          <a href={linkTo({ ...route, screen: "labels" })}>Label the judged values</a> before you
          read its decisions below.
        </p>
      )}
      <ReportFrame id={report} title="Eval report" />
    </>
  );
}

function NoEvalYet() {
  return (
    <Empty title="No eval yet">
      <p>
        An eval scores this prompt on its cases. To add a case, run the prompt on the Prompt screen
        and save its corrected result.
      </p>
    </Empty>
  );
}

function NothingJudgedYet() {
  return (
    <Empty title="Nothing to label yet">
      <p>
        Start an eval. You then mark each judged value as pass or fail, without seeing the judge's
        decision, and learn how often it agrees with you.
      </p>
    </Empty>
  );
}

function NoJudge() {
  return (
    <Empty title="No case of this prompt has a judge">
      <p>Add a criterion to the prompt's file, and start the eval again:</p>
      <pre class="value">{".expect:\n  $judge: It is polite."}</pre>
    </Empty>
  );
}
