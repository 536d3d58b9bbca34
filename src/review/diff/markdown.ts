// A pull request comment. Whatever came from a prompt stands inside code that it cannot close.
import { block, code } from "../markdown-code.js";
import type { PromptChange } from "./compare.js";
import { byEdit, editOf, type Report, STATUS_WORDS, summaryOf, tokenChange } from "./report.js";

/** GitHub refuses a comment of more than 65,536 characters. */
const LONGEST_COMMENT = 60_000;
const LONGEST_DIFF = 20_000;

function shortened(text: string): string {
  if (text.length <= LONGEST_DIFF) return text;
  return `${text.slice(0, Math.max(text.lastIndexOf("\n", LONGEST_DIFF), 0))}\n@@ cut short; run slotwise diff for the rest @@`;
}

export function markdownReport(report: Report): string {
  const firstShownIn = new Map<string, string>();
  function sectionOf(change: PromptChange): string {
    const edits = byEdit(change).flatMap((requests) => {
      const facts = requests.map((request) => {
        const prefix = request.systemPrefixChanged
          ? ", **system prefix changed**"
          : change.status === "changed"
            ? ", system prefix unchanged"
            : "";
        return `- ${request.sample === undefined ? "Tokens" : `Sample ${code(request.sample)}: tokens`} ${tokenChange(request, report.estimated)}${prefix}`;
      });
      const [first] = requests;
      const earlier = first && firstShownIn.get(editOf(first));
      if (first && !earlier) firstShownIn.set(editOf(first), change.prompt);
      return [
        facts.join("\n"),
        earlier ? `The same edit as in ${code(earlier)}.` : block(shortened(first?.diff ?? ""), "diff"),
      ];
    });
    const renamed = change.sameAs === undefined ? [] : [`The same requests as ${code(change.sameAs)}.`];
    const breaking = change.breaking.map((line) => `**Breaking:** ${code(line)}`);
    return [`### ${code(change.prompt)} (${STATUS_WORDS[change.status]})`, ...renamed, ...breaking, ...edits].join(
      "\n\n",
    );
  }

  const parts = ["## Prompt changes", summaryOf(report, code(report.ref))];
  if (report.errors.length > 0)
    parts.push("**These prompts do not load:**", block(shortened(report.errors.join("\n")), "text"));
  let length = parts.join("").length;
  const breakingFirst = report.changes.toSorted((a, b) => Math.sign(b.breaking.length) - Math.sign(a.breaking.length));
  for (const [index, change] of breakingFirst.entries()) {
    const section = sectionOf(change);
    length += section.length + 2;
    if (length > LONGEST_COMMENT)
      return [
        ...parts,
        `${report.changes.length - index} more do not fit in a comment. Run \`slotwise diff\` to see them.`,
      ].join("\n\n");
    parts.push(section);
  }
  return parts.join("\n\n");
}
