// Finds the keys of a file without parsing it, to tell whether a broken file was meant as a prompt.
import { data, dictOf, type Value } from "../value/value.js";

/** A key at the start of a line or inside braces, and the start of its value. */
const KEY = /(?:^|[{,])[ \t]{0,200}["']?([\w$.-]{1,100})["']?[ \t]?:(?=(.{0,80}))/gm;
const MAX_DEPTH = 20;
const LENIENT = new TextDecoder();

interface OutlineNode {
  readonly indent: number;
  readonly text: string;
  readonly members: Map<string, OutlineNode>;
}

/** Decodes any bytes so that ASCII keys survive, even in a file with the wrong encoding. */
export function decodeLeniently(bytes: Uint8Array): string {
  return LENIENT.decode(bytes).replace(/[\0\uFFFD]/g, "");
}

/** Everything in the text that looks like a key, at any depth. */
export function* scanKeys(text: string): Generator<string> {
  for (const [, key = ""] of text.matchAll(KEY)) yield key;
}

/** The file's maps, nested by their indentation alone. */
export function parseOutline(text: string): Value {
  const root: OutlineNode = { indent: -1, text: "", members: new Map() };
  const open = [root];
  for (const line of text.split(/\r\n?|\n/)) {
    const content = line.trimStart();
    if (content.startsWith("#")) continue;
    const indent = line.length - content.length;
    for (const [, key = "", rest = ""] of line.matchAll(KEY)) {
      while ((open.at(-1) as OutlineNode).indent >= indent) open.pop();
      // Brackets hold a map, a list or a template's code, so the value is not text.
      const isBracketed = /^\s*[{[]/.test(rest);
      const node = { indent, text: isBracketed ? "" : rest.trim(), members: new Map() };
      open.at(-1)?.members.set(key, node);
      if (open.length < MAX_DEPTH) open.push(node);
    }
  }
  return toValue(root);
}

function toValue({ text, members }: OutlineNode): Value {
  return members.size > 0
    ? dictOf([...members].map(([key, member]) => [key, toValue(member)]))
    : data(text);
}
