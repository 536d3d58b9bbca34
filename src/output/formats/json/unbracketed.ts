// Reads the JSON replies that have no brackets to parse: a single value, or escaped JSON.
import { tryParseJson } from "../../../core/json.js";
import { coerceScalar } from "../../parse/coercion/coerce-scalar.js";
import {
  CUT_OFF,
  failedPayload,
  type Payload,
  type ReaderContext,
  type ReadResult,
} from "../../parse/format.js";
import { Ledger } from "../../parse/leftover/ledger.js";
import { parseBare } from "../../parse/raw.js";
import { JSON_IN_STRING } from "../../parse/repairs.js";
import { alternatives, isContainer, type Shape } from "../../shape/shape.js";
import { readEmbedded, stripFence } from "./embedded.js";

const ESCAPED_START = /\[? ?\{(?:\\n| ){0,20}\\"|\[\\"/;
const UNFINISHED_ESCAPE = /\\(?:u[\da-f]{0,3})?$/i;

function singlePayload(payload: Payload, from: number, to: number): ReadResult {
  const ledger = new Ledger();
  ledger.record("value", from, to);
  return { payloads: [payload], ledger };
}

/** Whether the text is a string that was truncated before its closing quote. */
const isCutString = (text: string): boolean =>
  text.startsWith('"') && tryParseJson(`${text.replace(UNFINISHED_ESCAPE, "")}"`) !== undefined;

function parseScalar(text: string, shape: Shape): Payload | undefined {
  const options = alternatives(shape).filter((option) => !isContainer(option));
  if (options.length === 0 || text === "" || /^[[{]/.test(text)) return undefined;
  const value = tryParseJson(text);
  if (value !== undefined)
    return { raw: typeof value === "number" ? parseBare(text, "json") : value, notes: [] };
  if (isCutString(text)) return failedPayload(CUT_OFF);
  // Without quotes, a sentence cannot be told from a refusal, so free text must be quoted.
  const word = parseBare(text, "section");
  const typed = options.filter(
    ({ kind }) => kind !== "string" && kind !== "any" && kind !== "null",
  );
  const isOneWord = typed.length === options.length && !/\s/.test(text);
  return isOneWord || typed.some((option) => coerceScalar(option, word))
    ? { raw: word, notes: [] }
    : undefined;
}

/**
 * Reads a reply that is one scalar, such as `42`, `"text"` or `high`, where the shape allows such
 * a value.
 */
export function readScalar(answer: string, { shape }: ReaderContext): ReadResult | undefined {
  const payload = parseScalar(stripFence(answer.trim()), shape);
  return payload && singlePayload(payload, 0, answer.length);
}

/**
 * Reads JSON whose quotes are escaped, such as `{\"a\": 1}`, with or without the quotes that would
 * explain the backslashes.
 */
export function readEscaped(answer: string, context: ReaderContext): ReadResult | undefined {
  const from = answer.search(ESCAPED_START);
  const to = Math.max(answer.lastIndexOf("}"), answer.lastIndexOf("]")) + 1;
  const inner = from < 0 ? undefined : tryParseJson(`"${answer.slice(from, to)}"`);
  const raw = typeof inner === "string" ? readEmbedded(inner, context) : undefined;
  return raw === undefined ? undefined : singlePayload({ raw, notes: [JSON_IN_STRING] }, from, to);
}
