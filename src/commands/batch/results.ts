// A batch's results: one JSON line for each finished row, written the moment that it finishes.
import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  statSync,
  truncateSync,
} from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { fail } from "../../core/errors.js";
import { isRecord, tryParseJson } from "../../core/json.js";
import type { Trimmed } from "../../core/model.js";
import { explainWriteFailure } from "../../project/write.js";
import { readLines } from "./lines.js";
import type { BatchSetup } from "./setup.js";

const FORMAT_VERSION = 1;
const OPENING = `{"v":${FORMAT_VERSION},"row":`;
const NEWLINE = Buffer.from("\n");

export interface RowResult extends BatchSetup {
  readonly row: number;
  readonly fingerprint: string;
  readonly ok: boolean;
  readonly error?: { readonly code: string; readonly status?: number; readonly message: string };
  readonly trimmed?: readonly Trimmed[];
  readonly [detail: string]: unknown;
}

/** The results file of a batch, with counts of what it holds. */
export class ResultsFile {
  finished = 0;
  failed = 0;
  /** The rows that succeeded on a request which the budget had cut. */
  trimmed = 0;
  /** The setups of the rows that succeeded. */
  readonly setups = new Map<string, BatchSetup>();
  readonly #path: string;
  /**
   * By row number: 0 for a row without a result, and otherwise its fingerprint plus one. At eight
   * bytes a row, a large batch takes little memory.
   */
  readonly #fingerprints: Float64Array;
  #file: number | undefined;
  #size = 0;
  /** The length of a last line that a kill cut short. */
  #tornBytes = 0;

  private constructor(path: string, lastRow: number) {
    this.#fingerprints = new Float64Array(lastRow + 1);
    this.#path = path;
  }

  /** Reads what earlier runs wrote, and changes nothing. */
  static async read(path: string, lastRow: number): Promise<ResultsFile> {
    const results = new ResultsFile(path, lastRow);
    for await (const { number, bytes } of existsSync(path) ? readLines(path) : []) {
      // Only the last line can have been cut short.
      if (results.#tornBytes > 0) throwNotAResult(path, number - 1);
      const text = bytes.toString().replace(/^\uFEFF/, "");
      const record = tryParseJson(text);
      if (isRowResult(record)) results.#count(record);
      else if (record === undefined && startsLikeResult(text) && !endsInNewline(path))
        results.#tornBytes = bytes.length;
      else throwNotAResult(path, number, record);
    }
    return results;
  }

  fingerprintAt(row: number): string | undefined {
    const stored = this.#fingerprints[row];
    return stored ? (stored - 1).toString(16).padStart(8, "0") : undefined;
  }

  /** Makes the file ready for more results. */
  async open(dropsFailed: boolean): Promise<void> {
    const path = this.#path;
    explainWriteFailure(path, () => {
      mkdirSync(dirname(path), { recursive: true });
      appendFileSync(path, "");
      if (this.#tornBytes > 0) truncateSync(path, statSync(path).size - this.#tornBytes);
      if (!endsInNewline(path)) appendFileSync(path, "\n");
    });
    if (dropsFailed && this.failed > 0) await this.#dropFailed();
    this.#file = openSync(path, "a");
    this.#size = fstatSync(this.#file).size;
  }

  add(result: RowResult): void {
    const { row, ...details } = result;
    const file = this.#file as number;
    const line = Buffer.from(`${JSON.stringify({ v: FORMAT_VERSION, row, ...details })}\n`);
    // A lock file would outlive a kill; a size that is not ours shows a second run just as well.
    if (fstatSync(file).size !== this.#size)
      fail(
        "file-unwritable",
        `Another process is writing to ${this.#path}.`,
        "Let it finish, or give `out` another file.",
      );
    explainWriteFailure(this.#path, () => appendFileSync(file, line));
    this.#size += line.length;
    this.#count(result);
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
  }

  #count({ row, fingerprint, setup, model, templates, ok, trimmed }: RowResult): void {
    if (ok) this.setups.set(`${setup} ${model} ${templates}`, { setup, model, templates });
    if (ok && trimmed) this.trimmed++;
    this.#fingerprints[row] = Number.parseInt(fingerprint, 16) + 1;
    this.finished++;
    if (!ok) this.failed++;
  }

  /** Rewrites the file atomically, so that a kill leaves either the old results or the new. */
  async #dropFailed(): Promise<void> {
    const kept: Buffer[] = [];
    for await (const { bytes } of readLines(this.#path)) {
      const { ok, row } = JSON.parse(bytes.toString().trim()) as RowResult;
      if (ok) kept.push(bytes, NEWLINE);
      else this.#fingerprints[row] = 0;
    }
    explainWriteFailure(this.#path, () => writeFileAtomic.sync(this.#path, Buffer.concat(kept)));
    this.finished -= this.failed;
    this.failed = 0;
  }
}

function isRowResult(record: unknown): record is RowResult {
  return isRecord(record) && record.v === FORMAT_VERSION && Number.isInteger(record.row);
}

const startsLikeResult = (line: string): boolean =>
  OPENING.startsWith(line.slice(0, OPENING.length));

function throwNotAResult(path: string, line: number, record?: unknown): never {
  const isNewer = isRecord(record) && Number(record.v) > FORMAT_VERSION;
  const what = isNewer ? "a result of a later release" : "not a batch result";
  return fail(
    "invalid-value",
    `${path}:${line} is ${what}, so the file was left as it is.`,
    isNewer ? "Upgrade slotwise." : "Give `out` another file.",
  );
}

function endsInNewline(path: string): boolean {
  const { size } = statSync(path);
  const last = Buffer.from("\n");
  const file = openSync(path, "r");
  if (size > 0) readSync(file, last, 0, 1, size - 1);
  closeSync(file);
  return last.toString() === "\n";
}
