// A place in the quick reader's text. Its patterns are all sticky.

/** Thrown where the text is anything but the plainest YAML. It is no Error, whose stack would be slow to make. */
export const NOT_PLAIN = Symbol("not plain YAML");

export function giveUp(): never {
  throw NOT_PLAIN;
}

/** Empty lines and comments, and then the indentation of the next line. */
const GAP = /(?: *(?:#.*)?\n)*(?: *#.*$)? */y;

export class Cursor {
  readonly text: string;
  at = 0;
  /** The indentation of the line that is being read, or -1 at the end. */
  indent = 0;

  constructor(text: string) {
    this.text = text;
    this.nextLine();
  }

  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  take(pattern: RegExp): string | undefined {
    const start = this.at;
    if (!this.sees(pattern)) return undefined;
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  takes(mark: string): boolean {
    const isThere = this.text.startsWith(mark, this.at);
    if (isThere) this.at += mark.length;
    return isThere;
  }

  spacesAhead(): number {
    let count = 0;
    while (this.text[this.at + count] === " ") count++;
    return count;
  }

  skipSpaces(): void {
    this.at += this.spacesAhead();
  }

  column(): number {
    return this.at - this.text.lastIndexOf("\n", this.at) - 1;
  }

  nextLine(): void {
    this.take(GAP);
    this.indent = this.at < this.text.length ? this.column() : -1;
  }
}
