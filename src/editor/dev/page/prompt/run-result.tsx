// One model's reply: its text as it streams, and then its result with time and cost.
import { useState } from "preact/hooks";
import { formatCost } from "../../../../commands/report/cost.js";
import { formatCount, formatDuration } from "../../../../commands/report/eval/numbers.js";
import { isRecord } from "../../../../core/json.js";
import type { PromptForm, RunResultView, SavedCase } from "../../api.js";
import { ErrorNotice, NamedValues, Notice, ValueText } from "../shared/parts.js";
import { CaseEditor } from "./case-editor.js";
import type { ModelRun } from "./use-runs.js";

export function RunResult({ run, form }: { run: ModelRun; form: PromptForm }) {
  const { request, status, text, retries, result, error } = run;
  return (
    <article class="result" aria-label={request.model} aria-busy={status === "running"}>
      <div class="heading">
        <h3>{request.model}</h3>
        {result && <span class="note">{figuresOf(result)}</span>}
        {status === "stopped" && <span class="badge plain">Stopped</span>}
      </div>
      {status === "running" && <progress aria-label="Running" />}
      {retries.map((reason, index) => (
        <Notice key={index} tone="warning">
          Asked again: {reason}
        </Notice>
      ))}
      <ErrorNotice error={error} />
      {result ? <Answer run={run} result={result} form={form} /> : <ValueText value={text} />}
    </article>
  );
}

function figuresOf({ ms, usage, cost }: RunResultView): string {
  const figures = [formatDuration(ms)];
  if (usage)
    figures.push(`${formatCount(usage.inputTokens)} in, ${formatCount(usage.outputTokens)} out`);
  if (cost !== null) figures.push(`cost ${formatCost(cost)}`);
  return figures.join(" · ");
}

function Answer({ run, result, form }: { run: ModelRun; result: RunResultView; form: PromptForm }) {
  const [isEditing, setEditing] = useState(false);
  const [saved, setSaved] = useState<SavedCase>();
  const { value, toolCalls } = result;
  const { model: _, ...request } = run.request;

  if (toolCalls)
    return (
      <>
        <p class="note">The model called tools instead of answering.</p>
        <ValueText value={toolCalls.map(({ name, input }) => ({ name, input }))} />
      </>
    );
  if (isEditing && !saved)
    return (
      <CaseEditor
        request={request}
        form={form}
        result={value}
        onSaved={setSaved}
        onCancel={() => setEditing(false)}
      />
    );
  return (
    <>
      {isRecord(value) ? <NamedValues values={value} /> : <ValueText value={value} />}
      {run.text !== "" && run.text !== value && (
        <details>
          <summary>The reply as it came</summary>
          <ValueText value={run.text} />
        </details>
      )}
      {saved ? (
        <Notice tone="good">
          Saved as a case in {saved.file}. {saved.note}
        </Notice>
      ) : (
        <button type="button" onClick={() => setEditing(true)}>
          Correct and save as a case
        </button>
      )}
    </>
  );
}
