// Reads the JSON replies that have no brackets to parse: a single value, or escaped JSON.
import { tryJson } from "../../../core/json.js";
import { coerceScalar } from "../../parse/coercion/coerce-scalar.js";
import {
  type Account,
  CUT_OFF,
  faulty,
  type Payload,
  type ReaderContext,
} from "../../parse/format.js";
import { Ledger } from "../../parse/leftover/ledger.js";
import { bare } from "../../parse/raw.js";
import { JSON_IN_STRING } from "../../parse/repairs.js";
import { alternatives, isContainer, type Shape } from "../../shape/shape.js";
import { readEmbedded, stripFence } from "./embedded.js";

const ESCAPED_START = /\[? ?\{(?:\\n| ){0,20}\\"|\[\\"/;
const UNFINISHED_ESCAPE = /\\(?:u[\da-f]{0,3})?$/i;

function singlePayload(payload: Payload, from: number, to: number): Account {
  const ledger = new Ledger();
  ledger.enter("value", from, to);
  return { payloads: [payload], ledger };
}

/** Whether the text is a string that was truncated before its closing quote. */
const isCutString = (text: string): boolean =>
  text.startsWith('"') && tryJson(`${text.replace(UNFINISHED_ESCAPE, "")}"`) !== undefined;

function parseScalar(text: string, shape: Shape): Payload | undefined {
  const options = alternatives(shape).filter((option) => !isContainer(option));
  if (options.length === 0 || text === "" || /^[[{]/.test(text)) return undefined;
  const value = tryJson(text);
  if (value !== undefined)
    return { raw: typeof value === "number" ? bare(text, "json") : value, notes: [] };
  if (isCutString(text)) return faulty(CUT_OFF);
  // Without quotes, a sentence cannot be told from a refusal, so free text must be quoted.
  const word = bare(text, "section");
  const typed = options.filter(
    ({ kind }) => kind !== "string" && kind !== "any" && kind !== "null",
  );
  const isOneWord = typed.length === options.length && !/\s/.test(text);
  return isOneWord || typed.some((option) => coerceScalar(option, word))
    ? { raw: word, notes: [] }
    : undefined;
}

/** `42`, `"text"` or `high`, where the shape allows such a value. */
export function readScalar(answer: string, { shape }: ReaderContext): Account | undefined {
  const payload = parseScalar(stripFence(answer.trim()), shape);
  return payload && singlePayload(payload, 0, answer.length);
}

/** `{\"a\": 1}`, with or without the quotes that would explain the backslashes. */
export function readEscaped(answer: string, context: ReaderContext): Account | undefined {
  const from = answer.search(ESCAPED_START);
  const to = Math.max(answer.lastIndexOf("}"), answer.lastIndexOf("]")) + 1;
  const inner = from < 0 ? undefined : tryJson(`"${answer.slice(from, to)}"`);
  const raw = typeof inner === "string" ? readEmbedded(inner, context) : undefined;
  return raw === undefined ? undefined : singlePayload({ raw, notes: [JSON_IN_STRING] }, from, to);
}
