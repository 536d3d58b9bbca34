// HTML in which every value is text, unless it was itself made here.
import { visible } from "../printable.js";

export class Markup {
  constructor(readonly source: string) {}
}

/** `false` and `undefined` are nothing, so that a part can be left out in place. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

const ENTITIES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === undefined) return "";
  if (typeof content === "object") return content.map(sourceOf).join("");
  return visible(String(content)).replace(/[&<>"]/g, (mark) => ENTITIES[mark] ?? mark);
}

/** A template tag that escapes its values. Put attributes in double quotes. */
export function html(parts: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(parts.map((part, index) => part + sourceOf(values[index])).join(""));
}
