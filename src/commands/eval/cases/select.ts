// Chooses the cases to run while a file is being read, so that only those stay in memory.
import { createHash } from "node:crypto";
import { getHeapStatistics } from "node:v8";
import { type ErrorHandler, fail, type PromptError } from "../../../core/errors.js";
import type { Draft } from "../../../render/draft.js";
import type { Value } from "../../../value/value.js";
import { type ParsedCase, repeatedIdError } from "./case.js";
import { checkCases } from "./check.js";

export interface SelectionOptions {
  /** Only this many cases are run, though all are checked. */
  readonly limit?: number;
  /** Shuffles the cases before `limit` takes the first. The same seed gives the same order. */
  readonly seed?: number;
}

export interface CaseSelection {
  readonly cases: readonly ParsedCase[];
  /** How many there were to choose from. */
  readonly total: number;
  /** What is wrong with the rows, and with the cases that were left out. */
  readonly errors: readonly PromptError[];
}

/** The memory that a run takes for each case beside its values, and for each value beside its text. */
const BYTES_PER_CASE = 3000;
const BYTES_PER_VALUE = 400;
/** The rest of the heap is for the report, and for the ids of the cases that are left out. */
const SHARE_OF_HEAP = 0.5;

/** Each error takes memory, and so many are enough to show what is wrong with a file. */
const MAX_ERRORS = 1000;

interface RankedCase {
  readonly one: ParsedCase;
  readonly rank: number;
  readonly bytes: number;
}

/**
 * Keeps the first `limit` of the cases that `read` gives. It checks the others, since nothing else
 * will see them.
 */
export function selectCases(
  draft: Draft,
  read: (report: ErrorHandler) => Iterable<ParsedCase>,
  { limit = Infinity, seed }: SelectionOptions,
): CaseSelection {
  // A mistake in `.expect` is found with every case, and is kept once.
  const errors = new Map<string, PromptError>();
  const report: ErrorHandler = (error) => {
    if (errors.size < MAX_ERRORS) errors.set(error.message, error);
  };
  const maxBytes = getHeapStatistics().heap_size_limit * SHARE_OF_HEAP;
  const lineById = new Map<string, number | undefined>();
  const kept: RankedCase[] = [];
  let keptBytes = 0;
  const keepBest = (): void => {
    kept.sort((a, b) => a.rank - b.rank);
    for (const { one, bytes } of kept.splice(limit)) {
      keptBytes -= bytes;
      checkCases(draft, [one], report);
    }
  };

  for (const one of read(report)) {
    const id = String(one.id);
    if (lineById.has(id)) {
      report(repeatedIdError(one, lineById.get(id)));
      continue;
    }
    lineById.set(id, one.at?.line);
    const rank = seed === undefined ? lineById.size : shuffledRank(id, seed);
    const bytes = caseBytes(one);
    kept.push({ one, rank, bytes });
    keptBytes += bytes;
    // Sorting once for each eighth of the limit keeps both the time and the excess small.
    if (kept.length > limit * 1.125 || keptBytes > maxBytes) keepBest();
    if (keptBytes > maxBytes) refuseTooMany(kept.length);
  }
  keepBest();
  return { cases: kept.map(({ one }) => one), total: lineById.size, errors: [...errors.values()] };
}

/** A case's place depends only on its id, so adding cases to a file moves few out of a sample. */
const shuffledRank = (id: string, seed: number): number =>
  createHash("sha256").update(`${seed} ${id}`).digest().readUIntBE(0, 6);

function refuseTooMany(count: number): never {
  const fitting = Math.max(1, Math.floor(count * 0.8));
  return fail(
    "limit-exceeded",
    `Node's memory holds only about ${count.toLocaleString("en")} of these cases in one run.`,
    `Run a part of them with \`limit: ${fitting}\`, or give Node a larger heap.`,
  );
}

function caseBytes(one: ParsedCase): number {
  const { input, args, info, chatHistory, attachment, toolResults, expect } = one;
  const values = [input, args, info, chatHistory, attachment, toolResults];
  const expected = JSON.stringify(expect) ?? "";
  const expectedValues = expected.split(",").length;
  const start = BYTES_PER_CASE + expected.length + expectedValues * BYTES_PER_VALUE;
  return values.reduce((bytes, value) => bytes + (value ? valueBytes(value) : 0), start);
}

function valueBytes(value: Value): number {
  let bytes = BYTES_PER_VALUE;
  if (value.kind === "data") bytes += 2 * String(value.value).length;
  if (value.kind === "held") bytes += JSON.stringify(value.held).length;
  if (value.kind === "list") for (const item of value.items) bytes += valueBytes(item);
  if (value.kind === "dict")
    for (const entry of value.entries.values())
      bytes += valueBytes(entry.key) + valueBytes(entry.value);
  return bytes;
}
