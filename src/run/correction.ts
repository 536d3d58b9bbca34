import type { PromptError } from "../core/errors.js";
import { issueText } from "../reply/parser.js";

export function correction({ issues }: PromptError): string {
  const lines = issues.map((issue) => `- ${issueText(issue).replace(/[\n\r]+/g, " ")}`);
  return [
    "Your reply was not accepted:",
    ...lines,
    "Send the whole reply again, corrected, in the form that was asked for.",
  ].join("\n");
}
