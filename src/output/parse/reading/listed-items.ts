// Lists that a model wrote as it would for a person, instead of in the format's own syntax.
import { tryParseJson } from "../../../core/json.js";
import { alternatives, type Shape } from "../../shape/shape.js";
import { isErrorKey } from "../coercion/wrappers.js";
import { Bare, isRawObject, parseBare, type Raw, rawText, toPlainJson } from "../raw.js";

export const BULLET = /^(?:[-*+•]|\d{1,4}[.)])[ \t]+/;

/** Whether the shape takes a list, and would not take the same lines as text. */
export function wantsItems(shape: Shape): boolean {
  const kinds = alternatives(shape).map(({ kind }) => kind);
  return kinds.includes("list") && !kinds.includes("string") && !kinds.includes("any");
}

/**
 * The items of text that is nothing but bullet points, or nothing but `<item>` tags of one name.
 */
export function listedItems(text: string, syntax: Bare["syntax"]): Raw[] | undefined {
  const itemOf = (written: string): Raw => {
    const quoted = written.startsWith('"') ? tryParseJson(written) : undefined;
    return typeof quoted === "string" ? quoted : parseBare(written, syntax);
  };
  const tag = /^<(\w{1,40})>/.exec(text)?.[1];
  if (tag !== undefined) {
    const tagged = new RegExp(String.raw`<${tag}>([^<]*)</${tag}>\s*`, "gy");
    if (text.replace(tagged, "") !== "") return undefined;
    return Array.from(text.matchAll(tagged), ([, item = ""]) => itemOf(item.trim()));
  }
  const lines = text
    .split("\n")
    .map((line) => line.trimEnd())
    .filter(Boolean);
  return lines.every((line) => BULLET.test(line))
    ? lines.map((line) => itemOf(line.replace(BULLET, "")))
    : undefined;
}

/** `a, b`, `[a` or `none`: several items, or none. */
const NOT_ONE_ITEM = /[,;，、；\n]|^\s*(?:[[{]|(?:none|n\/?a|null|nil|-)?\s*$)/i;
/** Without quotes, `- a`, `a]` and `No tags apply.` are damaged syntax or a remark. */
const NOT_AN_ITEM = /^[-*•#(<"'`]\D|^no\b|[.!。"\]}`]$|^:|:$/i;

/** Whether a value that is no list could be the only item of one. */
export function couldBeLoneItem(raw: Raw): boolean {
  // In YAML, `-5` and `-a: 1` may be items that lost their space.
  if (isRawObject(raw)) {
    const keys = Object.keys(raw);
    return keys.some((key) => !isErrorKey(key)) && !keys[0]?.startsWith("-");
  }
  if (raw instanceof Bare && raw.syntax === "yaml" && raw.text.startsWith("-")) return false;
  const text = rawText(raw);
  if (text === undefined) return raw !== null;
  return (
    toPlainJson(raw) !== null &&
    !NOT_ONE_ITEM.test(text) &&
    !(raw instanceof Bare && NOT_AN_ITEM.test(text))
  );
}
