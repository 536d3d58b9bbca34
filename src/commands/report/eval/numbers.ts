// Formats the numbers of a report. The machine's locale is not used, so reports are alike anywhere.
import type { Interval } from "../../eval/types.js";

/** `0.8333` is `83.3%`. A share is never rounded up to `100.0%` or down to `0.0%`. */
export function formatPercent(share: number): string {
  if (share <= 0 || share >= 1) return `${(share * 100).toFixed(1)}%`;
  return `${Math.min(Math.max(share * 100, 0.1), 99.9).toFixed(1)}%`;
}

/** A difference of two scores, in percentage points: `-0.05` is `-5.0`. */
export function formatPoints(difference: number): string {
  const size = Math.abs(difference * 100).toFixed(1);
  if (Number(size) === 0) return size;
  return `${difference > 0 ? "+" : "-"}${size}`;
}

export const formatPercentRange = ([low, high]: Interval): string =>
  `${formatPercent(low)} to ${formatPercent(high)}`;

export const formatPointRange = ([low, high]: Interval): string =>
  `${formatPoints(low)} to ${formatPoints(high)}`;

const SIGNIFICANCE_LEVEL = 0.05;

export function formatPValue(p: number): string {
  if (p < 0.001) return "p < 0.001";
  // 0.0498 is significant, so it must not be rounded to 0.050.
  return `p = ${(p < SIGNIFICANCE_LEVEL ? Math.min(p, 0.049) : p).toFixed(3)}`;
}

export const formatCount = (count: number): string => Math.round(count).toLocaleString("en-US");

export const formatCaseCount = (count: number): string =>
  `${formatCount(count)} ${count === 1 ? "case" : "cases"}`;

export const formatDuration = (ms: number): string =>
  ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
