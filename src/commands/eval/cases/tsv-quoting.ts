// Tells plain TSV, which has no quoting, from the TSV of spreadsheets, which is quoted like CSV.
import { PromptError } from "../../../core/errors.js";

/** With `csv`, quotation marks may enclose a cell. With `none`, they are text. */
export type Quoting = "csv" | "none";

/** From a mark that opens a cell to the next single mark, and what follows if it ends the cell. */
const QUOTED_CELL = /(?<![^\t\n]) *"([^"]*(?:""[^"]*)*)(" *(?=[\t\n]|$))?/g;

/** A spreadsheet also quotes a cell that is empty, holds a comma or has spaces around it. */
const NEEDS_QUOTES = /^$|[,;]|^ | $/;

const lineFeedsIn = (text: string): number => text.length - text.replaceAll("\n", "").length;

/** Decides by the cells that open with a quotation mark, from the header on. */
export function detectQuoting(
  { file, bytes }: { readonly file: string; readonly bytes: Buffer },
  header: { readonly line: number; readonly offset: number },
  note?: (message: string) => void,
): Quoting {
  // Only ASCII marks matter here, and Latin-1 text takes the least memory.
  const text = bytes.toString("latin1", header.offset);
  const lineAt = (index: number): number => header.line + lineFeedsIn(text.slice(0, index));
  const headerEnd = text.indexOf("\n");
  let firstQuoted: number | undefined;
  let firstSpanning: number | undefined;
  let isSurelyQuoted = false;
  let isEachNeeded = true;
  for (const { 1: inside = "", 2: cellEnd, index } of text.matchAll(QUOTED_CELL)) {
    // `"Save" does nothing` is not a quoted cell.
    if (cellEnd === undefined) return "none";
    firstQuoted ??= index;
    if (/[\t\n]/.test(inside)) firstSpanning ??= index;
    isSurelyQuoted ||= inside.includes('""') || index < headerEnd;
    isEachNeeded &&= NEEDS_QUOTES.test(inside);
  }
  if (firstQuoted === undefined) return "none";
  if (isSurelyQuoted) return "csv";

  if (firstSpanning !== undefined) {
    if (!hasEqualLines(text)) return "csv";
    throw new PromptError({
      code: "syntax-error",
      problem:
        "A quotation mark on this line may open a cell that holds tabs or line breaks, or may be text.",
      fix: "Add `quoting: csv` if a spreadsheet saved the file, or `quoting: none` if it is plain TSV.",
      at: { file, line: lineAt(firstSpanning), column: 1 },
    });
  }
  const place = `${file}:${lineAt(firstQuoted)}: the quotation marks around a cell`;
  note?.(
    isEachNeeded
      ? `${place} are removed, as in CSV. If they are text, add \`quoting: none\`.`
      : `${place} are kept, as in plain TSV. To remove them, add \`quoting: csv\`.`,
  );
  return isEachNeeded ? "csv" : "none";
}

/** Whether each line with text has as many tabs as the first, as in plain TSV. */
function hasEqualLines(text: string): boolean {
  let width: number | undefined;
  for (const [line] of text.matchAll(/[^\n]+/g)) {
    if (line.trim() === "") continue;
    const { length } = line.split("\t");
    width ??= length;
    if (length !== width) return false;
  }
  return true;
}
