// Each function gives the one reading of a text, or `undefined` where it has none or several.
import type { Scalar } from "../../core/json.js";
import { memoByIdentity } from "../../core/memo.js";
import type { EnumShape } from "./shape.js";

const LONGEST_NUMBER = 400;
const DECIMAL = /^[-+]?(\d*)(?:\.(\d*))?(?:e([-+]?\d+))?$/i;

function withoutGrouping(text: string, wantsInteger: boolean): string {
  // `1,234` is 1234 or 1.234, unless a fraction is ruled out.
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text) && !wantsInteger) return text;
  if (/^[-+]?[1-9]\d{0,2}([,_'\u00A0\u202F])\d{3}(?:\1\d{3})*(?:\.\d+)?$/.test(text))
    return text.replace(/[^-+\d.]/g, "");
  if (/^[-+]?[1-9]\d{0,2}(?:\.\d{3})+,\d+$/.test(text))
    return text.replaceAll(".", "").replace(",", ".");
  return text;
}

export function numberFrom(source: string, wantsInteger: boolean): number | undefined {
  if (source.length > LONGEST_NUMBER) return undefined;
  const ascii = source
    .trim()
    .replace("−", "-")
    .replace(/[＋-９]/g, (wide) => wide.normalize("NFKC"));
  const text = withoutGrouping(ascii, wantsInteger);
  const [, whole = "", fraction = "", exponent] = DECIMAL.exec(text) ?? [];
  const value = Number(text);
  if (
    whole + fraction === "" ||
    !Number.isFinite(value) ||
    (value === 0 && /[1-9]/.test(whole + fraction))
  )
    return undefined;
  if (wantsInteger) {
    const decimals = (whole + fraction).slice(Math.max(0, whole.length + Number(exponent ?? 0)));
    return Number.isSafeInteger(value) && !/[1-9]/.test(decimals) ? value : undefined;
  }
  const isLongInteger = fraction === "" && exponent === undefined && !Number.isSafeInteger(value);
  return isLongInteger &&
    String(Math.abs(value)) !== whole &&
    BigInt(Math.abs(value)) !== BigInt(whole)
    ? undefined
    : value;
}

const BOOLEANS = new Map([
  ["true", true],
  ["yes", true],
  ["false", false],
  ["no", false],
]);

export function booleanFrom(text: string): boolean | undefined {
  return BOOLEANS.get(text.trim().toLowerCase());
}

/** Only separators between two letters are loose: `A-` is not `A`, and `1-2` is not `1 2`. */
const loosely = (value: Scalar): string =>
  String(value)
    .trim()
    .toLowerCase()
    .normalize("NFC")
    .replace(/\p{Zs}/gu, " ")
    .replace(/(?<=\p{L})[\s_-](?=\p{L})/gu, "_");

const spellings = memoByIdentity((values: EnumShape["values"]) => {
  const known = new Map<string, Scalar[]>();
  for (const value of new Set(values))
    known.set(loosely(value), [...(known.get(loosely(value)) ?? []), value]);
  return known;
});

export function choiceFrom(text: string, { values }: EnumShape): Scalar | undefined {
  const matches = spellings(values).get(loosely(text)) ?? [];
  return matches.length === 1 ? matches[0] : undefined;
}

/** A lone word of a text section, without the quotes, backticks or bold marks around it, or a full stop after it. */
export function undecorated(text: string): string {
  return text.length > LONGEST_NUMBER
    ? text
    : text.replace(/(?<=\p{L})[.。]$/u, "").replace(/^(\*\*|["'`])(.+)\1$/, "$2");
}
