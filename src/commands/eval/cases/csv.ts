// Parses CSV or TSV text into records, and finds its delimiter and its header.
import { CsvError, type Options, parse } from "csv-parse/sync";
import { PromptError } from "../../../core/errors.js";
import type { Source } from "../../../core/source.js";

export interface SheetRecord {
  /** Where it starts. */
  readonly line: number;
  readonly cells: readonly string[];
}

export interface SheetTable {
  readonly delimiter: string;
  readonly header: SheetRecord;
  readonly records: readonly SheetRecord[];
  /** How many lines with text, such as a title, are above the header. */
  readonly linesAbove: number;
}

const DELIMITERS = [",", ";", "\t"];
/** The header is looked for among the first lines. */
const LINES_SEARCHED = 20;

const LENIENT: Options = {
  record_delimiter: "\n",
  relax_column_count: true,
  relax_quotes: true,
  trim: true,
};

const hasText = (cells: readonly string[]): boolean => cells.some((cell) => cell.trim() !== "");

/**
 * Tries each delimiter on the first lines. The header is the line that then has the most known
 * names; of equal lines, the first.
 */
export function readTable(
  source: Source,
  isKnownName: (cell: string) => boolean,
): SheetTable | undefined {
  const lines = source.text.split("\n");
  const nonBlank = lines.flatMap((text, index) => (/[^\s,;]/.test(text) ? [{ text, index }] : []));
  const guesses = nonBlank.slice(0, LINES_SEARCHED).flatMap(({ text, index }, linesAbove) =>
    DELIMITERS.map((delimiter) => {
      const [cells = []] = parse(text, { ...LENIENT, delimiter, skip_records_with_error: true });
      return {
        index,
        linesAbove,
        delimiter,
        width: cells.length,
        known: cells.filter(isKnownName).length,
      };
    }),
  );
  const [best] = guesses.sort(
    (a, b) => b.known - a.known || a.index - b.index || b.width - a.width,
  );
  if (!best) return undefined;
  const { index, linesAbove } = best;
  const delimiter =
    best.width === 1 && /\.(?:tsv|tab)$/i.test(source.file ?? "") ? "\t" : best.delimiter;
  const [header, ...records] = parseRecords(lines.slice(index), index + 1, delimiter, source.file);
  return (
    header && {
      delimiter,
      header,
      records: records.filter(({ cells }) => hasText(cells)),
      linesAbove,
    }
  );
}

function parseRecords(
  lines: readonly string[],
  firstLine: number,
  delimiter: string,
  file?: string,
): SheetRecord[] {
  const records: SheetRecord[] = [];
  let linesRead = 0;
  const strayQuote = (cause?: unknown): PromptError =>
    new PromptError({
      code: "syntax-error",
      problem: "A cell of this row opens with a quotation mark, and does not end with one.",
      fix: 'Put the whole cell in quotation marks, and double those inside it: "She said ""no"" twice".',
      at: { file, line: firstLine + linesRead, column: 1 },
      cause,
    });
  const keep = (cells: string[], lastLine: number): null => {
    // An unclosed quotation mark would swallow the rows after it, up to the next mark. So a cell
    // of several lines must appear in the text with proper quoting.
    const text = lines.slice(linesRead, lastLine).join("\n");
    const isQuoted = (cell: string): boolean => text.includes(`"${cell.replaceAll('"', '""')}"`);
    if (cells.some((cell) => cell.includes("\n") && !isQuoted(cell))) throw strayQuote();
    records.push({ line: firstLine + linesRead, cells });
    linesRead = lastLine;
    return null;
  };
  try {
    parse(lines.join("\n"), {
      ...LENIENT,
      delimiter,
      on_record: (cells, info) => keep(cells, info.lines),
    });
  } catch (error) {
    throw error instanceof CsvError ? strayQuote(error) : error;
  }
  return records;
}
