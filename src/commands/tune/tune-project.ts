// The `tune` command: from a project's prompt file to a better one, which it may write.
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import writeFileAtomic from "write-file-atomic";
import { localDisk } from "../../loader/disk/local-disk.js";
import { createSource } from "../../loader/disk/read.js";
import type { Document } from "../../loader/document.js";
import { withGivenValues } from "../../project/open-prompt.js";
import type { Project } from "../../project/project.js";
import { explainWriteFailure } from "../../project/write.js";
import type { Draft } from "../../render/draft.js";
import { openTarget, type TargetOptions } from "../eval/open-target.js";
import { withOverrides } from "../models/overrides.js";
import { Pacers } from "../models/pacing.js";
import { summarizeTuning, type TuneResult } from "./result.js";
import { withLineEndsOf } from "./splice.js";
import { isImprovement, type TuneOptions, type Tuning, tune } from "./tune.js";

export interface TuneProjectOptions
  extends Omit<TargetOptions, "seed">,
    Omit<TuneOptions, "refuse" | "judgeSource"> {
  /** Whether to replace the file with the winner, if the test shows the winner to be better. */
  readonly write?: boolean;
}

/** Searches for examples and a format that score better. By default no reply is corrected. */
export async function tuneProject(
  project: Project,
  file: string,
  given: TuneProjectOptions,
): Promise<TuneResult> {
  const options = { pacers: new Pacers(), ...given, maxRetries: given.maxRetries ?? 0 };
  const { key } = options;
  const { version, prompt, document, cases, judgeSource, refuse } = await openTarget(
    project,
    file,
    options,
  );
  const load = (edited: Document): Draft => {
    const draft = withGivenValues(project.load(edited, key).draft, options, project);
    return withOverrides(draft, version.model, options, version.connection);
  };
  const linkedBefore = readAll(prompt.files);
  const { draft, connection } = version;
  const tunedFile = { name: file, document, key, draft, connection, load, disk: project.disk };
  const tuning = await tune(tunedFile, cases, { ...options, judgeSource, refuse });

  if (!isImprovement(tuning)) return summarizeTuning(tuning, "no-gain");
  if (!options.write) return summarizeTuning(tuning, "not-asked");
  // If a parent or an include has changed, the file would send a request that was never tested.
  const isWritten =
    isDeepStrictEqual(readAll(prompt.files), linkedBefore) && writeUnlessChanged(file, tuning);
  return summarizeTuning(tuning, isWritten ? "written" : "file-changed");
}

function readAll(files: Iterable<string>): (Uint8Array | undefined)[] {
  return [...files].map((file) =>
    localDisk.kindOf(file) === "file" ? localDisk.read(file) : undefined,
  );
}

/** Writes the winner, unless the file was edited during the tuning. Returns whether it did. */
function writeUnlessChanged(file: string, { current, winner }: Tuning): boolean {
  return explainWriteFailure(file, () => {
    if (!localDisk.kindOf(file)) return false;
    const original = readFileSync(file, "utf8");
    if (createSource(original).text !== current.document.source.text) return false;
    writeFileAtomic.sync(file, withLineEndsOf(original, winner.document.source.text));
    return true;
  });
}
