// A table of figures in its frame.
import { type Content, html, type Markup } from "../../html/markup.js";

interface Parts {
  readonly caption: Content;
  readonly headings: Content;
  readonly body: Content;
  /** The table's classes. */
  readonly kind?: string;
  /** Whether it needs the whole width of the page. */
  readonly isWide?: boolean;
}

/** It may scroll, so the keyboard must be able to reach it. */
export const tableCard = ({ caption, headings, body, kind, isWide }: Parts): Markup =>
  html`<div class="table ${isWide && "wide"}" tabindex="0"><table class="${kind}"><caption>${caption}</caption><thead><tr>${headings}</tr></thead><tbody>${body}</tbody></table></div>`;
