// The look of the reports' pages. Colour never stands alone: a word or a sign says the same.
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f7f7f5; --card: #fff; --ink: #1d2126; --quiet: #59626d; --line: #dcdfe3; --accent: #2456c4;
  --good: #17692f; --good-wash: #e9f7ec; --good-mark: #b2e8bf;
  --bad: #b0232a; --bad-wash: #fdeeed; --bad-mark: #f9c2bf;
  --warning: #7d5400; --warning-wash: #fcf3d7;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #121519; --card: #1b1f25; --ink: #e5e8ec; --quiet: #9ca6b2; --line: #343b44; --accent: #86aefc;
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
body {
  max-width: 72rem; margin: 0 auto; padding: 1.5rem 1rem 4rem; background: var(--page); color: var(--ink);
  font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
header, figure, .table, #list > li {
  margin: 0; padding: 1rem; background: var(--card); border: 1px solid var(--line); border-radius: 8px;
}
header { padding: 1.25rem; border-left: 6px solid var(--tone); }
h1 { margin: .25rem 0 .5rem; font-size: clamp(1.2rem, 3.5vw, 1.6rem); line-height: 1.3; }
h2 { margin: 2rem 0 .75rem; font-size: 1.2rem; }
h3, figcaption, caption { margin: 0; font-size: 1rem; font-weight: 600; text-align: left; }
p, dd { margin: .5rem 0; }
dl { margin: 0; }
.title, .note, #status, label, dt, thead, .axis, summary { color: var(--quiet); font-size: .875rem; }
.title { margin: 0; }
.notice { padding: .5rem .75rem; border-radius: 6px; background: var(--wash); color: var(--tone); white-space: pre-wrap; }
nav { display: flex; flex-wrap: wrap; gap: 0 1.25rem; margin-top: .75rem; }
a { padding: .25rem 0; color: var(--accent); }
code, .value { font: .85rem/1.5 var(--mono); white-space: pre-wrap; }
summary { padding: .25rem 0; cursor: pointer; }
.badge {
  padding: .05rem .55rem; border-radius: 1rem; background: var(--wash); color: var(--tone);
  font-size: .8rem; font-weight: 600;
}

.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 26rem), 1fr)); gap: 1rem; }
.cards + .cards { margin-top: 1rem; }
.stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1rem; }
.table { max-height: 32rem; overflow: auto; overflow-wrap: normal; }
table { width: 100%; border-collapse: collapse; font-size: .925rem; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .5rem; font-weight: 400; text-align: left; vertical-align: top; }
tbody tr { border-top: 1px solid var(--line); }
tr > :first-child { padding-left: 0; }
.number { text-align: right; }
td.good, td.bad { background: var(--wash); color: var(--tone); }

.estimate { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 1rem; margin: .75rem 0 0; }
.track { position: relative; height: 1.5rem; background: linear-gradient(var(--line) 0 0) center / 100% 1px no-repeat; }
.track > * { position: absolute; top: 50%; translate: 0 -50%; background: var(--tone, var(--accent)); }
.track > *, td, del, ins { print-color-adjust: exact; }
.range { min-width: 2px; height: .5rem; border-radius: .25rem; opacity: .45; }
.point { width: .85rem; height: .85rem; margin-left: -.425rem; border-radius: 50%; }
.zero { left: 50%; width: 1px; height: 100%; background: var(--ink); }
.axis { display: grid; grid-template-columns: 1fr auto 1fr; }
.axis > :last-child { text-align: right; }

#controls { display: flex; flex-wrap: wrap; gap: .5rem .75rem; }
#controls > div { display: grid; flex: 1 1 8rem; }
#controls > .wide { flex: 3 1 14rem; }
select, input, button {
  width: 100%; min-height: 2.75rem; padding: 0 .6rem; border: 1px solid var(--quiet); border-radius: 6px;
  background: var(--card); color: inherit; font: inherit;
}
button { margin-top: .75rem; cursor: pointer; }
#list { display: grid; grid-template-columns: minmax(0, 1fr); gap: .75rem; margin: 0; padding: 0; list-style: none; }
.heading { display: flex; flex-wrap: wrap; align-items: baseline; gap: .25rem .5rem; }
.heading .note { margin-left: auto; }
.input { margin: .5rem 0; white-space: pre-wrap; }
.answers { table-layout: fixed; }
.answers thead th:first-child { width: 18%; }

.request { overflow: hidden; border: 1px solid var(--line); border-radius: 6px; background: var(--card); }
.pair { display: grid; grid-template-columns: 1fr 1fr; }
.pair > :first-child { border-right: 1px solid var(--line); }
.same, .before, .after {
  position: relative; padding: 0 .75rem 0 1.5rem; font: .85rem/1.55 var(--mono); white-space: pre-wrap;
}
.before { background: var(--bad-wash); }
.after { background: var(--good-wash); }
.absent { background: var(--page); }
.before::before, .after::before { position: absolute; left: .5rem; }
.before::before { content: "−"; color: var(--bad); }
.after::before { content: "+"; color: var(--good); }
.names { border-bottom: 1px solid var(--line); }
.names > div { padding-block: .35rem; background: var(--page); font-family: inherit; font-weight: 600; }
del { background: var(--bad-mark); text-decoration: none; }
ins { background: var(--good-mark); text-decoration: none; }
.request summary { padding-left: 1.5rem; background: var(--page); outline-offset: -2px; }

@media (max-width: 44rem) {
  body { padding: .75rem .5rem 3rem; }
  header, figure, .table, #list > li { padding: .75rem; }
  .pair { grid-template-columns: 1fr; }
  .pair > :first-child { border-right: 0; }
  .repeated, .absent { display: none; }
  th, td { padding-inline: .3rem; }
  .answers thead th:first-child { width: 24%; }
}
`;
