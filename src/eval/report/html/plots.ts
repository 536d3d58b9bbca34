// The scores with their intervals, drawn with boxes so that the labels keep their size on any screen.
import { html, type Markup } from "../../../review/html/markup.js";
import type { Tone } from "../../../review/html/page.js";
import type { Comparison, EvalReport, Interval, Measurement, Verdict } from "../../types.js";
import { percent, percentRange, pointRange, points } from "../figures.js";
import { scoredCases } from "../sentences.js";

export const VERDICT_TONES: Readonly<Record<Verdict, Tone>> = { better: "good", worse: "bad", unclear: "plain" };

/** A value and its interval, on an axis between these ends. */
function marks(value: number, [low, high]: Interval, [start, end]: Interval): Markup {
  const share = (length: number): string => `${((100 * length) / (end - start)).toFixed(2)}%`;
  const range = html`<span class="range" style="left: ${share(low - start)}; width: ${share(high - low)}"></span>`;
  return html`${range}<span class="point" style="left: ${share(value - start)}"></span>`;
}

const caption = (name: string, value: string, range: string): Markup =>
  html`<p class="estimate"><span>${name}</span><span><b>${value}</b> <span class="note">${range}</span></span></p>`;

const axis = (...labels: string[]): Markup =>
  html`<div class="axis" aria-hidden="true">${labels.map((label) => html`<span>${label}</span>`)}</div>`;

function passRate(name: string, side: Measurement, interval: Interval, tone: Tone | ""): Markup {
  if (scoredCases(side) === 0) return caption(name, "no score", "");
  const track = html`<div class="track ${tone}">${marks(side.passRate, interval, [0, 1])}</div>`;
  return html`${caption(name, percent(side.passRate), percentRange(interval))}${track}`;
}

function differencePlot({ difference, interval, verdict, prompt }: Comparison): Markup {
  // The next multiple of five points that leaves room at the ends.
  const furthest = Math.max(...[difference, ...interval].map(Math.abs));
  const reach = Math.min(1, Math.floor(furthest * 20 + 1) / 20);
  return html`<figure><figcaption>Change in score, with its 95% interval</figcaption>
${caption(`From ${prompt}`, `${points(difference)} points`, pointRange(interval))}
<div class="track ${VERDICT_TONES[verdict]}"><span class="zero"></span>${marks(difference, interval, [-reach, reach])}</div>
${axis(`${points(-reach)} worse`, "0", `better ${points(reach)}`)}
<p class="note">Both versions answer the same cases, so a change can be clear although the pass rates' intervals overlap.</p>
</figure>`;
}

export function plots(report: EvalReport): Markup {
  const { against } = report;
  return html`<div class="cards"><figure><figcaption>Cases that pass, with the 95% interval</figcaption>
${passRate("This version", report, report.interval, "")}
${against && passRate(against.prompt, against, against.passInterval, "plain")}
${axis("0%", "50%", "100%")}
</figure>${against && against.compared > 0 && differencePlot(against)}</div>`;
}
