// Estimates what the rows of a batch will cost, from a sample of them.
import { tryOrReport } from "../../core/errors.js";
import type { Price } from "../../project/config/config.js";
import { withValues } from "../../project/project.js";
import type { Draft } from "../../render/draft.js";
import { renderRequest } from "../../render/request.js";
import type { FileRow } from "../eval/cases/row.js";
import { mean } from "../eval/verdict/statistics.js";
import { type CostEstimate, estimateCost, inputTokensOf } from "../models/cost.js";
import type { RowSource } from "./rows.js";

/** Rendering every row twice would slow a large batch. */
const SAMPLE_SIZE = 500;

interface PendingRows {
  readonly rows: RowSource;
  readonly count: number;
  isPending(row: FileRow): boolean;
}

/** The sample is spread evenly over the rows that have no result yet. */
export async function estimateRows(
  draft: Draft,
  { rows, count, isPending }: PendingRows,
  price: Price,
): Promise<CostEstimate> {
  const step = Math.ceil(count / SAMPLE_SIZE);
  const tokens: number[] = [];
  let position = 0;
  for await (const row of rows()) {
    if (!isPending(row) || position++ % step !== 0) continue;
    // A row that gives no request is reported when it is run.
    const rendering = tryOrReport(
      () => {},
      () => renderRequest(withValues(draft, row.read())),
    );
    if (rendering) tokens.push(inputTokensOf(rendering.request));
  }
  return estimateCost(price, () => mean(tokens), count);
}
