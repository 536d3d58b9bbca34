// Runs `slotwise check`.
import { checkPrompts } from "../../review/check/index.js";
import { githubReport, jsonReport, summaryOf, textReport } from "../../review/check/report.js";
import { colors, counted, print, printJson, say } from "../shared/terminal.js";
import { openWorkspace, type WorkspaceOptions } from "../shared/workspace.js";

interface CheckOptions extends WorkspaceOptions {
  readonly format: "text" | "json" | "github";
  readonly strict?: boolean;
}

export async function check(paths: readonly string[], options: CheckOptions): Promise<void> {
  const report = checkPrompts(await openWorkspace(options, "review"), paths);
  process.exitCode = report.errors > 0 || (options.strict && report.warnings > 0) ? 1 : 0;
  if (options.format === "json") return printJson(jsonReport(report));
  if (report.problems.length > 0) {
    print(options.format === "github" ? githubReport(report) : textReport(report, colors));
    say("");
  }
  say(summaryOf(report));
  if (report.passedOver.length > 0)
    say(`Passed over ${counted(report.passedOver.length, "file")} without prompts; name one to check it all the same.`);
}
