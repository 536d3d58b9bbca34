// Runs `slotwise check`.

import { checkPrompts } from "../../commands/check/index.js";
import { ownCases } from "../../commands/eval/cases/index.js";
import { checkCases } from "../../commands/eval/prepare.js";
import { githubReport, jsonReport, summaryOf, textReport } from "../../commands/report/check.js";
import { fromRepositoryRoot } from "../../project/git/git.js";
import type { ProjectFlags } from "../shared/project.js";
import { openForSearch, saySkipped } from "../shared/search.js";
import { colors, print, printJson, say } from "../shared/terminal.js";

interface CheckOptions extends ProjectFlags {
  readonly format: "text" | "json" | "github";
  readonly strict?: boolean;
}

export async function check(paths: readonly string[], options: CheckOptions): Promise<void> {
  const report = checkPrompts(await openForSearch(options), paths, (prompt, reportCase) => {
    const { draft, project } = prompt;
    const cases = ownCases(prompt, { draft, disk: project.disk }, reportCase);
    checkCases(draft, cases, reportCase);
  });
  process.exitCode = report.errors > 0 || (options.strict && report.warnings > 0) ? 1 : 0;
  if (options.format === "json") return printJson(jsonReport(report));
  if (report.problems.length > 0) {
    print(
      options.format === "github"
        ? githubReport(report, fromRepositoryRoot)
        : textReport(report, colors),
    );
    say("");
  }
  say(summaryOf(report));
  saySkipped(report.skipped);
}
