// Builds HTML from templates. Every value is escaped as text, unless it is itself such a template.
import { visibleExceptJoiners } from "../joiners.js";

/** A template's fixed parts, and what stands between them. */
export class Markup {
  constructor(
    readonly parts: readonly string[],
    readonly values: readonly HtmlContent[] = [],
  ) {}
}

/** `false` and `undefined` are nothing, so that a part can be left out in place. */
export type HtmlContent = Markup | string | number | false | undefined | readonly HtmlContent[];

/** A template tag whose values are escaped. Put attributes in double quotes. */
export const html = (parts: TemplateStringsArray, ...values: readonly HtmlContent[]): Markup =>
  new Markup(parts, values);

/** Source that is not escaped. Use it only for the page's own style, script and data. */
export const rawHtml = (source: string): Markup => new Markup([source]);

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
};

/** The HTML source of some content. */
export function toHtml(content: HtmlContent): string {
  if (content instanceof Markup)
    return content.parts.map((part, at) => part + toHtml(content.values[at])).join("");
  if (content === false || content === undefined) return "";
  if (typeof content === "object") return content.map(toHtml).join("");
  return visibleExceptJoiners(String(content)).replace(/[&<>"]/g, (mark) => ENTITIES[mark] ?? mark);
}

/** Escaped text, or a list. A list that starts with a number is that template, then its values. */
export type Packed = string | number | readonly Packed[];

/** Writes markup as data that has each template once, which keeps a page of many cards small. */
export class Packer {
  readonly #numbers = new Map<readonly string[], number>();

  get templates(): (readonly string[])[] {
    return [...this.#numbers.keys()];
  }

  pack(content: HtmlContent): Packed {
    if (typeof content !== "object") return toHtml(content);
    if (!(content instanceof Markup))
      return content.filter((item) => item !== false).map((item) => this.pack(item));
    // A tag gets the same array of parts from each call at one place in the code.
    const number = this.#numbers.get(content.parts) ?? this.#numbers.size;
    this.#numbers.set(content.parts, number);
    return [number, ...content.values.map((value) => this.pack(value))];
  }
}
