// The text of `preview --explain`.
import type { Trimmed } from "../../core/model.js";
import type { ExplainedLine, Explanation } from "../../render/explain.js";
import { banner } from "../../render/prompt-text.js";
import { colors, printable, printableLine } from "../shared/terminal.js";
import { tokenNote } from "../shared/tokenizer.js";

export function lossText({ path, dropped, cut }: Trimmed): string {
  const losses = [...(dropped > 0 ? [`${dropped} dropped`] : []), ...(cut ? ["cut short"] : [])];
  return `${printableLine(path)}: ${losses.join(", ")}`;
}

/** Each line beside its scope and place, then the tokens of each section. */
export function explanationText({ sections, tokens, estimated, trimmed }: Explanation): string {
  const placeOf = ({ file, line }: ExplainedLine): string =>
    line === undefined ? "(command line)" : printableLine(`${file}:${line}`);
  const width = sections.reduce(
    (widest, { lines }) =>
      lines.reduce((wide, line) => Math.max(wide, placeOf(line).length), widest),
    0,
  );
  const row = (scope: string, place: string, text: string): string =>
    `${colors.dim(`${scope.padEnd(9)} ${place.padEnd(width)} │`)}${text && ` ${printable(text)}`}`;
  const body = sections.flatMap(({ slot, role, message, lines }, index) => {
    const isSameMessage = message !== undefined && sections[index - 1]?.message === message;
    const lead = isSameMessage
      ? [row("", "", "")]
      : [
          ...(index > 0 ? [""] : []),
          colors.bold(banner(role ?? (slot === "output" ? "response format" : slot))),
        ];
    return [...lead, ...lines.map((line) => row(line.scope, placeOf(line), line.text))];
  });
  const amount = (count: number): string => `${estimated ? "~" : ""}${count}`.padStart(7);
  const counts = sections
    .filter((section) => section.tokens > 0)
    .map(
      ({ slot, role, tokens: count }) =>
        `${amount(count)}  ${printableLine(slot)}${role ? colors.dim(` (${role})`) : ""}`,
    );
  return [
    ...body,
    "",
    colors.bold(`Tokens (${tokenNote(estimated)})`),
    ...counts,
    colors.bold(`${amount(tokens)}  total`),
    ...(trimmed.length > 0 ? ["", colors.bold("Trimmed to the budget")] : []),
    ...trimmed.map((loss) => `  ${lossText(loss)}`),
  ].join("\n");
}
