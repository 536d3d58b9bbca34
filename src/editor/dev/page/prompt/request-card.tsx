// Shows a request: each line beside its source, with its conditions and the budget's cuts.
import { visibleExceptJoiners } from "../../../../commands/report/joiners.js";
import type {
  ExplainedCondition,
  ExplainedLine,
  ExplainedSection,
} from "../../../../render/explain.js";
import type { PreviewView } from "../../api.js";
import { Card, Notice } from "../shared/parts.js";

const sourceOf = ({ file, line }: ExplainedLine | ExplainedCondition): string =>
  file === undefined || line === undefined ? "" : `${file}:${line}`;

export function RequestCard({ preview, isStale }: { preview: PreviewView; isStale: boolean }) {
  const { explanation, cuts, unfilled } = preview;
  const { sections, conditions } = explanation;
  const staleBadge = isStale && <span class="badge warning">Last good preview</span>;
  return (
    <Card title="Request" aside={staleBadge}>
      {unfilled.length > 0 && (
        <Notice tone="warning">No value yet for {unfilled.join(", ")}. See Values.</Notice>
      )}
      {cuts.length > 0 && <Notice tone="warning">Cut to fit the budget: {cuts.join("\n")}</Notice>}
      <div class="request">
        {sections.map((section, index) => (
          <Section key={index} section={section} previous={sections[index - 1]} />
        ))}
      </div>
      {conditions.map((condition, index) => (
        <Condition key={index} {...condition} />
      ))}
    </Card>
  );
}

function Section(props: { section: ExplainedSection; previous: ExplainedSection | undefined }) {
  const { message, role, slot, lines } = props.section;
  const continuesMessage = message !== undefined && props.previous?.message === message;
  const heading = role ?? (slot === "output" ? "response format" : slot);
  return (
    <>
      {!continuesMessage && <h3>{heading}</h3>}
      <div class="lines">
        {lines.map((line, index) => (
          <Line key={index} line={line} previous={lines[index - 1]} />
        ))}
      </div>
    </>
  );
}

/** A source is written once for the lines in a row that share it. */
function Line({ line, previous }: { line: ExplainedLine; previous: ExplainedLine | undefined }) {
  const source = sourceOf(line);
  const isRepeated = previous !== undefined && sourceOf(previous) === source;
  return (
    <div class="line" title={`${source} (${line.scope})`.trim()}>
      <span class="value">{visibleExceptJoiners(line.text)}</span>
      <span class="source">{isRepeated ? "" : source.slice(source.lastIndexOf("/") + 1)}</span>
    </div>
  );
}

function Condition(explained: ExplainedCondition) {
  const { condition, isTrue, branch } = explained;
  return (
    <p class="note">
      {sourceOf(explained)} <code>{condition}</code> is {String(isTrue)}, so{" "}
      {branch === "none" ? "nothing" : `$${branch}`} is sent.
    </p>
  );
}
