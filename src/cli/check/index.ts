// Runs `slotwise check`.

import { checkProject } from "../../commands/check/index.js";
import {
  checkJson,
  checkSummary,
  renderCheckAnnotations,
  renderCheckText,
} from "../../commands/report/check.js";
import { fromRepositoryRoot } from "../../project/git/git.js";
import { withFlags } from "../shared/flags.js";
import type { ProjectFlags } from "../shared/project.js";
import { openForSearch, saySkipped } from "../shared/search.js";
import { colors, print, printJson, say } from "../shared/terminal.js";

interface CheckOptions extends ProjectFlags {
  readonly format: "text" | "json" | "github";
  readonly strict?: boolean;
}

export async function check(paths: readonly string[], options: CheckOptions): Promise<void> {
  const found = checkProject(await openForSearch(options), paths);
  const problems = found.problems.map((one) => ({ ...one, message: withFlags(one.message) }));
  const report = { ...found, problems };
  process.exitCode = report.errors > 0 || (options.strict && report.warnings > 0) ? 1 : 0;
  if (options.format === "json") return printJson(checkJson(report));
  if (report.problems.length > 0) {
    print(
      options.format === "github"
        ? renderCheckAnnotations(report, fromRepositoryRoot)
        : renderCheckText(report, colors),
    );
    say("");
  }
  say(checkSummary(report));
  saySkipped(report.skipped);
}
