// Shows how many tokens each slot adds to a request.
import { formatCount } from "../../../../commands/report/eval/numbers.js";
import type { Explanation } from "../../../../render/explain.js";
import { Card } from "../shared/parts.js";

export function TokensCard({ sections, tokens: total, estimated }: Explanation) {
  // A slot may have several sections, as the history has one for each message.
  const bySlot = new Map<string, number>();
  for (const { slot, tokens } of sections)
    if (tokens > 0) bySlot.set(slot, (bySlot.get(slot) ?? 0) + tokens);
  const most = Math.max(...bySlot.values());
  const totalText = `${estimated ? "about " : ""}${formatCount(total)}`;
  return (
    <Card title="Tokens" aside={<span class="note">{totalText}</span>}>
      <dl class="tokens">
        {[...bySlot].map(([slot, tokens]) => (
          <div key={slot}>
            <dt>{slot}</dt>
            <dd class="bar" style={{ width: `${(100 * tokens) / most}%` }} />
            <dd class="number">{formatCount(tokens)}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
