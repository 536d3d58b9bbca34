import type { Limits } from "../../core/limits.js";
import type { ReaderContext } from "../../reply/format.js";
import type { ReadEmbedded } from "../../reply/recognize.js";
import type { Shape } from "../../shape/shape.js";
import { Input } from "./input.js";
import { JsonReader } from "./reader.js";

/** Reads the object or list that `text` starts with. */
export function readLeading(
  text: string,
  context: ReaderContext,
  dialect?: "json" | "yaml",
): { reader: JsonReader; rest: string } {
  const input = new Input();
  input.append(text);
  input.ended = true;
  const reader = new JsonReader(input, context, dialect);
  reader.advance();
  return { reader, rest: text.slice(input.at) };
}

/** The text inside a code fence that surrounds all of it; else the text itself. */
export function unfenced(text: string): string {
  const [opening, fence = ""] = /^(`{3,20}|~{3,20})[ \t]*(?:[a-z][\w-]{0,20}(?=[\s{[]))?/i.exec(text) ?? [];
  return opening && text.length >= opening.length + fence.length && text.endsWith(fence)
    ? text.slice(opening.length, -fence.length).trim()
    : text;
}

/** Makes the function with which coercion reads JSON that a model put inside a string. */
export function embeddedReader(shape: Shape, limits: Limits): ReadEmbedded {
  return (source) => {
    if (!/^\s{0,20}[[{`]/.test(source)) return undefined;
    const text = unfenced(source.trim());
    if (!/^[[{]/.test(text)) return undefined;
    const { reader, rest } = readLeading(text, { shape, limits });
    // With unescaped quotes, each string could hold another nearly as long, without end.
    return reader.fault || rest.trim() !== "" || reader.hasInnerQuotes || !/[\]}]$/.test(text)
      ? undefined
      : reader.tree.root;
  };
}
