// The options of an eval, and its Start and Stop button.
import { useState } from "preact/hooks";
import type { EvalState, ProjectView, PromptId } from "../../api.js";
import { call } from "../shared/client.js";
import { Form, Select, TextInput } from "../shared/controls.js";
import { ErrorNotice, Key } from "../shared/parts.js";
import { useAction } from "../shared/use-request.js";
import { useShortcut } from "../shared/use-shortcut.js";

interface EvalFormProps {
  readonly id: PromptId;
  readonly project: ProjectView;
  readonly isRunning: boolean;
}

export function EvalForm({
  id,
  project: { models, judge: defaultJudge },
  isRunning,
}: EvalFormProps) {
  const [model, setModel] = useState("");
  const [judge, setJudge] = useState("");
  const [against, setAgainst] = useState("");
  const [limit, setLimit] = useState("");
  const { perform, error } = useAction<EvalState>();

  const options = {
    model: model || undefined,
    judge: judge || undefined,
    against: against.trim() || undefined,
    limit: limit === "" ? undefined : Number(limit),
  };
  const start = () => perform(() => call("start-eval", { ...id, ...options }));
  const stop = () => perform(() => call("stop-eval", id));
  useShortcut(isRunning ? "Escape" : "Mod+Enter", isRunning ? stop : start);

  return (
    <>
      <Form class="card toolbar" onSubmit={isRunning ? stop : start}>
        <Select
          label="Model"
          value={model}
          options={models}
          none="(the prompt's)"
          onChange={setModel}
        />
        <Select
          label="Judge"
          value={judge}
          options={models}
          none={defaultJudge === undefined ? "(none)" : `(default: ${defaultJudge})`}
          onChange={setJudge}
        />
        <TextInput
          label="Compare with"
          placeholder="a git ref"
          value={against}
          onChange={setAgainst}
        />
        <TextInput
          label="Limit"
          placeholder="all cases"
          value={limit}
          onChange={(text) => setLimit(text.replace(/\D/g, ""))}
        />
        <button type="submit" class="primary">
          {isRunning ? "Stop" : "Start eval"}
          <Key name={isRunning ? "Esc" : "Ctrl ↵"} />
        </button>
      </Form>
      <ErrorNotice error={error} />
    </>
  );
}
