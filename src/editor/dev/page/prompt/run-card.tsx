// Runs the request on one model, or on two side by side.
import { useState } from "preact/hooks";
import type { PromptForm, PromptRequest } from "../../api.js";
import { Form, Select } from "../shared/controls.js";
import { NoModels } from "../shared/no-models.js";
import { Card, Key } from "../shared/parts.js";
import { useShortcut } from "../shared/use-shortcut.js";
import { RunResult } from "./run-result.js";
import { type Run, useRuns } from "./use-runs.js";

interface RunCardProps {
  readonly request: PromptRequest;
  readonly form: PromptForm;
  readonly models: readonly string[];
  readonly canRun: boolean;
  readonly isShown: boolean;
}

const hasSameValues = ({ request: { model: _, ...values } }: Run, request: PromptRequest) =>
  JSON.stringify(values) === JSON.stringify(request);

export function RunCard({ request, form, models, canRun, isShown }: RunCardProps) {
  const [chosen, setChosen] = useState<string>();
  const [chosenOther, setChosenOther] = useState("");
  const { runs, isRunning, start, stop } = useRuns();

  // A model that was chosen may have left the config since.
  const model = [chosen, form.model, models[0]].find((name) => name && models.includes(name));
  const others = models.filter((name) => name !== model);
  const other = others.includes(chosenOther) ? chosenOther : "";
  const run = (): void =>
    start([model, other].filter(Boolean).map((name) => ({ ...request, model: name })));
  useShortcut("Mod+Enter", isShown && canRun && model && !isRunning ? run : undefined);
  useShortcut("Escape", isShown && isRunning ? stop : undefined);

  if (model === undefined)
    return (
      <Card title="Run">
        <NoModels />
      </Card>
    );
  const isOutdated = runs.some((one) => !hasSameValues(one, request));
  const outdatedBadge = isOutdated && <span class="badge warning">Ran with other values</span>;
  return (
    <Card title="Run" aside={outdatedBadge}>
      <Form class="toolbar" onSubmit={isRunning ? stop : run}>
        <Select label="Model" value={model} options={models} onChange={setChosen} />
        {others.length > 0 && (
          <Select
            label="Beside"
            value={other}
            options={others}
            none="(no second model)"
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
