// `slotwise tune`: progress, the report, and writing the file.
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { Command } from "commander";
import writeFileAtomic from "write-file-atomic";
import { withLineEndsOf } from "../../commands/tune/splice.js";
import type { Split } from "../../commands/tune/split.js";
import { formatTuning, regressionSentence, tuneReport } from "../../commands/tune/summary.js";
import { isImprovement, type Tuning, tune } from "../../commands/tune/tune.js";
import { localDisk } from "../../loader/disk/local-disk.js";
import { sourceOf } from "../../loader/disk/read.js";
import type { Document } from "../../loader/document.js";
import { writing } from "../../project/write.js";
import type { Draft } from "../../render/draft.js";
import type { CaseOptions } from "../eval/case-options.js";
import { asAsked, openSubject } from "../eval/subject.js";
import { colorsOf, deliver, formatOf } from "../shared/report-output.js";
import { withGivenValues } from "../shared/request-options.js";
import { counted, jsonText, printableLine, say } from "../shared/terminal.js";
import { SearchProgress } from "./progress.js";

interface TuneOptions extends CaseOptions {
  readonly maxCalls: number;
  readonly maxPromptTokens?: number;
  readonly seed: number;
  readonly write?: boolean;
}

export async function tuneFile(name: string, given: TuneOptions, command: Command): Promise<void> {
  const options = { ...given, maxRetries: given.maxRetries ?? 0 };
  const { key, seed, maxCalls, maxPromptTokens, concurrency } = options;
  const { project, document, prompt, draft, model, cases, refuse } = await openSubject(
    name,
    options,
    command,
  );
  const load = (edited: Document): Draft =>
    asAsked(withGivenValues(project.load(edited, key).draft, options, project), model, options);
  const linked = contentsOf(prompt.files);
  const progress = new SearchProgress();
  const tuning = await tune({ name, document, key, draft, load, disk: localDisk }, cases, {
    seed,
    maxCalls,
    maxPromptTokens,
    concurrency,
    refuse,
    onStart(split, mostCalls) {
      progress.start(mostCalls);
      say(planSentence(split, mostCalls));
    },
    onProgress: (calls, stage) => progress.show(calls, stage),
  }).finally(() => progress.clear());

  const shouldWrite = options.write === true && isImprovement(tuning);
  const written =
    shouldWrite &&
    isDeepStrictEqual(contentsOf(prompt.files), linked) &&
    writeUnlessChanged(name, tuning);
  const outcome = written ? "written" : options.write ? "not written" : "not asked";
  const format = formatOf(options);
  const text =
    format === "json"
      ? jsonText(tuneReport(tuning, written))
      : formatTuning(tuning, outcome, format, colorsOf(options));
  deliver(text, options);
  if (written && (format === "html" || options.out !== undefined))
    say(`The change is written to ${printableLine(name)}.`);
  const failures = [
    shouldWrite &&
      !written &&
      `${name}, or a file that it names, changed while it was being tuned, so it was not written. Run this again.`,
    regressionSentence(tuning, String) ?? noReplySentence(tuning),
  ];
  for (const failure of failures.filter((one) => typeof one === "string")) {
    say(printableLine(failure));
    process.exitCode = 1;
  }
}

function planSentence({ examples, choose, test }: Split, mostCalls: number): string {
  const [pool, choosing, testing] = [examples, choose, test].map((groups) => groups.flat().length);
  return `At most ${mostCalls} calls. Of the cases, ${pool} may become examples, ${choosing} choose between candidates, and ${testing} are kept for the test.`;
}

function noReplySentence({ report }: Tuning): string | undefined {
  const failed = [...report.rows, ...(report.against?.rows ?? [])].filter(
    ({ outcome }) => outcome === "failed",
  );
  const count = new Set(failed.map(({ id }) => id)).size;
  return (
    failed[0] && `${counted(count, "case")} of the test got no reply. ${failed[0].error?.message}`
  );
}

/** A parent or an include that changes meanwhile makes another request than the one that was tested. */
function contentsOf(files: Iterable<string>): (Uint8Array | undefined)[] {
  return [...files].map((file) =>
    localDisk.kindOf(file) === "file" ? localDisk.read(file) : undefined,
  );
}

function writeUnlessChanged(name: string, { current, winner }: Tuning): boolean {
  return writing(name, () => {
    const original = localDisk.kindOf(name) && readFileSync(name, "utf8");
    if (original === undefined || sourceOf(original).text !== current.document.source.text)
      return false;
    writeFileAtomic.sync(name, withLineEndsOf(original, winner.document.source.text));
    return true;
  });
}
