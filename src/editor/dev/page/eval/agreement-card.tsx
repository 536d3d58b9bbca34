// How well the judge agrees with the labels, and whether that is enough to trust it.
import { MIN_LABELS } from "../../../../commands/eval/judge/agreement.js";
import type { JudgeAgreement } from "../../../../commands/eval/types.js";
import { formatCount, formatPercent } from "../../../../commands/report/eval/numbers.js";
import { Card } from "../shared/parts.js";

const STATUSES = {
  unchecked: {
    name: "Unchecked",
    tone: "warning",
    advice: `It takes at least ${MIN_LABELS} labels, with both passes and fails, to check the judge.`,
  },
  "at-chance": {
    name: "No better than chance",
    tone: "bad",
    advice: "Do not trust its scores. Try a clearer criterion, or a stronger model as the judge.",
  },
  "above-chance": {
    name: "Better than chance",
    tone: "good",
    advice: "The next eval's report lists each label that the judge decides the other way.",
  },
};

export function AgreementCard({ status, labels, agreement, kappa }: JudgeAgreement) {
  const { name, tone, advice } = STATUSES[status];
  const figures = {
    Agreement: agreement === null ? "–" : formatPercent(agreement),
    Labels: formatCount(labels),
    Kappa: kappa === null ? "–" : kappa.toFixed(2),
  };
  return (
    <Card title="The judge" aside={<span class={`badge ${tone}`}>{name}</span>}>
      <dl class="scores" aria-live="polite">
        {Object.entries(figures).map(([term, figure]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      <p class="note">{advice}</p>
    </Card>
  );
}
