// Lists that a model wrote as it would for a person, instead of in the format's own syntax.
import { tryJson } from "../core/json.js";
import { alternatives, type Shape } from "../shape/shape.js";
import { type Bare, bare, type Raw } from "./raw.js";

export const LISTED_ITEMS = "read bullet points or tagged items as a list";

const BULLET = /^(?:[-*+•]|\d{1,4}[.)])[ \t]+/;

/** Whether the shape takes a list, and would not take the same lines as text. */
export function wantsItems(shape: Shape): boolean {
  const kinds = alternatives(shape).map(({ kind }) => kind);
  return kinds.includes("list") && !kinds.includes("string") && !kinds.includes("any");
}

/** The items of text that is nothing but bullet points, or nothing but `<item>` tags of one name. */
export function listedItems(text: string, syntax: Bare["syntax"]): Raw[] | undefined {
  const itemOf = (written: string): Raw => {
    const quoted = written.startsWith('"') ? tryJson(written) : undefined;
    return typeof quoted === "string" ? quoted : bare(written, syntax);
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
  return lines.every((line) => BULLET.test(line)) ? lines.map((line) => itemOf(line.replace(BULLET, ""))) : undefined;
}
