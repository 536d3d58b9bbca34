// Reads a reply that is valid JSON, bare or in one code fence, with `JSON.parse`.
// Such a reply is never repaired or searched for reasoning tags.
import { type Json, tryParseJson } from "../../../core/json.js";
import type { Limits } from "../../../core/limits.js";
import { matchEchoedForm } from "../../parse/echo/echoed-form.js";
import { keyCounter } from "../../parse/fast-path.js";
import type { Shape } from "../../shape/shape.js";
import { stripFence } from "./embedded.js";

export interface ParsedJson {
  readonly value: Json;
  /** Whether this is the result. If not, the repairing parser recovers what `JSON.parse` loses. */
  readonly fits: boolean;
}

const CLOSERS: Readonly<Record<string, string>> = { "{": "}", "[": "]" };

export function readValidJson(reply: string, shape: Shape, limits: Limits): ParsedJson | undefined {
  const text = stripFence(reply.trim());
  const closer = CLOSERS[text.charAt(0)];
  if (closer && !text.endsWith(closer)) return undefined;
  // `JSON.parse` takes much time and memory on a flood of opening brackets.
  const isFlood = text.length > limits.nesting && !/[^[]/.test(text.slice(0, limits.nesting + 1));
  if (isFlood) return undefined;
  const value = tryParseJson(text);
  if (value === undefined) return undefined;
  const keys = keyCounter(shape)(value, limits.nesting);
  return {
    value,
    fits: keys >= 0 && !hasMoreKeys(text, keys) && matchEchoedForm(shape, value) !== "form",
  };
}

const SPACE = 0x20;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/**
 * Detects a repeated key, of which `JSON.parse` keeps only the last, by counting each quote before
 * a colon. A string that starts with a colon is a harmless false alarm.
 */
function hasMoreKeys(text: string, parsedKeys: number): boolean {
  let count = 0;
  for (let colon = text.indexOf(":"); colon >= 0; colon = text.indexOf(":", colon + 1)) {
    let before = colon - 1;
    while (text.charCodeAt(before) <= SPACE) before--;
    if (text.charCodeAt(before) !== QUOTE) continue;
    const isEscaped =
      text.charCodeAt(before - 1) === BACKSLASH && text.charCodeAt(before - 2) !== BACKSLASH;
    if (!isEscaped) count++;
  }
  return count > parsedKeys;
}
