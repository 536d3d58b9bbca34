// Tracks the code fences of a Markdown reply, line by line. A heading inside a fence is content.

interface Fence {
  /** The backticks or tildes that opened it. */
  readonly run: string;
  readonly from: number;
  /** Whether it names no language. */
  readonly isBare: boolean;
  /** How many fences are open in it. Models nest fences of one length, unlike CommonMark. */
  nested: number;
}

export interface Range {
  readonly from: number;
  readonly to: number;
}

const FENCE_LINE = /^[ \t]{0,3}(`{3,}(?=[^`]*$)|~{3,})(.*)/;
const WRAPS_REPLY = /^(?:markdown|md|text|)$/i;

export class Fences {
  readonly closed: Range[] = [];
  open: Fence | undefined;
  /** Whether a fence was opened before the first heading, and so wraps the whole reply. */
  isWrapped = false;

  /** Returns whether the line at `offset` is a fence. */
  read(line: string, offset: number, hasHeadings: boolean): boolean {
    const [, run, rest = ""] = FENCE_LINE.exec(line) ?? [];
    if (run === undefined) return false;
    const info = rest.trim();
    if (this.open) this.#inside(this.open, run, info, offset);
    else if (!hasHeadings && WRAPS_REPLY.test(info)) this.isWrapped = !this.isWrapped;
    else this.open = { run, from: offset, isBare: info === "", nested: 0 };
    return true;
  }

  #inside(open: Fence, run: string, info: string, offset: number): void {
    if (!run.startsWith(open.run)) return;
    if (info !== "") {
      open.nested++;
    } else if (open.nested > 0) {
      open.nested--;
    } else {
      this.closed.push({ from: open.from, to: offset });
      this.open = undefined;
    }
  }
}
