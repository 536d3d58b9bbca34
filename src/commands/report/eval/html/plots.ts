// The scores with their intervals, drawn with boxes so that the labels keep their size on any screen.

import type { Comparison, EvalReport, Interval, Verdict } from "../../../eval/types.js";
import { type Content, html, type Markup } from "../../html/markup.js";
import type { Tone } from "../../html/page.js";
import { percent, percentRange, pointRange, points } from "../figures.js";
import { countedRows, overlapNote } from "../sentences.js";

export const THIS_VERSION = "This version";

export const VERDICT_TONES: Readonly<Record<Verdict, Tone>> = {
  better: "good",
  worse: "bad",
  unclear: "plain",
};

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

function passRate(name: string, rate: number, interval: Interval, tone: Tone | ""): Markup {
  const track = html`<div class="track ${tone}">${marks(rate, interval, [0, 1])}</div>`;
  return html`${caption(name, percent(rate), percentRange(interval))}${track}`;
}

function differencePlot({ difference, interval, verdict, prompt }: Comparison): Markup {
  // The next multiple of five points that leaves room at the ends.
  const furthest = Math.max(...[difference, ...interval].map(Math.abs));
  const reach = Math.min(1, Math.floor(furthest * 20 + 1) / 20);
  return html`<figure><figcaption>Change in score, with its 95% interval</figcaption>
${caption(`From ${prompt}`, `${points(difference)} points`, pointRange(interval))}
<div class="track ${VERDICT_TONES[verdict]}"><span class="zero"></span>${marks(difference, interval, [-reach, reach])}</div>
${axis(`${points(-reach)} worse`, "0", `better ${points(reach)}`)}
</figure>`;
}

export function plots(report: EvalReport): Content {
  if (countedRows(report).length === 0) return [];
  const { against } = report;
  const note = overlapNote(report);
  return html`<div class="cards">${against && differencePlot(against)}<figure><figcaption>Cases that pass, with the 95% interval</figcaption>
${against && passRate(against.prompt, against.passRate, against.passInterval, "plain")}
${passRate(THIS_VERSION, report.passRate, report.interval, "")}
${axis("0%", "50%", "100%")}
${note !== undefined && html`<p class="note">${note}</p>`}
</figure></div>`;
}

const largeFigure = (name: string, value: Content, kind = ""): Markup =>
  html`<div class="${kind}"><dt>${name}</dt><dd>${value}</dd></div>`;

/** The figures that the headline is about. */
export function largeFigures(report: EvalReport): Content {
  if (countedRows(report).length === 0) return [];
  const { against, score } = report;
  const figures = against
    ? [
        largeFigure(against.prompt, percent(against.score)),
        largeFigure(THIS_VERSION, percent(score)),
        largeFigure(
          "Change in score",
          html`${points(against.difference)} <span class="note">points</span>`,
          `change ${VERDICT_TONES[against.verdict]}`,
        ),
      ]
    : [largeFigure("Pass rate", percent(report.passRate)), largeFigure("Score", percent(score))];
  return html`<dl class="scores">${figures}</dl>`;
}
