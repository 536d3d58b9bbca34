// Draws the scores with their intervals. The plots are made of HTML boxes, so that their labels
// keep their size on any screen.

import type { Comparison, EvalReport, Interval, Verdict } from "../../../eval/types.js";
import { type HtmlContent, html, type Markup } from "../../html/markup.js";
import type { Tone } from "../../html/page.js";
import { formatPercent, formatPercentRange, formatPointRange, formatPoints } from "../numbers.js";
import { comparableRows, overlapNote, THIS_VERSION } from "../sentences.js";

export const VERDICT_TONES: Readonly<Record<Verdict, Tone>> = {
  better: "good",
  worse: "bad",
  unclear: "plain",
};

/** Draws a value and its interval on an axis that runs from `start` to `end`. */
function marks(value: number, [low, high]: Interval, [start, end]: Interval): Markup {
  const share = (length: number): string => `${((100 * length) / (end - start)).toFixed(2)}%`;
  const position = `left: ${share(low - start)}; width: ${share(high - low)}`;
  const range = html`<span class="range" style="${position}"></span>`;
  return html`${range}<span class="point" style="left: ${share(value - start)}"></span>`;
}

function caption(name: string, value: string, range: string): Markup {
  const estimate = html`<b>${value}</b> <span class="note">${range}</span>`;
  return html`<p class="estimate"><span>${name}</span><span>${estimate}</span></p>`;
}

function axis(...labels: string[]): Markup {
  const ticks = labels.map((label) => html`<span>${label}</span>`);
  return html`<div class="axis" aria-hidden="true">${ticks}</div>`;
}

function passRate(name: string, rate: number, interval: Interval, tone: Tone | ""): Markup {
  const track = html`<div class="track ${tone}">${marks(rate, interval, [0, 1])}</div>`;
  return html`${caption(name, formatPercent(rate), formatPercentRange(interval))}${track}`;
}

function differencePlot({ difference, interval, verdict, prompt }: Comparison): Markup {
  // The axis ends at the next multiple of five points, so that there is room around the marks.
  const furthest = Math.max(...[difference, ...interval].map(Math.abs));
  const reach = Math.min(1, Math.floor(furthest * 20 + 1) / 20);
  const estimate = marks(difference, interval, [-reach, reach]);
  return html`<figure><figcaption>Change in score, with its 95% interval</figcaption>
${caption(`From ${prompt}`, `${formatPoints(difference)} points`, formatPointRange(interval))}
<div class="track ${VERDICT_TONES[verdict]}"><span class="zero"></span>${estimate}</div>
${axis(`${formatPoints(-reach)} worse`, "0", `better ${formatPoints(reach)}`)}
</figure>`;
}

function passRatePlot(report: EvalReport): Markup {
  const { against } = report;
  const note = overlapNote(report);
  return html`<figure><figcaption>Cases that pass, with the 95% interval</figcaption>
${against && passRate(against.prompt, against.passRate, against.passInterval, "plain")}
${passRate(THIS_VERSION, report.passRate, report.interval, "")}
${axis("0%", "50%", "100%")}
${note !== undefined && html`<p class="note">${note}</p>`}
</figure>`;
}

/** The plots of the change in score and of the pass rates. Without a score there are none. */
export function plots(report: EvalReport): HtmlContent {
  if (comparableRows(report).length === 0) return [];
  const difference = report.against && differencePlot(report.against);
  return html`<div class="cards">${difference}${passRatePlot(report)}</div>`;
}

const largeFigure = (name: string, value: HtmlContent, kind = ""): Markup =>
  html`<div class="${kind}"><dt>${name}</dt><dd>${value}</dd></div>`;

/** The figures that the headline is about. */
export function largeFigures(report: EvalReport): HtmlContent {
  if (comparableRows(report).length === 0) return [];
  const { against, score } = report;
  const figures = against
    ? [
        largeFigure(against.prompt, formatPercent(against.score)),
        largeFigure(THIS_VERSION, formatPercent(score)),
        largeFigure(
          "Change in score",
          html`${formatPoints(against.difference)} <span class="note">points</span>`,
          `change ${VERDICT_TONES[against.verdict]}`,
        ),
      ]
    : [
        largeFigure("Pass rate", formatPercent(report.passRate)),
        largeFigure("Score", formatPercent(score)),
      ];
  return html`<dl class="scores">${figures}</dl>`;
}
