// The keys of a file that has not been parsed or cannot be, so that it can be judged like any other.
import { data, dictOf, type Value } from "../value/value.js";

/** A key at the start of a line or inside braces, and the start of its value. */
const KEY = /(?:^|[{,])[ \t]{0,200}["']?([\w$.-]{1,100})["']?[ \t]?:(?=(.{0,80}))/gm;
const DEEPEST = 20;
const LENIENT = new TextDecoder();

interface Branch {
  readonly indent: number;
  readonly text: string;
  readonly members: Map<string, Branch>;
}

/** Any bytes as text in which ASCII keys can be found, so that a prompt in the wrong encoding is still seen. */
export function roughText(bytes: Uint8Array): string {
  return LENIENT.decode(bytes).replace(/[\0\uFFFD]/g, "");
}

export function* keysIn(text: string): Generator<string> {
  for (const [, key = ""] of text.matchAll(KEY)) yield key;
}

/** The file's maps, nested by their indentation alone. */
export function outlineOf(text: string): Value {
  const root: Branch = { indent: -1, text: "", members: new Map() };
  const open = [root];
  for (const line of text.split(/\r\n?|\n/)) {
    const indent = line.length - line.trimStart().length;
    for (const [, key = "", rest = ""] of line.trimStart().startsWith("#")
      ? []
      : line.matchAll(KEY)) {
      while ((open.at(-1) as Branch).indent >= indent) open.pop();
      // Braces hold a map or a template's code, and not words.
      const branch = { indent, text: /^\s*[{[]/.test(rest) ? "" : rest.trim(), members: new Map() };
      open.at(-1)?.members.set(key, branch);
      if (open.length < DEEPEST) open.push(branch);
    }
  }
  return asValue(root);
}

function asValue({ text, members }: Branch): Value {
  return members.size > 0
    ? dictOf([...members].map(([key, member]) => [key, asValue(member)]))
    : data(text);
}
