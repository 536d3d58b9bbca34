// Writes a value as the reply that a model should give, for worked examples.
import { excerpt, getOwn, isRecord, type Json } from "../../core/json.js";
import { type Contract, formatIssue, parseReply } from "./parser.js";
import { readReply } from "./read-reply.js";
import { KEPT_DIVIDER } from "./repairs.js";

/**
 * The reply's text, or why the value cannot be one, as a clause such as
 * `n: must be a whole number, not "x"`.
 */
export type WrittenReply =
  | { readonly text: string; readonly problem?: undefined }
  | { readonly text?: undefined; readonly problem: string };

/**
 * Whether a value was read back unchanged. A null for an optional field may read back as absent.
 */
function readsBack(written: Json, read: Json | undefined): boolean {
  if (Array.isArray(written))
    return (
      Array.isArray(read) &&
      read.length === written.length &&
      written.every((one, at) => readsBack(one, read[at]))
    );
  if (!isRecord(written) || !isRecord(read)) return written === (read ?? null);
  const keys = Object.keys(written);
  const isComplete = keys.every((key) => readsBack(written[key] as Json, getOwn(read, key)));
  return isComplete && Object.keys(read).every((key) => Object.hasOwn(written, key));
}

/**
 * Writes a value only where it fits the shape and reads back equal, with no repair. The user's
 * `validate()` rules are not asked, since they may have side effects or depend on the request.
 */
export function writeReply(
  value: Json,
  { shape, format, limits, paths }: Omit<Contract, "rules">,
): WrittenReply {
  if (!format)
    return typeof value === "string"
      ? { text: value }
      : { problem: `it is ${excerpt(value)}, not text` };
  const contract = { shape, format, limits, paths, rules: [] };
  const text = format.write(shape, value);
  const { result } = parseReply(text, contract);
  // A schema that answers with a promise cannot be waited for here, so the types alone decide.
  if (!result.ok && result.error.code !== "async-rule")
    return {
      problem: result.error.issues.slice(0, 3).map(formatIssue).join("; ") || result.error.summary,
    };
  const reading = readReply(text, contract);
  const repair = reading.repairs.find(({ message }) => message !== KEPT_DIVIDER);
  if (repair) return { problem: `it needs a repair (${formatIssue(repair)})` };
  return readsBack(value, reading.value)
    ? { text }
    : { problem: `it reads back as ${excerpt(reading.value)}` };
}
