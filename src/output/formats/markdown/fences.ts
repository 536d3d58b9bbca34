// The code fences of a Markdown reply, a line at a time. Headings inside one are content.

interface Fence {
  readonly run: string;
  readonly from: number;
  readonly isBare: boolean;
  /** Models put a fence with a language inside another of the same length, which CommonMark does not allow. */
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
    if (info !== "") open.nested++;
    else if (open.nested > 0) open.nested--;
    else {
      this.closed.push({ from: open.from, to: offset });
      this.open = undefined;
    }
  }
}
