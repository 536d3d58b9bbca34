// Asks a person to decide one judged value at a time. The judge's decision is shown only afterwards.
import { useState } from "preact/hooks";
import { formatCount } from "../../../../commands/report/eval/numbers.js";
import type { JudgedValue, Labelling, LabelResult, PromptId } from "../../api.js";
import { call } from "../shared/client.js";
import { Card, Empty, ErrorNotice, Key, NamedValues, ValueText } from "../shared/parts.js";
import { useAction } from "../shared/use-request.js";
import { useShortcut } from "../shared/use-shortcut.js";
import { AgreementCard } from "./agreement-card.js";

interface Decision extends LabelResult {
  readonly judged: JudgedValue;
  readonly pass: boolean;
}

export function Labeller(props: { id: PromptId; labelling: Labelling }) {
  const [last, setLast] = useState<Decision>();
  const [skips, setSkips] = useState(0);
  const { perform, error } = useAction<void>();
  const { agreement, unlabelled } = last?.labelling ?? props.labelling;
  const judged = unlabelled[skips % unlabelled.length];

  async function label(judged: JudgedValue, pass: boolean): Promise<void> {
    const result = await call("label", { ...props.id, id: judged.id, pass });
    setLast({ ...result, judged, pass });
  }

  return (
    <div class="labeller">
      <div class="column">
        <ErrorNotice error={error} />
        {judged ? (
          <Question
            judged={judged}
            left={unlabelled.length}
            onDecide={(pass) => perform(() => label(judged, pass))}
            onSkip={() => setSkips((skips + 1) % unlabelled.length)}
          />
        ) : (
          <Empty title="Every judged value has a label">
            <p>For more, add cases or pick another model, and start the eval again.</p>
          </Empty>
        )}
      </div>
      <div class="column">
        <AgreementCard {...agreement} />
        {last && <LastDecision {...last} />}
      </div>
    </div>
  );
}

interface QuestionProps {
  readonly judged: JudgedValue;
  readonly left: number;
  onDecide(pass: boolean): void;
  onSkip(): void;
}

function Question({ judged, left, onDecide, onSkip }: QuestionProps) {
  useShortcut("p", () => onDecide(true));
  useShortcut("f", () => onDecide(false));
  useShortcut("s", onSkip);
  // The second click of a double click would label the next value, which nobody has read.
  function click({ detail: clicks }: MouseEvent, pass: boolean): void {
    if (clicks < 2) onDecide(pass);
  }
  return (
    <Card title="Your decision" aside={<span class="note">{formatCount(left)} left</span>}>
      <p class="note">Does the value below meet this criterion?</p>
      <p class="criterion">{judged.criterion}</p>
      <div class="judged">
        <ValueText value={judged.value} />
      </div>
      <div class="buttons">
        <button type="button" class="good" onClick={(event) => click(event, true)}>
          Pass <Key name="P" />
        </button>
        <button type="button" class="bad" onClick={(event) => click(event, false)}>
          Fail <Key name="F" />
        </button>
        <button type="button" disabled={left < 2} onClick={onSkip}>
          Skip <Key name="S" />
        </button>
      </div>
      {Object.keys(judged.context).length > 0 && (
        <h3 class="context-heading">What the judge also saw</h3>
      )}
      <NamedValues values={judged.context} />
    </Card>
  );
}

const wordFor = (pass: boolean): string => (pass ? "pass" : "fail");

function LastDecision({ judged, pass, judge, file, note }: Decision) {
  const agrees = judge.pass === pass;
  const badge = (
    <span class={`badge ${agrees ? "good" : "bad"}`} role="status">
      The judge {agrees ? "agreed" : "disagreed"}
    </span>
  );
  return (
    <Card title="Last label" aside={badge}>
      <div class="excerpt">
        <ValueText value={judged.value} />
      </div>
      <p class="reason">
        You said {wordFor(pass)}. The judge said {wordFor(judge.pass)}
        {judge.reason ? `: ${judge.reason}` : "."}
      </p>
      <p class="note">
        Saved in {file}. {note}
      </p>
    </Card>
  );
}
