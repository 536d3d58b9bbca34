// Runs the request on one model, or on two side by side.
import { useRef, useState } from "preact/hooks";
import type { PreviewView, PromptForm, PromptRequest } from "../../api.js";
import { Form, Select } from "../shared/controls.js";
import { NoModels } from "../shared/no-models.js";
import { Card, Key } from "../shared/parts.js";
import { useShortcut } from "../shared/use-shortcut.js";
import { RunResult } from "./run-result.js";
import { useRuns } from "./use-runs.js";

interface RunCardProps {
  readonly request: PromptRequest;
  readonly form: PromptForm;
  readonly models: readonly string[];
  /** Absent while no request can be made. */
  readonly preview?: PreviewView;
  readonly isPreviewPending: boolean;
  readonly isShown: boolean;
}

/** A request's text, without the places that it came from. */
const textOf = ({ explanation }: PreviewView): string =>
  JSON.stringify(explanation.sections.map(({ lines }) => lines.map(({ text }) => text)));

export function RunCard(props: RunCardProps) {
  const { request, form, models, preview, isPreviewPending, isShown } = props;
  const [chosen, setChosen] = useState<string>();
  const [chosenOther, setChosenOther] = useState("");
  const { runs, isRunning, start, stop } = useRuns();

  // A model that was chosen may have left the config since.
  const model = [chosen, form.model, models[0]].find((name) => name && models.includes(name));
  const others = models.filter((name) => name !== model);
  const other = others.includes(chosenOther) ? chosenOther : "";

  // A run may start before the preview has caught up, so its text is noted once that has settled.
  const textThatRan = useRef<string>(undefined);
  if (preview && !isPreviewPending) textThatRan.current ??= textOf(preview);
  const canRun = preview !== undefined;
  function run(): void {
    textThatRan.current = undefined;
    start([model, other].filter(Boolean).map((name) => ({ ...request, model: name })));
  }
  useShortcut("Mod+Enter", isShown && canRun && model && !isRunning ? run : undefined);
  useShortcut("Escape", isShown && isRunning ? stop : undefined);

  if (model === undefined)
    return (
      <Card title="Run">
        <NoModels />
      </Card>
    );
  const isOutdated =
    preview && runs.length > 0 && (textThatRan.current ?? textOf(preview)) !== textOf(preview);
  const outdatedBadge = isOutdated && (
    <span class="badge warning">The request has changed since</span>
  );
  return (
    <Card title="Run" aside={outdatedBadge}>
      <Form class="toolbar" onSubmit={isRunning ? stop : run}>
        <Select label="Model" value={model} options={models} onChange={setChosen} />
        {others.length > 0 && (
          <Select
            label="Second model"
            value={other}
            options={others}
            none="(none)"
            onChange={setChosenOther}
          />
        )}
        <button type="submit" class="primary" disabled={!canRun && !isRunning}>
          {isRunning ? "Stop" : "Run"}
          <Key name={isRunning ? "Esc" : "Ctrl ↵"} />
        </button>
      </Form>
      {runs.length > 0 && (
        <div class="results">
          {runs.map((one) => (
            <RunResult key={one.id} run={one} form={form} />
          ))}
        </div>
      )}
    </Card>
  );
}
