// The small pieces that every screen is made of.
import type { ComponentChildren } from "preact";
import type { Tone } from "../../../../commands/report/html/page.js";
import { visibleExceptJoiners } from "../../../../commands/report/joiners.js";
import type { Json } from "../../../../core/json.js";
import { serverUrl } from "./client.js";

interface Titled {
  readonly title: string;
  readonly children?: ComponentChildren;
}

export function Card({ title, aside, children }: Titled & { aside?: ComponentChildren }) {
  return (
    <section class="card" aria-label={title}>
      <div class="card-heading">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

/** Stands where there is nothing to show, and says what to do next. */
export function Empty({ title, children }: Titled) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Notice({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  return (
    <p class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      {children}
    </p>
  );
}

export function ErrorNotice({ error }: { error: string | undefined }) {
  return error === undefined ? null : <Notice tone="bad">{error}</Notice>;
}

/** The key that does the same as its button. */
export function Key({ name }: { name: string }) {
  return <kbd>{name}</kbd>;
}

const MOST_CHARACTERS_ON_ONE_LINE = 40;

/** Indented JSON, except that a short list of plain values stays on one line. */
export function readableJson(value: Json): string {
  if (Array.isArray(value) && value.every((item) => typeof item !== "object")) {
    const line = `[${value.map((item) => JSON.stringify(item)).join(", ")}]`;
    if (line.length <= MOST_CHARACTERS_ON_ONE_LINE) return line;
  }
  return JSON.stringify(value, null, 2);
}

/** Text as it is, or data as JSON. As in the reports, invisible characters are shown as escapes. */
export function ValueText({ value }: { value: Json }) {
  const text = typeof value === "string" ? value : readableJson(value);
  return <div class="value">{visibleExceptJoiners(text)}</div>;
}

export function NamedValues({ values }: { values: Readonly<Record<string, Json>> }) {
  return (
    <dl class="named-values">
      {Object.entries(values).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <ValueText value={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** The same page that `--format html` writes. The sandbox keeps it away from the server. */
export function ReportFrame({ id, title }: { id: string; title: string }) {
  // The key gives each report a new frame, so that it adds no step to the browser's history.
  const src = serverUrl("/report", { id });
  return <iframe key={id} class="report" title={title} sandbox="allow-scripts" src={src} />;
}
