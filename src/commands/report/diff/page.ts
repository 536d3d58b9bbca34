// What a diff found, as a page: each changed request beside its old self.

import { tokenNote, visible } from "../../../project/printable.js";
import type { DefinitionChange, PromptChange, RequestChange } from "../../diff/change.js";
import { filteredList, type ListItem } from "../html/filtered-list.js";
import { type Content, html, type Markup } from "../html/markup.js";
import { badge, notice, pageOf, type Tone } from "../html/page.js";
import { sideBySide } from "../html/side-by-side.js";
import {
  byEdit,
  definitionTitle,
  differenceSentence,
  type Report,
  STATUS_WORDS,
  tokenChange,
} from "./text.js";

const EFFECTS = [
  "breaks callers",
  "changes the system prefix",
  "loses more to its budget",
] as const;

function effectsOf({ breaking, requests }: PromptChange): string[] {
  const has: Record<(typeof EFFECTS)[number], boolean> = {
    "breaks callers": breaking.length > 0,
    "changes the system prefix": requests.some(({ systemPrefixChanged }) => systemPrefixChanged),
    "loses more to its budget": requests.some(({ losses }) => losses.length > 0),
  };
  return EFFECTS.filter((effect) => has[effect]);
}

function factsOf(request: RequestChange, { estimated }: Report): Content {
  const { sample, systemPrefixChanged, losses } = request;
  const subject =
    sample === undefined ? "Tokens" : html`Sample <code>${visible(sample)}</code>: tokens`;
  const prefix = systemPrefixChanged && ", system prefix changed";
  return [
    html`<p class="note">${subject} ${tokenChange(request, estimated)}${prefix}</p>`,
    losses.map((loss) => notice(visible(loss), "warning")),
  ];
}

const bothVersions = ({ before, after }: RequestChange["text"], { ref }: Report): Markup =>
  sideBySide({ name: ref, text: before }, { name: "Working tree", text: after });

const definitionOf = (definition: DefinitionChange, report: Report): Markup =>
  html`<p class="note">${visible(definitionTitle(definition))}</p>${bothVersions(definition.text, report)}`;

/** Requests that one edit reaches, with the first of them shown in full. */
function editOf(requests: readonly RequestChange[], report: Report): Content {
  const [first] = requests;
  if (!first) return [];
  const { before, after } = first.text;
  // Where the texts are equal, the diff is a sentence that says what else changed.
  const comparison =
    before === after
      ? notice(first.diff.replaceAll("@@", "").trim(), "plain")
      : bothVersions(first.text, report);
  return [requests.map((request) => factsOf(request, report)), comparison];
}

function headingOf(change: PromptChange): Markup {
  const { prompt, status, from } = change;
  const earlier = from !== undefined && html`<bdi>${visible(from)}</bdi> → `;
  const effects = effectsOf(change).map((effect) =>
    badge(effect, effect === "breaks callers" ? "bad" : "warning"),
  );
  return html`<div class="heading"><h3>${earlier}<bdi>${visible(prompt)}</bdi></h3>${badge(STATUS_WORDS[status], "plain")}${effects}</div>`;
}

function itemOf(change: PromptChange, report: Report): ListItem {
  const { status, breaking, notes, definitions } = change;
  const markup = html`${headingOf(change)}${[
    breaking.map((line) => notice(`Breaking: ${visible(line)}`, "bad")),
    notes.map((note) => notice(visible(note), "plain")),
    byEdit(change).map((group) => editOf(group, report)),
    definitions.map((definition) => definitionOf(definition, report)),
  ]}`;
  return { markup, options: { status: [status], effect: effectsOf(change) } };
}

function toneOf({ changes, errors }: Report): Tone {
  return errors.length > 0 || changes.some(({ breaking }) => breaking.length > 0) ? "bad" : "plain";
}

export function htmlReport(report: Report): string {
  const { changes, errors, ref } = report;
  const breakingFirst = changes.toSorted(
    (a, b) => Math.sign(b.breaking.length) - Math.sign(a.breaking.length),
  );
  const items = breakingFirst.map((change) => itemOf(change, report));
  const filters = [
    { name: "status", label: "Status", options: Object.keys(STATUS_WORDS) },
    { name: "effect", label: "Effect", options: EFFECTS },
  ];
  const problems = {
    title: "Prompts that do not load",
    body: errors.map((error) => notice(visible(error), "bad")),
  };
  return pageOf({
    title: "Prompt changes",
    headline: differenceSentence(report, visible(ref)),
    tone: toneOf(report),
    introduction:
      changes.some(({ requests }) => requests.length > 0) &&
      html`<p>These are the requests as a model would get them, for each prompt and sample. Token counts: ${tokenNote(report.estimated)}.</p>`,
    sections: [
      ...(errors.length > 0 ? [problems] : []),
      ...(items.length > 0
        ? [{ title: "Changes", body: filteredList("change", items, filters) }]
        : []),
    ],
  });
}
