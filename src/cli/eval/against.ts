// The other side of a comparison: another file, or a file at a git ref.
import type { Command } from "commander";
import type { PromptVersion } from "../../commands/eval/run/session.js";
import { PromptError } from "../../core/errors.js";
import { localDisk } from "../../loader/disk/local-disk.js";
import { PROMPT_FILE } from "../../loader/document.js";
import type { Draft } from "../../render/draft.js";
import { projectFor } from "../shared/project.js";
import { checkOut } from "../shared/report-output.js";
import { draftFor } from "../shared/request-options.js";
import type { CaseOptions } from "./case-options.js";
import { asAsked, modelFor } from "./subject.js";

interface OldVersion extends PromptVersion {
  /** `draft` before the model's flags are applied. */
  readonly asWritten: Draft;
}

/** A ref cannot hold a colon, so `main:old.yaml` is a file at a ref. */
function locate(against: string, file: string): { ref?: string; file: string } {
  if (localDisk.kindOf(against) === "file") return { file: against };
  const colon = against.indexOf(":");
  if (colon > 0) return { ref: against.slice(0, colon), file: against.slice(colon + 1) };
  return PROMPT_FILE.test(against) ? { file: against } : { ref: against, file };
}

export async function openAgainst(
  against: string,
  evaluated: string,
  options: CaseOptions,
  command: Command,
): Promise<OldVersion> {
  const { ref, file } = locate(against, evaluated);
  const today = await projectFor(options, "request");
  const project = ref === undefined ? today : await today.atRef(ref);
  const { disk } = project;
  if (ref !== undefined && !disk.kindOf(disk.resolve(file)))
    throw new PromptError({
      code: "file-not-found",
      problem: `${file} is not at ${ref}.`,
      fix: `If it had another name there, write --against ${ref}:OLD_NAME; if it is new, leave out --against.`,
    });
  try {
    const { draft, prompt } = draftFor(project, file, options);
    checkOut(options, [file, ...prompt.files]);
    const model = await modelFor(
      draft,
      ref === undefined ? file : `${file} at ${ref}`,
      options,
      command,
    );
    return { name: against, draft: asAsked(draft, model, options), asWritten: draft };
  } catch (cause) {
    if (ref === undefined || !(cause instanceof PromptError)) throw cause;
    throw new PromptError({ code: cause.code, problem: `At ${ref}:`, fix: cause.message, cause });
  }
}
