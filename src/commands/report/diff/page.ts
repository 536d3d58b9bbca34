// Renders a diff's report as an HTML page, with each changed request beside its old version.
// The page escapes text but keeps its joiners, so each user's text here goes through `visible`.
import { describeTokenizer, visible } from "../../../project/printable.js";
import type {
  DefinitionChange,
  DiffReport,
  PromptChange,
  RequestChange,
} from "../../diff/change.js";
import { filteredList, type ListItem } from "../html/filtered-list.js";
import { type HtmlContent, html, type Markup } from "../html/markup.js";
import { badge, notice, renderPage } from "../html/page.js";
import { sideBySide } from "../html/side-by-side.js";
import {
  breakingFirst,
  diffHeadline,
  type EditGroup,
  formatTokenChange,
  groupByEdit,
  hasTokenCounts,
  isBreaking,
  STATUS_WORDS,
} from "./summary.js";

/** What a change can do besides changing text. Each is a badge, and an option of a filter. */
const EFFECTS = [
  { name: "breaks callers", tone: "bad", applies: isBreaking },
  {
    name: "changes the system prefix",
    tone: "warning",
    applies: ({ requests }: PromptChange) => requests.some((one) => one.systemPrefixChanged),
  },
  {
    name: "loses more to its budget",
    tone: "warning",
    applies: ({ requests }: PromptChange) => requests.some(({ losses }) => losses.length > 0),
  },
] as const;

const FILTERS = [
  { name: "status", label: "Status", options: Object.keys(STATUS_WORDS) },
  { name: "effect", label: "Effect", options: EFFECTS.map(({ name }) => name) },
];

const INTRODUCTION =
  "These are the requests as a model would get them, for each prompt and sample.";

const effectsOf = (change: PromptChange) => EFFECTS.filter(({ applies }) => applies(change));

function renderRequestNotes(request: RequestChange, { estimated }: DiffReport): HtmlContent {
  const { sample, systemPrefixChanged, losses } = request;
  const subject =
    sample === undefined ? "Tokens" : html`Sample <code>${visible(sample)}</code>: tokens`;
  const prefix = systemPrefixChanged && ", system prefix changed";
  return [
    html`<p class="note">${subject} ${formatTokenChange(request, estimated)}${prefix}</p>`,
    losses.map((loss) => notice(visible(loss), "warning")),
  ];
}

const renderVersions = ({ before, after }: RequestChange["text"], { ref }: DiffReport): Markup =>
  sideBySide({ name: ref, text: before }, { name: "Working tree", text: after });

const renderDefinition = ({ name, text }: DefinitionChange, report: DiffReport): Markup =>
  html`<p class="note">Definition of ${visible(name)}</p>${renderVersions(text, report)}`;

function renderEdit(requests: EditGroup, report: DiffReport): HtmlContent {
  const [{ text, diff }] = requests;
  // Where the texts are equal, the diff is a sentence that says what else changed.
  const comparison =
    text.before === text.after
      ? notice(diff.replaceAll("@@", "").trim(), "plain")
      : renderVersions(text, report);
  return [requests.map((request) => renderRequestNotes(request, report)), comparison];
}

function renderHeading(change: PromptChange): Markup {
  const { prompt, status, from } = change;
  const oldName = from !== undefined && html`<bdi>${visible(from)}</bdi> → `;
  const badges = [
    badge(STATUS_WORDS[status], "plain"),
    effectsOf(change).map(({ name, tone }) => badge(name, tone)),
  ];
  return html`<div class="heading"><h3>${oldName}<bdi>${visible(prompt)}</bdi></h3>${badges}</div>`;
}

function toListItem(change: PromptChange, report: DiffReport): ListItem {
  const { status, breaking, notes, definitions } = change;
  const markup = html`${[
    renderHeading(change),
    breaking.map((line) => notice(`Breaking: ${visible(line)}`, "bad")),
    notes.map((note) => notice(visible(note), "plain")),
    groupByEdit(change).map((requests) => renderEdit(requests, report)),
    definitions.map((definition) => renderDefinition(definition, report)),
  ]}`;
  const effects = effectsOf(change).map(({ name }) => name);
  return { markup, options: { status: [status], effect: effects } };
}

export function renderDiffPage(report: DiffReport): string {
  const { changes, errors, ref, estimated } = report;
  const sections: { title: string; body: HtmlContent }[] = [];
  if (errors.length > 0) {
    const body = errors.map((error) => notice(visible(error), "bad"));
    sections.push({ title: "Prompts that do not load", body });
  }
  if (changes.length > 0) {
    const items = breakingFirst(changes).map((change) => toListItem(change, report));
    sections.push({ title: "Changes", body: filteredList("change", items, FILTERS) });
  }
  return renderPage({
    title: "Prompt changes",
    headline: diffHeadline(report, visible(ref)),
    tone: errors.length > 0 || changes.some(isBreaking) ? "bad" : "plain",
    introduction:
      hasTokenCounts(report) &&
      html`<p>${INTRODUCTION} Token counts: ${describeTokenizer(estimated)}.</p>`,
    sections,
  });
}
