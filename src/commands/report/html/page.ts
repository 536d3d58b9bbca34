// Renders the frame of a report's page. The page is one file, and its policy lets it load nothing.
import { type HtmlContent, html, type Markup, rawHtml, toHtml } from "./markup.js";
import { STYLE } from "./style.js";

const POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/** The CSS class that colours an element. */
export type Tone = "good" | "bad" | "warning" | "plain";

export interface Page {
  readonly title: string;
  /** What the reviewer should know first. */
  readonly headline: string;
  readonly tone: Tone;
  readonly introduction: HtmlContent;
  readonly sections: readonly { readonly title: string; readonly body: HtmlContent }[];
}

export const badge = (text: string, tone: Tone): Markup =>
  html`<span class="badge ${tone}">${text}</span>`;

export const notice = (text: HtmlContent, tone: Tone): Markup =>
  html`<p class="notice ${tone}">${text}</p>`;

export function renderPage({ title, headline, tone, introduction, sections }: Page): string {
  const links = sections.map(({ title }, index) => html`<a href="#part-${index}">${title}</a>`);
  const parts = sections.map(
    ({ title, body }, index) =>
      html`<section id="part-${index}" tabindex="-1"><h2>${title}</h2>${body}</section>`,
  );
  return toHtml(html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${rawHtml(STYLE)}</style>
</head>
<body>
<header class="${tone}"><p class="title">${title}</p><h1>${headline}</h1>${introduction}</header>
${links.length > 1 && html`<nav aria-label="Sections">${links}</nav>`}
<main>${parts}</main>
</body>
</html>
`);
}
