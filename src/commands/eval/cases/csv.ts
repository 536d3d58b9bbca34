// Parses CSV or TSV into records, and finds its delimiter and its header.
import { CsvError, type Options, parse } from "csv-parse/sync";
import { PromptError } from "../../../core/errors.js";
import { detectQuoting, type Quoting } from "./tsv-quoting.js";

/** A text file. Its bytes have no byte order mark, and each line ends with `\n` alone. */
export interface TextFile {
  readonly file: string;
  readonly bytes: Buffer;
}

export interface SheetRecord {
  /** Where it starts. */
  readonly line: number;
  readonly cells: readonly string[];
}

export interface SheetTable {
  readonly delimiter: string;
  readonly header: SheetRecord;
  /** How many lines with text, such as a title, are above the header. */
  readonly linesAbove: number;
  /** The records below the header that have text. Each call parses them again. */
  records(): Generator<SheetRecord>;
}

export interface TableOptions {
  /** The names of the columns, for a sheet that has no header. */
  readonly header?: readonly string[];
  /** Whether quotation marks enclose cells. By default they do in CSV, and TSV is examined. */
  readonly quoting?: Quoting;
  note?(message: string): void;
}

/** Where a line starts in a file. */
interface Position {
  readonly line: number;
  readonly offset: number;
}

const DELIMITERS = ["\t", ",", ";", "|"];
/** The header is looked for among the first lines. */
const LINES_SEARCHED = 20;
/** A large sheet is parsed in parts, so that only one part is in memory. */
const RECORDS_PER_PART = 1000;
const LINE_FEED = 10;

const LENIENT: Options = {
  record_delimiter: "\n",
  relax_column_count: true,
  relax_quotes: true,
  skip_empty_lines: true,
  trim: true,
};

const isFilled = (cell: string): boolean => cell.trim() !== "";

/** Each line of a file, without its line feed. */
export function* linesOf(bytes: Buffer): Generator<Position & { readonly end: number }> {
  for (let line = 1, offset = 0; offset < bytes.length; line++) {
    const lineFeed = bytes.indexOf(LINE_FEED, offset);
    const end = lineFeed < 0 ? bytes.length : lineFeed;
    if (end > offset) yield { line, offset, end };
    offset = end + 1;
  }
}

/** Returns `undefined` for a file without text. */
export function readTable(
  source: TextFile,
  isKnownName: (cell: string) => boolean,
  options: TableOptions,
): SheetTable | undefined {
  const guesses = guessFirstRecords(source);
  const names = options.header;
  const first = names ? firstRowOf(guesses, names) : headerOf(guesses, isKnownName);
  if (!first) return undefined;

  const delimiter = delimiterOf(first, source.file);
  const quoting =
    options.quoting ?? (delimiter === "\t" ? detectQuoting(source, first, options.note) : "csv");
  const dialect: Options = { ...LENIENT, delimiter, quote: quoting === "csv" ? '"' : false };
  const [header] = names
    ? [{ line: first.line, cells: names }]
    : parseRecords(source, first, dialect);
  if (!header) return undefined;
  return {
    delimiter,
    header,
    linesAbove: first.linesAbove,
    *records() {
      for (const record of parseRecords(source, first, dialect)) {
        const isHeader = !names && record.line === header.line;
        if (!isHeader && record.cells.some(isFilled)) yield record;
      }
    },
  };
}

/** One of the first lines, as one delimiter splits it. */
interface Guess extends Position {
  readonly linesAbove: number;
  readonly delimiter: string;
  readonly cells: readonly string[];
}

function guessFirstRecords({ bytes }: TextFile): Guess[] {
  const guesses: Guess[] = [];
  let linesAbove = 0;
  for (const { line, offset, end } of linesOf(bytes)) {
    const text = bytes.toString("utf8", offset, end);
    if (!/[^\s,;]/.test(text)) continue;
    for (const delimiter of DELIMITERS) {
      const [cells = []] = parse(text, { ...LENIENT, delimiter, skip_records_with_error: true });
      guesses.push({ line, offset, linesAbove, delimiter, cells });
    }
    if (++linesAbove === LINES_SEARCHED) break;
  }
  return guesses;
}

/**
 * The header is the line with the most known names; of equal lines, the first. Where no name is
 * known, it is the first line with several cells, since a title has only one.
 */
function headerOf(guesses: Guess[], isKnownName: (cell: string) => boolean): Guess | undefined {
  const [best] = guesses
    .map((guess) => ({ ...guess, known: guess.cells.filter(isKnownName).length }))
    .sort((a, b) => b.known - a.known || a.line - b.line || b.cells.length - a.cells.length);
  if (best?.known !== 0) return best;
  return guesses.find(({ cells }) => cells.filter(isFilled).length > 1) ?? best;
}

/** The first line, with the delimiter that splits one of the first lines into these columns. */
function firstRowOf(guesses: Guess[], names: readonly string[]): Guess | undefined {
  const [first] = guesses;
  const fitting = guesses.find(({ cells }) => cells.length === names.length);
  return first && { ...first, delimiter: fitting?.delimiter ?? ",", cells: names };
}

/** A single column shows no delimiter, so there the file's name decides. */
function delimiterOf({ cells, delimiter }: Guess, file: string): string {
  if (cells.length > 1) return delimiter;
  return /\.csv$/i.test(file) ? "," : "\t";
}

function* parseRecords(source: TextFile, from: Position, dialect: Options): Generator<SheetRecord> {
  let start: Position | undefined = from;
  while (start) {
    const part = parsePart(source, start, dialect);
    yield* part.records;
    start = part.next;
  }
}

function parsePart(
  { bytes, file }: TextFile,
  start: Position,
  dialect: Options,
): { records: SheetRecord[]; next?: Position } {
  const records: SheetRecord[] = [];
  let next = start;
  const strayQuote = (cause?: unknown): PromptError => {
    const [row] = linesOf(bytes.subarray(next.offset));
    return new PromptError({
      code: "syntax-error",
      problem: "A cell of this row opens with a quotation mark, and does not end with one.",
      fix: 'Put the whole cell in quotation marks, and double those inside it: "She said ""no"" twice". If the file never puts cells in quotation marks, add `quoting: none`.',
      at: { file, line: next.line + (row?.line ?? 1) - 1, column: 1 },
      cause,
    });
  };
  const keep = (cells: string[], read: { lines: number; bytes: number }): null => {
    const end = { line: start.line + read.lines, offset: start.offset + read.bytes };
    let line = end.line - 1;
    for (const cell of cells.filter((one) => one.includes("\n"))) {
      // An unclosed quotation mark would swallow the rows after it, up to the next mark. So a cell
      // of several lines must appear in the text with proper quoting.
      const quoted = `"${cell.replaceAll('"', '""')}"`;
      if (!bytes.subarray(next.offset, end.offset).includes(quoted)) throw strayQuote();
      line -= cell.split("\n").length - 1;
    }
    records.push({ line, cells });
    next = end;
    return null;
  };
  try {
    parse(bytes.subarray(start.offset), { ...dialect, to: RECORDS_PER_PART, on_record: keep });
  } catch (error) {
    throw error instanceof CsvError ? strayQuote(error) : error;
  }
  return { records, next: records.length === RECORDS_PER_PART ? next : undefined };
}
