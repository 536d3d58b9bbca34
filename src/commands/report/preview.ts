// Writes a preview as text: the request in one of its forms, or each line with its source.
import { toAnthropic } from "../../adapters/anthropic.js";
import { toOpenAI } from "../../adapters/openai/params.js";
import {
  type Colors,
  describeTokenizer,
  describeTrimmed,
  jsonText,
  printable,
  printableLine,
} from "../../project/printable.js";
import type { ExplainedCondition, ExplainedLine, Explanation } from "../../render/explain.js";
import { banner, promptText } from "../../render/prompt-text.js";
import type { Preview } from "../preview.js";

export type RequestFormat = "text" | "messages" | "openai" | "anthropic";

type Section = Explanation["sections"][number];

const SCOPE_WIDTH = "execution".length;
const COUNT_WIDTH = 7;

export function renderRequestAs(format: RequestFormat, { request }: Preview): string {
  switch (format) {
    case "text":
      return printable(promptText(request));
    case "messages":
      return jsonText(request.messages);
    case "openai":
      return jsonText(toOpenAI(request));
    case "anthropic":
      return jsonText(toAnthropic(request));
  }
}

/** Each line beside its scope and source, then the tokens, the conditions and the budget's cuts. */
export function renderExplanation(explanation: Explanation, colors: Colors): string {
  const blocks = [sourceRows(explanation.sections, colors), tokenRows(explanation, colors)];
  if (explanation.conditions.length > 0)
    blocks.push([colors.bold("Conditions"), ...explanation.conditions.map(conditionRow)]);
  if (explanation.trimmed.length > 0) {
    const cuts = explanation.trimmed.map((cut) => `  ${describeTrimmed(cut)}`);
    blocks.push([colors.bold("Trimmed to the budget"), ...cuts]);
  }
  return blocks.map((rows) => rows.join("\n")).join("\n\n");
}

function sourceRows(sections: readonly Section[], colors: Colors): string[] {
  const sourceWidth = sections
    .flatMap(({ lines }) => lines)
    .reduce((widest, line) => Math.max(widest, sourceName(line).length), 0);

  function row(scope: string, source: string, text: string): string {
    const margin = colors.dim(`${scope.padEnd(SCOPE_WIDTH)} ${source.padEnd(sourceWidth)} │`);
    return text ? `${margin} ${printable(text)}` : margin;
  }

  const rows: string[] = [];
  for (const [index, section] of sections.entries()) {
    const { message, lines } = section;
    const continuesMessage = message !== undefined && sections[index - 1]?.message === message;
    if (continuesMessage) rows.push(row("", "", ""));
    else {
      if (index > 0) rows.push("");
      rows.push(colors.bold(banner(headingOf(section))));
    }
    for (const line of lines) rows.push(row(line.scope, sourceName(line), line.text));
  }
  return rows;
}

function conditionRow(explained: ExplainedCondition): string {
  const { condition, isTrue, branch } = explained;
  const outcome = branch === "none" ? "nothing is sent" : `$${branch} is sent`;
  return `  ${sourceName(explained)}  ${printableLine(condition)}: ${isTrue}, so ${outcome}`;
}

function sourceName({ file, line }: ExplainedLine | ExplainedCondition): string {
  return line === undefined ? "(command line)" : printableLine(`${file}:${line}`);
}

function headingOf({ role, slot }: Section): string {
  return role ?? (slot === "output" ? "response format" : slot);
}

function tokenRows({ sections, tokens: total, estimated }: Explanation, colors: Colors): string[] {
  const amount = (count: number): string => `${estimated ? "~" : ""}${count}`.padStart(COUNT_WIDTH);
  const rows = sections
    .filter(({ tokens }) => tokens > 0)
    .map(({ slot, role, tokens }) => {
      const roleNote = role ? colors.dim(` (${role})`) : "";
      return `${amount(tokens)}  ${printableLine(slot)}${roleNote}`;
    });
  return [
    colors.bold(`Tokens (${describeTokenizer(estimated)})`),
    ...rows,
    colors.bold(`${amount(total)}  total`),
  ];
}
