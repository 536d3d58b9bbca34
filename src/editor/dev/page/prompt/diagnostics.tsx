// Shows the mistakes in a prompt, each with its line.
import type { Diagnostic } from "../../../../project/diagnostics.js";

export function Diagnostics({ diagnostics }: { diagnostics: readonly Diagnostic[] }) {
  if (diagnostics.length === 0) return null;
  return (
    <ul class="diagnostics" aria-label="Mistakes" aria-live="polite">
      {diagnostics.map((diagnostic, index) => (
        <li key={index} class={`refusal ${diagnostic.severity === "error" ? "bad" : "warning"}`}>
          <p>
            <b>{headingOf(diagnostic)}</b> {diagnostic.message}
          </p>
          <SourceLine {...diagnostic} />
        </li>
      ))}
    </ul>
  );
}

function headingOf({ severity, at }: Diagnostic): string {
  const kind = severity === "error" ? "Error" : "Warning";
  return at ? `${kind} in ${at.file}:${at.line}:` : `${kind}:`;
}

/** How many characters of a long line are shown on each side of the mistake. */
const CONTEXT = 120;

function SourceLine({ sourceLine, at, end }: Diagnostic) {
  if (!sourceLine?.trim() || !at) return null;
  const start = at.column - 1;
  const stop = Math.min(end?.line === at.line ? end.column - 1 : Infinity, start + CONTEXT);
  return (
    <div class="value">
      {sourceLine.slice(Math.max(0, start - CONTEXT), start)}
      <mark>{sourceLine.slice(start, stop)}</mark>
      {sourceLine.slice(stop, stop + CONTEXT)}
    </div>
  );
}
