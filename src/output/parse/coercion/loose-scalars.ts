// Reads a number, a boolean or a choice from loosely written text. Each function gives the one
// reading of a text, or `undefined` where it has none or several.
import type { Scalar } from "../../../core/json.js";
import { memoizeByIdentity } from "../../../core/memo.js";
import type { EnumShape } from "../../shape/shape.js";

const MAX_SCALAR_LENGTH = 400;
const DECIMAL = /^[-+]?(\d*)(?:\.(\d*))?(?:e([-+]?\d+))?$/i;

/** `1,234` is 1234 or 1.234, unless a fraction is ruled out. */
const AMBIGUOUS_COMMA = /^[-+]?[1-9]\d{0,2},\d{3}$/;
/** `1,234,567.89`, `1_000` or `1'000`. */
const GROUPED_WITH_POINT = /^[-+]?[1-9]\d{0,2}([,_'\u00A0\u202F])\d{3}(?:\1\d{3})*(?:\.\d+)?$/;
/** `1.234,56`. */
const GROUPED_WITH_COMMA = /^[-+]?[1-9]\d{0,2}(?:\.\d{3})+,\d+$/;

function withoutGrouping(text: string, wantsInteger: boolean): string {
  if (AMBIGUOUS_COMMA.test(text) && !wantsInteger) return text;
  if (GROUPED_WITH_POINT.test(text)) return text.replace(/[^-+\d.]/g, "");
  if (GROUPED_WITH_COMMA.test(text)) return text.replaceAll(".", "").replace(",", ".");
  return text;
}

/** Replaces the minus sign and full-width digits and signs. */
const toAscii = (text: string): string =>
  text.replace("−", "-").replace(/[＋-９]/g, (wide) => wide.normalize("NFKC"));

/** Reads `42`, `1,234.5` or `1e3`. It refuses a number that would be rounded to another integer. */
export function parseLooseNumber(source: string, wantsInteger: boolean): number | undefined {
  if (source.length > MAX_SCALAR_LENGTH) return undefined;
  const text = withoutGrouping(toAscii(source.trim()), wantsInteger);
  const [, whole = "", fraction = "", exponent] = DECIMAL.exec(text) ?? [];
  const digits = whole + fraction;
  const value = Number(text);
  const underflows = value === 0 && /[1-9]/.test(digits);
  if (digits === "" || !Number.isFinite(value) || underflows) return undefined;
  if (wantsInteger) {
    const decimals = digits.slice(Math.max(0, whole.length + Number(exponent ?? 0)));
    return Number.isSafeInteger(value) && !/[1-9]/.test(decimals) ? value : undefined;
  }
  const isWrittenAsInteger = fraction === "" && exponent === undefined;
  return isWrittenAsInteger && losesDigits(whole, Math.abs(value)) ? undefined : value;
}

/**
 * Whether reading the number would change it: `9007199254740993` would become `9007199254740992`.
 */
function losesDigits(digits: string, value: number): boolean {
  if (Number.isSafeInteger(value)) return false;
  return String(value) !== digits && BigInt(value) !== BigInt(digits);
}

const BOOLEANS = new Map([
  ["true", true],
  ["yes", true],
  ["false", false],
  ["no", false],
]);

export function parseLooseBoolean(text: string): boolean | undefined {
  return BOOLEANS.get(text.trim().toLowerCase());
}

/** Only separators between two letters are loose: `A-` is not `A`, and `1-2` is not `1 2`. */
const looseSpelling = (value: Scalar): string =>
  String(value)
    .trim()
    .toLowerCase()
    .normalize("NFC")
    .replace(/\p{Zs}/gu, " ")
    .replace(/(?<=\p{L})[\s_-](?=\p{L})/gu, "_");

const choicesBySpelling = memoizeByIdentity((values: EnumShape["values"]) => {
  const known = new Map<string, Scalar[]>();
  for (const value of new Set(values))
    known.set(looseSpelling(value), [...(known.get(looseSpelling(value)) ?? []), value]);
  return known;
});

/** The only choice that the text spells, apart from letter case and separators. */
export function matchChoice(text: string, { values }: EnumShape): Scalar | undefined {
  const matches = choicesBySpelling(values).get(looseSpelling(text)) ?? [];
  return matches.length === 1 ? matches[0] : undefined;
}

/** Removes the quotes, backticks or bold marks around a lone word, and a full stop after it. */
export function stripDecoration(text: string): string {
  return text.length > MAX_SCALAR_LENGTH
    ? text
    : text.replace(/(?<=\p{L})[.。]$/u, "").replace(/^(\*\*|["'`])(.+)\1$/, "$2");
}
