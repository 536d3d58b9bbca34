// What a model is told, in place of a tool's result, when its call was not run.
import type { Issue } from "../../core/errors.js";
import { excerpt } from "../../core/json.js";
import { suggestName } from "../../core/suggest.js";
import { formatIssue } from "../parse/parser.js";
import { MAX_ISSUES_SENT } from "./corrections.js";

/** The call names a tool that was not offered. */
export function unknownToolMessage(name: string, offered: Iterable<string>): string {
  return `Error: there is no tool named ${excerpt(name)}. ${suggestName(name, offered)}`;
}

/** The issue for an argument that the tool does not declare. */
export function unknownArgument({ path }: Issue): Issue {
  return { path, message: "is not an argument of this tool" };
}

/** The arguments, written as `text`, were refused. Only a broken limit leaves `issues` empty. */
export function invalidArgumentsMessage(text: string, issues: readonly Issue[]): string {
  const reasons =
    issues.slice(0, MAX_ISSUES_SENT).map(formatIssue).join("; ") ||
    "they are too long or too deeply nested";
  return (
    `Error: the arguments ${excerpt(text)} were not accepted, and the tool was not run: ` +
    `${reasons}. Call the tool again with corrected arguments.`
  );
}
