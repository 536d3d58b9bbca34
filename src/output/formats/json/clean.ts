// A reply that is valid JSON, bare or in one fence, is never repaired or searched for tags.
import { type Json, tryJson } from "../../../core/json.js";
import type { Limits } from "../../../core/limits.js";
import { keyCounter } from "../../parse/coercion/fits.js";
import { likenessToForm } from "../../parse/echoed-form.js";
import type { Shape } from "../../shape/shape.js";
import { unfenced } from "./embedded.js";

export interface CleanJson {
  readonly value: Json;
  /** Whether the value is the result as it is. Otherwise the tolerant reader must supply what `JSON.parse` loses. */
  readonly fits: boolean;
}

const CLOSERS: Readonly<Record<string, string>> = { "{": "}", "[": "]" };

export function readClean(reply: string, shape: Shape, limits: Limits): CleanJson | undefined {
  const text = unfenced(reply.trim());
  const closer = CLOSERS[text.charAt(0)];
  // JSON.parse is slow and hungry on a flood of opening brackets.
  if (
    closer &&
    (!text.endsWith(closer) ||
      (text.length > limits.nesting && !/[^[]/.test(text.slice(0, limits.nesting + 1))))
  )
    return undefined;
  const value = tryJson(text);
  if (value === undefined) return undefined;
  const keys = keyCounter(shape)(value, limits.nesting);
  return {
    value,
    fits: keys >= 0 && !hasMoreKeys(text, keys) && likenessToForm(shape, value) !== "form",
  };
}

/** `JSON.parse` keeps only the last of a repeated key. A string that starts with a colon is a harmless false alarm. */
function hasMoreKeys(text: string, parsedKeys: number): boolean {
  let count = 0;
  for (let colon = text.indexOf(":"); colon >= 0; colon = text.indexOf(":", colon + 1)) {
    let before = colon - 1;
    while (text.charCodeAt(before) <= 0x20) before--;
    if (
      text.charCodeAt(before) === 0x22 &&
      (text.charCodeAt(before - 1) !== 0x5c || text.charCodeAt(before - 2) === 0x5c)
    )
      count++;
  }
  return count > parsedKeys;
}
