// The look of the reports' pages. Colour never stands alone: a word or a sign says the same.
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f7f7f5; --card: #fff; --ink: #1d2126; --quiet: #59626d; --line: #dcdfe3;
  --accent: #2456c4;
  --good: #17692f; --good-wash: #e9f7ec; --good-mark: #b2e8bf;
  --bad: #b0232a; --bad-wash: #fdeeed; --bad-mark: #f9c2bf;
  --warning: #7d5400; --warning-wash: #fcf3d7;
  --found: #ffe066;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #121519; --card: #1b1f25; --ink: #e5e8ec; --quiet: #9ca6b2; --line: #343b44;
    --accent: #86aefc;
    --good: #6fd68c; --good-wash: #16291d; --good-mark: #1f5731;
    --bad: #ff948f; --bad-wash: #311b1d; --bad-mark: #72282b;
    --warning: #e8c062; --warning-wash: #302710;
  }
}
.good { --tone: var(--good); --wash: var(--good-wash); }
.bad { --tone: var(--bad); --wash: var(--bad-wash); }
.warning { --tone: var(--warning); --wash: var(--warning-wash); }
.plain { --tone: var(--quiet); --wash: var(--page); }

* { box-sizing: border-box; }
[hidden] { display: none !important; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
section:focus-visible { outline: none; }
body {
  max-width: 72rem; margin: 0 auto; padding: 1.5rem 1rem 4rem; background: var(--page);
  color: var(--ink);
  font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
header, figure, .table, #list > li, #empty {
  margin: 0; padding: 1rem; background: var(--card); border: 1px solid var(--line);
  border-radius: 8px;
}
header { padding: 1.25rem; border-left: 6px solid var(--tone); }
header > :last-child { margin-bottom: 0; }
h1 { margin: .25rem 0 .5rem; font-size: clamp(1.2rem, 3.5vw, 1.6rem); line-height: 1.3; }
h2 { margin: 0; padding: 1.75rem 0 .75rem; font-size: 1.2rem; }
h2 + p { margin-top: 0; }
h3, figcaption, caption { margin: 0; font-size: 1rem; font-weight: 600; text-align: left; }
caption .note { display: block; margin-bottom: .35rem; font-weight: 400; }
p, dd { margin: .5rem 0; }
dl { margin: 0; }
.title, .note, #status, label, dt, thead, .axis, summary {
  color: var(--quiet); font-size: .875rem;
}
.title { margin: 0; }
.notice {
  padding: .5rem .75rem; border: 1px solid transparent; border-radius: 6px;
  background: var(--wash); color: var(--tone); white-space: pre-wrap;
}
nav { display: flex; flex-wrap: wrap; gap: 0 1.25rem; margin-top: .75rem; }
a { padding: .25rem 0; color: var(--accent); text-underline-offset: .15em; }
code, .value { font: .85rem/1.5 var(--mono); white-space: pre-wrap; }
code { unicode-bidi: isolate; }
/* Each line takes its direction from its own text. */
.value, .input, .item, .same, .before, .after { unicode-bidi: plaintext; }
summary { padding: .25rem 0; cursor: pointer; }
.badge {
  padding: 0 .5rem; border: 1px solid transparent; border-radius: 1rem; background: var(--wash);
  color: var(--tone);
  font-size: .8rem; font-weight: 600;
}

del, ins, mark { border-radius: 2px; text-decoration: none; }
del, .bad ins { background: var(--bad-mark); }
ins, .expected del { background: var(--good-mark); }
mark { background: var(--found); color: #000; }
.escape { padding: 0 .15em; border: 1px dashed; border-radius: 3px; font: .85em var(--mono); }
.space, .tab, .newline { position: relative; unicode-bidi: normal; }
.space::before { content: "·"; position: absolute; }
.tab::before { content: "→"; position: absolute; }
.newline::before { content: "↵"; }
.gap { display: inline; }
.gap::details-content { display: none; }
.gap[open]::details-content { display: contents; }
.gap > summary {
  display: inline-block; margin: 0 .25rem; padding: 0 .5rem; border: 1px solid var(--line);
  border-radius: 1rem;
  background: var(--page); font: .75rem/1.5 system-ui, sans-serif; white-space: nowrap;
  user-select: none;
}
.gap > summary::before { content: "… "; }
.gap[open] > summary::before { content: "fold "; }

.cards { display: flex; flex-wrap: wrap; gap: 1rem; }
.cards > * { flex: 1 1 26rem; min-width: 0; }
.prompt { padding-block: .5rem; border-bottom: 1px solid var(--line); }
.prompt > summary h3 { display: inline; overflow-wrap: anywhere; }
.cards + .cards { margin-top: 1rem; }
.cards > .wide { flex-basis: 100%; }
.table { max-height: 32rem; overflow: auto; }
table {
  width: 100%; border-collapse: collapse; font-size: .925rem; font-variant-numeric: tabular-nums;
}
th, td { padding: .3rem .5rem; font-weight: 400; text-align: left; vertical-align: top; }
tbody tr { border-top: 1px solid var(--line); }
tr > :first-child { padding-left: 0; }
.number { text-align: right; }
td.number { white-space: nowrap; }
/* On a narrow screen, a table of many columns scrolls rather than breaking its words. */
.many-columns th { overflow-wrap: break-word; }
td.good, td.bad { background: var(--wash); }
td.number a { display: block; padding: 0; color: var(--tone, var(--accent)); font-weight: 600; }
.matrix { table-layout: fixed; }
.matrix thead th { vertical-align: bottom; }
.matrix thead th:first-child { width: 26%; }
.mix-ups tr { position: relative; }
.mix-ups a::after { content: ""; position: absolute; inset: 0; }
.mix-ups tbody tr:hover { background: var(--page); }
.mix-ups thead { white-space: nowrap; }
.none { color: var(--quiet); }

.scores { display: flex; flex-wrap: wrap; gap: .5rem clamp(1rem, 4vw, 3rem); margin: 1rem 0; }
.scores > div { display: grid; align-content: space-between; max-width: 100%; }
.scores dd {
  margin: 0; font-size: clamp(1.5rem, 6.5vw, 2.5rem); font-weight: 650; line-height: 1.15;
}
.scores .change dd { color: var(--tone); }
.scores .note { font-weight: 400; }
.estimate {
  display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 1rem; margin: .75rem 0 0;
}
.track {
  position: relative; height: 1.5rem;
  background: linear-gradient(var(--line) 0 0) center / 100% 1px no-repeat;
}
.track > * {
  position: absolute; top: 50%; translate: 0 -50%; background: var(--tone, var(--accent));
}
.track > *, td, del, ins, mark { print-color-adjust: exact; }
.range { min-width: 2px; height: .5rem; border-radius: .25rem; opacity: .45; }
.point { width: .85rem; height: .85rem; margin-left: -.425rem; border-radius: 50%; }
.zero { left: 50%; width: 1px; height: 100%; background: var(--ink); }
.axis { display: grid; grid-template-columns: 1fr auto 1fr; }
.axis > :last-child { text-align: right; }

#controls { display: flex; flex-wrap: wrap; align-items: end; gap: .5rem .75rem; }
#controls > div { display: grid; grid-template-columns: minmax(0, 1fr); flex: 1 1 9rem; }
#controls > .wide { flex: 2 1 13rem; }
select, input, button {
  width: 100%; min-height: 2.75rem; padding: 0 .6rem; border: 1px solid var(--quiet);
  border-radius: 6px;
  background: var(--card); color: inherit; font: inherit; text-overflow: ellipsis;
}
.set { border-color: var(--accent); box-shadow: inset 0 0 0 1px var(--accent); }
button:enabled { cursor: pointer; }
button:enabled:hover, summary:hover { color: var(--accent); }
button:disabled { border-color: var(--line); color: var(--quiet); }
#clear { width: auto; padding: 0 1rem; }
#more { margin-top: .75rem; }
#empty { padding: 3rem 1rem; color: var(--quiet); text-align: center; }
#empty b { display: block; color: var(--ink); }
/* The controls keep their place on the screen while the list shrinks. */
section:has(.set, #search:focus) { min-height: 100vh; }
#list {
  display: grid; grid-template-columns: minmax(0, 1fr); gap: .75rem; margin: 0; padding: 0;
  list-style: none;
}
#list > li > p:last-child { margin-bottom: 0; }
.heading { display: flex; flex-wrap: wrap; align-items: baseline; gap: .25rem .5rem; }
.heading .note { margin-left: auto; }
.heading + .request, .request + .request { margin-top: .5rem; }
.input { margin: .5rem 0; white-space: pre-wrap; }
.answers { table-layout: fixed; }
.answers thead th:first-child { width: 16%; }
.answers td.bad { position: relative; }
.answers td, .answers th + th { padding-left: 1.5rem; }
.answers td.bad::after {
  content: "✗"; position: absolute; top: .3rem; left: .45rem; color: var(--bad);
}
.answers td > .note { font-family: system-ui, sans-serif; }
.answers summary { padding: 0; }
.answers .gap > summary { padding: 0 .5rem; }
.answers + .checks { margin-top: .75rem; }
.checks thead td { width: 24%; }
.checks thead th { padding-left: 1.5rem; }
.checks tbody th, .reason { font-size: .875rem; }
.prose, .reason { white-space: pre-wrap; unicode-bidi: plaintext; }
.checks .prose { padding-block: .5rem; font-size: 1rem; }
.met { position: relative; color: var(--quiet); }
.met::after { content: "✓"; position: absolute; top: .3rem; left: .45rem; color: var(--good); }
.criteria tbody code { font: inherit; }
.item { padding-left: 1em; text-indent: -1em; }
.item * { text-indent: 0; }
.item::before {
  content: "•"; display: inline-block; width: 1em; color: var(--quiet); text-indent: 0;
}
.item.missing::before { content: "−"; color: var(--bad); }
.item.extra::before { content: "+"; color: var(--bad); }
.item .badge {
  padding: 0 .4rem; border-color: var(--tone); font: 600 .7rem system-ui, sans-serif;
  white-space: nowrap;
}
.refusal {
  margin-top: .5rem; padding: .5rem .75rem; border-left: 3px solid var(--tone);
  background: var(--wash);
}
.refusal p { margin: 0; color: var(--tone); font-size: .875rem; white-space: pre-wrap; }
.refusal .value { margin: .25rem 0; }

.request {
  overflow: hidden; border: 1px solid var(--line); border-radius: 6px; background: var(--card);
}
.pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); }
.pair > :first-child { border-right: 1px solid var(--line); }
.same, .before, .after {
  position: relative; padding: 0 .75rem 0 1.5rem; font: .85rem/1.55 var(--mono);
  white-space: pre-wrap; tab-size: 4;
}
.before { background: var(--bad-wash); }
.after { background: var(--good-wash); }
.absent { background: var(--page); }
.before::before, .after::before { position: absolute; top: 0; left: .5rem; padding-top: inherit; }
.before::before { content: "−"; color: var(--bad); }
.after::before { content: "+"; color: var(--good); }
.names { border-bottom: 1px solid var(--line); }
.names > div {
  padding-block: .35rem; background: var(--page); font-family: inherit; font-weight: 600;
}
.request > details > summary {
  padding-left: 1.5rem; background: var(--page); outline-offset: -2px;
}

@media (max-width: 44rem) {
  body { padding: .75rem .5rem 3rem; }
  header, figure, .table, #list > li { padding: .75rem; }
  .pair { grid-template-columns: minmax(0, 1fr); }
  .pair > :first-child { border-right: 0; }
  .repeated, .absent { display: none; }
  th, td { padding-inline: .3rem; }
  .table { max-height: none; }

  /* A criterion is a sentence, so it gets a line of its own above its figures. */
  .criteria tr { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); }
  .criteria tr > :first-child { grid-column: 1 / -1; padding-bottom: 0; }

  /* A row becomes a block, in which each cell names its column. */
  .stacked, .stacked :is(caption, tbody, tr, th, td) { display: block; }
  .stacked thead, .stacked td.none { display: none; }
  .stacked tr { padding-bottom: .3rem; }
  .stacked th, .stacked th code { font-weight: 700; }
  .stacked td::before {
    content: attr(data-column); color: var(--quiet); font: .8rem/1.5 system-ui, sans-serif;
  }
  .answers td { padding-block: .15rem; }
  .answers td::before { display: block; }
  .answers td.bad::after, .met::after { top: .15rem; }
  .matrix td.number:not(.none) {
    display: flex; justify-content: space-between; align-items: center; padding-block: 0;
  }
  .matrix td.number::before {
    content: "got " attr(data-column); font-size: .875rem; text-align: left; white-space: normal;
  }
  td.number a { flex: none; min-width: 2.75rem; }
  .matrix td.number a { padding-block: .35rem; }
}

/* Backgrounds are dropped here, so lines do their work. */
@media (forced-colors: active) {
  del, ins, mark, .track > * { forced-color-adjust: none; }
  :root :is(del, ins) { background: none; color: CanvasText; outline: 1px solid; font-weight: 700; }
  .before del { text-decoration: line-through; }
  ins { text-decoration: underline; }
  mark { background: Mark; color: MarkText; }
  .before { border-left: 3px dashed; }
  .after { border-left: 3px solid; }
  .same { border-left: 3px solid Canvas; }
  .set { border-width: 3px; }
  .track { border-inline: 1px solid; }
  .track > * { background: CanvasText; }
}
`;
